import type { CaseFile } from "../domain/case.js";
import { ModelFailure } from "../domain/errors.js";
import type { CheckedFinding, Finding, FindingDraft } from "../domain/findings.js";
import type { Question } from "../domain/round.js";
import type { View } from "../domain/team.js";
import { clip, oneLine } from "../domain/text.js";
import { checkFindings } from "../evidence/citations.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { roundInProgress, showRound } from "./open-round.js";
import { expertGrants } from "./roster.js";
import { taskOf, type Run } from "./run.js";

const MOST_FINDINGS = 30;
const MOST_CITATIONS = 10;

interface Assignment {
  question: Question;
  attempt: number;
  issues: string[];
}

/** Has one Expert answer, checks its citations, and stores the outcome. A failed model is an outcome too. */
export async function answerQuestion(run: Run, view: View, assignment: Assignment): Promise<void> {
  const { expert } = assignment.question;
  const { drafts, failure } = await consult(run, view, assignment);
  const checked = await checkFindings(run.record, view.file.alert.text, tidyDrafts(drafts));

  await run.record.change(async (change) => {
    const file = await change.read();
    const round = roundInProgress(file);
    const findings = checked.map((finding) => unscored(finding, expert, round.number));
    await change.addFindings(withoutRepeats(findings, file));
    const answer = { expert, attempt: assignment.attempt, failure };
    await showRound(change, { ...round, answers: [...round.answers, answer] });
  });
}

async function consult(
  run: Run,
  view: View,
  { question, attempt, issues }: Assignment,
): Promise<{ drafts: FindingDraft[]; failure: string | null }> {
  const expert = view.roster.find(({ name }) => name === question.expert);
  if (!expert) return { drafts: [], failure: "Its data sources are no longer available." };

  const task = taskOf(run, view, `${expert.name}/${attempt}`);
  const grants = expertGrants(run.record, expert);
  const tools = toolAccess(run, {
    role: expert.name,
    step: task.step,
    round: view.file.rounds.length,
    grants,
  });
  try {
    const drafts = await run
      .teamFor(view)
      .expert.answer({ ...task, expert, question: question.text, issues, tools });
    return { drafts, failure: null };
  } catch (error) {
    if (error instanceof ModelFailure) return { drafts: [], failure: error.message };
    throw error;
  }
}

export function tidyDrafts<Draft extends FindingDraft>(drafts: readonly Draft[]): Draft[] {
  return drafts
    .filter((draft) => draft.claim.trim() !== "")
    .slice(0, MOST_FINDINGS)
    .map((draft) => ({
      ...draft,
      claim: clip(oneLine(draft.claim), 900),
      citations: draft.citations
        .slice(0, MOST_CITATIONS)
        .map((cited) => ({ ...cited, quote: clip(cited.quote, 1000) })),
    }));
}

/** A finding that failed the citation check is Misguided from the start, whatever any model says later. */
export function unscored(finding: CheckedFinding, expert: string, round: number): Omit<Finding, "id"> {
  const { claim, kind, citations, verified, problems } = finding;
  const score = verified ? null : 0;
  return { claim, kind, citations, verified, problems, expert, round, score, reason: problems.join("; ") };
}

/** A retry tends to repeat what was already right. */
export function withoutRepeats<New extends Omit<Finding, "id">>(
  findings: readonly New[],
  file: CaseFile,
): New[] {
  const identity = ({ expert, round, claim, verified, citations }: Omit<Finding, "id">): string =>
    JSON.stringify([expert, round, claim, verified, citations.map(({ quote }) => quote)]);
  const stored = new Set(file.findings.map(identity));
  return findings.filter((finding) => !stored.has(identity(finding)) && stored.add(identity(finding)));
}
