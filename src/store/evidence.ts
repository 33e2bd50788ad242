import { sql } from "kysely";
import type { Evidence } from "../domain/evidence.js";
import type { NewEvidence } from "../domain/store.js";
import type { Db } from "./tables.js";
import { iso, json } from "./values.js";

const EVIDENCE_ID = sql<string>`'E' || number`;

export const EVIDENCE_SUMMARY = [
  EVIDENCE_ID.as("id"),
  "role",
  "round",
  "toolset",
  "tool",
  "arguments",
  "status",
  "code",
  "row_count as rowCount",
  "truncated",
  iso("at").as("at"),
  "duration_ms as durationMs",
] as const;

const WITH_RESULT = [...EVIDENCE_SUMMARY, "rows", "notes"] as const;

export async function readEvidence(db: Db, caseId: number, ids?: readonly string[]): Promise<Evidence[]> {
  if (ids?.length === 0) return [];
  const all = db.selectFrom("evidence").select(WITH_RESULT).where("case_id", "=", caseId).orderBy("number");
  return (ids ? all.where(EVIDENCE_ID, "in", ids) : all).execute();
}

export function evidenceAtStep(db: Db, caseId: number, step: string): Promise<Evidence | undefined> {
  const query = db.selectFrom("evidence").select(WITH_RESULT);
  return query.where("case_id", "=", caseId).where("step", "=", step).executeTakeFirst();
}

/** The case must be locked, since the next number is read from the table. */
export function addEvidence(
  db: Db,
  caseId: number,
  step: string,
  { durationMs, ...call }: NewEvidence,
): Promise<Evidence> {
  return db
    .insertInto("evidence")
    .values({
      ...call,
      case_id: caseId,
      number: sql<number>`(select coalesce(max(number), 0) + 1 from evidence where case_id = ${caseId})`,
      step,
      duration_ms: durationMs,
      at: new Date(),
      row_count: call.rows.length,
      rows: json(call.rows),
      notes: json(call.notes),
    })
    .returning(WITH_RESULT)
    .executeTakeFirstOrThrow();
}
