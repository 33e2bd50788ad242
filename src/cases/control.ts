// `stop`, `status`, `reopen` and `verdict`. Each gives the reason if it is refused, and otherwise null.
import { isRunning, latestTimeline, currentApproval, type CaseFile } from "../domain/case.js";
import type { CaseChange, CaseEdit } from "../domain/change.js";
import type { Conclusion } from "../domain/conclusion.js";
import { accuses, type Verdict } from "../domain/verdict.js";
import { isCredible } from "../domain/findings.js";
import { journalNote, type Person } from "../domain/journal.js";
import { clip, count } from "../domain/text.js";
import { ownProgress } from "../report/checklist.js";
import { signalOf } from "../report/signal.js";
import { openProposals, propose } from "./actions.js";
import { approve } from "./approval.js";
import type { ApprovalSettings, ReplyLimits } from "./services.js";
import { unlearn } from "./precedents.js";
import { reopen } from "./reopen.js";
import { addReply, settleReplies, steer, type NewReply } from "./steering.js";

/** Ends a running case without a conclusion. The findings are kept. */
export function halt(change: CaseEdit, state: "stopped" | "failed", reason: string): void {
  change.update({ state, endReason: reason, leaning: null });
  const text = `${reason} The findings so far are kept. Say "reopen" to carry on.`;
  change.post({ kind: "notice", text });
}

export async function stop(change: CaseChange, by: Person): Promise<null> {
  change.addJournal([journalNote("action", "high", "Stopped the case.")], by);
  await change.revokeLease();
  halt(change, "stopped", `Stopped by ${by.name}.`);
  return null;
}

export function tellStatus(change: CaseChange): null {
  const { file } = change;
  const need = signalOf(file).waitsFor === "person" ? ` ${file.needsPerson}` : "";
  change.post({ kind: "notice", text: `Case ${file.id} ${standing(file)}${need}` });
  return null;
}

function standing(file: CaseFile): string {
  const verdict = `${signalOf(file).label.toLowerCase()}, version ${file.version}`;
  const credible = count(file.findings.filter(isCredible).length, "credible finding");
  switch (file.state) {
    case "queued":
      return "is queued.";
    case "investigating": {
      const leaning = file.leaning ? ` Leaning: ${file.leaning}` : "";
      return `is in its ${file.phase} phase, round ${Math.max(1, file.rounds.length)}, with ${credible}.${leaning}`;
    }
    case "awaiting_approval":
      return `is awaiting approval: ${verdict}.`;
    case "approved":
      return `was approved by ${currentApproval(file)?.by.name}: ${verdict}. ${ownProgress(file) ?? ""}`.trim();
    case "rejected":
      return `was rejected at version ${file.version}, so no verdict stands.`;
    default:
      return `has ${file.state}, with ${credible}. ${file.endReason}`;
  }
}

/** What follows the word `reopen` steers the reopened case. */
export async function reopenOnRequest(
  change: CaseChange,
  said: NewReply,
  limits: ReplyLimits,
): Promise<string | null> {
  if (isRunning(change.file.state) && !limits.mayWeighReplies(change.file)) {
    if (said.text !== "") await steer(change, said, limits);
    return "This case is still running.";
  }
  if (said.text !== "") addReply(change, said);
  if (isRunning(change.file.state))
    return `This case is still running.${said.text && " The Director takes up your note next."}`;
  return reopen(change, { by: said.author, why: "", maxReopens: limits.maxReopens });
}

interface Ruling {
  by: Person;
  verdict: Verdict;
  why: string;
}

/** An approver's own verdict is a new version of the conclusion, approved by its author. No gate applies. */
export async function setVerdict(
  change: CaseChange,
  ruling: Ruling,
  settings: ApprovalSettings,
): Promise<null> {
  const { file } = change;
  const { by, verdict, why } = ruling;

  await change.revokeLease();
  if (file.verdict === "benign" && verdict !== "benign") await unlearn(change);
  await change.withdrawApproval();
  change.endRechecks();
  change.nextVersion();
  change.nextTurn();
  const { version } = change.file;
  settleReplies(change, `${by.name} set the verdict before the Director took this up.`, version);
  change.addJournal(
    [journalNote("decision", "critical", `Set the verdict to ${verdict}: ${clip(why, 1500)}`)],
    by,
  );

  change.update({ phase: "conclude", leaning: null, endReason: null });
  change.addConclusion(ruledConclusion(file, version, ruling));
  if (accuses(verdict)) await propose(change, openProposals(file));
  await approve(change, by, null, settings);
  return null;
}

/** The Director's last conclusion, with the person's decision in place of its verdict. */
function ruledConclusion(file: CaseFile, version: number, { by, verdict, why }: Ruling): Conclusion {
  const last = file.conclusions.findLast(({ setBy }) => setBy === null);
  const stepsFit = last && (last.verdict === verdict || (accuses(last.verdict) && accuses(verdict)));
  return {
    version,
    verdict,
    headline: `set by ${by.name}`,
    summary: clip(why, 1500),
    setBy: by,
    director: last && { verdict: last.verdict, headline: last.headline, summary: last.summary },
    mode: file.mode,
    at: new Date().toISOString(),
    timeline: latestTimeline(file),
    escalate: verdict === "malicious",
    // A person is already on it.
    ping: false,
    nextSteps: stepsFit ? last.nextSteps : [],
    // A ruling on the alert does not make what was found beside it go away.
    otherConcerns: last?.otherConcerns ?? [],
    facts: last?.facts ?? [],
    knownFacts: last?.knownFacts,
    testimony: last?.testimony,
    notSeen: last?.notSeen ?? [],
    caveats: last?.caveats ?? [],
    blindSpots: last?.blindSpots ?? [],
    objections: last?.objections ?? [],
    revisions: last?.revisions ?? [],
    // These belong to the gate.
    explainedBy: [],
    heldBack: [],
    wrongIf: [],
    alertedAt: null,
  };
}
