import { setTimeout as sleep } from "node:timers/promises";
import { mayPing } from "../cases/escalation.js";
import type { CaseFile } from "../domain/case.js";
import { precedentHolds } from "../domain/checks.js";
import type { Challenge, Conclusion, ConclusionDraft } from "../domain/conclusion.js";
import { ModelFailure } from "../domain/errors.js";
import { isCredible } from "../domain/findings.js";
import type { CaseChange } from "../domain/store.js";
import type { Final, View } from "../domain/team.js";
import { unique } from "../domain/text.js";
import { restsOnPrecedent } from "./checks/precedent-round.js";
import { testChecks } from "./checks/wrong-if.js";
import { canInvestigate } from "./decide.js";
import { direct, markRead, repliesSeenBy } from "./director-tasks.js";
import { stepName, taskOf, type Run } from "./run.js";
import { settleConclusion, type Written } from "./verdict.js";

const INBOX_WAIT_MS = 15_000;

/** `reconsider`: somebody replied, or the alert grew, while the conclusion was being written, so it was not committed. */
export type Concluded = "done" | "round" | "reconsider";

export async function conclude(run: Run): Promise<Concluded> {
  const view = await enterPhase(run);
  const seen = await repliesSeenBy(run, view, "decide");
  const isOvertaken = (file: CaseFile): boolean =>
    file.replies.length > seen || file.alert.text !== view.file.alert.text;
  if (isOvertaken(view.file)) return run.record.change((change) => reconsider(change, view.file));

  const { conclusion: draft } = await direct(run, view, "draft", (director, task) => director.draft(task));
  await tryChecks(run, view, draft);
  const written = await challengeAndFinalise(run, draft);
  // For the logs that have come in meanwhile.
  if (written.conclusion.verdict === "benign") run.refreshSources();
  const last = await run.view();
  if (written.anotherRound && canInvestigate(last)) return "round";

  const cited = last.file.findings.filter(isCredible).flatMap((finding) => finding.citations);
  const evidence = await run.record.evidence(unique(cited.map((citation) => citation.evidenceId)));
  const tested = await testChecks(run, last, written.conclusion, "conclusion");
  const conclusion = settleConclusion(written, last, evidence, tested);
  // A precedent only shortens an investigation. Where it is not enough, the team has its rounds after all.
  const fallsShort = conclusion.heldBack.length > 0 || !precedentHolds(last.file);
  if (restsOnPrecedent(last.file) && fallsShort && canInvestigate(last)) return "round";

  await awaitRepliesInInbox(run);
  return run.record.change(async (change) => {
    const file = await change.read();
    if (isOvertaken(file)) return reconsider(change, file);
    await markRead(change, file, { seen, outcomes: written.replyOutcomes, round: null });
    await change.addCheckRuns(tested.runs);
    await commit(change, file, conclusion, run.investigator.recheckMinutes);
    return "done";
  });
}

async function enterPhase(run: Run): Promise<View> {
  await run.record.change(async (change) => {
    await change.update({ phase: "conclude" });
    await change.post({ kind: "status" });
  });
  return run.view();
}

/** The challenge and the final conclusion are written knowing how the draft's checks came out. */
async function tryChecks(run: Run, view: View, draft: ConclusionDraft): Promise<void> {
  const { runs } = await testChecks(run, view, draft, "draft");
  if (runs.length > 0)
    await run.record.once(stepName(view, "checks-tried"), (change) => change.addCheckRuns(runs));
}

async function reconsider(change: CaseChange, file: CaseFile): Promise<"reconsider"> {
  await change.update({ turn: file.turn + 1, phase: file.rounds.at(-1)?.phase ?? "discovery" });
  return "reconsider";
}

type Finalised = Written & Pick<Final, "anotherRound" | "replyOutcomes">;

/** Without a challenge there is no finalising. The draft then stands, and the gate stays shut. */
async function challengeAndFinalise(run: Run, draft: ConclusionDraft): Promise<Finalised> {
  let challenge: Challenge = { objections: [], directives: [] };
  const asDrafted = (failure: string | null): Finalised => {
    return { conclusion: draft, challenge, answers: [], failure, anotherRound: false, replyOutcomes: [] };
  };
  try {
    const view = await run.view();
    const raised = await run.teamFor(view).critic.challenge(taskOf(run, view, "challenge"), draft);
    challenge = raised;
    if (isUncontested(raised, view.file)) return asDrafted(null);
    const final = await direct(run, view, "finalise", (director, task) =>
      director.finalise(task, draft, raised),
    );
    return { ...final, challenge, failure: null };
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    return asDrafted(error.message);
  }
}

/** With nothing to answer, finalising would only have the top model write the draft out again. */
function isUncontested(
  { objections, directives }: Challenge,
  { checkRuns, replies, turn }: CaseFile,
): boolean {
  const checksHeld = checkRuns.every(
    (run) => run.occasion !== "draft" || run.turn !== turn || run.outcome === "held",
  );
  return objections.length + directives.length + replies.length === 0 && checksHeld;
}

/** A reply that Slack has been told we hold counts as having landed, though its author is still being checked. */
async function awaitRepliesInInbox({ record, signal }: Run): Promise<void> {
  const deadline = Date.now() + INBOX_WAIT_MS;
  while (Date.now() < deadline && (await record.hasRepliesInInbox())) await sleep(50, undefined, { signal });
}

async function commit(
  change: CaseChange,
  file: CaseFile,
  conclusion: Omit<Conclusion, "ping">,
  recheckMinutes: readonly number[],
): Promise<void> {
  const ping = conclusion.escalate && (await mayPing(change, file));
  const { verdict, version } = conclusion;
  await change.addConclusion({ ...conclusion, ping });
  if (conclusion.wrongIf.length > 0)
    await change.scheduleRechecks(
      version,
      recheckMinutes.map((minutes) => minutes * 60_000),
    );
  await change.update({ state: "awaiting_approval", verdict, leaning: null, turn: file.turn + 1 });
  await change.post(
    { kind: "conclusion", version, escalates: conclusion.escalate },
    { kind: "status" },
    { kind: "reaction" },
    { kind: "report", version },
  );
}
