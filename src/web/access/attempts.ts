// Slows down guessing. The library's middleware would also count right requests for as long as they last,
// as an event stream does, so only its store is used.
import { isIP } from "node:net";
import type { Request } from "express";
import { ipKeyGenerator, MemoryStore, rateLimit } from "express-rate-limit";

export const WINDOW_S = 60;
const MOST_FROM_CLIENT = 10;
const MOST_THROUGH_PEER = 100;
const MOST_KNOWN = 1_000;

/** Counts a wrong attempt. True if its sender has made too many: a right one must then be refused alike. */
export type IsTooMany = (request: Request, isRight: boolean) => Promise<boolean>;

/**
 * Behind a proxy, the last address in X-Forwarded-For tells clients apart. With no proxy it can be forged, so
 * the peer has a limit too, which spares the clients that have been right before.
 */
export function countAttempts(): IsTooMany {
  const store = new MemoryStore();
  // This starts the store's clock.
  rateLimit({ store, windowMs: WINDOW_S * 1000 });
  const known = new Set<string>();

  return async (request, isRight) => {
    const peer = ipKeyGenerator(request.socket.remoteAddress ?? "");
    const client = `${peer} for ${forwardedFor(request)}`;
    const isOver = async (key: string, most: number): Promise<boolean> => {
      const wrong = await (isRight ? store.get(key) : store.increment(key));
      return (wrong?.totalHits ?? 0) + Number(isRight) > most;
    };
    if (await isOver(client, MOST_FROM_CLIENT)) return true;
    if (!known.has(client) && (await isOver(peer, MOST_THROUGH_PEER))) return true;
    if (isRight && known.size < MOST_KNOWN) known.add(client);
    return false;
  };
}

function forwardedFor(request: Request): string {
  const last = request.get("x-forwarded-for")?.split(",").at(-1)?.trim() ?? "";
  // Some proxies add the port.
  const address = last.replace(/^\[(.*)\]:\d+$|^([\d.]+):\d+$/, "$1$2");
  return isIP(address) ? ipKeyGenerator(address) : "";
}
