import type { CaseEdit } from "../domain/change.js";
import { journalNote, type Person } from "../domain/journal.js";

/** Gives the reason if it is refused, and otherwise null. Asking again has Jira tried again. */
export function askForTicket(edit: CaseEdit, by: Person, hasJira = false): string | null {
  const { ticket } = edit.file.links;
  if (ticket) return `Its ticket is ${ticket.text}.`;
  if (!hasJira) return "Nothing was filed: jira is not set in casethread.yml.";
  edit.link({ ticketAskedAt: edit.now });
  edit.addJournal([journalNote("decision", "medium", "Asked for a ticket.")], by);
  edit.post({ kind: "notice", text: `${by.name} asked for a ticket.` });
  return null;
}
