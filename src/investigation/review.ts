// The Critic reviews all of a round's findings in one pass. Code keeps what the rules allow of it.
import type { CaseEdit } from "../domain/change.js";
import { CHECKS } from "../domain/checks.js";
import { orIfModelFails } from "../domain/errors.js";
import { CREDIBLE, type Finding } from "../domain/findings.js";
import { withoutIds } from "../domain/ids.js";
import { journalNote } from "../domain/journal.js";
import { expertTitle, type Packet, type Round } from "../domain/round.js";
import type { Review, View } from "../domain/team.js";
import { clip, oneLine, plainId } from "../domain/text.js";
import { criticGrants } from "../evidence/case-tools.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { checkDrafts, unscored, withoutRepeats } from "./answer.js";
import { budgetLeft, type Budget } from "./budget.js";
import { NOT_REVIEWED, settlePackets } from "./packets.js";
import { reportedInjections } from "./reported-injections.js";
import { taskOf, type Run } from "./run.js";
import { withoutInventions } from "./support.js";
import { clampScore } from "./timeline.js";

interface Reviewed {
  round: Round;
  attempt: number;
  findings: Finding[];
  review: Review;
  /** The Critic's own points and the injections that it reported, after the citation check. */
  missed: Omit<Finding, "id">[];
}

export async function reviewFindings(run: Run, view: View, round: Round, attempt: number): Promise<Reviewed> {
  const findings = view.file.findings.filter(
    (finding) => finding.round === round.number && finding.expert !== CHECKS,
  );
  const task = taskOf(run, view, `critic/${attempt}`);
  const grants = criticGrants(run.record, view.roster);
  const tools = toolAccess(run, { role: "critic", step: task.step, round: round.number, grants });
  const review = await orIfModelFails(
    run.teamFor(view).critic.review({ ...task, findings, tools }),
    (failure): Review => {
      return { summary: `${failure} These findings were not reviewed.`, scores: [], missed: [], packets: [] };
    },
  );
  const missed = (await checkDrafts(run, view, task.step, review.missed)).map((point) => ({
    ...unscored(point, "critic", round.number),
    ...(point.verified && { score: clampScore(point.score), reason: tidyReason(point.reason) }),
  }));
  const flagged = await reportedInjections(run.record, view.file, review.injections ?? [], round.number);
  return { round, attempt, findings, review, missed: [...missed, ...flagged] };
}

export function applyReview(
  edit: CaseEdit,
  { round, attempt, findings, review, missed }: Reviewed,
  budget: Budget,
): void {
  for (const { id, score } of findings) {
    const given = review.scores.find(({ findingId }) => plainId(findingId) === id);
    if (given) edit.scoreFinding(id, clampScore(given.score), tidyReason(given.reason));
    // A verified finding that the Critic passed over may enter the Timeline, but is too weak to open the gate.
    else if (score === null) edit.scoreFinding(id, CREDIBLE, NOT_REVIEWED);
  }
  edit.addFindings(withoutRepeats(missed, edit.file));

  const { file } = edit;
  const mayRetry = budgetLeft(file, budget).exhausted === null;
  const packets = settlePackets({ file, round, attempt, proposed: review.packets, mayRetry });
  const summary = clip(withoutInventions(review.summary, file), 1500);
  edit.saveRound({ ...round, review: summary, packets: [...round.packets, ...packets] });
  for (const packet of packets) if (packet.assign === "human") askForPerson(edit, packet);
}

function tidyReason(reason: string): string {
  return clip(oneLine(reason), 400);
}

function askForPerson(edit: CaseEdit, { expert, issues }: Packet): void {
  const doubt = `The Critic could not confirm the findings from ${expertTitle(expert)}.`;
  const why = clip(withoutIds([doubt, ...issues].join(" "), edit.file), 700);
  edit.update({ needsPerson: why });
  const text = `Needs a person: ${why}`;
  edit.addJournal([journalNote("action", "high", text)]);
  edit.post({ kind: "notice", text });
}
