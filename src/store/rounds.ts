import type { Finding } from "../domain/findings.js";
import type { Round } from "../domain/round.js";
import type { Timeline } from "../domain/timeline.js";
import type { Db } from "./tables.js";
import { json, nullableJson } from "./values.js";

export async function saveRound(db: Db, caseId: number, { timeline, ...round }: Round): Promise<void> {
  const progress = { answers: json(round.answers), review: round.review, packets: json(round.packets) };
  await db
    .insertInto("rounds")
    .values({ ...round, ...progress, case_id: caseId, questions: json(round.questions) })
    .onConflict((conflict) => conflict.columns(["case_id", "number"]).doUpdateSet(progress))
    .execute();
  if (timeline) await addTimeline(db, caseId, round.number, timeline);
}

async function addTimeline(db: Db, caseId: number, round: number, timeline: Timeline): Promise<void> {
  const { summary, score, gaps, events } = timeline;
  await db
    .insertInto("timelines")
    .values({ case_id: caseId, round, summary, score, gaps: json(gaps) })
    .execute();
  if (events.length === 0) return;
  const rows = events.map((event, position) => ({
    case_id: caseId,
    round,
    position,
    at: event.at,
    text: event.text,
    finding_ids: json(event.findingIds),
    is_alert: event.isAlert,
    inferred: event.inferred,
  }));
  await db.insertInto("timeline_events").values(rows).execute();
}

/** The case must be locked, since the next number is read from the table. */
export async function addFindings(
  db: Db,
  caseId: number,
  findings: readonly Omit<Finding, "id">[],
): Promise<void> {
  if (findings.length === 0) return;
  const { last } = await db
    .selectFrom("findings")
    .select((table) => table.fn.max<number | null>("number").as("last"))
    .where("case_id", "=", caseId)
    .executeTakeFirstOrThrow();
  const rows = findings.map((finding, index) => ({
    ...finding,
    case_id: caseId,
    number: (last ?? 0) + index + 1,
    citations: json(finding.citations),
    problems: json(finding.problems),
    control: nullableJson(finding.control),
    injection: finding.injection ?? false,
  }));
  await db.insertInto("findings").values(rows).execute();
}

/** A finding that failed the citation check keeps its 0. */
export async function scoreFinding(
  db: Db,
  caseId: number,
  id: string,
  review: { score: number; reason: string },
): Promise<void> {
  await db
    .updateTable("findings")
    .set(review)
    .where("case_id", "=", caseId)
    .where("number", "=", Number(id.slice(1)))
    .where("verified", "=", true)
    .execute();
}
