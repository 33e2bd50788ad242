import { sql, type RawBuilder } from "kysely";
import { DateTime } from "luxon";
import type { Period, Step } from "../../domain/overview.js";
import { isVisible } from "../visibility.js";

const STEPS: Record<Period, { step: Step; count: number }> = {
  "24h": { step: "hour", count: 24 },
  "7d": { step: "day", count: 7 },
  "30d": { step: "day", count: 30 },
  "90d": { step: "day", count: 90 },
  "1y": { step: "week", count: 52 },
};

export interface Span {
  step: Step;
  from: Date;
  /** When each step starts. The last is the one under way. */
  starts: Date[];
  /** Whether a case was opened in it. */
  opened: RawBuilder<boolean>;
  /** Those of them that may be seen, as a subquery. */
  cases: RawBuilder<unknown>;
}

/** Whole UTC hours, days or weeks, so that no bar but the last stands for only part of its step. */
export function spanOf(period: Period, now: Date, readable?: readonly string[]): Span {
  const { step, count } = STEPS[period];
  const last = DateTime.fromJSDate(now, { zone: "utc" }).startOf(step);
  const start = (index: number): Date => last.plus({ [step]: index - count + 1 }).toJSDate();
  const from = start(0);
  const opened = sql<boolean>`created_at >= ${from} and created_at < ${start(count)}`;
  return {
    step,
    from,
    starts: Array.from({ length: count }, (_, index) => start(index)),
    opened,
    cases: sql`(select * from cases where ${opened} and not is_hunt and ${isVisible(readable)})`,
  };
}
