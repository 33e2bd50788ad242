import type { CaseFile } from "../domain/case.js";
import { ModelFailure } from "../domain/errors.js";
import type { Evidence } from "../domain/evidence.js";
import type { CheckedFinding, Finding, FindingDraft } from "../domain/findings.js";
import type { Question } from "../domain/round.js";
import type { ToolAccess, View } from "../domain/team.js";
import { clip, oneLine, unique } from "../domain/text.js";
import { checkFindings } from "../evidence/citations.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { withControls } from "./checks/negatives.js";
import { injectionFindings } from "./checks/own-findings.js";
import { roundInProgress, showRound } from "./open-round.js";
import { expertGrants } from "./roster.js";
import { stepName, taskOf, type Run } from "./run.js";

const MOST_FINDINGS = 30;
const MOST_CITATIONS = 10;

interface Assignment {
  question: Question;
  attempt: number;
  issues: string[];
}

interface Consulted {
  drafts: FindingDraft[];
  failure: string | null;
  /** Of text in the results that addresses the investigator, whether or not the Expert reported it. */
  warnings: Omit<Finding, "id">[];
}

/** Has one Expert answer, checks its citations, and stores the outcome. A failed model is an outcome too. */
export async function answerQuestion(run: Run, view: View, assignment: Assignment): Promise<void> {
  const { expert } = assignment.question;
  const { drafts, failure, warnings } = await consult(run, view, assignment);
  const verified = await checkFindings(run.record, view.file.alert.text, tidyDrafts(drafts));
  const checked = await withControls(run, view, stepName(view, `${expert}/${assignment.attempt}`), verified);

  await run.record.change(async (change) => {
    const file = await change.read();
    const round = roundInProgress(file);
    const findings = checked.map((finding) => unscored(finding, expert, round.number));
    await change.addFindings(withoutRepeats([...findings, ...warnings], file));
    const answer = { expert, attempt: assignment.attempt, failure };
    await showRound(change, { ...round, answers: [...round.answers, answer] });
  });
}

async function consult(run: Run, view: View, { question, attempt, issues }: Assignment): Promise<Consulted> {
  const expert = view.roster.find(({ name }) => name === question.expert);
  if (!expert) return { drafts: [], failure: "Its data sources are no longer available.", warnings: [] };

  const task = taskOf(run, view, `${expert.name}/${attempt}`);
  const grants = expertGrants(run.record, expert);
  const round = view.file.rounds.length;
  const access = toolAccess(run, { role: expert.name, step: task.step, round, grants });
  const calls: Promise<Evidence>[] = [];
  const tools: ToolAccess = {
    offered: access.offered,
    call(...args) {
      const call = access.call(...args);
      calls.push(call);
      return call;
    },
  };

  const answer = await run
    .teamFor(view)
    .expert.answer({ ...task, expert, question: question.text, issues, tools })
    .then(
      (drafts) => ({ drafts, failure: null }),
      (error: unknown) => {
        if (error instanceof ModelFailure) return { drafts: [], failure: error.message };
        throw error;
      },
    );
  return { ...answer, warnings: injectionFindings(await Promise.all(calls), expert, round) };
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
  const { claim, kind, citations, verified, problems, control } = finding;
  const score = verified ? null : 0;
  return {
    claim,
    kind,
    citations,
    verified,
    problems,
    control,
    expert,
    round,
    score,
    reason: problems.join("; "),
  };
}

/** A retry tends to repeat what was already right, and any round may come on the same injected text. */
export function withoutRepeats<New extends Omit<Finding, "id">>(
  findings: readonly New[],
  file: CaseFile,
): New[] {
  const identity = ({ expert, round, claim, verified, citations, injection }: Omit<Finding, "id">): string =>
    JSON.stringify([
      expert,
      injection ? 0 : round,
      claim,
      verified,
      unique(citations.map(({ quote, times }) => `${quote} ${injection ? times.join() : ""}`)),
    ]);
  const stored = new Set(file.findings.map(identity));
  return findings.filter((finding) => !stored.has(identity(finding)) && stored.add(identity(finding)));
}
