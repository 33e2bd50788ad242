import type { ColumnType, Generated } from "kysely";
import type { Action } from "../domain/actions.js";
import type { AlertDetails, Severity } from "../domain/alert.js";
import type { Approval, Case, CaseState, InAdvance, Progress, Reply } from "../domain/case.js";
import type { CheckRun, Control } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import type { Links, Summary } from "../domain/links.js";
import type { Verdict } from "../domain/verdict.js";
import type { Evidence, ModelCallSummary, Scan } from "../domain/evidence.js";
import type { CheckedCitation, Finding } from "../domain/findings.js";
import type { JournalEntry, Person, Phase } from "../domain/journal.js";
import type { ModelReply, ModelRequest } from "../domain/model.js";
import type { People } from "../domain/people.js";
import type { AskedQuestion } from "../domain/questions.js";
import type { Answer, Mode, Packet, Question, Round } from "../domain/round.js";
import type { Gap, WrongClock } from "../domain/timeline.js";
import type { ResultRow } from "../domain/tools.js";
import type { DefaultTime, Json, NullableJson, Time } from "./columns.js";

/** A case, and the parts that are read with it. */
export interface CaseTables {
  cases: {
    id: Generated<number>;
    state: Generated<CaseState>;
    title: string;
    rule: string;
    alert: string;
    alert_cut: number;
    alert_details: NullableJson<AlertDetails>;
    severity: Severity;
    channel: string | null;
    thread_ts: string | null;
    started_by: NullableJson<Person>;
    mode: Mode;
    phase: Generated<Phase>;
    version: Generated<number>;
    turn: Generated<number>;
    leaning: string | null;
    verdict: Verdict | null;
    needs_person: string | null;
    end_reason: string | null;
    owner: NullableJson<Person>;
    folded: Case["folded"];
    incident_id: number | null;
    links: ColumnType<Partial<Links>, never, string>;
    /** When its incident is to be refreshed. */
    incident_due: Date | null;
    revision: Generated<number>;
    wait_until: Date | string | null;
    progress: ColumnType<Progress, never, string>;
    people: ColumnType<Partial<People>, never, string>;
    actions: ColumnType<Action[], never, string>;
    answer_due: Date | string | null;
    stalls: Generated<number>;
    calls_at_claim: Generated<number>;
    fingerprint: string | null;
    subject: string | null;
    alerted_at: Date | null;
    is_hunt: Generated<boolean>;
    linked_from: string | null;
    /** Workers run it even if it has no channel. */
    from_api: Generated<boolean>;
    key_hash: string | null;
    request_hash: string | null;
    created_at: DefaultTime;
    updated_at: DefaultTime;
  };
  summaries: { case_id: number; number: number; body: Json<Summary>; shown_at: Date | null };
  repeats: { channel: string; ts: string; case_id: number };
  journal_entries: Pick<JournalEntry, "type" | "priority" | "text" | "phase" | "round"> & {
    id: Generated<number>;
    case_id: number;
    follow_ups: Json<string[]>;
    citations: Json<string[]>;
    author: NullableJson<Person>;
    at: DefaultTime;
  };
  rounds: Pick<Round, "number" | "version" | "phase" | "mode" | "review"> & {
    case_id: number;
    logs: NonNullable<Round["logs"]> | null;
    questions: Json<Question[]>;
    answers: Json<Answer[]>;
    packets: Json<Packet[]>;
  };
  timelines: {
    case_id: number;
    round: number;
    summary: string;
    score: number;
    gaps: Json<Gap[]>;
    clocks: Json<WrongClock[]> | null;
  };
  timeline_events: {
    case_id: number;
    round: number;
    position: number;
    at: Time;
    text: string;
    finding_ids: Json<string[]>;
    is_alert: boolean;
    inferred: boolean;
    logged_at: Time | null;
  };
  findings: Pick<Finding, "round" | "expert" | "claim" | "kind" | "verified" | "score" | "reason"> & {
    case_id: number;
    number: number;
    citations: Json<CheckedCitation[]>;
    problems: Json<string[]>;
    control: NullableJson<Control>;
    injection: boolean;
    opening: boolean;
  };
  evidence: Pick<
    Evidence,
    "role" | "round" | "toolset" | "tool" | "arguments" | "status" | "code" | "truncated"
  > & {
    case_id: number;
    number: number;
    step: string;
    row_count: number;
    rows: Json<ResultRow[]>;
    notes: Json<string[]>;
    duration_ms: number;
    at: DefaultTime;
  };
  scans: Pick<Scan, "version" | "toolset" | "bytes"> & {
    case_id: number;
    step: string;
    cost_usd: number;
    at: DefaultTime;
  };
  model_calls: Pick<ModelCallSummary, "version" | "task" | "role" | "model" | "outcome"> & {
    id: Generated<number>;
    case_id: number;
    step: string;
    input_tokens: number;
    output_tokens: number;
    cost_usd: number | null;
    started_at: Time;
    duration_ms: number;
    request: NullableJson<ModelRequest>;
    reply: Json<ModelReply>;
  };
  conclusions: Pick<Conclusion, "version" | "verdict" | "escalate"> & {
    case_id: number;
    body: Json<Conclusion>;
    at: Time;
  };
  replies: Pick<Reply, "number" | "kind" | "text" | "ts" | "read"> & {
    case_id: number;
    author: Json<Person>;
    approver: NullableJson<Reply["approver"]>;
    outcome: NullableJson<Reply["outcome"]>;
    at: Time;
  };
  questions: { case_id: number; number: number; answered: boolean; body: Json<AskedQuestion> };
  approvals: Pick<Approval, "version" | "decision" | "emoji"> & {
    id: Generated<number>;
    case_id: number;
    person: Json<Person>;
    in_advance: NullableJson<InAdvance>;
    at: DefaultTime;
    withdrawn_at: Date | null;
  };
  check_runs: Pick<CheckRun, "version" | "occasion" | "outcome"> & {
    id: Generated<number>;
    case_id: number;
    body: Json<CheckRun>;
    at: Time;
  };
  rechecks: { case_id: number; version: number; due_at: Time; done: Generated<boolean> };
  precedent_uses: { case_id: number; precedent_id: number };
}
