import type { AskedAction } from "./actions.js";
import type { Check } from "./checks.js";
import type { Person } from "./journal.js";
import type { Fact, Proposal, Testimony } from "./people.js";
import type { Mode } from "./round.js";
import type { Timeline } from "./timeline.js";
import type { Verdict } from "./verdict.js";

/** A sentence, and the findings that it rests on. */
export interface Statement {
  text: string;
  findingIds: string[];
}

export interface ConclusionDraft {
  verdict: Verdict;
  /** A few words that follow the verdict, such as "expected activity". */
  headline: string;
  summary: string;
  facts: Statement[];
  /** For `benign`: the findings that explain the alerted activity. */
  explainedBy: string[];
  /** Anything alarming besides the alerted activity. */
  otherConcerns: Statement[];
  notSeen: string[];
  nextSteps: string[];
  /** For `benign`: what would show it to be wrong. */
  wrongIf?: Check[];
  /** The Director proposes asking the employee whether it was them. */
  askEmployee?: boolean;
  /** Only in a draft. Those that code keeps are the case's `actions`. */
  actions?: AskedAction[];
}

export interface Challenge {
  objections: string[];
  directives: string[];
}

export interface ReplyOutcome {
  reply: number;
  text: string;
}

/** The Director's last word, before code has checked it. */
export interface Written {
  conclusion: ConclusionDraft;
  challenge: Challenge;
  /** One for each of the challenge's directives, in order. */
  answers: string[];
  replyOutcomes: ReplyOutcome[];
  /** Set aside `conclusion`, and investigate further. */
  anotherRound: boolean;
  /** Why the draft stands as it was, if the challenge or finalising failed. */
  failure: string | null;
}

/** Never changed once stored. Its facts and concerns rest on verified findings. */
export interface Conclusion extends ConclusionDraft {
  /** Empty unless the verdict is `benign`. All of them held when it was posted. */
  wrongIf: Check[];
  /** The moment that their windows are measured from. */
  alertedAt: string | null;
  version: number;
  mode: Mode;
  at: string;
  /** Set when a person gave the verdict with the `verdict` command. */
  setBy: Person | null;
  /** With `setBy`: the Director's last conclusion, whose analysis this one keeps. */
  director?: Pick<ConclusionDraft, "verdict" | "headline" | "summary">;
  /** The facts that the Director had in view. Older conclusions lack these three. */
  knownFacts?: Fact[];
  testimony?: Testimony[];
  proposal?: Proposal;
  /** Why the gate turned the proposed verdict into `inconclusive`. */
  heldBack: string[];
  /** The verdict that was held back. Older conclusions lack it, and held back only `benign`. */
  proposed?: Verdict;
  /** What limits the verdict: a budget that ran out, a model that failed, a statement that was dropped. */
  caveats: string[];
  blindSpots: string[];
  objections: string[];
  /** The challenge's directives, each with the Director's answer. */
  revisions: { directive: string; answer: string }[];
  timeline: Timeline;
  /** What approving it does besides closing the case, by the settings of its time. Older conclusions lack it. */
  onApproval?: { callsWebhook: boolean; precedentDays: number };
  escalate: boolean;
  /** Escalates, and nobody was pinged about the same entities in the last hour. */
  ping: boolean;
}
