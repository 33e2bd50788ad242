// The one statement that reads a whole case, so that its parts agree with each other.
import { sql, type CompiledQuery, type Selectable } from "kysely";
import { jsonArrayFrom, jsonObjectFrom } from "kysely/helpers/postgres";
import { LARGEST_ID, type Approval, type Case, type CaseFile, type InAdvance } from "../domain/case.js";
import { FALLBACK_STEP } from "../domain/evidence.js";
import type { CheckRun, Recheck } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import { NO_LINKS } from "../domain/links.js";
import { NO_PEOPLE, type People } from "../domain/people.js";
import { QUESTION_STEP, type AskedQuestion } from "../domain/questions.js";
import type { Timeline } from "../domain/timeline.js";
import { alertOf } from "./alerts.js";
import { EVIDENCE_SUMMARY } from "./evidence.js";
import { PRECEDENT } from "./precedents.js";
import type { Db, Tables } from "./tables.js";
import { iso } from "./values.js";

const REPEATS = sql<number>`(select count(*)::integer from repeats where case_id = cases.id)`.as("repeats");

const CURRENT = sql`from conclusions where case_id = cases.id and version = cases.version`;

/** What a case's own row does not say of it. */
export const DERIVED = [
  REPEATS,
  sql<boolean>`coalesce((select escalate ${CURRENT}), false)`.as("escalate"),
  sql<number>`coalesce((select jsonb_array_length(body -> 'otherConcerns') ${CURRENT}), 0)`.as("concerns"),
] as const;

/** The wait is bounded, since no process may be reading this channel's inbox. */
export const REPLY_IN_INBOX = sql<boolean>`exists (
  select from inbox where channel = cases.channel and event ->> 'threadTs' = cases.thread_ts
    and state = 'pending' and received_at > now() - interval '15 seconds')`;

const INCIDENT_CASES = sql<number[]>`array(
  select id from cases as member where member.incident_id = cases.incident_id order by id)`;
const SUMMARY = sql<CaseFile["summary"]>`(
  select body from summaries where case_id = cases.id order by number desc limit 1)`;

type CaseRow = Selectable<Tables["cases"]> & Pick<Case, "repeats" | "escalate" | "concerns">;
type FileRow = CaseRow &
  Omit<
    CaseFile,
    keyof Case | keyof People | "links" | "conclusions" | "checkRuns" | "questions" | "approvals"
  > & {
    approvals: (Omit<Approval, "inAdvance"> & { inAdvance: InAdvance | null })[];
    questions: { body: AskedQuestion }[];
    conclusions: { body: Conclusion }[];
    checkRuns: { body: CheckRun }[];
  };

/** It takes longer to build than to run. */
let compiled: CompiledQuery<FileRow> | undefined;

function compile(db: Db): CompiledQuery<FileRow> {
  const caseId = sql<number>`$1`;
  const journal = db
    .selectFrom("journal_entries")
    .select(["type", "priority", "text", "follow_ups as followUps", "citations", "phase", "round", "author"])
    .select(iso("at").as("at"));
  const rounds = db
    .selectFrom("rounds")
    .select(["number", "version", "phase", "mode", "logs", "questions", "answers", "review", "packets"])
    .select((round) => {
      const events = round
        .selectFrom("timeline_events")
        .select([iso("at").as("at"), "text", "finding_ids as findingIds", "is_alert as isAlert", "inferred"])
        .select(iso("logged_at").as("loggedAt"))
        .where("timeline_events.case_id", "=", caseId)
        .whereRef("timeline_events.round", "=", "rounds.number")
        .orderBy("position");
      const timeline = round
        .selectFrom("timelines")
        .select(["summary", "score", "gaps", "clocks", jsonArrayFrom(events).as("events")])
        .where("timelines.case_id", "=", caseId)
        .whereRef("timelines.round", "=", "rounds.number");
      // What a Timeline has only when a clock is wrong is otherwise left out.
      return sql<Timeline | null>`json_strip_nulls(${jsonObjectFrom(timeline)})`.as("timeline");
    });
  const findings = db
    .selectFrom("findings")
    .select([sql<string>`'F' || number`.as("id"), "expert", "round", "claim", "kind", "citations"])
    .select(["verified", "problems", "score", "reason", "control", "injection", "opening"]);
  const replies = db
    .selectFrom("replies")
    .select(["number", "kind", "author", "text", "ts", "approver", "read", "outcome", iso("at").as("at")]);
  const approvals = db
    .selectFrom("approvals")
    .select(["version", "decision", "person as by", "emoji", "in_advance as inAdvance", iso("at").as("at")])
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
      sql<boolean>`step like ${sql.lit(`%${FALLBACK_STEP}`)}`.as("fallback"),
    ]);
  const scans = db
    .selectFrom("scans")
    .select(["version", "toolset", "bytes", "cost_usd as costUsd"])
    .select(sql<boolean>`step like ${sql.lit(`${QUESTION_STEP}%`)}`.as("forQuestion"));
  const questions = db.selectFrom("questions").select("body");
  const conclusions = db.selectFrom("conclusions").select("body");
  const evidence = db.selectFrom("evidence").select(EVIDENCE_SUMMARY);
  const checkRuns = db.selectFrom("check_runs").select("body");
  const state = sql<
    Recheck["state"]
  >`case when done then 'done' when due_at <= now() then 'due' else 'waiting' end`;
  const rechecks = db
    .selectFrom("rechecks")
    .select(["version", iso("due_at").as("dueAt"), state.as("state")]);
  const used = db
    .selectFrom("precedent_uses")
    .select("precedent_id")
    .where("precedent_uses.case_id", "=", caseId);

  return db
    .selectFrom("cases")
    .selectAll()
    .select([
      ...DERIVED,
      REPLY_IN_INBOX.as("hasReplyInInbox"),
      jsonArrayFrom(journal.where("case_id", "=", caseId).orderBy("id")).as("journal"),
      jsonArrayFrom(rounds.where("case_id", "=", caseId).orderBy("number")).as("rounds"),
      jsonArrayFrom(findings.where("case_id", "=", caseId).orderBy("number")).as("findings"),
      jsonArrayFrom(conclusions.where("case_id", "=", caseId).orderBy("version")).as("conclusions"),
      jsonArrayFrom(replies.where("case_id", "=", caseId).orderBy("number")).as("replies"),
      jsonArrayFrom(questions.where("case_id", "=", caseId).orderBy("number")).as("questions"),
      jsonArrayFrom(approvals.where("case_id", "=", caseId).orderBy("id")).as("approvals"),
      jsonArrayFrom(evidence.where("case_id", "=", caseId).orderBy("number")).as("evidence"),
      jsonArrayFrom(modelCalls.where("case_id", "=", caseId).orderBy("id")).as("modelCalls"),
      jsonArrayFrom(scans.where("case_id", "=", caseId).orderBy("at")).as("scans"),
      jsonArrayFrom(checkRuns.where("case_id", "=", caseId).orderBy("id")).as("checkRuns"),
      jsonArrayFrom(rechecks.where("case_id", "=", caseId).orderBy("due_at")).as("rechecks"),
      jsonObjectFrom(db.selectFrom("precedents").select(PRECEDENT).where("id", "=", used)).as("precedent"),
      INCIDENT_CASES.as("incidentCases"),
      SUMMARY.as("summary"),
    ])
    .where("id", "=", caseId)
    .compile();
}

export async function readCase(db: Db, caseId: number): Promise<CaseFile | undefined> {
  if (!Number.isInteger(caseId) || Math.abs(caseId) > LARGEST_ID) return undefined;
  compiled ??= compile(db);
  const [row] = (await db.executeQuery<FileRow>({ ...compiled, parameters: [caseId] })).rows;
  if (!row) return undefined;

  return {
    ...toCase(row),
    ...NO_PEOPLE,
    ...row.people,
    progress: row.progress,
    hasReplyInInbox: row.hasReplyInInbox,
    journal: row.journal,
    rounds: row.rounds,
    findings: row.findings,
    conclusions: row.conclusions.map(({ body }) => body),
    replies: row.replies,
    questions: row.questions.map(({ body }) => body),
    approvals: row.approvals.map(({ inAdvance, ...given }) => (inAdvance ? { ...given, inAdvance } : given)),
    actions: row.actions,
    evidence: row.evidence,
    modelCalls: row.modelCalls,
    scans: row.scans,
    checkRuns: row.checkRuns.map(({ body }) => body),
    rechecks: row.rechecks,
    precedent: row.precedent,
    links: { ...NO_LINKS, ...row.links },
    incidentCases: row.incidentCases,
    summary: row.summary,
  };
}

export async function requireCase(db: Db, caseId: number): Promise<CaseFile> {
  const file = await readCase(db, caseId);
  if (!file) throw new Error(`Case ${caseId} is not in the database.`);
  return file;
}

/** A case that has only just been inserted. */
export function newCaseFile(row: Selectable<Tables["cases"]>): CaseFile {
  const work = {
    journal: [],
    rounds: [],
    findings: [],
    evidence: [],
    modelCalls: [],
    scans: [],
    checkRuns: [],
    rechecks: [],
  };
  const decisions = {
    conclusions: [],
    replies: [],
    questions: [],
    approvals: [],
    actions: [],
    precedent: null,
  };
  const stored = toCase({ ...row, repeats: 0, escalate: false, concerns: 0 });
  const incident = { links: NO_LINKS, incidentCases: [], summary: null };
  return {
    ...stored,
    ...work,
    ...decisions,
    ...incident,
    ...NO_PEOPLE,
    progress: {},
    hasReplyInInbox: false,
  };
}

export function toCase(row: CaseRow): Case {
  return {
    id: row.id,
    state: row.state,
    isHunt: row.is_hunt,
    alert: alertOf(row),
    thread: row.channel === null ? null : { channel: row.channel, ts: row.thread_ts },
    repeats: row.repeats,
    startedBy: row.started_by,
    mode: row.mode,
    phase: row.phase,
    version: row.version,
    turn: row.turn,
    revision: row.revision,
    leaning: row.leaning,
    verdict: row.verdict,
    escalate: row.escalate,
    concerns: row.concerns,
    needsPerson: row.needs_person,
    endReason: row.end_reason,
    owner: row.owner,
    folded: row.folded,
    incidentId: row.incident_id,
    createdAt: row.created_at.toISOString(),
    updatedAt: row.updated_at.toISOString(),
  };
}
