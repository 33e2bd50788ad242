import type { CaseFile } from "../domain/case.js";
import { messageOf } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import type { Delivery, OutboxItem } from "../domain/outbox.js";
import type { Store } from "../store/index.js";
import { backoffMs } from "./backoff.js";
import type { Handler } from "./queue.js";

/** For a post that throws. One that Slack may yet accept is never given up. */
const MOST_ATTEMPTS = 5;

type Deliver = (item: OutboxItem, file: CaseFile) => Promise<Delivery>;

/** Drains one case's outbox, in order. */
export function deliverHandler({ outbox, cases }: Store, deliver: Deliver, logger: Logger): Handler {
  async function attempt(item: OutboxItem): Promise<Delivery> {
    const file = await cases.read(item.caseId);
    if (!file) return { status: "undeliverable", reason: "The case is gone." };
    return deliver(item, file).catch((error: unknown) => {
      const reason = messageOf(error);
      const isHopeless = item.attempts + 1 >= MOST_ATTEMPTS;
      return isHopeless ? { status: "undeliverable", reason } : { status: "retry", reason, afterMs: null };
    });
  }

  return {
    queue: "deliver",
    concurrency: 4,
    async run(key, signal) {
      while (!signal.aborted) {
        const item = await outbox.take(Number(key));
        if (!item) break;
        const delivery = await attempt(item);
        if (delivery.status === "sent") {
          await outbox.sent(item, delivery.ts);
          continue;
        }

        const details = {
          caseId: item.caseId,
          outboxId: item.id,
          kind: item.post.kind,
          reason: delivery.reason,
        };
        if (delivery.status === "undeliverable") {
          logger.warn(details, "A post could not be delivered");
          await outbox.abandon(item, delivery.reason);
          continue;
        }
        const waitMs = delivery.afterMs ?? backoffMs(item.attempts, 500, 60_000);
        logger.info({ ...details, waitMs }, "A post will be tried again");
        await outbox.postpone(item, delivery.reason, waitMs);
        return waitMs;
      }
      return undefined;
    },
  };
}
