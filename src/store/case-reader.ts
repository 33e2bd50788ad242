import { sql, type Selectable } from "kysely";
import { jsonArrayFrom, jsonObjectFrom } from "kysely/helpers/postgres";
import type { CaseFilter } from "../domain/case-reader.js";
import type { Case, CaseFile } from "../domain/case.js";
import type { MessageRef } from "../domain/inbound.js";
import type { CaseFinder } from "../domain/store.js";
import { EVIDENCE_SUMMARY, readEvidence } from "./evidence.js";
import type { Db, Tables } from "./tables.js";
import { iso } from "./values.js";

export function createCaseFinder(db: Db): CaseFinder {
  return {
    read: (caseId) => readCase(db, caseId),
    list: (filter) => listCases(db, filter),
    evidence: (caseId, ids) => readEvidence(db, caseId, ids),
    conclusionAt: (message) => conclusionAt(db, message),

    async channels() {
      const rows = await db.selectFrom("cases").select("channel").distinct().execute();
      return rows.flatMap((row) => row.channel ?? []);
    },

    async byRepeat({ channel, ts }) {
      const query = db.selectFrom("repeats").select("case_id").where("channel", "=", channel);
      return (await query.where("ts", "=", ts).executeTakeFirst())?.case_id;
    },

    async alike({ channel, from, to, ...key }) {
      const rows = await db
        .selectFrom("cases")
        .selectAll()
        .select(REPEATS)
        .where((is) => is.and({ channel, ...key }))
        .where((is) => is.between("alerted_at", from, to))
        .orderBy("alerted_at", "desc")
        .limit(50)
        .execute();
      return rows.map(toCase);
    },

    async byThread({ channel, ts }) {
      const query = db.selectFrom("cases").select("id").where("channel", "=", channel);
      return (await query.where("thread_ts", "=", ts).executeTakeFirst())?.id;
    },
  };
}

const REPEATS = sql<number>`(select count(*)::integer from repeats where case_id = cases.id)`.as("repeats");
const LARGEST_ID = 2 ** 31 - 1;

/** One statement, so that the parts agree with each other. */
export async function readCase(db: Db, caseId: number): Promise<CaseFile | undefined> {
  if (!Number.isInteger(caseId) || Math.abs(caseId) > LARGEST_ID) return undefined;

  const journal = db
    .selectFrom("journal_entries")
    .select(["type", "priority", "text", "follow_ups as followUps", "citations", "phase", "round", "author"])
    .select(iso("at").as("at"));
  const rounds = db
    .selectFrom("rounds")
    .select(["number", "version", "phase", "mode", "questions", "answers", "review", "packets"])
    .select((round) => {
      const events = round
        .selectFrom("timeline_events")
        .select([iso("at").as("at"), "text", "finding_ids as findingIds", "is_alert as isAlert", "inferred"])
        .where("timeline_events.case_id", "=", caseId)
        .whereRef("timeline_events.round", "=", "rounds.number")
        .orderBy("position");
      const timeline = round
        .selectFrom("timelines")
        .select(["summary", "score", "gaps", jsonArrayFrom(events).as("events")])
        .where("timelines.case_id", "=", caseId)
        .whereRef("timelines.round", "=", "rounds.number");
      return jsonObjectFrom(timeline).as("timeline");
    });
  const findings = db
    .selectFrom("findings")
    .select([sql<string>`'F' || number`.as("id"), "expert", "round", "claim", "kind", "citations"])
    .select(["verified", "problems", "score", "reason"]);
  const replies = db
    .selectFrom("replies")
    .select(["number", "kind", "author", "text", "ts", "read", "outcome", iso("at").as("at")]);
  const approvals = db
    .selectFrom("approvals")
    .select(["version", "decision", "person as by", "emoji", iso("at").as("at")])
    .select(iso<string | null>("withdrawn_at").as("withdrawnAt"));
  const modelCalls = db
    .selectFrom("model_calls")
    .select([
      "version",
      "task",
      "role",
      "model",
      "outcome",
      "cost_usd as costUsd",
      "duration_ms as durationMs",
    ])
    .select([
      "input_tokens as inputTokens",
      "output_tokens as outputTokens",
      iso("started_at").as("startedAt"),
    ]);
  const conclusions = db.selectFrom("conclusions").select("body");
  const evidence = db.selectFrom("evidence").select(EVIDENCE_SUMMARY);

  const row = await db
    .selectFrom("cases")
    .selectAll()
    .select([
      REPEATS,
      jsonArrayFrom(journal.where("case_id", "=", caseId).orderBy("id")).as("journal"),
      jsonArrayFrom(rounds.where("case_id", "=", caseId).orderBy("number")).as("rounds"),
      jsonArrayFrom(findings.where("case_id", "=", caseId).orderBy("number")).as("findings"),
      jsonArrayFrom(conclusions.where("case_id", "=", caseId).orderBy("version")).as("conclusions"),
      jsonArrayFrom(replies.where("case_id", "=", caseId).orderBy("number")).as("replies"),
      jsonArrayFrom(approvals.where("case_id", "=", caseId).orderBy("id")).as("approvals"),
      jsonArrayFrom(evidence.where("case_id", "=", caseId).orderBy("number")).as("evidence"),
      jsonArrayFrom(modelCalls.where("case_id", "=", caseId).orderBy("id")).as("modelCalls"),
    ])
    .where("id", "=", caseId)
    .executeTakeFirst();
  if (!row) return undefined;

  return {
    ...toCase(row),
    journal: row.journal,
    rounds: row.rounds,
    findings: row.findings,
    conclusions: row.conclusions.map(({ body }) => body),
    replies: row.replies,
    approvals: row.approvals,
    evidence: row.evidence,
    modelCalls: row.modelCalls,
  };
}

export async function requireCase(db: Db, caseId: number): Promise<CaseFile> {
  const file = await readCase(db, caseId);
  if (!file) throw new Error(`Case ${caseId} is not in the database.`);
  return file;
}

async function listCases(db: Db, { states, channels, needsPerson, limit }: CaseFilter): Promise<Case[]> {
  if (states?.length === 0 || channels?.length === 0) return [];
  let query = db.selectFrom("cases").selectAll().select(REPEATS).orderBy("id", "desc").limit(limit);
  if (states) query = query.where("state", "in", states);
  if (channels) query = query.where("channel", "in", channels);
  if (needsPerson !== undefined) query = query.where("needs_person", needsPerson ? "is not" : "is", null);
  return (await query.execute()).map(toCase);
}

async function conclusionAt(db: Db, { channel, ts }: MessageRef): ReturnType<CaseFinder["conclusionAt"]> {
  const rows = await db
    .selectFrom("outbox")
    .select(["case_id", "post", "ts"])
    .where("channel", "=", channel)
    .where("message_key", "like", sql.lit("conclusion:%"))
    .where((is) => is("ts", "=", ts).or(is("state", "=", "pending").and("attempts", ">", 0)))
    .execute();
  const shown = rows.find((row) => row.ts === ts);
  if (shown?.post.kind === "conclusion") return { caseId: shown.case_id, version: shown.post.version };
  return rows.length > 0 ? "sending" : undefined;
}

function toCase(row: Selectable<Tables["cases"]> & { repeats: number }): Case {
  return {
    id: row.id,
    state: row.state,
    alert: { text: row.alert, title: row.title, severity: row.severity, cut: row.alert_cut },
    thread: row.channel === null ? null : { channel: row.channel, ts: row.thread_ts },
    repeats: row.repeats,
    startedBy: row.started_by,
    mode: row.mode,
    phase: row.phase,
    version: row.version,
    turn: row.turn,
    leaning: row.leaning,
    verdict: row.verdict,
    needsPerson: row.needs_person,
    endReason: row.end_reason,
    createdAt: row.created_at.toISOString(),
    updatedAt: row.updated_at.toISOString(),
  };
}
