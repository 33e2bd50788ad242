import type { Action } from "./actions.js";
import type { Alert } from "./alert.js";
import type { CheckRun, Precedent, Recheck } from "./checks.js";
import type { Challenge, Conclusion, ConclusionDraft, ReplyOutcome, Written } from "./conclusion.js";
import type { Doubt, Links, Summary } from "./links.js";
import type { Verdict } from "./verdict.js";
import type { EvidenceSummary, ModelCallSummary, Scan } from "./evidence.js";
import type { Finding } from "./findings.js";
import type { JournalEntry, Person, Phase } from "./journal.js";
import type { People } from "./people.js";
import type { AskedQuestion } from "./questions.js";
import type { Mode, Round } from "./round.js";
import { EMPTY_TIMELINE, type Timeline } from "./timeline.js";

export const STATES = [
  "queued",
  "investigating",
  "awaiting_approval",
  "approved",
  "rejected",
  "stopped",
  "failed",
] as const;
export type CaseState = (typeof STATES)[number];

/** The largest id that the store can hold. */
export const LARGEST_ID = 2 ** 31 - 1;

export interface Thread {
  channel: string;
  /** The root message. Null until we have posted our own, for a case started with `/investigate`. */
  ts: string | null;
}

export interface Case {
  id: number;
  state: CaseState;
  /** It has only questions: `alert` holds the first, and `state` is always `stopped`. */
  isHunt: boolean;
  alert: Alert;
  /** Null for a case run in the terminal. */
  thread: Thread | null;
  /** How many later messages said the same as its alert. */
  repeats: number;
  /** Null when an alert sender's message opened it. */
  startedBy: Person | null;
  mode: Mode;
  phase: Phase;
  /** The conclusion version being worked towards, or the current one once it is written. */
  version: number;
  /** Raised by each round, and by anything that the Director must see first. It names the stored calls. */
  turn: number;
  /** Raised by every change to the case. */
  revision: number;
  /** The Director's present view, in a few words. */
  leaning: string | null;
  /** The current conclusion's verdict. Null while there is none. */
  verdict: Verdict | null;
  /** Whether the current conclusion escalates. */
  escalate: boolean;
  /** How many other concerns the current conclusion lists. */
  concerns: number;
  /** Why a person should look, when the loop or a second rejection has asked for one. */
  needsPerson: string | null;
  /** Why it stopped or failed. */
  endReason: string | null;
  /** Who has taken it. */
  owner: Person | null;
  /** Why its thread holds one message, with the rounds a press away. Null when every round is posted. */
  folded: "backlog" | "standing approval" | "incident" | null;
  /** The id of the case whose thread holds its incident's summary. Null when it is in none. */
  incidentId: number | null;
  createdAt: string;
  updatedAt: string;
}

/** What a person said in the thread. An edit or deletion is a further reply that amends an earlier one. */
export interface Reply {
  /** From 1 within a case. Shown to the Director as `R1`, `R2`, ... */
  number: number;
  kind: "reply" | "edit" | "deletion";
  author: Person;
  text: string;
  /** The message that it is, or amends. */
  ts: string;
  at: string;
  /** Set if its author was an approver. `accounts` are theirs, and `vouches` says that it is testimony. */
  approver?: { accounts: string[]; vouches: boolean } | null;
  /** The Director has acted with it in view. */
  read: boolean;
  /** What came of it, and where that is said. */
  outcome: { text: string; round: number | null; version: number | null } | null;
}

/** The outcome of a reply that needed no answer, such as "thanks". */
export const NO_ANSWER_NEEDED = "No answer was needed.";

/** The outcome of a reply that came when the budget was spent. */
export const SET_ASIDE = {
  text: "Kept in the Journal, but not weighed: the case's budget had run out.",
  round: null,
  version: null,
} as const;

/** A standing approval, which people know by the case in which it was given. */
export interface InAdvance {
  id: number;
  caseId: number;
  givenAt: string;
  expiresAt: string;
}

export interface Approval {
  version: number;
  decision: "approved" | "rejected";
  by: Person;
  /** The reaction that gave it, or null for a button or a command. */
  emoji: string | null;
  /** Set if `by` gave it in advance, and so has not seen this case. */
  inAdvance?: InAdvance;
  at: string;
  /** When it ceased to stand: the reaction was taken back, or the case was reopened. */
  withdrawnAt: string | null;
}

/** What the Director has settled in this turn, on the way to the next round or the conclusion. */
export interface Progress {
  /** The opening has been made for the next round. */
  opened?: boolean;
  doubt?: Doubt;
  decided?: Phase;
  draft?: ConclusionDraft;
  /** What the draft says came of the replies. */
  replyOutcomes?: ReplyOutcome[];
  challenge?: Challenge;
  final?: Written;
  /** It has waited for logs to load or for its incident's verdict, and looks again at this time. */
  waitUntil?: string;
  /** The round that was decided on is to start afresh, with the logs that have loaded. */
  catchingUp?: boolean;
}

/** All that is known of a case, except tool results and prompts. Every list is oldest first. */
export interface CaseFile extends Case, People {
  progress: Progress;
  /** A reply in its thread has been acknowledged to Slack, and its author is still being checked. */
  hasReplyInInbox: boolean;
  journal: JournalEntry[];
  rounds: Round[];
  findings: Finding[];
  conclusions: Conclusion[];
  replies: Reply[];
  questions: AskedQuestion[];
  approvals: Approval[];
  actions: Action[];
  evidence: EvidenceSummary[];
  modelCalls: ModelCallSummary[];
  scans: Scan[];
  checkRuns: CheckRun[];
  rechecks: Recheck[];
  /** The one whose checks the case started from. */
  precedent: Precedent | null;
  links: Links;
  /** Its incident's members, as of when it was read. */
  incidentCases: number[];
  /** The newest edition of the incident's summary that its thread holds. */
  summary: Summary | null;
}

export interface Usage {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

export function isRunning(state: CaseState): boolean {
  return state === "queued" || state === "investigating";
}

/** Its conclusion stands, whether or not it has been approved yet. */
export function isConcluded(state: CaseState): boolean {
  return state === "awaiting_approval" || state === "approved";
}

/** Undefined while the case works towards a conclusion, even if it has older ones. */
export function currentConclusion(file: CaseFile): Conclusion | undefined {
  return file.conclusions.find((conclusion) => conclusion.version === file.version);
}

/** The round that was started and not closed. One that a conclusion or an earlier version left unfinished stays so. */
export function openRound({ rounds, version, verdict }: CaseFile): Round | undefined {
  return rounds.find((round) => round.version === version && round.timeline === null && verdict === null);
}

/** Its work is done again, with logs that it could not see. */
export function isSuperseded({ rounds, version, progress }: CaseFile, round: Round): boolean {
  const later = rounds.slice(round.number);
  return (
    round.version === version &&
    (progress.catchingUp === true || later.some(({ logs }) => logs === "caught up"))
  );
}

/** Those that fell due during downtime are one run. */
export function dueRecheck({ rechecks }: CaseFile): Recheck | undefined {
  return rechecks.findLast(({ state }) => state === "due");
}

export function hasRepliesToAnswer(file: CaseFile): boolean {
  return isConcluded(file.state) && unreadReplies(file).length > 0;
}

export function openQuestion({ questions }: CaseFile): AskedQuestion | undefined {
  return questions.find(({ answer }) => answer === null);
}

/** It needs no worker. */
export function isAtRest(file: CaseFile): boolean {
  return !isRunning(file.state) && !dueRecheck(file) && !hasRepliesToAnswer(file) && !openQuestion(file);
}

export function currentApproval(file: CaseFile): Approval | undefined {
  return file.approvals.find((approval) => approval.decision === "approved" && approval.withdrawnAt === null);
}

export function latestTimeline(file: CaseFile): Timeline {
  return file.rounds.findLast((round) => round.timeline !== null)?.timeline ?? EMPTY_TIMELINE;
}

export function unreadReplies(file: CaseFile): Reply[] {
  return file.replies.filter((reply) => !reply.read);
}

export function isSetAside({ outcome }: Reply): boolean {
  return outcome?.text === SET_ASIDE.text;
}

export function scanTotal(scans: readonly Scan[], of: "bytes" | "costUsd"): number {
  return scans.reduce((sum, scan) => sum + scan[of], 0);
}

export function usageOf({ modelCalls: calls, scans }: Pick<CaseFile, "modelCalls" | "scans">): Usage {
  const total = (pick: (call: ModelCallSummary) => number): number =>
    calls.reduce((sum, call) => sum + pick(call), 0);
  return {
    modelCalls: calls.length,
    inputTokens: total((call) => call.inputTokens),
    outputTokens: total((call) => call.outputTokens),
    costUsd: total((call) => call.costUsd ?? 0) + scanTotal(scans, "costUsd"),
  };
}
