import type { Verdict } from "./verdict.js";

export const PERIODS = ["24h", "7d", "30d", "90d", "1y"] as const;
export type Period = (typeof PERIODS)[number];

export type Step = "hour" | "day" | "week";

/** How many cases fell in each range, and the figures that sum them up. Null where there is no case. */
export interface Spread {
  cases: number;
  median: number | null;
  p90: number | null;
  /** Each range runs from the one before it to just under `below`. The last has no end. */
  ranges: { below: number | null; cases: number }[];
}

export interface Overturned {
  caseId: number;
  title: string;
  from: Verdict;
  /** The case's verdict now. Null while it has none that stands. */
  to: Verdict | null;
  by: string;
}

export interface NoisyRule {
  title: string;
  firstCaseId: number;
  alerts: number;
  cases: number;
  benign: number;
  costUsd: number;
  unpricedCases: number;
}

/** Every figure is about the cases that were opened in the period. */
export interface Overview {
  period: Period;
  from: string;
  step: Step;
  cases: number;
  /** Later alerts that joined those cases. */
  repeats: number;
  /** One entry for each step, oldest first. `none` is running, stopped, failed or rejected. */
  verdicts: ({ start: string } & Record<Verdict | "none", number>)[];
  /** From the opening of a case to the first conclusion that no person set. */
  secondsToVerdict: Spread;
  /** Of the cases that have ended, had an answer from a model, and have a price for every call that used tokens. */
  costUsd: Spread;
  /** `unpricedCases` used a model whose price is not known, so they cost more than is counted here. */
  spending: { totalUsd: number; unpricedCases: number };
  /** Scored findings, best band first. `failedCheck` of the last band failed the citation check. */
  bands: { label: string; findings: number }[];
  failedCheck: number;
  /** `decided` cases had a conclusion approved, rejected or replaced by a person. */
  overturned: { decided: number; cases: number; latest: Overturned[] };
  /** Cases with a verdict that one of its own checks took back. */
  retracted: number;
  issues: { text: string; times: number; cases: number; latestCaseId: number }[];
  rules: NoisyRule[];
}
