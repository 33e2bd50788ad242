import { setTimeout as sleep } from "node:timers/promises";
import { reportUndelivered } from "../cases/employee.js";
import type { CaseFile } from "../domain/case.js";
import type { Evidence } from "../domain/evidence.js";
import type { Logger } from "../domain/logger.js";
import type { Delivery, OutboxItem } from "../domain/outbox.js";
import { isConnectionLoss } from "../store/database.js";
import type { Store } from "../store/index.js";
import type { TakenItem } from "../store/outbox.js";
import { backoffMs } from "../domain/timing.js";
import type { Handler } from "./scheduler.js";

const OUTAGE_RETRY_MS = 500;

export interface Courier {
  /** Never throws. It starts no new message once `isHeld` says no. */
  deliver(
    item: OutboxItem,
    file: CaseFile,
    isHeld: () => Promise<boolean>,
    evidence: (ids: string[]) => Promise<Evidence[]>,
  ): Promise<Delivery>;
}

/** Drains one channel's outbox, since all of its threads share one allowance of posts. */
export function deliverHandler(store: Store, courier: Courier, logger: Logger): Handler {
  const { outbox } = store;

  /** Gives the wait before this post can be tried again, if it is to be. */
  async function recordFailure(
    item: TakenItem,
    delivery: Exclude<Delivery, { status: "sent" }>,
  ): Promise<number | null> {
    const { reason } = delivery;
    const details = { caseId: item.caseId, outboxId: item.id, kind: item.post.kind, reason };
    if (delivery.status === "undeliverable") {
      logger.warn(details, "A post could not be delivered");
      await outbox.abandon(item, reason);
      if (item.post.kind === "employee" && item.editTs === null)
        await store.writer.change(item.caseId, (change) => reportUndelivered(change, reason));
      return null;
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
    async run({ key: channel, signal, isHeld }) {
      let nextDue = Infinity;
      while (await isHeld()) {
        const item = await outbox.take(channel);
        if (!item) break;
        const file = await store.caseAt(item.caseId, item.revision);
        const evidence = (ids: string[]): Promise<Evidence[]> => store.cases.evidence(item.caseId, ids);
        const delivery = file ? await courier.deliver(item, file, isHeld, evidence) : CASE_GONE;
        if (delivery.status === "sent") {
          if (file && item.post.kind === "incident")
            await throughOutage(() => store.incidents.noteShown(file), signal);
          if (await throughOutage(() => outbox.sent(item, delivery.ts), signal)) continue;
          break;
        }
        const waitMs = await throughOutage(() => recordFailure(item, delivery), signal);
        if (waitMs !== null)
          nextDue = Math.min(nextDue > Date.now() ? nextDue : Infinity, Date.now() + waitMs);
      }
      return nextDue === Infinity ? undefined : Math.max(0, nextDue - Date.now());
    },
  };
}

/** Only this worker knows what it has just done in Slack, so it keeps that until the database is back. */
async function throughOutage<T>(write: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (!isConnectionLoss(error) || signal.aborted) throw error;
      await sleep(OUTAGE_RETRY_MS);
    }
  }
}

const CASE_GONE: Delivery = { status: "undeliverable", reason: "The case is gone." };
