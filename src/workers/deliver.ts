import type { CaseFile } from "../domain/case.js";
import type { MessageRef } from "../domain/inbound.js";
import type { Logger } from "../domain/logger.js";
import type { Delivery, OutboxItem } from "../domain/outbox.js";
import type { Store } from "../store/index.js";
import type { TakenItem } from "../store/outbox.js";
import { backoffMs } from "./backoff.js";
import type { Handler } from "./lane.js";

/** Neither method throws. */
export interface Courier {
  deliver(item: OutboxItem, file: CaseFile): Promise<Delivery>;
  /** Deletes one of our own messages. */
  remove(message: MessageRef): Promise<void>;
}

/** Drains one channel's outbox, since all of its threads share one allowance of posts. */
export function deliverHandler({ outbox, cases }: Store, courier: Courier, logger: Logger): Handler {
  /** Gives the wait before this post can be tried again, if it is to be. */
  async function attempt(item: TakenItem, channel: string): Promise<number | undefined> {
    const file = await cases.read(item.caseId);
    const delivery = file ? await courier.deliver(item, file) : CASE_GONE;
    if (delivery.status === "sent") {
      // A worker that froze in mid-post cannot be kept from finishing it, only made to take it down.
      const isSurplus = (await outbox.sent(item, delivery.ts)) === "surplus";
      if (isSurplus && delivery.ts !== null) await courier.remove({ channel, ts: delivery.ts });
      return undefined;
    }

    const { reason } = delivery;
    const details = { caseId: item.caseId, outboxId: item.id, kind: item.post.kind, reason };
    if (delivery.status === "undeliverable") {
      logger.warn(details, "A post could not be delivered");
      await outbox.abandon(item, reason);
      return undefined;
    }
    const waitMs = delivery.afterMs ?? backoffMs(item.attempts, 500, 60_000);
    logger.info({ ...details, waitMs }, "A post will be tried again");
    await (delivery.afterMs === null
      ? outbox.postpone(item, reason, waitMs)
      : outbox.rateLimited(item, waitMs));
    return waitMs;
  }

  return {
    queue: "deliver",
    concurrency: 8,
    async run(channel, signal) {
      let nextDue = Infinity;
      while (!signal.aborted) {
        const item = await outbox.take(channel);
        if (!item) break;
        const waitMs = await attempt(item, channel);
        if (waitMs !== undefined)
          nextDue = Math.min(nextDue > Date.now() ? nextDue : Infinity, Date.now() + waitMs);
      }
      return nextDue === Infinity ? undefined : Math.max(0, nextDue - Date.now());
    },
  };
}

const CASE_GONE: Delivery = { status: "undeliverable", reason: "The case is gone." };
