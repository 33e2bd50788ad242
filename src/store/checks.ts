import { sql } from "kysely";
import type { CheckRun } from "../domain/checks.js";
import type { Db } from "./tables.js";
import { inMilliseconds, json } from "./values.js";

export async function addCheckRuns(db: Db, caseId: number, runs: readonly CheckRun[]): Promise<void> {
  if (runs.length === 0) return;
  const rows = runs.map((run) => {
    const { version, occasion, outcome, at } = run;
    return { case_id: caseId, version, occasion, outcome, at, body: json(run) };
  });
  await db.insertInto("check_runs").values(rows).execute();
}

export async function scheduleRechecks(
  db: Db,
  caseId: number,
  version: number,
  delaysMs: readonly number[],
): Promise<void> {
  if (delaysMs.length === 0) return;
  await db
    .insertInto("rechecks")
    .values(delaysMs.map((delay) => ({ case_id: caseId, version, due_at: inMilliseconds(delay) })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function endRechecks(db: Db, caseId: number, until?: string): Promise<void> {
  const waiting = db.updateTable("rechecks").set({ done: true }).where("case_id", "=", caseId);
  const upTo = sql<boolean>`date_trunc('milliseconds', due_at) <= ${until}::timestamptz`;
  await (until === undefined ? waiting : waiting.where(upTo)).execute();
}
