import { openRound, type CaseFile } from "../domain/case.js";
import type { Round } from "../domain/round.js";
import type { CaseChange } from "../domain/store.js";

export function roundInProgress(file: CaseFile): Round {
  const round = openRound(file);
  if (!round) throw new Error(`Case ${file.id} has no round in progress.`);
  return round;
}

/** Stores the round, and brings its message up to date. */
export async function showRound(change: CaseChange, round: Round): Promise<void> {
  await change.saveRound(round);
  await change.post({ kind: "round", round: round.number });
}
