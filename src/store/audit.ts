import { sql } from "kysely";
import type { ModelExchange } from "../domain/model.js";
import { readCase } from "./case-file.js";
import { readEvidence } from "./evidence.js";
import type { Db } from "./tables.js";
import { iso } from "./values.js";

/** Everything stored about a case, as of one moment. */
export function auditOf(db: Db, caseId: number): Promise<object | undefined> {
  return db.transaction().execute(async (trx) => {
    await sql`set transaction isolation level repeatable read, read only`.execute(trx);
    const file = await readCase(trx, caseId);
    if (!file) return undefined;

    const exchanges = trx.selectFrom("model_calls").select(["step", "request", "reply"]).orderBy("id");
    const posts = trx
      .selectFrom("outbox")
      .select(["id", "post", "state", "ts", "error", iso("created_at").as("at")]);
    const calls = trx
      .selectFrom("webhooks")
      .select(["idempotency_key as key", "payload", "state", "attempts", "error"])
      .where("case_id", "=", caseId)
      .orderBy("id");
    const repeats = trx.selectFrom("repeats").select(["channel", "ts"]).orderBy("ts");
    const modelCalls = await exchanges.where("case_id", "=", caseId).execute();

    return {
      format: "casethread-audit",
      formatVersion: 1,
      exportedAt: new Date().toISOString(),
      ...file,
      evidence: await readEvidence(trx, caseId),
      modelCalls: modelCalls.map((exchange, index) => ({ ...file.modelCalls[index], ...exchange })),
      repeats: await repeats.where("case_id", "=", caseId).execute(),
      posts: await posts.where("case_id", "=", caseId).orderBy("id").execute(),
      webhooks: await calls.where("kind", "=", "webhook").execute(),
      calls: await calls.where("kind", "<>", "webhook").execute(),
    };
  });
}

export function modelExchangesOf(db: Db, caseId: number): Promise<ModelExchange[]> {
  return db
    .selectFrom("model_calls")
    .select(["step", "version", "task", "role", "model", "outcome", "request", "reply"])
    .select(["input_tokens as inputTokens", "output_tokens as outputTokens", "cost_usd as costUsd"])
    .select([iso("started_at").as("startedAt"), "duration_ms as durationMs"])
    .where("case_id", "=", caseId)
    .orderBy("id")
    .execute();
}
