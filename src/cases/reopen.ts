import { currentConclusion, openRound } from "../domain/case.js";
import { journalNote, type Person } from "../domain/journal.js";
import type { CaseChange } from "../domain/store.js";
import { count } from "../domain/text.js";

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
  const file = await change.read();
  const isConcluded = currentConclusion(file) !== undefined;
  if (isConcluded && file.conclusions.filter(({ setBy }) => setBy === null).length > maxReopens) {
    const reason = `This case has reached its limit of ${count(maxReopens, "reopening")}, so it is now up to people.`;
    const advice = `${reason} An approver can close it with "verdict <name> <why>".`;
    if (file.state !== "approved") await change.update({ needsPerson: reason });
    await change.post({ kind: "status" });
    return advice;
  }

  const version = isConcluded ? file.version + 1 : file.version;
  // A new turn has new steps, so a stored failure is not replayed. A round under way keeps its steps.
  const turn = openRound(file) && !isConcluded ? file.turn : file.turn + 1;
  const next = isConcluded ? { version, phase: "trace" as const, needsPerson: null } : {};
  await change.withdrawApproval();
  await change.endRechecks();
  await change.update({ ...next, turn, state: "queued", verdict: null, endReason: null });

  const what = isConcluded ? `Reopened for version ${version}` : "Resumed";
  await change.addJournal([journalNote("action", "high", `${what}. ${why}`.trim())], by);
  const text = `${what}${by ? ` by ${by.name}` : ""}. ${why}`.trim();
  await change.post({ kind: "notice", text }, { kind: "status" }, { kind: "reaction" });
  change.wake();
  return null;
}
