import { currentConclusion } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import { journalNote, type Person } from "../domain/journal.js";
import { isFollower } from "../domain/links.js";
import { count } from "../domain/text.js";
import { investigateAlone } from "./incidents/link.js";

interface Reopening {
  /** Absent when the Director decided it. */
  by?: Person;
  why: string;
  maxReopens: number;
}

/**
 * A concluded case goes on to its next version, with a fresh budget. One that was stopped or failed before its
 * conclusion carries on from where it was. Gives the reason if it cannot be reopened, and otherwise null.
 */
export async function reopen(change: CaseChange, { by, why, maxReopens }: Reopening): Promise<string | null> {
  const { file } = change;
  const hasConclusion = currentConclusion(file) !== undefined;
  const counted = file.conclusions.filter(({ setBy }) => setBy === null).length - file.links.batches.length;
  if (hasConclusion && counted > maxReopens && !isFollower(file.links)) {
    const reason = `This case has reached its limit of ${count(maxReopens, "reopening")}, so it is now up to people.`;
    const advice = `${reason} An approver can close it with "verdict <name> <why>".`;
    if (file.state !== "approved") change.update({ needsPerson: reason });
    return advice;
  }

  if (isFollower(file.links)) investigateAlone(change);
  await change.withdrawApproval();
  change.endRechecks();
  if (hasConclusion) change.update({ phase: "trace", needsPerson: null });
  change.nextVersion();
  change.update({ state: "queued", endReason: null });
  // In a new turn, a stored failure is not replayed.
  change.reconsider();

  const what = hasConclusion ? `Reopened for version ${change.file.version}` : "Resumed";
  change.addJournal([journalNote("action", "high", `${what}. ${why}`.trim())], by);
  const text = `${what}${by ? ` by ${by.name}` : ""}. ${why}`.trim();
  change.post({ kind: "notice", text });
  return null;
}
