// The verdicts against the labels.
import type { PastAlert } from "../domain/past-alert.js";
import { grouped } from "../domain/text.js";
import { accuses, type Verdict } from "../domain/verdict.js";
import type { Signal } from "../report/signal.js";
import { gravest, sideOf } from "./labels.js";
import type { PlannedCase } from "./plan.js";
import { workloadOf, type WorkloadSettings } from "./workload.js";

export interface Outcome {
  verdict: Verdict | null;
  summary: string | null;
  signal: Signal;
  /** Its conclusion has checks, and nothing in the case itself calls for a person. */
  isCoverable: boolean;
  /** Why it has no verdict. */
  error: string | null;
  /** Null when a model has no price. */
  costUsd: number | null;
  /** The path of its report. */
  report: string;
}

/** The worst first. */
const DISAGREEMENTS = [
  "attack called benign",
  "attack called inconclusive",
  "benign called attack",
  "inconclusive called benign",
  "benign called inconclusive",
  "inconclusive called attack",
];

export interface ScoredCase extends Outcome {
  alert: string;
  title: string;
  rule: string;
  at: string;
  id: string | null;
  link: string | null;
  repeats: number;
  label: Verdict | null;
  disagreement: string | null;
}

export interface Figures {
  alerts: number;
  /** Cases with both a label and a verdict. */
  labelled: number;
  agreed: number;
  /** From 0 to 1. Null when nothing is labelled. */
  agreement: number | null;
  attacksCalledBenign: number;
  costUsd: number | null;
}

export interface Score extends Figures {
  cases: ScoredCase[];
  rules: (Figures & { rule: string; cases: number })[];
  disagreements: ScoredCase[];
  approvalsLeft: number;
  approvedInAdvance: number;
  attacksApprovedInAdvance: number;
}

/** `results` are in time order. A repeat's label counts for its case, since it got no other. */
export function scoreOf(
  results: { planned: PlannedCase; outcome: Outcome }[],
  labels: ReadonlyMap<PastAlert, Verdict>,
  settings: WorkloadSettings,
): Score {
  const cases = results.map(({ planned: { alert, sent }, outcome }): ScoredCase => {
    const [first] = sent;
    const label = gravest(sent.map((each) => labels.get(each)));
    const [said, found] = [sideOf(label), sideOf(outcome.verdict ?? undefined)];
    return {
      alert: alert.text,
      title: alert.title,
      rule: alert.rule,
      at: new Date(first.at).toISOString(),
      id: first.id ?? first.ts ?? null,
      link: first.link ?? null,
      repeats: sent.length - 1,
      ...outcome,
      label: label ?? null,
      disagreement: said && found && said !== found ? `${said} called ${found}` : null,
    };
  });
  const rules = [...grouped(cases, ({ rule }) => rule)]
    .map(([rule, own]) => ({ rule, cases: own.length, ...figuresOf(own) }))
    .sort((a, b) => b.attacksCalledBenign - a.attacksCalledBenign || b.alerts - a.alerts);
  const disagreements = DISAGREEMENTS.flatMap((kind) => cases.filter((each) => each.disagreement === kind));
  const replayed = results.map(({ planned: { alert, sent }, outcome }, nth) => {
    return { ...outcome, alert, sentAt: sent[0].at, label: cases[nth]?.label ?? null };
  });
  const { approvalsLeft, inAdvance } = workloadOf(replayed, settings);
  const attacks = inAdvance.filter(({ label }) => label && accuses(label));
  const covered = { approvedInAdvance: inAdvance.length, attacksApprovedInAdvance: attacks.length };
  return { cases, rules, ...figuresOf(cases), disagreements, approvalsLeft, ...covered };
}

function figuresOf(cases: ScoredCase[]): Figures {
  const labelled = cases.filter(({ label, verdict }) => label && verdict);
  const agreed = labelled.filter(({ disagreement }) => disagreement === null).length;
  const isPriced = cases.every(({ costUsd }) => costUsd !== null);
  return {
    alerts: cases.reduce((sum, { repeats }) => sum + 1 + repeats, 0),
    labelled: labelled.length,
    agreed,
    agreement: labelled.length > 0 ? agreed / labelled.length : null,
    attacksCalledBenign: cases.filter(({ disagreement }) => disagreement === DISAGREEMENTS[0]).length,
    costUsd: isPriced ? cases.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0) : null,
  };
}
