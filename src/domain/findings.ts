import type { Control } from "./checks.js";
import { unique } from "./text.js";

export interface Citation {
  evidenceId: string;
  quote: string;
  /** Set by code: the writer was shown only a part of the result, which then counts as cut short. */
  partial?: boolean;
}

export interface FindingDraft {
  claim: string;
  /** `absence` says that something was looked for and not found. */
  kind: "positive" | "absence";
  citations: Citation[];
}

export interface CheckedCitation extends Citation {
  /** `primary`: in a source record. `derived`: in what a query computed. `absence`: a whole result, unquoted. */
  basis: "primary" | "derived" | "absence" | "failed";
  /** Positions in the evidence's `rows` that hold the quote. */
  rows: number[];
  /** The logged times of those rows. */
  times: string[];
  /** What those rows call the event, if they agree. A claim may have put it in other words. */
  action?: string;
  /** The accounts and hosts that those rows are about, where their names could be taken for indicators. */
  subjects?: string[];
  /** The quote is in the record only where an outsider could have written it. */
  outsider?: boolean;
}

export interface CheckedFinding extends FindingDraft {
  citations: CheckedCitation[];
  verified: boolean;
  /** Why the citation check failed it. */
  problems: string[];
  /** For an absence in logs: whether the source was recording. */
  control?: Control | null;
}

export interface Finding extends CheckedFinding {
  /** `F1`, `F2`, ... within a case. */
  id: string;
  /** An Expert's name, `critic` for a missed point, or `checks` for one that code wrote. */
  expert: string;
  round: number;
  /** Null until the Review. A finding that is not verified always has 0. */
  score: number | null;
  /** The Critic's reason for the score. */
  reason: string;
  /** It reports text in a record that addresses the investigator. */
  injection?: boolean;
  /** Code found it in that Expert's sources, before the round began. */
  opening?: boolean;
}

export const CREDIBLE = 0.5;
export const HIGHLY_PLAUSIBLE = 0.7;

/** A finding of absence whose source was not shown to be recording. */
export function isBlindSpot({ control }: Finding): boolean {
  return control?.proven === false;
}

export function blindSpotText({ id, claim, control }: Finding): string {
  return `Could not confirm (${id}): ${claim} ${control?.text}`;
}

export function isCredible(finding: Finding): boolean {
  return finding.verified && !isBlindSpot(finding) && (finding.score ?? 0) >= CREDIBLE;
}

/** The calls that the findings cite. */
export function citedIds(findings: readonly Pick<FindingDraft, "citations">[]): string[] {
  return unique(findings.flatMap(({ citations }) => citations.map(({ evidenceId }) => evidenceId)));
}

export function findingLabel(score: number | null): string {
  if (score === null) return "Not reviewed";
  if (score >= 0.9) return "Trustworthy";
  if (score >= HIGHLY_PLAUSIBLE) return "Highly plausible";
  if (score >= CREDIBLE) return "Plausible";
  return score >= 0.3 ? "Speculative" : "Misguided";
}
