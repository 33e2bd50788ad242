// Each step does its slow work on the case as it was given, and then says what is to change. It commits nothing.
import { escalateEarly } from "../cases/escalation.js";
import { latestTimeline } from "../domain/case.js";
import type { CaseEdit } from "../domain/change.js";
import { type Precedent } from "../domain/checks.js";
import { orIfModelFails } from "../domain/errors.js";
import { journalNote, type Phase } from "../domain/journal.js";
import { newRound, type Round } from "../domain/round.js";
import { isCredible } from "../domain/findings.js";
import type { Timeline } from "../domain/timeline.js";
import type { Changes } from "../domain/store.js";
import type { View } from "../domain/team.js";
import { clip, oneLine } from "../domain/text.js";
import { consult, withoutRepeats } from "./answer.js";
import { alertedAt } from "../evidence/alerted-record.js";
import { findingOfCheck } from "./checks/own-findings.js";
import { runChecks } from "./checks/run-check.js";
import { challenge, conclude, draft, finalise, recheck } from "./conclusion-steps.js";
import { followUp, setRepliesAside } from "./follow-up.js";
import { address, direct, markRead } from "./director-tasks.js";
import { handOverAtDailyCap, handOverToSweep } from "./hand-over.js";
import { linkCase } from "./link.js";
import { catchUp, startRound, waitForLogs } from "./loading.js";
import { idleExperts } from "./idle-experts.js";
import { makeOpening } from "./opening.js";
import type { Assignment, Situation, Step } from "./next-step.js";
import { answerQuestion } from "./question.js";
import { applyReview, reviewFindings } from "./review.js";
import { configuredMode, stepName, taskOf, withFile, type Run } from "./run.js";
import { keepTimeline } from "./timeline.js";

/** One set of changes for each step, except that each Expert's answer is stored as soon as it comes. */
export function perform(run: Run, view: Situation, step: Step): Promise<Changes>[] {
  switch (step.kind) {
    case "open":
      return [open(run)];
    case "opening":
      return [makeOpening(run, view)];
    case "link":
      return [linkCase(run, view)];
    case "hand over":
      return [Promise.resolve({ locked: (change) => handOverAtDailyCap(change, run.investigator.dailyUsd) })];
    case "experts failed":
      return [Promise.resolve((edit) => handOverToSweep(edit, `No Expert could answer. ${step.failure}`))];
    case "start from precedent":
      return [startFromPrecedent(run, view, step.precedent)];
    case "decide":
      return [decide(run, view)];
    case "ask":
      return [ask(run, view, step.phase)];
    case "answer":
      return step.assignments.map((assignment) => answer(run, view, step.round, assignment));
    case "review":
      return [review(run, view, step.round, step.attempt)];
    case "check precedent":
      return [checkPrecedent(run, view, step.precedent)];
    case "timeline":
      return [timeline(run, view, step.round)];
    case "draft":
      return [draft(run, withFile(view, { phase: "conclude" }))];
    case "challenge":
      return [challenge(run, view, step.draft)];
    case "finalise":
      return [finalise(run, view, step.draft, step.challenge)];
    case "conclude":
      return [conclude(run, view, step.written)];
    case "recheck":
      return [recheck(run, view, step.due)];
    case "answer question":
      return [answerQuestion(run, view, step.question)];
    case "follow up":
      return [followUp(run, view)];
    case "set replies aside":
      return [Promise.resolve({ locked: setRepliesAside })];
    case "wait for logs":
      return [Promise.resolve((edit) => waitForLogs(edit, view))];
    case "catch up":
      return [Promise.resolve(catchUp)];
    case "wait":
      return [];
  }
}

async function open({ investigator }: Run): Promise<Changes> {
  return (edit) => edit.update({ state: "investigating", mode: configuredMode(investigator), progress: {} });
}

/** A round with no model: the sweep finds the alerted record, and the approved checks run on this alert. */
async function startFromPrecedent(run: Run, view: View, precedent: Precedent): Promise<Changes> {
  // Replies are left unread, for the Director.
  const task = taskOf(run, withFile(view, { replies: [] }), "ask");
  const { questions } = await run.investigator.sweep.director.ask(task);
  const note = `Starting from the checks of case ${precedent.caseId}, which ${precedent.approvedBy.name} approved as benign.`;
  return {
    async locked(change) {
      await change.usePrecedent(precedent);
      change.addJournal([journalNote("action", "medium", note)]);
      startRound(
        change,
        newRound({ number: 1, version: 1, phase: "discovery", mode: "sweep", questions }),
        view,
      );
    },
  };
}

async function decide(run: Run, view: View): Promise<Changes> {
  const { rounds, mode } = view.file;
  const decision = await direct(run, view, "decide", (director, task) => director.decide(task));
  // Phases only advance, though a team that takes over starts from its own discovery.
  const hasTraced = rounds.some((round) => round.phase === "trace" && round.mode === mode);
  const phase: Phase = decision.phase === "discovery" && hasTraced ? "trace" : decision.phase;
  const settle = (edit: CaseEdit): void => {
    decision.writeJournal(edit);
    edit.update({
      phase,
      leaning: clip(oneLine(decision.leaning), 200) || null,
      progress: { decided: phase },
    });
  };
  const { escalateNow } = decision;
  if (!escalateNow) return settle;
  return { locked: (change) => escalateEarly(change, escalateNow).then(() => settle(change)) };
}

async function ask(run: Run, view: View, phase: Round["phase"]): Promise<Changes> {
  const { rounds, version, mode } = view.file;
  const asked = await direct(run, withFile(view, { phase }), "ask", (director, task) => director.ask(task));
  const number = rounds.length + 1;
  return (edit) => {
    edit.update({ phase });
    asked.writeJournal(edit);
    markRead(edit, asked.replyOutcomes, number);
    const questions = address(asked.questions, phase, view);
    const answers = idleExperts(view, phase, asked.unneeded).map((expert) => ({
      expert,
      attempt: 1,
      failure: null,
      skipped: true,
    }));
    startRound(edit, { ...newRound({ number, version, phase, mode, questions }), answers }, view);
  };
}

async function answer(run: Run, view: View, asked: Round, assignment: Assignment): Promise<Changes> {
  const { findings, failure } = await consult(run, view, assignment);
  return (edit) => {
    // Other Experts may have answered meanwhile.
    const round = edit.file.rounds[asked.number - 1] ?? asked;
    const { question, attempt } = assignment;
    edit.addFindings(withoutRepeats(findings, edit.file));
    edit.saveRound({ ...round, answers: [...round.answers, { expert: question.expert, attempt, failure }] });
  };
}

async function review(run: Run, view: View, round: Round, attempt: number): Promise<Changes> {
  const reviewed = await reviewFindings(run, view, round, attempt);
  return (edit) => applyReview(edit, reviewed, run.investigator.budget);
}

async function checkPrecedent(run: Run, view: View, { checks }: Precedent): Promise<Changes> {
  const [step, at] = [stepName(view, "precedent"), await alertedAt(run.record, view.file)];
  const checked = await runChecks(run, view, checks, {
    occasion: "precedent",
    experts: run.investigator.experts,
    step,
    round: 1,
    alertedAt: at,
  });
  return (edit) => {
    edit.addCheckRuns(checked.map((each) => each.run));
    edit.addFindings(checked.flatMap((each) => findingOfCheck(each.run, each.hits, 1)));
  };
}

async function timeline(run: Run, view: View, round: Round): Promise<Changes> {
  const task = taskOf(run, view, "timeline");
  const isNews = view.file.findings.some((finding) => finding.round === round.number && isCredible(finding));
  if (!isNews && round.mode === "team") return closeRound(round, latestTimeline(view.file));
  const drafted = await orIfModelFails(run.teamFor(view).critic.timeline(task), async (failure) => {
    const byRule = await run.investigator.sweep.critic.timeline(task);
    // Nobody judged the new events, so they cannot raise the score.
    const score = Math.min(byRule.score, latestTimeline(view.file).score);
    return { ...byRule, score, summary: `${failure} Events are listed from their logged times.` };
  });
  return closeRound(round, await keepTimeline(run.record, drafted, view.file));
}

function closeRound(round: Round, timeline: Timeline): Changes {
  return (edit) => {
    edit.saveRound({ ...round, timeline });
    edit.nextTurn();
  };
}
