import { currentConclusion, isSuperseded, usageOf, type CaseFile } from "../domain/case.js";
import type { EvidenceSummary, ModelCallSummary } from "../domain/evidence.js";
import { isForQuestion } from "../domain/questions.js";
import type { BudgetLeft } from "../domain/team.js";
import { count } from "../domain/text.js";

/** Limits for one version of a case. Reopening starts them afresh. */
export interface Budget {
  rounds: number;
  tokens: number;
  usd: number;
  minutes: number;
  /** For the whole case, apart from the rest: how many questions a model answers, and what they may cost. */
  questions: number;
  questionsUsd: number;
}

const CONCLUDING: ReadonlySet<string> = new Set(["director.draft", "critic.challenge", "director.finalise"]);

/** Worked out from what is stored, so a resumed case has exactly what it had. */
export function budgetLeft(file: CaseFile, budget: Budget): BudgetLeft {
  const calls = countedCalls(file);
  // A precedent's round is free, so that the team still has all of its own. So is one that must be done again.
  const paid = file.rounds.slice(file.precedent ? 1 : 0).filter((round) => !isSuperseded(file, round));
  const rounds = paid.filter((round) => round.version === file.version && round.timeline !== null);
  const queries = file.evidence.filter(
    ({ role, round }) => role !== "director" && file.rounds[round - 1]?.version === file.version,
  );
  const usage = usageOf({
    modelCalls: calls,
    scans: file.scans.filter(({ version, forQuestion }) => version >= budgetedSince(file) && !forQuestion),
  });
  const left = {
    rounds: budget.rounds - rounds.length,
    tokens: budget.tokens - usage.inputTokens - usage.outputTokens,
    usd: budget.usd - usage.costUsd,
    minutes: budget.minutes - busyMs(calls, queries) / 60_000,
  };

  const limits: [number, string][] = [
    [left.rounds, count(budget.rounds, "round")],
    [left.tokens, count(budget.tokens, "token")],
    [left.usd, `$${budget.usd}`],
    [left.minutes, `${budget.minutes} minute${budget.minutes === 1 ? "" : "s"}`],
  ];
  const spent = limits.find(([remaining]) => remaining <= 0);
  return { ...left, exhausted: spent ? `The budget of ${spent[1]} ran out.` : null };
}

/** Nothing is left to pay for a model call. Having used every round is not that: an answer needs no round. */
export function isSpent({ tokens, usd, minutes }: BudgetLeft): boolean {
  return [tokens, usd, minutes].some((left) => left <= 0);
}

/** Why no model may answer another question, or null. */
export function questionBudgetSpent(file: CaseFile, { questions, questionsUsd }: Budget): string | null {
  const modelCalls = file.modelCalls.filter(isForQuestion);
  const { costUsd } = usageOf({ modelCalls, scans: file.scans.filter(({ forQuestion }) => forQuestion) });
  if (costUsd >= questionsUsd) return `This thread's budget of $${questionsUsd} for questions is spent.`;
  const answered = file.questions.filter(({ answer }) => answer?.mode === "team").length;
  return answered >= questions ? `This thread's budget of ${count(questions, "question")} is spent.` : null;
}

/** The version at which the budget began. A person's verdict makes a new version, but brings no new budget. */
function budgetedSince(file: CaseFile): number {
  return currentConclusion(file)?.setBy ? (file.rounds.at(-1)?.version ?? 1) : file.version;
}

/**
 * The Director may always conclude, so the conclusion being written does not count yet. It does once it is
 * posted, or another round or another draft follows it.
 */
function countedCalls(file: CaseFile): ModelCallSummary[] {
  const since = budgetedSince(file);
  const calls = file.modelCalls.filter((call) => call.version >= since && !isForQuestion(call));
  if (currentConclusion(file)) return calls;
  const afterRounds = calls.findLastIndex(({ task }) => !CONCLUDING.has(task)) + 1;
  const lastDraft = calls.findLastIndex(({ task }) => task === "director.draft");
  return calls.slice(0, Math.max(afterRounds, lastDraft));
}

/**
 * The time during which at least one call was under way. Waiting in a queue, for a restart or on a model that is
 * down costs nothing.
 */
function busyMs(calls: readonly ModelCallSummary[], queries: readonly EvidenceSummary[]): number {
  const spans = [
    ...calls
      .filter(({ outcome }) => outcome !== "unavailable")
      .map(({ startedAt, durationMs }) => ({ start: Date.parse(startedAt), length: durationMs })),
    ...queries.map(({ at, durationMs }) => ({ start: Date.parse(at) - durationMs, length: durationMs })),
  ].sort((a, b) => a.start - b.start);
  let total = 0;
  let coveredUntil = -Infinity;
  for (const { start, length } of spans) {
    total += Math.max(0, start + length - Math.max(start, coveredUntil));
    coveredUntil = Math.max(coveredUntil, start + length);
  }
  return total;
}
