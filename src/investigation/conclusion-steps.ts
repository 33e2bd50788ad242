// The steps from the draft to the conclusion, and the rechecks after it.
import { propose } from "../cases/actions.js";
import { mayPing } from "../cases/escalation.js";
import { cover } from "../cases/in-advance.js";
import { currentConclusion } from "../domain/case.js";
import { precedentHolds, type Recheck } from "../domain/checks.js";
import type { Challenge, ConclusionDraft, Written } from "../domain/conclusion.js";
import { orIfModelFails } from "../domain/errors.js";
import { verdictAgainst } from "../domain/incident.js";
import type { Changes } from "../domain/store.js";
import type { View } from "../domain/team.js";
import { applyRecheck } from "./checks/recheck.js";
import { runChecks } from "./checks/run-check.js";
import { testChecks } from "./checks/wrong-if.js";
import { direct, markRead } from "./director-tasks.js";
import { stepForLogs } from "./loading.js";
import { asDrafted, canInvestigate, draftRuns, restsOnPrecedent } from "./next-step.js";
import { checkProposals } from "./proposals.js";
import { taskOf, type Run } from "./run.js";
import { personNeeded, settleConclusion } from "./verdict.js";

/** Its checks run at once, so that the challenge and the final conclusion know how they came out. */
export async function draft(run: Run, view: View): Promise<Changes> {
  const drafted = await direct(run, view, "draft", (director, task) => director.draft(task));
  const { runs } = await testChecks(run, view, drafted.conclusion, "draft");
  return (edit) => {
    edit.update({
      phase: "conclude",
      progress: { draft: drafted.conclusion, replyOutcomes: drafted.replyOutcomes },
    });
    drafted.writeJournal(edit);
    if (draftRuns(edit.file).length === 0) edit.addCheckRuns(runs);
  };
}

/** Without a challenge there is no finalising. The draft then stands, and the gate stays shut. */
export async function challenge(run: Run, view: View, draft: ConclusionDraft): Promise<Changes> {
  const raised = run.teamFor(view).critic.challenge(taskOf(run, view, "challenge"), draft);
  const none = { objections: [], directives: [] };
  const progress = await orIfModelFails(
    raised.then((challenge) => ({ draft, challenge, replyOutcomes: view.file.progress.replyOutcomes })),
    (failure) => ({ draft, challenge: none, final: asDrafted(draft, none, failure) }),
  );
  return (edit) => edit.update({ progress });
}

export async function finalise(
  run: Run,
  view: View,
  draft: ConclusionDraft,
  challenge: Challenge,
): Promise<Changes> {
  const { writeJournal, ...written } = await orIfModelFails(
    direct(run, view, "finalise", (director, task) => director.finalise(task, draft, challenge)),
    (failure) => ({ ...asDrafted(draft, challenge, failure), writeJournal: () => undefined }),
  );
  return (edit) => {
    writeJournal(edit);
    edit.update({ progress: { draft, challenge, final: { challenge, failure: null, ...written } } });
  };
}

export async function conclude(run: Run, given: View, written: Written): Promise<Changes> {
  // A benign verdict is checked against the logs that have come in meanwhile.
  const isBenign = written.conclusion.verdict === "benign";
  const view = isBenign ? await run.situation({ reopenSources: true }) : given;
  // They may be too many to load at once. The next step is then to wait for them.
  if (stepForLogs(view) === "wait for logs") return () => undefined;
  const standing = isBenign ? await run.record.standingApproval() : undefined;
  // With nobody to read them, the Director's checks cannot take the place of those that people approved.
  const required = standing && precedentHolds(view.file) ? view.file.precedent?.checks : [];
  const tested = await testChecks(run, view, written.conclusion, "conclusion", required);
  const conclusion = await settleConclusion(run.record, written, view, tested);
  const proposals = await checkProposals(run.record, view, conclusion, written.conclusion.actions);
  const { webhookKeyPrefix, precedentDays } = run.investigator;
  const onApproval = {
    callsWebhook: webhookKeyPrefix !== null,
    precedentDays: conclusion.testimony?.length ? 0 : precedentDays,
  };
  const giver = standing && conclusion.verdict === "benign" && (await run.investigator.judgeGiver(standing));

  return {
    async locked(change) {
      if (change.file.hasReplyInInbox) return;
      // A precedent only shortens an investigation. Where it is not enough, the team has its rounds after all.
      const fallsShort = conclusion.heldBack.length > 0 || !precedentHolds(change.file);
      if (restsOnPrecedent(change.file) && fallsShort && canInvestigate(view)) {
        return change.update({ progress: { decided: "trace" } });
      }

      markRead(change, written.replyOutcomes, null);
      change.addCheckRuns(tested.runs);
      const ping = conclusion.escalate && (await mayPing(change, conclusion.verdict));
      if (conclusion.verdict === "benign")
        change.link({ against: verdictAgainst("benign", await change.peers()) });
      const caveats = [
        ...conclusion.caveats,
        ...proposals.dropped,
        ...(await propose(change, proposals.kept)),
      ];
      change.addConclusion({ ...conclusion, caveats, onApproval, ping });
      if (conclusion.wrongIf.length > 0) change.scheduleRechecks(run.investigator.recheckMinutes);
      const isSettled = conclusion.verdict === "benign" && conclusion.testimony?.length;
      const needsPerson = isSettled
        ? null
        : (personNeeded(conclusion, change.file) ?? change.file.needsPerson);
      change.update({ state: "awaiting_approval", leaning: null, needsPerson });
      change.nextTurn();
      if (giver) await cover(change, standing, giver, run.investigator);
    },
  };
}

/** Logs arrive late, so a benign verdict's checks run again after it is posted, with no model. */
export async function recheck(run: Run, view: View, due: Recheck): Promise<Changes> {
  const conclusion = currentConclusion(view.file);
  if (conclusion?.version !== due.version || conclusion.alertedAt === null)
    return (edit) => edit.endRechecks(due.dueAt);
  const checked = await runChecks(run, view, conclusion.wrongIf, {
    occasion: "recheck",
    experts: run.investigator.experts,
    step: `recheck/${due.dueAt}`,
    round: view.file.rounds.length,
    alertedAt: Date.parse(conclusion.alertedAt),
  });
  return {
    async locked(change) {
      change.endRechecks(due.dueAt);
      await applyRecheck(change, checked, run.investigator.webhookKeyPrefix);
    },
  };
}
