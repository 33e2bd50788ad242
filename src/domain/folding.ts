// A folded case posts only its conclusion. The rest is kept back, and is posted if the case unfolds.
import { isSevere } from "./alert.js";
import { isRunning, type CaseFile } from "./case.js";
import type { Post } from "./outbox.js";
import { whyNotCovered } from "./standing-approval.js";

/** A person started it, or has done more in it than decide on its verdict. */
export function isAttended({ startedBy, journal }: CaseFile): boolean {
  return startedBy !== null || journal.some(({ author, type }) => author !== null && type !== "decision");
}

/** A backed-up channel folds it. */
export function isMinor(file: CaseFile): boolean {
  const hasEscalated = file.escalate || file.links.early !== null;
  return !isSevere(file.alert.severity) && !hasEscalated && !isAttended(file) && file.owner === null;
}

/** Whether this change, which makes these one-off posts, ends the case's folding. */
export function unfolds(before: CaseFile, after: CaseFile, posts: readonly Post[]): boolean {
  const isReopened = after.version > before.version || (isRunning(after.state) && !isRunning(before.state));
  const isByPerson = after.journal.slice(before.journal.length).some(({ author }) => author !== null);
  const said = ({ replies, questions }: CaseFile): number => replies.length + questions.length;
  if (said(after) > said(before) || (isReopened && isByPerson)) return true;
  if (after.folded === "incident") return false;
  if (after.escalate || posts.some(({ kind }) => ["retraction", "denial", "escalation"].includes(kind)))
    return true;
  if (after.folded === "backlog") return isSevere(after.alert.severity);
  return isRunning(after.state) ? whyNotCovered(after) !== null : after.state !== "approved";
}

/** The kinds of post that the case keeps back in this change. A receipt is never kept back. */
export function foldedKinds(before: CaseFile, after: CaseFile): Post["kind"][] {
  if (after.folded === null) return [];
  const hasHalted = after.state === "stopped" || after.state === "failed";
  // Its conclusion will cover what is noted on the way, and shows an approval. Later news is posted.
  const isOnTheWay = isRunning(before.state) || isRunning(after.state);
  const isApproval = after.state === "approved" && before.state !== "approved";
  const keepsNotices = (isOnTheWay || isApproval) && !hasHalted && !isAttended(after);
  return ["status", "round", "report", ...(keepsNotices ? (["notice"] as const) : [])];
}
