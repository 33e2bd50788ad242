import { sql } from "kysely";
import type { Evidence } from "../domain/evidence.js";
import type { Db } from "./tables.js";
import { iso } from "./values.js";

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

export const WITH_RESULT = [...EVIDENCE_SUMMARY, "rows", "notes"] as const;

export async function readEvidence(db: Db, caseId: number, ids?: readonly string[]): Promise<Evidence[]> {
  if (ids?.length === 0) return [];
  const all = db.selectFrom("evidence").select(WITH_RESULT).where("case_id", "=", caseId).orderBy("number");
  return (ids ? all.where(EVIDENCE_ID, "in", ids) : all).execute();
}
