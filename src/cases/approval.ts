// Only people get here, and an approval binds to one version of the conclusion.
import {
  currentConclusion,
  currentApproval,
  unreadReplies,
  type CaseFile,
  type InAdvance,
} from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import { journalNote, type Person } from "../domain/journal.js";
import type { UsualEvent } from "../domain/outbound.js";
import { oneLine } from "../domain/text.js";
import { signalOf } from "../report/signal.js";
import { startChecklist } from "./checklist.js";
import type { ApprovalSettings } from "./services.js";
import { learn, unlearn } from "./precedents.js";
import { endStanding, offer } from "./standing-approvals.js";
import { MOST_REJECTIONS, rejections } from "./steering.js";

export const REPLY_ON_ITS_WAY =
  "Not approved: a reply has just come in the thread. Try again once it has been read.";
const UP_TO_PEOPLE = "Rejected again, so it is now up to people.";

/** An approval that was given `inAdvance` teaches nothing, since nobody has read the case. */
export async function approve(
  change: CaseChange,
  by: Person,
  emoji: string | null,
  { webhookKeyPrefix, precedentDays }: ApprovalSettings,
  inAdvance?: InAdvance,
): Promise<void> {
  const { file } = change;
  const { version, verdict } = file;
  change.addApproval({ decision: "approved", by, emoji, ...(inAdvance && { inAdvance }) });
  change.update({ state: "approved", needsPerson: null });
  const how = inAdvance ? ` in advance, by the standing approval of case ${inAdvance.caseId}` : "";
  const what = `version ${version}${how}`;
  change.addJournal([journalNote("decision", "high", `Approved ${what}: ${verdict}.`)], by);
  const next = inAdvance ? [] : [await learn(change, by, precedentDays), await offer(change)];
  const label = signalOf(change.file).label.toLowerCase();
  change.post({ kind: "notice", text: oneLine(`${by.name} approved ${what}: ${label}. ${next.join(" ")}`) });
  startChecklist(change, by);
  if (webhookKeyPrefix !== null) {
    change.queueWebhook(approvalKey(webhookKeyPrefix, file, inAdvance), approvalEvent(file, by, inAdvance));
  }
}

/** A person's approval after a withdrawn one in advance must not pass for a repeat of it. */
export function approvalKey(prefix: string, { id, version }: CaseFile, inAdvance?: InAdvance): string {
  return `${prefix}-${id}-${version}${inAdvance ? "-in-advance" : ""}`;
}

/** Nobody can remove another person's reaction, so the thread is told, once, that a refused one is void. */
export async function disownReaction(change: CaseChange, by: Person, version: number | null): Promise<void> {
  const { id, state } = change.file;
  if (state !== "awaiting_approval" || version !== change.file.version) return;
  const text = `${by.name}'s reaction did not approve version ${version}, which still awaits approval.`;
  if (await change.claimKeys([`reaction ${id} ${version} ${by.id}`])) change.post({ kind: "notice", text });
}

function approvalEvent(file: CaseFile, approvedBy: Person, inAdvance?: InAdvance): UsualEvent {
  const conclusion = currentConclusion(file);
  return {
    type: "case.approved",
    caseId: file.id,
    version: file.version,
    verdict: file.verdict,
    escalate: conclusion?.escalate,
    headline: conclusion?.headline,
    summary: conclusion?.summary,
    alert: { title: file.alert.title, text: file.alert.text },
    thread: file.thread,
    approvedBy,
    inAdvance,
    approvedAt: new Date().toISOString(),
  };
}

export async function reject(
  change: CaseChange,
  by: Person,
  emoji: string | null,
  hasReason: boolean,
): Promise<void> {
  const { file } = change;
  const { version } = file;
  const isLast = rejections(file) + 1 >= MOST_REJECTIONS;
  await change.withdrawApproval();
  await endStanding(change, "a verdict of its rule was rejected");
  change.addApproval({ decision: "rejected", by, emoji });
  change.update({
    state: "rejected",
    ...(isLast && { needsPerson: `${file.needsPerson ?? ""} ${UP_TO_PEOPLE}`.trim() }),
  });
  change.addJournal([journalNote("decision", "high", `Rejected version ${version}: ${file.verdict}.`)], by);

  const unread = unreadReplies(file).length > 0 ? ' If a reply above already says, "reopen" is enough.' : "";
  const why = hasReason ? "" : `Why? Reply with what is wrong or missing, and the case reopens.${unread}`;
  const next = isLast
    ? 'That is a second rejection, so the case is now up to people. Close it with "verdict <name> <why>".'
    : why;
  const revoked = file.verdict === "benign" ? await unlearn(change) : "";
  change.post({
    kind: "notice",
    text: oneLine(`${by.name} rejected version ${version}. ${revoked} ${next}`),
  });
}

/** Only the very reaction that gave a decision can take it back. */
export async function takeBack(
  change: CaseChange,
  { user, emoji, version }: { user: string; emoji: string; version: number },
): Promise<void> {
  const { file } = change;
  const given = file.approvals.findLast(
    (each) => each.version === version && each.by.id === user && each.emoji === emoji && !each.withdrawnAt,
  );
  if (!given) return;
  const isApproval = given === currentApproval(file);
  if (!isApproval && (file.state !== "rejected" || file.version !== version)) {
    const text = `The case has moved on from version ${version}, so taking that back changes nothing.`;
    return change.post({ kind: "whisper", user, text });
  }

  const revoked = isApproval ? await unlearn(change) : "";
  await (isApproval ? change.withdrawApproval() : change.withdrawRejection());
  const needsPerson = file.needsPerson?.replace(UP_TO_PEOPLE, "").trim() || null;
  change.update({ state: "awaiting_approval", needsPerson });
  const what = isApproval ? "approval" : "rejection";
  change.addJournal(
    [journalNote("decision", "high", `Took back the ${what} of version ${version}.`)],
    given.by,
  );
  const text = `${given.by.name} took back the ${what}. Version ${version} awaits approval again. ${revoked}`;
  change.post({ kind: "notice", text: text.trim() });
}
