// An approval that arrives must not overtake a reply that did not. So it waits until its thread has been read.
import { setTimeout as sleep } from "node:timers/promises";
import type { Held } from "../../domain/catch-up.js";
import type { Inbox } from "../../domain/inbound.js";
import { warning } from "../../domain/logger.js";
import { coalescing, type Coalesced } from "../../domain/timing.js";
import { idOf, type Context } from "./context.js";
import { takeMessages } from "./messages.js";
import { isApproval, isOvertaken } from "./reactions.js";

/** After this it goes ahead unchecked, since nobody could approve while Slack's history is down. */
const LONGEST_HOLD_MS = 15_000;
const RETRY_MS = 2_000;

/** The inbox for live events. It calls only the database, so Slack's acknowledgement waits for nothing else. */
export function holdingInbox(context: Context, onHold: () => void): Inbox {
  const { inbox, store } = context;

  async function mustWait({ event }: Held): Promise<boolean> {
    if (isApproval(event)) return (await store.rootOfConclusion(event)) !== undefined;
    // Taking an approval back must not overtake it.
    return (await store.held()).some((held) => idOf(held.event) === idOf(event));
  }

  return {
    accept(key, event) {
      if (event.kind !== "decision" && event.kind !== "retraction") return inbox.accept(key, event);
      return context.inTurn(event, async () => {
        if (await isOvertaken(context, key, event)) return;
        if (!(await mustWait({ key, event }))) return inbox.accept(key, event);
        await store.hold({ key, event }, LONGEST_HOLD_MS);
        onHold();
      });
    },
  };
}

export function releasing(context: Context): Coalesced {
  const { store, logger, signal } = context;
  const warn = (error: unknown): void => {
    if (!signal.aborted) warning(logger, "An approval's thread could not be read yet")(error);
  };

  /** False if anything is still held. */
  async function releaseAll(): Promise<boolean> {
    const byConclusion = new Map<string, Held[]>();
    for (const held of await store.held()) {
      byConclusion.set(idOf(held.event), [...(byConclusion.get(idOf(held.event)) ?? []), held]);
    }
    let isDone = true;
    for (const group of byConclusion.values()) {
      await release(context, group).catch((error: unknown) => {
        warn(error);
        isDone = false;
      });
    }
    return isDone;
  }

  return coalescing(async () => {
    while (!(await releaseAll())) await sleep(RETRY_MS, undefined, { signal });
  }, warn);
}

/** The events are all on one conclusion. */
async function release(context: Context, group: Held[]): Promise<void> {
  const { store, history, inbox } = context;
  const root = group[0] && (await store.rootOfConclusion(group[0].event));
  const reading = root && (await history.thread(root));
  if (root && reading) {
    const cursor = await store.cursor(root.channel, Date.now());
    await takeMessages(context, { channel: root.channel, cursor }, reading);
  }
  for (const { key, event } of group) {
    await store.release(key);
    // It is stored already, so this only wakes a worker.
    await inbox.accept(key, event);
  }
}
