import type { ColumnType, Generated, Kysely } from "kysely";
import type { Severity } from "../domain/alert.js";
import type { Approval, CaseState, Reply } from "../domain/case.js";
import type { Conclusion, Verdict } from "../domain/conclusion.js";
import type { EvidenceStatus } from "../domain/evidence.js";
import type { CheckedCitation, Finding } from "../domain/findings.js";
import type { Inbound } from "../domain/inbound.js";
import type { JournalNote, Person, Phase } from "../domain/journal.js";
import type { ModelReply, ModelRequest } from "../domain/model.js";
import type { Post } from "../domain/outbox.js";
import type { Answer, Mode, Packet, Question, Round } from "../domain/round.js";
import type { Gap } from "../domain/timeline.js";
import type { ResultRow } from "../domain/tools.js";

/** Written as text by `json()`, and read back parsed. */
type Json<T> = ColumnType<T, string, string>;
type NullableJson<T> = ColumnType<T | null, string | null, string | null>;
type Time = ColumnType<Date, Date | string, Date | string>;
type DefaultTime = ColumnType<Date, Date | string | undefined, Date | string>;

export interface Tables {
  settings: { name: string; value: string };
  cases: {
    id: Generated<number>;
    state: Generated<CaseState>;
    title: string;
    alert: string;
    alert_cut: number;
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
    lease: Generated<number>;
    created_at: DefaultTime;
    updated_at: DefaultTime;
  };
  journal_entries: {
    id: Generated<number>;
    case_id: number;
    type: JournalNote["type"];
    priority: JournalNote["priority"];
    text: string;
    follow_ups: Json<string[]>;
    citations: Json<string[]>;
    phase: Phase;
    round: number;
    author: NullableJson<Person>;
    at: DefaultTime;
  };
  rounds: {
    case_id: number;
    number: number;
    version: number;
    phase: Round["phase"];
    mode: Mode;
    questions: Json<Question[]>;
    answers: Json<Answer[]>;
    review: string | null;
    packets: Json<Packet[]>;
  };
  timelines: { case_id: number; round: number; summary: string; score: number; gaps: Json<Gap[]> };
  timeline_events: {
    case_id: number;
    round: number;
    position: number;
    at: Time;
    text: string;
    finding_ids: Json<string[]>;
    is_alert: boolean;
    inferred: boolean;
  };
  findings: {
    case_id: number;
    number: number;
    round: number;
    expert: string;
    claim: string;
    kind: Finding["kind"];
    citations: Json<CheckedCitation[]>;
    verified: boolean;
    problems: Json<string[]>;
    score: number | null;
    reason: string;
  };
  evidence: {
    case_id: number;
    number: number;
    step: string;
    role: string;
    round: number;
    toolset: string | null;
    tool: string;
    arguments: string;
    status: EvidenceStatus;
    code: string | null;
    row_count: number;
    truncated: boolean;
    rows: Json<ResultRow[]>;
    notes: Json<string[]>;
    duration_ms: number;
    at: DefaultTime;
  };
  model_calls: {
    id: Generated<number>;
    case_id: number;
    step: string;
    version: number;
    task: string;
    role: string;
    model: string;
    outcome: string;
    input_tokens: number;
    output_tokens: number;
    cost_usd: number | null;
    started_at: Time;
    duration_ms: number;
    request: Json<ModelRequest>;
    reply: Json<ModelReply>;
  };
  steps: { case_id: number; name: string; value: number | null };
  conclusions: {
    case_id: number;
    version: number;
    verdict: Verdict;
    escalate: boolean;
    body: Json<Conclusion>;
    at: Time;
  };
  replies: {
    case_id: number;
    number: number;
    kind: Reply["kind"];
    author: Json<Person>;
    text: string;
    ts: string;
    read: boolean;
    outcome: NullableJson<Reply["outcome"]>;
    at: Time;
  };
  approvals: {
    id: Generated<number>;
    case_id: number;
    version: number;
    decision: Approval["decision"];
    person: Json<Person>;
    emoji: string | null;
    at: DefaultTime;
    withdrawn_at: Date | null;
  };
  pings: { entity: string; at: Time };
  inbox: {
    id: Generated<number>;
    key: string;
    channel: string;
    event: Json<Inbound>;
    state: Generated<"pending" | "done" | "failed">;
    attempts: Generated<number>;
    error: string | null;
    received_at: DefaultTime;
  };
  outbox: {
    id: Generated<number>;
    case_id: number;
    post: Json<Post>;
    message_key: string | null;
    state: Generated<"pending" | "sent" | "merged" | "undeliverable">;
    attempts: Generated<number>;
    not_before: DefaultTime;
    ts: string | null;
    error: string | null;
    created_at: DefaultTime;
  };
  webhooks: {
    id: Generated<number>;
    case_id: number;
    idempotency_key: string;
    payload: Json<object>;
    state: Generated<"pending" | "sent" | "withdrawn">;
    attempts: Generated<number>;
    not_before: DefaultTime;
    error: string | null;
    created_at: DefaultTime;
  };
}

export type Db = Kysely<Tables>;
