import { sql } from "kysely";
import { LeaseLostError } from "../domain/errors.js";
import type { CaseRecord } from "../domain/store.js";
import { requireCase } from "./case-file.js";
import { withLockedCase, type LockedCase } from "./case-writer.js";
import { addEvidence, addModelCall, evidenceAtStep, replyAtStep } from "./calls.js";
import { readEvidence } from "./evidence.js";
import { precedentsFor } from "./precedents.js";
import type { Db } from "./tables.js";
import type { Nudge } from "./work.js";

/** Takes the case from whoever had it. */
export async function claimCase(db: Db, nudge: Nudge, caseId: number): Promise<CaseRecord> {
  const calls = sql<number>`(select count(*) from evidence where case_id = cases.id)
    + (select count(*) from model_calls where case_id = cases.id)`;
  const { lease, stalls } = await db
    .updateTable("cases")
    .set({
      lease: sql`lease + 1`,
      stalls: sql`case when state = 'investigating' and calls_at_claim = ${calls} then stalls + 1 else 0 end`,
      calls_at_claim: calls,
    })
    .where("id", "=", caseId)
    .returning(["lease", "stalls"])
    .executeTakeFirstOrThrow();

  // Only the holder of the lease stores calls, so what is stored need be read only once.
  const { rows: steps } = await sql<{ step: string; number: number }>`
    select step, number from evidence where case_id = ${caseId}
    union all select step, 0 from model_calls where case_id = ${caseId}`.execute(db);
  const taken = new Set(steps.map(({ step }) => step));
  let lastEvidence = steps.reduce((last, { number }) => Math.max(last, number), 0);

  function orLost<T>(stored: T | undefined): T {
    if (stored === undefined) throw new LeaseLostError(caseId);
    return stored;
  }

  function fenced<T>(work: (locked: LockedCase) => Promise<T>): Promise<T> {
    return withLockedCase(db, nudge, caseId, (locked) => {
      if (locked.lease !== lease) throw new LeaseLostError(caseId);
      return work(locked);
    });
  }

  return {
    caseId,
    stalls,
    read: () => requireCase(db, caseId),
    evidence: (ids) => readEvidence(db, caseId, ids),
    precedents: (rule, channel) => precedentsFor(db, rule, channel),
    change: (work) => fenced(({ change }) => work(change)),

    once: (step, work) =>
      fenced(async ({ trx, change }) => {
        const first = await trx
          .insertInto("steps")
          .values({ case_id: caseId, name: step })
          .onConflict((conflict) => conflict.doNothing())
          .returning("name")
          .executeTakeFirst();
        if (first) await work(change);
      }),

    pin: (step, value) =>
      fenced(async ({ trx }) => {
        const row = await trx
          .insertInto("steps")
          .values({ case_id: caseId, name: step, value })
          .onConflict((conflict) => conflict.columns(["case_id", "name"]).doUpdateSet({ name: step }))
          .returning("value")
          .executeTakeFirstOrThrow();
        return row.value ?? value;
      }),

    async toolCall(step, run) {
      const stored = taken.has(step) ? await evidenceAtStep(db, caseId, step) : undefined;
      if (stored) return stored;
      const call = await run();
      taken.add(step);
      return orLost(await addEvidence(db, { caseId, lease, step, number: ++lastEvidence }, call));
    },

    async modelCall(step, run) {
      const stored = taken.has(step) ? await replyAtStep(db, caseId, step) : undefined;
      if (stored) return stored;
      const call = await run();
      taken.add(step);
      return orLost(await addModelCall(db, { caseId, lease, step }, call));
    },

    async spentSince(time) {
      const total = sql<number>`coalesce(sum(cost_usd), 0)`.as("usd");
      const row = await db
        .selectFrom("model_calls")
        .select(total)
        .where("started_at", ">=", time)
        .executeTakeFirstOrThrow();
      return row.usd;
    },

    async isHeld() {
      const row = await db.selectFrom("cases").select("lease").where("id", "=", caseId).executeTakeFirst();
      return row?.lease === lease;
    },

    async hasRepliesInInbox() {
      const waiting = await db
        .selectFrom("inbox")
        .innerJoin("cases", "cases.channel", "inbox.channel")
        .select("inbox.id")
        .where("cases.id", "=", caseId)
        .where("inbox.state", "=", "pending")
        .where(sql<boolean>`inbox.event ->> 'threadTs' = cases.thread_ts`)
        .executeTakeFirst();
      return waiting !== undefined;
    },
  };
}
