import { setTimeout as sleep } from "node:timers/promises";
import { NotYetError, type CaseServices } from "../cases/services.js";
import { handleEvent } from "../cases/handle.js";
import { messageOf } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import { isConnectionLoss } from "../store/database.js";
import type { InboxItem, InboxStore } from "../store/inbox.js";
import { backoffMs } from "../domain/timing.js";
import type { Handler } from "./scheduler.js";

/** A few seconds of trying, during which the channel's later events wait. */
const MOST_ATTEMPTS = 5;
/** How long a reaction may wait to learn whether it is on a conclusion. */
const LONGEST_NOT_YET_MS = 30_000;

/** Acts on a channel's events in the order that they were stored, so that no approval overtakes a reply. */
export function inboxHandler(
  inbox: InboxStore,
  services: Omit<CaseServices, "mayRetry">,
  logger: Logger,
): Handler {
  /** Gives the wait before the next try, if the channel is to wait for one. */
  async function attempt(item: InboxItem): Promise<number | undefined> {
    const mayRetry = item.attempts + 1 < MOST_ATTEMPTS;
    try {
      // "Approve all" makes many changes, and is safe to run again, so it is handled only once all are made.
      const writer = item.event.kind === "approve_all" ? services.writer : inbox.writerFor(item);
      await handleEvent({ ...services, writer, mayRetry }, item.event);
      await inbox.done(item);
      return undefined;
    } catch (error) {
      // The event is not at fault, and is due again once the database is back.
      if (isConnectionLoss(error)) throw error;
      const isEarly = error instanceof NotYetError;
      if (isEarly && item.ageMs < LONGEST_NOT_YET_MS) return 100;
      logger.warn(
        { inboxId: item.id, attempts: item.attempts + 1, error: messageOf(error) },
        "An event failed",
      );
      const waitMs = backoffMs(item.attempts, 500, 300_000);
      if (mayRetry && !isEarly) {
        await inbox.failed(item, messageOf(error), {});
        return waitMs;
      }
      // A person can be told to try again. A sender cannot, so its message is never given up.
      await inbox.failed(
        item,
        messageOf(error),
        "user" in item.event ? { giveUp: true } : { setAsideMs: waitMs },
      );
      await apologise(item);
      return undefined;
    }
  }

  async function apologise({ event }: InboxItem): Promise<void> {
    if (!("user" in event)) return;
    const to = {
      channel: event.channel,
      user: event.user,
      threadTs: "threadTs" in event ? event.threadTs : null,
    };
    await services.chat.whisper(to, "Casethread could not act on that. Please try again.");
  }

  return {
    queue: "inbox",
    concurrency: 2,
    async run({ key: channel, signal, isHeld }) {
      while (await isHeld()) {
        const item = await inbox.next(channel);
        if (!item) break;
        const waitMs = await attempt(item);
        if (waitMs !== undefined) await sleep(waitMs, undefined, { signal });
      }
      // Gives the channel up at once, so that an event which reaches another process does not wait for it.
      return 0;
    },
  };
}
