import { sql } from "kysely";
import pLimit from "p-limit";
import type { CaseFile } from "../domain/case.js";
import { CaseEdit, type CaseChange, type WideChange } from "../domain/change.js";
import { LeaseLostError } from "../domain/errors.js";
import type { Evidence } from "../domain/evidence.js";
import type { CaseRecord } from "../domain/store.js";
import {
  addEvidence,
  addModelCall,
  addScan,
  CALLS,
  evidenceAtStep,
  modelCallAtStep,
  storedSteps,
} from "./calls.js";
import { requireCase } from "./case-file.js";
import { changeCase, changeCases, type Committed, type OnCommit } from "./case-writer.js";
import { readEvidence } from "./evidence.js";
import { readFacts } from "./facts.js";
import { lockIncidents, readSiblings } from "./incidents.js";
import { isHeld } from "./leases.js";
import { precedentsFor } from "./precedents.js";
import { save } from "./save.js";
import { standingFor } from "./standing-approvals.js";
import type { Db } from "./tables.js";

const numberOf = ({ id }: { id: string }): number => Number(id.slice(1));

/** Loads the case for the holder of its lease. */
export async function claimCase(
  db: Db,
  onCommit: OnCommit,
  caseId: number,
  lease: string,
): Promise<CaseRecord> {
  function orLost<T>(stored: T | undefined): T {
    if (stored === undefined) throw new LeaseLostError(caseId);
    return stored;
  }

  const { rows } = await sql<{ stalls: number }>`
    update cases set revision = revision + 1, calls_at_claim = ${CALLS}, wait_until = null,
      stalls = case when state = 'investigating' and calls_at_claim = ${CALLS} and wait_until is null
        then stalls + 1 else 0 end
    where id = ${caseId} and ${isHeld(lease)} returning stalls`.execute(db);
  const { stalls } = orLost(rows[0]);

  let file = await requireCase(db, caseId);
  // Only the holder of the lease stores calls, so they are never read again.
  const steps = new Set(
    file.evidence.length + file.modelCalls.length > 0 ? await storedSteps(db, caseId) : [],
  );
  const results = new Map<string, Evidence>();
  const taken = new Set(file.evidence.map(numberOf));
  const inTurn = pLimit(1);

  /** A number that a crash left unused was never shown to anybody, so the call that is made again gets it. */
  function takeNumber(): number {
    let number = 1;
    while (taken.has(number)) number += 1;
    taken.add(number);
    return number;
  }

  function keep(committed: Committed): void {
    file = { ...committed.file, evidence: file.evidence, modelCalls: file.modelCalls, scans: file.scans };
    onCommit({ ...committed, file });
  }

  async function locked(work: (change: CaseChange) => void | Promise<void>): Promise<void> {
    keep(await db.transaction().execute((trx) => changeCase(trx, caseId, work, lease)));
  }

  async function wide(work: (change: WideChange) => Promise<void>): Promise<void> {
    keep(
      await db.transaction().execute(async (trx) => {
        await lockIncidents(trx);
        return changeCases(trx, caseId, work, lease);
      }),
    );
  }

  return {
    caseId,
    stalls,
    steps,
    get file(): CaseFile {
      return file;
    },
    precedents: () => precedentsFor(db, file),
    standingApproval: () => standingFor(db, file),
    facts: () => readFacts(db),
    siblings: () => readSiblings(db, file),

    commit: (changes) =>
      inTurn(async () => {
        if ("locked" in changes) return locked(changes.locked);
        if ("wide" in changes) return wide(changes.wide);
        const edit = new CaseEdit(file);
        const before = file;
        changes(edit);
        const saved = await save(db, before, edit, lease);
        return saved ? keep(saved) : locked(changes);
      }),

    async evidence(ids) {
      const missing = ids.filter((id) => !results.has(id));
      for (const call of await readEvidence(db, caseId, missing)) results.set(call.id, call);
      return [...new Set(ids)]
        .flatMap((id) => results.get(id) ?? [])
        .sort((a, b) => numberOf(a) - numberOf(b));
    },

    async toolCall(step, run) {
      const earlier = steps.has(step) ? await evidenceAtStep(db, caseId, step) : undefined;
      if (earlier) return earlier;
      const number = takeNumber();
      const call = await run();
      steps.add(step);
      const stored = orLost(await addEvidence(db, { caseId, lease, step, number }, call));
      const { rows: _rows, notes: _notes, ...summary } = stored;
      results.set(stored.id, stored);
      file = { ...file, evidence: [...file.evidence, summary].sort((a, b) => numberOf(a) - numberOf(b)) };
      return stored;
    },

    charge(step, billed) {
      const scan = { ...billed, version: file.version };
      file = { ...file, scans: [...file.scans, scan] };
      return addScan(db, caseId, step, scan);
    },

    async modelCall(step, run) {
      const earlier = steps.has(step) ? await modelCallAtStep(db, caseId, step) : undefined;
      if (earlier) return earlier;
      const call = await run();
      steps.add(step);
      const reply = orLost(await addModelCall(db, { caseId, lease, step }, call));
      const { request, reply: _reply, ...summary } = call;
      file = { ...file, modelCalls: [...file.modelCalls, summary] };
      return { request, reply, costUsd: call.costUsd };
    },

    async spentSince(time) {
      const total = sql<number>`coalesce(sum(cost_usd), 0)
        + (select coalesce(sum(cost_usd), 0) from scans where at >= ${time})`.as("usd");
      const query = db.selectFrom("model_calls").select(total).where("started_at", ">=", time);
      return (await query.executeTakeFirstOrThrow()).usd;
    },
  };
}
