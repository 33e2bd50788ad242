// What people ask. A question is answered beside the investigation, and changes nothing in it.
import type { ModelCallSummary } from "./evidence.js";
import type { CheckedFinding } from "./findings.js";
import type { Person } from "./journal.js";
import type { Mode } from "./round.js";
import type { Verdict } from "./verdict.js";

/** Starts the name of every call that is stored for a question. */
export const QUESTION_STEP = "question/";
/** The `round` of a question's queries, which belong to none. */
export const QUESTION_ROUND = -1;

/** How the Director would answer. */
export interface AnswerPlan {
  /** Whose data must be queried. Empty when the case has the answer already. */
  experts: string[];
  /** The answer or, for Experts, the question in full. */
  text: string;
  findingIds: string[];
  /** Show the rows behind those findings or, with none, behind what was said last. */
  showRows: boolean;
}

export interface AskedQuestion {
  /** From 1 within a case. */
  number: number;
  author: Person;
  text: string;
  at: string;
  /** Set when the Director planned the answer while telling the question from steering. */
  plan: AnswerPlan | null;
  /** The model calls that telling it from steering took. */
  callsUsed: number;
  answer: CitedAnswer | null;
}

export interface CitedAnswer {
  mode: Mode;
  /** None of them failed the citation check. */
  statements: Pick<CheckedFinding, "claim" | "citations">[];
  /** The calls whose rows are the table and the CSV. */
  evidenceIds: string[];
  rowCount: number;
  /** Headings, then the first rows. Empty when there are no rows. */
  table: string[][];
  /** What was cut, left out or could not be seen, each as a sentence. */
  notes: string[];
  /** The verdict that the rows go against. */
  contradicts: Verdict | null;
}

export const NO_FINDINGS: CitedAnswer = {
  mode: "sweep",
  statements: [],
  evidenceIds: [],
  rowCount: 0,
  table: [],
  notes: [],
  contradicts: null,
};

export function isForQuestion({ task }: ModelCallSummary): boolean {
  return task.endsWith(".question");
}
