// Where a case stands, and so what it needs next. `steps.ts` does it.
import { isBatch } from "../cases/incidents/link.js";
import {
  dueRecheck,
  hasRepliesToAnswer,
  isConcluded,
  isRunning,
  openQuestion,
  openRound,
  unreadReplies,
  type CaseFile,
  type Reply,
} from "../domain/case.js";
import { precedentHolds, runsOn, type Precedent, type Recheck } from "../domain/checks.js";
import type { Challenge, ConclusionDraft, Written } from "../domain/conclusion.js";
import type { Phase } from "../domain/journal.js";
import type { AskedQuestion } from "../domain/questions.js";
import type { Question, Round } from "../domain/round.js";
import type { View } from "../domain/team.js";
import { isSpent } from "./budget.js";
import { isLoading, stepForLogs } from "./loading.js";

export interface Situation extends View {
  /** `spent`: today's budget for all cases is used up. */
  models: "ready" | "none" | "spent";
  teamUsesOpening: boolean;
}

export interface Assignment {
  question: Question;
  attempt: number;
  /** The Critic's issues with the attempt before. */
  issues: string[];
}

export type Step =
  | { kind: "open" }
  | { kind: "opening" }
  | { kind: "link" }
  | { kind: "hand over" }
  | { kind: "experts failed"; failure: string }
  | { kind: "start from precedent"; precedent: Precedent }
  | { kind: "decide" }
  | { kind: "ask"; phase: Round["phase"] }
  | { kind: "answer"; round: Round; assignments: Assignment[] }
  | { kind: "review"; round: Round; attempt: number }
  | { kind: "check precedent"; precedent: Precedent }
  | { kind: "timeline"; round: Round }
  | { kind: "draft" }
  | { kind: "challenge"; draft: ConclusionDraft }
  | { kind: "finalise"; draft: ConclusionDraft; challenge: Challenge }
  | { kind: "conclude"; written: Written }
  | { kind: "recheck"; due: Recheck }
  | { kind: "answer question"; question: AskedQuestion }
  | { kind: "follow up" }
  | { kind: "set replies aside" }
  | { kind: "wait for logs" }
  | { kind: "catch up" }
  | { kind: "wait" };

export function nextStep(situation: Situation): Step {
  const { file, models } = situation;
  const question = openQuestion(file);
  if (question) return { kind: "answer question", question };
  const due = dueRecheck(file);
  if (due && !isLoading(situation)) return { kind: "recheck", due };
  if (hasRepliesToAnswer(file))
    return { kind: mayWeighReplies(situation) ? "follow up" : "set replies aside" };
  if (!isRunning(file.state)) return { kind: due ? "wait for logs" : "wait" };

  if (file.state === "queued" || (file.mode === "team" && models === "none")) return { kind: "open" };
  if (file.mode === "team" && models === "spent") return { kind: "hand over" };

  const round = openRound(file);
  if (round) return inRound(file, round);
  const forLogs = stepForLogs(situation);
  if (forLogs) return { kind: forLogs };
  return file.progress.draft ? inConclusion(situation, file.progress.draft) : betweenRounds(situation);
}

/**
 * False once the budget is spent, if a new reply would cost a model call: a follow-up, or the conclusion written
 * again. One that comes during a round costs none, since the Director reads the case after it anyway.
 */
export function mayWeighReplies({
  file,
  budget,
  models,
}: Pick<Situation, "file" | "budget" | "models">): boolean {
  if (models === "none" || !isSpent(budget)) return true;
  if (isRunning(file.state)) return file.mode === "sweep" || openRound(file) !== undefined;
  return !isConcluded(file.state);
}

/** The Director chooses the next phase, unless there is no choice to make. */
function betweenRounds(situation: Situation): Step {
  const { file, precedents } = situation;
  const isNew = file.version === 1 && file.rounds.length === 0 && canInvestigate(situation);
  const precedent = precedents.find(({ checks }) => checks.length > 0);
  // The sweep, and a precedent's round, have nothing else to go on.
  const usesOpening = file.mode === "sweep" || situation.teamUsesOpening || (isNew && precedent);
  if (usesOpening && canInvestigate(situation) && needsOpening(file)) return { kind: "opening" };
  if (file.links.role === "undecided" || file.links.role === "waits") return { kind: "link" };
  if (isNew && precedent) return { kind: "start from precedent", precedent };

  const phase = file.progress.decided ?? onlyChoice(situation);
  if (phase === null) return { kind: "decide" };
  return phase === "conclude" ? { kind: "draft" } : { kind: "ask", phase };
}

/**
 * Before the first round, and again once logs have loaded that it could not see. The sweep also needs one when
 * it takes over from a team that had none, and when a case is reopened with no reply to follow.
 */
function needsOpening(file: CaseFile): boolean {
  const { rounds, findings, progress, mode, version } = file;
  if (progress.opened || findings.some(({ opening, round }) => opening && round > rounds.length))
    return false;
  if (rounds.length === 0 || progress.catchingUp === true) return true;
  const own = rounds.filter((round) => round.version === version);
  if (mode !== "sweep" || own.some((round) => round.mode === "sweep")) return false;
  return !findings.some(({ opening }) => opening) || (own.length === 0 && unreadReplies(file).length === 0);
}

function onlyChoice(view: View): Phase | null {
  const { file } = view;
  if (!canInvestigate(view)) return "conclude";
  if (file.rounds.length === 0 || (restsOnPrecedent(file) && !precedentHolds(file))) return "discovery";
  const unread = unreadReplies(file);
  if (file.rounds.some(({ version }) => version === file.version))
    return isBatch(file) && unread.length === 0 ? "conclude" : null;
  // No query can bear out somebody's word, so it needs no round.
  return unread.length > 0 && unread.every(({ approver }) => approver?.vouches) ? "conclude" : "trace";
}

/** The Experts answer and the Critic reviews, until no packet sends anybody back. */
function inRound(file: CaseFile, round: Round): Step {
  const reviewed = round.packets.at(-1)?.attempt ?? 0;
  const attempt = reviewed + 1;
  const assigned = round.questions.flatMap((question): Assignment[] => {
    const packet = round.packets.find((sent) => sent.expert === question.expert && sent.attempt === reviewed);
    return attempt === 1 || packet?.assign === "worker"
      ? [{ question, attempt, issues: packet?.issues ?? [] }]
      : [];
  });
  const assignments = assigned.filter(
    ({ question }) =>
      !round.answers.some((answer) => answer.expert === question.expert && answer.attempt === attempt),
  );
  if (assignments.length > 0) return { kind: "answer", round, assignments };
  const failure = failureOfEveryExpert(file);
  if (failure) return { kind: "experts failed", failure };
  if (assigned.length > 0) return { kind: "review", round, attempt };

  const { precedent } = file;
  if (precedent && round.number === 1 && runsOn(file, "precedent", 1).length === 0)
    return { kind: "check precedent", precedent };
  return { kind: "timeline", round };
}

/** Once any Expert has answered for this version, the Director has more to conclude from than the sweep would. */
function failureOfEveryExpert({ mode, rounds, version }: CaseFile): string | null {
  const answers = rounds
    .filter((round) => round.version === version && round.mode === "team")
    .flatMap((round) => round.answers.filter(({ skipped }) => !skipped));
  return mode === "team" && answers.every(({ failure }) => failure) ? (answers[0]?.failure ?? null) : null;
}

function inConclusion(situation: Situation, draft: ConclusionDraft): Step {
  const { file } = situation;
  const { challenge, final, replyOutcomes = [] } = file.progress;
  if (!challenge) return { kind: "challenge", draft };
  if (!final && !isUncontested(challenge, file)) return { kind: "finalise", draft, challenge };
  if (final?.anotherRound && canInvestigate(situation)) return { kind: "ask", phase: "trace" };
  // The reply may be one that the Director has to weigh first. The case is due again once that is known.
  if (file.hasReplyInInbox) return { kind: "wait" };
  return { kind: "conclude", written: final ?? { ...asDrafted(draft, challenge, null), replyOutcomes } };
}

/** With nothing to answer, finalising would only have the top model write the draft out again. */
function isUncontested({ objections, directives }: Challenge, file: CaseFile): boolean {
  const checksHeld = draftRuns(file).every(({ outcome }) => outcome === "held");
  const isAnswered = ({ number, outcome }: Reply): boolean =>
    (outcome !== null && outcome.version !== file.version) ||
    (file.progress.replyOutcomes ?? []).some(({ reply, text }) => reply === number && text.trim() !== "");
  return objections.length + directives.length === 0 && file.replies.every(isAnswered) && checksHeld;
}

export function draftRuns({ checkRuns, turn }: CaseFile): CaseFile["checkRuns"] {
  return checkRuns.filter((run) => run.occasion === "draft" && run.turn === turn);
}

export function asDrafted(
  conclusion: ConclusionDraft,
  challenge: Challenge,
  failure: string | null,
): Written {
  return { conclusion, challenge, failure, answers: [], replyOutcomes: [], anotherRound: false };
}

export function canInvestigate({ budget, roster }: View): boolean {
  return budget.exhausted === null && roster.length > 0;
}

/** No model has yet had a round of its own. */
export function restsOnPrecedent({ precedent, rounds, mode }: CaseFile): boolean {
  return precedent !== null && rounds.length === 1 && mode === "team";
}
