// What the loop needs from its roles. There are two teams: one of models, and the sweep.
import type { ActionRule } from "./actions.js";
import type { CaseFile } from "./case.js";
import type { Precedent } from "./checks.js";
import type { Challenge, ConclusionDraft, ReplyOutcome, Written } from "./conclusion.js";
import type { Evidence } from "./evidence.js";
import type { Citation, Finding, FindingDraft } from "./findings.js";
import type { Sibling } from "./incident.js";
import type { JournalNote, Phase } from "./journal.js";
import type { Doubt, Value } from "./links.js";
import type { EmployeeSettings } from "./people.js";
import type { AnswerPlan } from "./questions.js";
import type { Mode, Packet, Question } from "./round.js";
import type { ClockClaim, Gap } from "./timeline.js";
import type { Tool, Toolset, ToolsetState } from "./tools.js";

export interface ExpertDefinition {
  name: string;
  brief: string;
  toolsets: Toolset[];
  /** The log files that release 4607b5c gave it, for the checks that were stored then. */
  releasedLogs?: Toolset;
}

/** An Expert that has data now. */
export interface RosterEntry {
  name: string;
  brief: string;
  /** The ready ones. A tool's name is unique within the Expert: a second toolset's gets a prefix. */
  toolsets: (Pick<Toolset, "name" | "kind"> & ToolsetState & { prefix: string })[];
}

export interface Guidance {
  /** Facts about the organisation. */
  organisation: string | null;
  runbooks: { name: string; text: string }[];
}

export interface BudgetLeft {
  rounds: number;
  tokens: number;
  usd: number;
  minutes: number;
  /** Which budget ran out, as a sentence. Null while all last. */
  exhausted: string | null;
}

/** The case as it stands, and what the team has to work with. */
export interface View {
  file: CaseFile;
  roster: RosterEntry[];
  /** Experts with no data, sources that are down, and gaps in the rest, each as a sentence. */
  blindSpots: string[];
  /** The names of the logs that are still being loaded. */
  loading?: string[];
  guidance: Guidance;
  /** What people lately approved for alerts of the same rule, newest first. */
  precedents: Precedent[];
  /** Other members of its incident. */
  siblings?: Sibling[];
  budget: BudgetLeft;
  /** Set while the Director may propose asking the employee. */
  askEmployee?: EmployeeSettings | null;
  /** Those that it may propose. */
  actions?: readonly ActionRule[];
}

/** A role's only way to its tools. */
export interface ToolAccess {
  offered: readonly Tool[];
  /** `step` names the call within the task. A call that was stored under that name is not run again. */
  call(step: string, tool: string, args: unknown): Promise<Evidence>;
}

/** One invocation of one role. */
export interface Task {
  /** Unique within the case, and the same when the task is resumed. */
  step: string;
  phase: Phase;
  view: View;
  signal: AbortSignal;
}

export interface ExpertTask extends Task {
  expert: RosterEntry;
  question: string;
  /** The Critic's issues, on a retry. */
  issues: string[];
  tools: ToolAccess;
}

/** For a person's question. */
export interface QuestionTask extends Task {
  question: string;
}

interface LookedUp {
  findings: FindingDraft[];
  /** The rows go against the case's verdict. */
  contradicts: boolean;
  /** What was not looked up, each as a sentence. */
  notes: string[];
}

export interface OpeningTask extends Task {
  /** Each call gives a new access, so keep one for each Expert. */
  toolsOf: (expert: RosterEntry) => ToolAccess;
}

/** What code finds before any model is called, most important first. `expert` has the source that is quoted. */
export type Opening = (
  task: OpeningTask,
) => Promise<(FindingDraft & { expert: string; score: number; reason: string })[]>;

/** Those of the values that the logs do not show to be rare. */
export type Prevalence = (task: OpeningTask, doubt: Doubt) => Promise<Value[]>;

export interface ReviewTask extends Task {
  /** All of the round's findings, after the citation check. */
  findings: Finding[];
  tools: ToolAccess;
}

/** What every Director answer carries. */
export interface DirectorAnswer {
  journal: JournalNote[];
}

export interface Review {
  summary: string;
  scores: { findingId: string; score: number; reason: string }[];
  missed: (FindingDraft & { score: number; reason: string })[];
  /** Text in a record that addresses the investigator. */
  injections?: Citation[];
  packets: Omit<Packet, "ok" | "attempt">[];
}

export interface TimelineDraft {
  summary: string;
  score: number;
  events: { at: string; text: string; findingIds: string[]; isAlert: boolean }[];
  gaps: Gap[];
  clocks?: ClockClaim[];
}

export interface Decision extends DirectorAnswer {
  phase: Phase;
  leaning: string;
  /** A finding that shows harm under way. */
  escalateNow?: string | null;
}

export interface Questions extends DirectorAnswer {
  questions: Question[];
  /** In discovery: the Experts that the opening has left nothing to ask. */
  unneeded?: string[];
  replyOutcomes: ReplyOutcome[];
}

export interface Draft extends DirectorAnswer {
  conclusion: ConclusionDraft;
  /** With one for each reply, a draft that draws no objection is final. */
  replyOutcomes?: ReplyOutcome[];
}

export type Final = DirectorAnswer & Omit<Written, "challenge" | "failure">;

/** What to do about replies that came after the conclusion. */
export interface FollowUp extends DirectorAnswer {
  action: "question" | "answer" | "reopen" | "vouch" | "ignore";
  text: string;
  /** For a question. Without it, the answer is planned afresh. */
  plan?: AnswerPlan;
}

export interface Director {
  decide(task: Task): Promise<Decision>;
  /** In discovery the first question goes to every Expert, whichever it names. */
  ask(task: Task): Promise<Questions>;
  draft(task: Task): Promise<Draft>;
  finalise(task: Task, draft: ConclusionDraft, challenge: Challenge): Promise<Final>;
  followUp(task: Task): Promise<FollowUp>;
  planAnswer(task: QuestionTask): Promise<AnswerPlan>;
}

export interface Critic {
  review(task: ReviewTask): Promise<Review>;
  /** The view holds the round's scored findings and its Review. */
  timeline(task: Task): Promise<TimelineDraft>;
  challenge(task: Task, draft: ConclusionDraft): Promise<Challenge>;
}

export interface Team {
  mode: Mode;
  director: Director;
  expert: { answer(task: ExpertTask): Promise<FindingDraft[]> };
  /** The Expert's part in a person's question. */
  lookUp(task: Omit<ExpertTask, "issues">): Promise<LookedUp>;
  critic: Critic;
}
