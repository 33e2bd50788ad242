// One team's go at a question: the Director's plan, then the case file or one turn of queries.
import { currentConclusion, type CaseFile } from "../domain/case.js";
import { orIfModelFails } from "../domain/errors.js";
import type { Evidence } from "../domain/evidence.js";
import { citedIds, isCredible } from "../domain/findings.js";
import {
  QUESTION_ROUND,
  type AnswerPlan,
  type AskedQuestion,
  type CitedAnswer,
} from "../domain/questions.js";
import type { Mode } from "../domain/round.js";
import type { ExpertDefinition, QuestionTask, Team, ToolAccess, View } from "../domain/team.js";
import { clip, count, oneLine, unique } from "../domain/text.js";
import { SOURCE_FAILED, toolAccess } from "../evidence/dispatcher.js";
import { checkDrafts } from "./answer.js";
import { expertGrants, openSources, type Sources } from "./roster.js";
import type { Run } from "./run.js";
import { credibleAmong, isUnsupported } from "./support.js";

const MOST_STATEMENTS = 8;

export interface Found extends Pick<CitedAnswer, "statements" | "notes"> {
  mode: Mode;
  /** The calls whose rows are to be shown. */
  shownIds: string[];
  hasQueried: boolean;
  contradicts: boolean;
}

export async function tryToAnswer(
  run: Run,
  view: View,
  { team, question, step }: { team: Team; question: AskedQuestion; step: string },
): Promise<Found> {
  const { tokens, minutes, questionsUsd: usd } = run.investigator.budget;
  const budget = { rounds: 1, tokens, minutes, usd, exhausted: null };
  const task = {
    phase: view.file.phase,
    view: { ...view, budget },
    signal: run.signal,
    question: question.text,
  };
  const plan = question.plan ?? (await team.director.planAnswer({ ...task, step: `${step}/plan` }));
  const found =
    plan.experts.length === 0
      ? fromCaseFile(view.file, plan, team.mode)
      : await fromSources(run, team, { ...task, step: `${step}/expert` }, plan);
  return { ...found, mode: team.mode };
}

/** These Experts' data as one Expert's, since a question has model calls for only one. */
export function sourcesOf(experts: readonly ExpertDefinition[]): Promise<Sources> {
  const toolsets = unique(experts.flatMap((expert) => expert.toolsets));
  return openSources([{ name: "expert", brief: experts.map(({ brief }) => brief).join(" "), toolsets }]);
}

/** The Director's words stand only if the case bears out all that they name. */
function fromCaseFile(file: CaseFile, plan: AnswerPlan, mode: Mode): Omit<Found, "mode"> {
  const findings = credibleAmong(plan.findingIds, file);
  const earlier = file.questions.flatMap(({ text, answer }) => [
    text,
    ...(answer?.statements.map(({ claim }) => claim) ?? []),
  ]);
  const known = { ...file, alert: { ...file.alert, text: [file.alert.text, ...earlier].join("\n") } };
  const claim = clip(oneLine(plan.text), 900);
  const isBacked = !isUnsupported(claim, known) && (findings.length > 0 || plan.findingIds.length === 0);
  const statements =
    isBacked && claim ? [{ claim, citations: findings.flatMap((each) => each.citations) }] : [];
  const shownIds = !plan.showRows ? [] : findings.length > 0 ? citedIds(findings) : behindLastWord(file);
  const isUncited = mode === "team" && statements.length > 0 && findings.length + shownIds.length === 0;
  const notes = [...leftOut(isBacked ? 0 : 1), ...(isUncited ? ["This cites no record."] : [])];
  return { statements, shownIds, notes, hasQueried: false, contradicts: false };
}

/** The rows of the latest answer or, if it has none or the conclusion is newer, of the case's findings. */
function behindLastWord(file: CaseFile): string[] {
  const conclusion = currentConclusion(file);
  const last = file.questions.findLast(({ answer }) => answer !== null);
  if (last?.answer?.rowCount && last.at > (conclusion?.at ?? "")) return last.answer.evidenceIds;
  const facts = credibleAmong(conclusion?.facts.flatMap(({ findingIds }) => findingIds) ?? [], file);
  return citedIds(facts.length > 0 ? facts : file.findings.filter(isCredible));
}

async function fromSources(
  run: Run,
  team: Team,
  task: QuestionTask,
  plan: AnswerPlan,
): Promise<Omit<Found, "mode">> {
  const { experts } = run.investigator;
  // A name that no Expert has stands for all of them.
  const chosen = experts.filter(({ name }) => plan.experts.includes(name));
  const [expert] = (await sourcesOf(chosen.length > 0 ? chosen : experts)).roster;
  const nothing = { statements: [], shownIds: [], hasQueried: true, contradicts: false };
  if (!expert) return { ...nothing, notes: ["No source could be searched."] };

  const grants = expertGrants(run.record, expert);
  const access = toolAccess(run, { role: expert.name, step: task.step, round: QUESTION_ROUND, grants });
  const made: Promise<Evidence>[] = [];
  const tools: ToolAccess = {
    offered: access.offered,
    call(...args) {
      const call = access.call(...args);
      made.push(call);
      return call;
    },
  };
  const question = plan.text.trim() || task.question;
  const { findings, contradicts, notes } = await orIfModelFails(
    team.lookUp({ ...task, question, expert, tools }),
    (failure) => ({ findings: [], contradicts: false, notes: [failure] }),
  );
  const checked = await checkDrafts(run, task.view, task.step, findings.slice(0, MOST_STATEMENTS));
  const statements = checked.filter(({ verified }) => verified);
  const calls = await Promise.all(made);
  const unseen = calls
    .filter(({ code }) => code === SOURCE_FAILED)
    .map((call) => `Could not search ${call.toolset}: ${clip(call.notes.join(" "), 200)}`);
  const unproven = statements.flatMap(({ control }) =>
    control?.proven === false ? `Finding nothing proves little here. ${control.text}` : [],
  );
  return {
    statements,
    // With nothing verified to say, the rows still speak for themselves.
    shownIds:
      statements.length > 0
        ? citedIds(statements)
        : calls.flatMap(({ id, rowCount }) => (rowCount > 0 ? id : [])),
    notes: [...notes, ...leftOut(checked.length - statements.length), ...unseen, ...unproven],
    hasQueried: true,
    contradicts: contradicts && statements.length > 0,
  };
}

function leftOut(statements: number): string[] {
  return statements > 0 ? [`Left out ${count(statements, "statement")} that had no evidence.`] : [];
}
