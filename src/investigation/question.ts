// The step that answers a person's question. It touches no verdict, approval, version or round.
import { rowsOf, tableOf } from "../domain/answer-rows.js";
import { currentConclusion, type CaseFile } from "../domain/case.js";
import { ModelFailure, orIfModelFails } from "../domain/errors.js";
import { citedIds } from "../domain/findings.js";
import { journalNote } from "../domain/journal.js";
import { QUESTION_ROUND, QUESTION_STEP, type AskedQuestion, type CitedAnswer } from "../domain/questions.js";
import type { CaseRecord, Changes } from "../domain/store.js";
import type { Team } from "../domain/team.js";
import { clip, count, unique } from "../domain/text.js";
import { questionBudgetSpent } from "./budget.js";
import { dailyCapText, startOfDay } from "./hand-over.js";
import type { Situation } from "./next-step.js";
import { allRows } from "./question-rows.js";
import { sourcesOf, tryToAnswer, type Found } from "./question-work.js";
import { NO_DATA } from "./roster.js";
import type { Run } from "./run.js";

const MOST_MODEL_CALLS = 3;
const MOST_NOTES = 6;

export async function answerQuestion(given: Run, view: Situation, question: AskedQuestion): Promise<Changes> {
  const run = { ...given, record: recordFor(given.record, question) };
  const step = `${QUESTION_STEP}${question.number}`;
  const found = await withModelsOrWithout(run, view, question, step);
  const { results, cuts } = await allRows(run, view, step, found.shownIds);
  const calls = [...new Map([...results.values()].flat().map((page) => [page.id, page])).values()];
  const rows = rowsOf(calls);
  // A model gives the direct answer first, and the rows behind its asides would bury that.
  const direct = found.mode === "team" ? found.statements.slice(0, 1) : [];
  const leading = rowsOf(citedIds(direct).flatMap((id) => results.get(id) ?? []));
  const quotes = direct.flatMap(({ citations }) => citations.map(({ quote }) => quote));
  const { blindSpots, loading } = await sourcesOf(run.investigator.experts);
  const gaps = blindSpots.filter((gap) => !gap.endsWith(NO_DATA));
  const unseen = [...loading.map((name) => `${name} is still loading.`), ...gaps];
  const notes = unique([...found.notes, ...cuts, ...(found.hasQueried ? unseen : [])]);
  const more = notes.length - MOST_NOTES;

  const answer: CitedAnswer = {
    mode: found.mode,
    statements: found.statements.map(({ claim, citations }) => ({ claim, citations })),
    evidenceIds: calls.map(({ id }) => id),
    rowCount: rows.length,
    table: tableOf(leading.length > 0 ? leading : rows, [question.text, ...quotes].join(" ")),
    notes: more > 0 ? [...notes.slice(0, MOST_NOTES), `And ${count(more, "more gap")}.`] : notes,
    contradicts: found.contradicts ? (currentConclusion(view.file)?.verdict ?? null) : null,
  };
  return (edit) => {
    edit.answerQuestion(question.number, answer);
    const said = [...answer.statements.map(({ claim }) => claim), ...answer.notes].join(" ");
    const text = clip(`Answered ${question.author.name}, with ${count(rows.length, "row")}: ${said}`, 900);
    edit.addJournal([
      journalNote("observation", answer.contradicts ? "high" : "low", text, answer.evidenceIds),
    ]);
  };
}

/** The sweep answers when the models may not, fail, or come back with nothing that can be shown. */
async function withModelsOrWithout(
  run: Run,
  view: Situation,
  question: AskedQuestion,
  step: string,
): Promise<Found> {
  const { modelTeam, sweep } = run.investigator;
  const bySweep = async (...why: string[]): Promise<Found> => {
    const found = await tryWith(sweep, { ...question, plan: null });
    return { ...found, notes: [...why, ...found.notes] };
  };
  const tryWith = (team: Team, asked: AskedQuestion): Promise<Found> =>
    tryToAnswer(run, view, { team, question: asked, step: `${step}/${team.mode}` });

  if (!modelTeam) return bySweep();
  // What has been paid for is finished, as after a crash.
  const isPaid =
    question.plan?.experts.length === 0 ||
    [...run.record.steps].some((name) => name.startsWith(`${step}/team/`));
  const spent = isPaid ? null : await spentBudget(run, view.file);
  if (spent !== null) return bySweep(spent);
  const found = await orIfModelFails(tryWith(modelTeam(run.record), question), bySweep);
  const isEmpty = found.mode === "team" && found.statements.length + found.shownIds.length === 0;
  return isEmpty ? bySweep(...found.notes) : found;
}

async function spentBudget({ investigator, record }: Run, file: CaseFile): Promise<string | null> {
  const { dailyUsd, budget } = investigator;
  if ((await record.spentSince(startOfDay())) >= dailyUsd) return dailyCapText(dailyUsd);
  return questionBudgetSpent(file, budget);
}

/**
 * The case's record as one question may use it. Its calls are marked as the question's, and a model call
 * past the limit fails, be it a repair or the fallback's. A model that could not be reached has used none.
 */
function recordFor(record: CaseRecord, question: AskedQuestion): CaseRecord {
  let used = question.callsUsed;
  return {
    ...record,
    get file(): CaseFile {
      return record.file;
    },
    toolCall: (step, call) =>
      record.toolCall(step, async () => ({ ...(await call()), round: QUESTION_ROUND })),
    charge: (step, scan) => record.charge(step, { ...scan, forQuestion: true }),
    async modelCall(step, call) {
      if (used >= MOST_MODEL_CALLS)
        throw new ModelFailure(
          `The models gave no answer in the ${MOST_MODEL_CALLS} calls that a question has.`,
        );
      const stored = await record.modelCall(step, call);
      if (stored.reply.outcome !== "unavailable") used += 1;
      return stored;
    },
  };
}
