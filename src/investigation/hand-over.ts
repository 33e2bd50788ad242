// When the models cannot or may not go on, the sweep finishes the case.
import type { CaseFile } from "../domain/case.js";
import type { CaseChange, CaseEdit } from "../domain/change.js";
import { journalNote } from "../domain/journal.js";

const TAKES_OVER = " The sweep takes over, with no model.";

/** Gives the sentence that it wrote in the Journal. */
function switchToSweep(edit: CaseEdit, why: string): string {
  const text = why + TAKES_OVER;
  edit.update({ mode: "sweep", leaning: null, progress: {} });
  edit.addJournal([journalNote("action", "high", text)]);
  return text;
}

export function handOverToSweep(edit: CaseEdit, why: string): void {
  edit.post({ kind: "notice", text: switchToSweep(edit, why) });
}

/** For a case that the sweep took over. */
export function whyHandedOver({ journal }: CaseFile): string {
  return (
    journal.findLast(({ text }) => text.endsWith(TAKES_OVER))?.text.replace(TAKES_OVER, "") ??
    "The models failed."
  );
}

export function startOfDay(): Date {
  return new Date(new Date().toISOString().slice(0, 10));
}

export function dailyCapText(dailyUsd: number): string {
  return `Today's model budget of $${dailyUsd} is spent.`;
}

/** The channel is told once a day, not each thread. */
export async function handOverAtDailyCap(change: CaseChange, dailyUsd: number): Promise<void> {
  const why = dailyCapText(dailyUsd);
  const { thread } = change.file;
  switchToSweep(change, why);
  if (thread && (await change.claimKeys([`daily cap in ${thread.channel}`], startOfDay()))) {
    const text = `${why} Until midnight UTC, the sweep investigates alerts by fixed rules, with no model.`;
    change.post({ kind: "announcement", text });
  }
}
