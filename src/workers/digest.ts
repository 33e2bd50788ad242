// Every process notes when the latest digest fell due. The one that gets its lease posts it.
import { DateTime } from "luxon";
import { readableFrom } from "../cases/audience.js";
import type { CaseReader } from "../domain/case-reader.js";
import type { Directory } from "../domain/chat.js";
import type { Digest, DigestSettings, DueDigest, ReadDigest } from "../domain/digest.js";
import type { Logger } from "../domain/logger.js";
import type { Delivery } from "../domain/outbox.js";
import { backoffMs, untilAborted } from "../domain/timing.js";
import type { DigestStore } from "../store/digests.js";
import type { Handler } from "./scheduler.js";

const SOURCES_WAIT_MS = 20_000;

interface Services {
  digests: DigestStore;
  cases: CaseReader;
  chat: Directory;
  read: ReadDigest;
  /** Never throws. */
  deliver: (
    due: DueDigest,
    digest: () => Promise<Digest>,
    isHeld: () => Promise<boolean>,
  ) => Promise<Delivery>;
  logger: Logger;
}

/** Each day has one such moment, even when the clocks skip its time or pass it twice. */
export function latestDue({ at, zone }: DigestSettings, now: Date): Date {
  const today = DateTime.fromJSDate(now, { zone });
  const [hour, minute] = at.split(":").map(Number);
  const on = (day: DateTime): Date => day.startOf("day").set({ hour, minute }).toJSDate();
  return on(today) <= now ? on(today) : on(today.minus({ days: 1 }));
}

export function digestHandler({ digests, cases, chat, read, deliver, logger }: Services): Handler {
  async function gather({ channel, since }: DueDigest): Promise<Digest> {
    const channels = await readableFrom(chat, channel, await cases.channels());
    return read({ channels, since, waitMs: SOURCES_WAIT_MS });
  }

  return {
    queue: "digest",
    concurrency: 2,
    async run({ key: channel, signal, isHeld }) {
      const due = await digests.take(channel);
      if (!due) return;
      const delivery = await deliver(due, () => untilAborted(() => gather(due), signal), isHeld);
      if (delivery.status !== "sent") logger.warn({ channel, ...delivery }, "The digest was not posted");
      if (delivery.status !== "retry") return digests.settle(due);
      const waitMs = delivery.afterMs ?? backoffMs(due.attempts, 500, 300_000);
      await digests.settle(due, waitMs);
      return waitMs;
    },
  };
}
