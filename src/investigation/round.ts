// One round: the Director asks, the Experts answer, the Critic reviews and redraws the Timeline. Each part is
// skipped if the stored round shows that it was done.
import { latestTimeline, openRound } from "../domain/case.js";
import { ModelFailure } from "../domain/errors.js";
import type { Question, Round } from "../domain/round.js";
import type { TimelineDraft, View } from "../domain/team.js";
import { clip } from "../domain/text.js";
import { answerQuestion } from "./answer.js";
import { direct, markRead, repliesSeenBy } from "./director-tasks.js";
import { roundInProgress, showRound } from "./open-round.js";
import { MOST_ATTEMPTS } from "./packets.js";
import { reviewRound } from "./review.js";
import { taskOf, type Run } from "./run.js";
import { settleTimeline } from "./timeline.js";

export async function runRound(run: Run, phase: Round["phase"]): Promise<void> {
  if (!openRound(await run.record.read())) await ask(run, phase);
  await answerAndReview(run);
  await closeRound(run);
}

export async function answerAndReview(run: Run): Promise<void> {
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    const view = await run.view();
    const round = roundInProgress(view.file);
    const assigned = assignments(round, attempt);
    if (assigned.length === 0) break;
    if (round.packets.some((packet) => packet.attempt === attempt)) continue;

    const isAnswered = (expert: string): boolean =>
      round.answers.some((answer) => answer.expert === expert && answer.attempt === attempt);
    const waiting = assigned.filter(({ question }) => !isAnswered(question.expert));
    await allOrFirstError(waiting.map((assignment) => answerQuestion(run, view, { ...assignment, attempt })));
    await reviewRound(run, attempt);
  }
}

/** Lets the others finish and store their work before one's failure ends the job. */
async function allOrFirstError(tasks: Promise<void>[]): Promise<void> {
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
}

async function ask(run: Run, phase: Round["phase"]): Promise<void> {
  await run.record.change((change) => change.update({ phase }));
  const view = await run.view();
  const seen = await repliesSeenBy(run, view, "ask");
  const asked = await direct(run, view, "ask", (director, task) => director.ask(task));

  await run.record.change(async (change) => {
    const file = await change.read();
    const number = file.rounds.length + 1;
    const questions = address(asked.questions, phase, view);
    const started = { number, version: file.version, phase, mode: file.mode, questions };
    await markRead(change, file, { seen, outcomes: asked.replyOutcomes, round: number });
    await showRound(change, { ...started, answers: [], review: null, packets: [], timeline: null });
    await change.post({ kind: "status" });
  });
}

/** In discovery one question goes to every Expert. In trace each gets all that was meant for it, as one. */
function address(asked: readonly Question[], phase: Round["phase"], { roster }: View): Question[] {
  const toAll = (text: string): Question[] =>
    roster.map(({ name }) => ({ expert: name, text: clip(text, 4000) }));
  const chosen = roster.flatMap(({ name }) => {
    const texts = asked.filter(({ expert }) => expert === name).map(({ text }) => text);
    return texts.length > 0 ? [{ expert: name, text: clip(texts.join("\n"), 4000) }] : [];
  });
  if (phase === "trace" && chosen.length > 0) return chosen;
  return toAll(asked[0]?.text ?? "What does your data show about this alert?");
}

function assignments(round: Round, attempt: number): { question: Question; issues: string[] }[] {
  return round.questions.flatMap((question) => {
    if (attempt === 1) return [{ question, issues: [] }];
    const packet = round.packets.find(
      (sent) => sent.expert === question.expert && sent.attempt === attempt - 1,
    );
    return packet?.assign === "worker" ? [{ question, issues: packet.issues }] : [];
  });
}

export async function closeRound(run: Run): Promise<void> {
  const view = await run.view();
  const timeline = settleTimeline(await draftTimeline(run, view), view.file);
  await run.record.change(async (change) => {
    await showRound(change, { ...roundInProgress(view.file), timeline });
    await change.update({ turn: view.file.turn + 1 });
    await change.post({ kind: "status" });
  });
}

async function draftTimeline(run: Run, view: View): Promise<TimelineDraft> {
  const task = taskOf(run, view, "timeline");
  try {
    return await run.teamFor(view).critic.timeline(task);
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    const byRule = await run.investigator.sweep.critic.timeline(task);
    // Nobody judged the new events, so they cannot raise the score.
    const score = Math.min(byRule.score, latestTimeline(view.file).score);
    return { ...byRule, score, summary: `${error.message} Events are listed from their logged times.` };
  }
}
