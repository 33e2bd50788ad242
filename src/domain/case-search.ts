import type { Severity } from "./alert.js";
import type { Case, CaseState } from "./case.js";
import type { Holder } from "./checklist.js";
import type { Period } from "./overview.js";
import type { Verdict } from "./verdict.js";

/** A case must match every filter that is given, and any one of a filter's values. */
export interface CaseQuery {
  states?: readonly CaseState[];
  verdicts?: readonly Verdict[];
  severities?: readonly Severity[];
  channels?: readonly string[];
  /** Only the cases that somebody who can read just these channels may see. */
  readable?: readonly string[];
  needsPerson?: boolean;
  /** Plain text in the title or the alert, in any case. `caseId` is the case that it may also name. */
  search?: { text: string; caseId: number | undefined };
  /** Only cases older than this one. */
  before?: number;
  limit: number;
}

type Shared =
  "id" | "state" | "verdict" | "escalate" | "concerns" | "mode" | "phase" | "needsPerson" | "repeats";

export interface CaseSummary extends Pick<Case, Shared | "incidentId" | "createdAt" | "updatedAt"> {
  title: string;
  severity: Severity;
  channel: string | null;
  costUsd: number;
}

/** For its signal, which depends on whether anybody was told. */
export function withThread(summary: CaseSummary): CaseSummary & Pick<Case, "thread"> {
  const { channel } = summary;
  return { ...summary, thread: channel === null ? null : { channel, ts: null } };
}

/** The dashboard's. With `needsPerson` it leaves out the cases that have been settled. */
export interface ListQuery extends CaseQuery {
  /** Verdicts as the overview counts them: a case that is running, stopped, failed or rejected has `none`. */
  standing?: readonly (Verdict | "none")[];
  period?: Period;
  /** A case's id. */
  sameRuleAs?: number;
}

export interface ListedCase extends CaseSummary, Omit<Holder, "state"> {
  /** With `unpriced`, it cost more than `usd`. */
  spent: { usd: number; usedModel: boolean; unpriced: boolean };
}

/** `total` and its `repeats` are of all pages. `next` is the following page's `before`. */
export interface CaseList {
  cases: ListedCase[];
  total: number;
  repeats: number;
  next: number | null;
}

/** Newest first. */
export type SearchCases = (query: CaseQuery) => Promise<CaseSummary[]>;
