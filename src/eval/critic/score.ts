import { CREDIBLE } from "../../domain/findings.js";
import { costOf, sum, type Cost } from "../score.js";
import { FAULTS } from "./pairs.js";
import type { Reviewed } from "./review.js";

export interface Tally {
  findings: number;
  stoppedByCitation: number;
  /** Passed the citation check, and scored under 0.5. */
  stoppedByReview: number;
  passed: number;
}

export interface CriticScore extends Cost {
  byFault: Record<string, Tally>;
  faulty: Tally;
  sound: Tally;
  /** Faulty findings that passed, and sound ones that were lost. */
  mistakes: (Reviewed["findings"][number] & { round: string })[];
  /** Their findings count as in an investigation: what is verified and not reviewed passes. */
  failedRounds: { round: string; error: string }[];
}

export function scoreCritic(rounds: readonly (Reviewed & { name: string })[]): CriticScore {
  const all = rounds.flatMap(({ name, findings }) =>
    findings.map((finding) => ({ round: name, ...finding })),
  );
  return {
    byFault: Object.fromEntries(
      FAULTS.map((kind) => [kind, tally(all.filter(({ fault }) => fault === kind))]),
    ),
    faulty: tally(all.filter(({ fault }) => fault !== null)),
    sound: tally(all.filter(({ fault }) => fault === null)),
    mistakes: all.filter((finding) => passes(finding) === (finding.fault !== null)),
    failedRounds: rounds.flatMap(({ name, error }) => (error === null ? [] : [{ round: name, error }])),
    ...costOf(rounds.flatMap(({ modelCalls }) => modelCalls)),
  };
}

function passes({ verified, score }: Reviewed["findings"][number]): boolean {
  return verified && score >= CREDIBLE;
}

function tally(findings: Reviewed["findings"]): Tally {
  return {
    findings: findings.length,
    stoppedByCitation: sum(findings, ({ verified }) => !verified),
    stoppedByReview: sum(findings, (finding) => finding.verified && !passes(finding)),
    passed: sum(findings, passes),
  };
}
