import type { CaseEdit } from "../domain/change.js";
import { journalNote, type JournalNote } from "../domain/journal.js";

/** Says it in the thread, and enters it in the Journal as an observation. */
export function tell(edit: CaseEdit, priority: JournalNote["priority"], text: string): void {
  edit.addJournal([journalNote("observation", priority, text)]);
  edit.post({ kind: "notice", text });
}
