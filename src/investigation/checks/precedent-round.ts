// An alert of a rule with a precedent opens with a round that needs no model: the sweep finds the alerted
// record, and the approved checks run on this alert's own entities and time.
import { openRound, type CaseFile } from "../../domain/case.js";
import { runsOn, type Precedent } from "../../domain/checks.js";
import { journalNote } from "../../domain/journal.js";
import type { View } from "../../domain/team.js";
import { showRound, roundInProgress } from "../open-round.js";
import { answerAndReview, closeRound } from "../round.js";
import { stepName, taskOf, type Run } from "../run.js";
import { alertedAt } from "./alerted-at.js";
import { checkFinding } from "./own-findings.js";
import { runChecks } from "./run-check.js";

export async function runPrecedentRound(given: Run, view: View): Promise<void> {
  const run = { ...given, teamFor: () => given.investigator.sweep };
  const { file, precedents, roster } = view;
  const isNew = file.version === 1 && file.rounds.length === 0 && roster.length > 0;
  const precedent = isNew ? precedents.find(({ checks }) => checks.length > 0) : file.precedent;
  if (!precedent || !(isNew || openRound(file)?.number === 1)) return;

  if (isNew) await open(run, view, precedent);
  await answerAndReview(run);
  await check(run, precedent);
  await closeRound(run);
}

/** No model has yet had a round of its own. */
export function restsOnPrecedent({ precedent, rounds, mode }: CaseFile): boolean {
  return precedent !== null && rounds.length === 1 && mode === "team";
}

async function open(run: Run, view: View, { id, caseId, approvedBy }: Precedent): Promise<void> {
  // Replies are left unread, for the Director.
  const unsteered = { ...view, file: { ...view.file, replies: [] } };
  const { questions } = await run.investigator.sweep.director.ask(taskOf(run, unsteered, "ask"));
  const note = `Starting from the checks of case ${caseId}, which ${approvedBy.name} approved as benign.`;

  await run.record.change(async (change) => {
    await change.usePrecedent(id);
    await change.addJournal([journalNote("action", "medium", note)]);
    const started = { number: 1, version: 1, phase: "discovery", mode: "sweep", questions } as const;
    await showRound(change, { ...started, answers: [], review: null, packets: [], timeline: null });
  });
}

async function check(run: Run, { checks }: Precedent): Promise<void> {
  const view = await run.view();
  if (runsOn(view.file, "precedent", 1).length > 0) return;
  const at = await alertedAt(run.record, view.file);
  const checking = {
    occasion: "precedent",
    step: stepName(view, "precedent"),
    round: 1,
    alertedAt: at,
  } as const;
  const checked = await runChecks(run, view, checks, checking);

  await run.record.change(async (change) => {
    await change.addCheckRuns(checked.map((each) => each.run));
    await change.addFindings(checked.flatMap((each) => checkFinding(each.run, each.hits, 1)));
    await showRound(change, roundInProgress(view.file));
  });
}
