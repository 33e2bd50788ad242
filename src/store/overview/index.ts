// The embedded database gathers no statistics, and would join two summaries row by row. So every statement
// starts from the period's cases, and looks up each one's rows by index.
import type { Overview, Period } from "../../domain/overview.js";
import type { Db } from "../tables.js";
import { bandCounts, retractedCount, verdictCounts } from "./counts.js";
import { spanOf } from "./period.js";
import { noisiestRules, overturned, repeatedIssues } from "./rankings.js";
import { costPerCase, secondsToVerdict, spending } from "./spreads.js";

/** One statement at a time, so that workers get their turn on the embedded database's one connection. */
export async function readOverview(
  db: Db,
  period: Period,
  now: Date,
  readable?: readonly string[],
): Promise<Overview> {
  const span = spanOf(period, now, readable);
  return {
    period,
    from: span.from.toISOString(),
    step: span.step,
    ...(await verdictCounts(db, span)),
    ...(await bandCounts(db, span)),
    secondsToVerdict: await secondsToVerdict(db, span),
    costUsd: await costPerCase(db, span),
    spending: await spending(db, span),
    overturned: await overturned(db, span),
    retracted: await retractedCount(db, span),
    issues: await repeatedIssues(db, span),
    rules: await noisiestRules(db, span),
  };
}
