import { CHECKS } from "../domain/checks.js";
import { ModelFailure } from "../domain/errors.js";
import { CREDIBLE, type Finding } from "../domain/findings.js";
import { journalNote } from "../domain/journal.js";
import { expertTitle, type Packet } from "../domain/round.js";
import type { CaseChange } from "../domain/store.js";
import type { Review, View } from "../domain/team.js";
import { clip, oneLine, plainId } from "../domain/text.js";
import { criticGrants } from "../evidence/case-tools.js";
import { checkFindings } from "../evidence/citations.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { tidyDrafts, unscored, withoutRepeats } from "./answer.js";
import { budgetLeft } from "./budget.js";
import { withControls } from "./checks/negatives.js";
import { roundInProgress, showRound } from "./open-round.js";
import { NOT_REVIEWED, settlePackets } from "./packets.js";
import { stepName, taskOf, type Run } from "./run.js";
import { withoutInventions } from "./support.js";
import { clampScore } from "./timeline.js";

/** The Critic reviews all of the round's findings in one pass. Code stores what the rules allow of it. */
export async function reviewRound(run: Run, attempt: number): Promise<void> {
  const view = await run.view();
  const round = roundInProgress(view.file);
  const findings = view.file.findings.filter(
    (finding) => finding.round === round.number && finding.expert !== CHECKS,
  );
  const review = await askCritic(run, view, attempt, findings);

  const points = await checkFindings(run.record, view.file.alert.text, tidyDrafts(review.missed));
  const missed = (await withControls(run, view, stepName(view, `critic/${attempt}`), points)).map(
    (point) => ({
      ...unscored(point, "critic", round.number),
      ...(point.verified && { score: clampScore(point.score), reason: tidyReason(point.reason) }),
    }),
  );

  await run.record.change(async (change) => {
    await storeScores(change, findings, review);
    await change.addFindings(withoutRepeats(missed, view.file));

    const file = await change.read();
    const mayRetry = budgetLeft(file, run.investigator.budget).exhausted === null;
    const packets = settlePackets({ file, round, attempt, proposed: review.packets, mayRetry });
    const summary = clip(withoutInventions(review.summary, file), 1500);
    await showRound(change, { ...round, review: summary, packets: [...round.packets, ...packets] });
    for (const packet of packets)
      if (packet.assign === "human") await askForPerson(change, packet, round.number);
  });
}

async function askCritic(run: Run, view: View, attempt: number, findings: Finding[]): Promise<Review> {
  const task = taskOf(run, view, `critic/${attempt}`);
  const grants = criticGrants(run.record, view.roster);
  const tools = toolAccess(run, { role: "critic", step: task.step, round: view.file.rounds.length, grants });
  try {
    return await run.teamFor(view).critic.review({ ...task, findings, tools });
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    return {
      summary: `${error.message} These findings were not reviewed.`,
      scores: [],
      missed: [],
      packets: [],
    };
  }
}

/** A verified finding that the Critic passed over may enter the Timeline, but is too weak to open the gate. */
async function storeScores(
  change: CaseChange,
  findings: readonly Finding[],
  { scores }: Review,
): Promise<void> {
  for (const { id, score } of findings) {
    const given = scores.find(({ findingId }) => plainId(findingId) === id);
    if (given) await change.scoreFinding(id, clampScore(given.score), tidyReason(given.reason));
    else if (score === null) await change.scoreFinding(id, CREDIBLE, NOT_REVIEWED);
  }
}

function tidyReason(reason: string): string {
  return clip(oneLine(reason), 400);
}

async function askForPerson(change: CaseChange, packet: Packet, round: number): Promise<void> {
  const why = packet.issues.length > 0 ? `: ${packet.issues.join(" ")}` : ".";
  const text = clip(
    `A person should check ${expertTitle(packet.expert)}'s work in round ${round}${why}`,
    700,
  );
  await change.update({ needsPerson: text });
  await change.addJournal([journalNote("action", "high", text)]);
  await change.post({ kind: "notice", text }, { kind: "status" });
}
