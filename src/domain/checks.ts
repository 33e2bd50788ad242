// A check is a stored search of the logs, with a result that code can compare. No model is needed to run one.
import type { Alert } from "./alert.js";
import type { Verdict } from "./verdict.js";
import type { Person } from "./journal.js";

/** The role under which code makes its own calls and findings. */
export const CHECKS = "checks";
export const MOST_CHECKS = 3;

export const RELATIONS = ["contains", "above", "below"] as const;

/** A field, or a facet, that holds a whole word or value, or whose number is past a size. */
export interface Comparison {
  field: string;
  is: (typeof RELATIONS)[number];
  value: string;
}

/** Any of its texts may name a parameter of the alert or its record, such as `{{host}}` or `{{record.session}}`. */
export interface Check {
  /** Completes "The verdict is wrong if". */
  text: string;
  /** The Expert whose logs are searched. */
  expert: string;
  source: string | null;
  terms: string[];
  exclude: string[];
  where: { field: string; equals: string }[];
  compare?: Comparison[];
  /** From the alerted activity; negative is before it. */
  fromMinutes: number;
  toMinutes: number;
  /** It holds if the search finds `some` record, or `none`. */
  expect: "some" | "none";
  /**
   * Missing from a check that release 4607b5c stored. That one matches parts of values, and searches the files
   * that its Expert had then.
   */
  version?: 2;
}

export interface CheckRun {
  check: Check;
  /** The check's words, with this alert's values. */
  text: string;
  occasion: "precedent" | "draft" | "conclusion" | "recheck";
  version: number;
  turn: number;
  outcome: "held" | "failed" | "not_run";
  /** What was found, or why nothing is known, as a sentence. */
  detail: string;
  evidenceIds: string[];
  at: string;
}

/** Whether a source was recording when a search of it found nothing. */
export interface Control {
  proven: boolean;
  /** The source has not gone silent: it does not know the subject or the kind of event at all. */
  neverRecorded?: boolean;
  /** What was recording, or what was not, as a sentence. */
  text: string;
  evidenceIds: string[];
}

/** A time at which a version's checks run again. */
export interface Recheck {
  version: number;
  dueAt: string;
  state: "waiting" | "due" | "done";
}

/** An approved verdict, kept for later alerts of the same rule. Only a benign one has checks. */
export interface Precedent {
  id: number;
  /** People know a precedent by its case. */
  caseId: number;
  rule: string;
  channel: string | null;
  verdict: Verdict;
  headline: string;
  /** What people said that changed the verdict. */
  corrections: string[];
  checks: Check[];
  /** The values that the parameters had. */
  parameters: Record<string, string>;
  approvedBy: Person;
  approvedAt: string;
  expiresAt: string;
  revokedAt: string | null;
}

export const OUTCOME_WORDS: Record<CheckRun["outcome"], string> = {
  held: "Held",
  failed: "Failed",
  not_run: "Could not run",
};

interface Checked {
  checkRuns: readonly CheckRun[];
}

export function runsOn({ checkRuns }: Checked, occasion: CheckRun["occasion"], version: number): CheckRun[] {
  return checkRuns.filter((run) => run.occasion === occasion && run.version === version);
}

/** The checks whose failure retracted this version. */
export function retractedBy(file: Checked, version: number): CheckRun[] {
  return runsOn(file, "recheck", version).filter(({ outcome }) => outcome === "failed");
}

/** The case started from a precedent that still stands, its checks held, and the alert has not grown. */
export function precedentHolds(file: Checked & { precedent: Precedent | null; alert: Alert }): boolean {
  if (file.alert.growth !== null) return false;
  const runs = runsOn(file, "precedent", 1);
  return file.precedent?.revokedAt === null && runs.length > 0 && runs.every((run) => run.outcome === "held");
}

/** How a check came out, as people read it. */
export function checkText({ outcome, text, detail }: CheckRun): string {
  if (outcome === "held") return `Ruled out: ${text}.`;
  return `${outcome === "failed" ? "A check found that" : "Could not check whether"} ${text}. ${detail}`;
}
