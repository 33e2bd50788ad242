import { sql } from "kysely";
import { LeaseLostError } from "../domain/errors.js";
import type { ModelReply } from "../domain/model.js";
import type { CaseRecord, NewModelCall } from "../domain/store.js";
import { requireCase } from "./case-reader.js";
import { withLockedCase, type LockedCase } from "./case-writer.js";
import { addEvidence, evidenceAtStep, readEvidence } from "./evidence.js";
import type { Db } from "./tables.js";
import { json } from "./values.js";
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
      const stored = await evidenceAtStep(db, caseId, step);
      if (stored) return stored;
      const call = await run();
      return fenced(({ trx }) => addEvidence(trx, caseId, step, call));
    },

    async modelCall(step, run) {
      const query = db.selectFrom("model_calls").select("reply").where("case_id", "=", caseId);
      const stored = await query.where("step", "=", step).executeTakeFirst();
      if (stored) return stored.reply;
      const call = await run();
      return fenced(({ trx }) => addModelCall(trx, caseId, step, call));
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

/** Gives the reply as stored, so that a first run and a resumed one see the same text. */
async function addModelCall(db: Db, caseId: number, step: string, call: NewModelCall): Promise<ModelReply> {
  const { reply } = await db
    .insertInto("model_calls")
    .values({
      case_id: caseId,
      step,
      version: call.version,
      task: call.task,
      role: call.role,
      model: call.model,
      outcome: call.outcome,
      input_tokens: call.inputTokens,
      output_tokens: call.outputTokens,
      cost_usd: call.costUsd,
      started_at: call.startedAt,
      duration_ms: call.durationMs,
      request: json(call.request),
      reply: json(call.reply),
    })
    .returning("reply")
    .executeTakeFirstOrThrow();
  return reply;
}
