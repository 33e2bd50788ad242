// Slows down guessing. The library's middleware would also count right requests for as long as they last,
// as an event stream does, so only its store is used.
import { isIP } from "node:net";
import type { Request } from "express";
import { ipKeyGenerator, MemoryStore, rateLimit } from "express-rate-limit";

export const WINDOW_S = 60;
const MOST_FROM_CLIENT = 10;
const MOST_THROUGH_PEER = 100;
const MOST_KNOWN = 1_000;

/**
 * Counts a wrong secret, or takes null for a right one. True if the sender has made too many tries.
 * A right one must then be refused alike, or the answer would tell a guesser which it was.
 */
type IsTooMany = (request: Request, wrong: string | null) => Promise<boolean>;

/**
 * Behind a proxy, the last address in X-Forwarded-For tells clients apart. With no proxy it can be forged, so
 * the peer has a limit too, which spares the clients that have been right before.
 */
export function countAttempts(): IsTooMany {
  const store = new MemoryStore();
  // This starts the store's clock.
  rateLimit({ store, windowMs: WINDOW_S * 1000 });
  const known = new Set<string>();

  return async (request, wrong) => {
    const peer = ipKeyGenerator(request.socket.remoteAddress ?? "");
    const client = `${peer} for ${forwardedFor(request)}`;
    // A program with an old token guesses nothing by repeating it, so it must not lock its neighbours out.
    const tried = `${client} with ${wrong}`;
    const isGuess = wrong !== null && !(await store.get(tried));
    const isOver = async (key: string, most: number): Promise<boolean> => {
      if (isGuess) return (await store.increment(key)).totalHits > most;
      return ((await store.get(key))?.totalHits ?? 0) >= most;
    };
    if (await isOver(client, MOST_FROM_CLIENT)) return true;
    if (!known.has(client) && (await isOver(peer, MOST_THROUGH_PEER))) return true;
    if (wrong !== null) return (await store.increment(tried)).totalHits > MOST_FROM_CLIENT;
    if (known.size < MOST_KNOWN) known.add(client);
    return false;
  };
}

function forwardedFor(request: Request): string {
  const last = request.get("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";
  // Some proxies add the port.
  const address = last.replace(/^\[(.*)\]:\d+$|^([\d.]+):\d+$/, "$1$2");
  return isIP(address) ? ipKeyGenerator(address) : "";
}
