// How an alert becomes a case, whether a sender, a person or the API brings it.
import { LONGEST_ALERT } from "../alerts/alert.js";
import type { CaseChange, CaseEdit } from "../domain/change.js";
import type { Directory } from "../domain/chat.js";
import { journalNote } from "../domain/journal.js";
import type { NewCase } from "../domain/store.js";
import { count } from "../domain/text.js";
import { linking } from "./incidents/link.js";
import { tell } from "./notices.js";
import type { CaseServices } from "./services.js";
import { foldIfCoverable } from "./standing-approvals.js";

/** `alongside` ends its first change, and undoes it by throwing. Null if its message or request has a case. */
export async function openCase(
  services: Pick<CaseServices, "writer" | "incidentWindowMs"> & { chat: Directory | null },
  input: NewCase,
  alongside?: (change: CaseChange) => void | Promise<void>,
): Promise<number | null> {
  const { channel = null, ts = null } = input.thread ?? {};
  const link = await linking(services, services.chat, channel, sentAt(ts));
  return services.writer.open(input, async (change) => {
    await link(change);
    await foldIfCoverable(change);
    announce(change);
    await alongside?.(change);
  });
}

/** In milliseconds. With no message, it is now. */
export function sentAt(ts: string | null): number {
  return Math.round(Number(ts) * 1000) || Date.now();
}

/** The whole first change of a case that joins no incident, as in the terminal. */
export function announce(edit: CaseEdit): void {
  const { alert, startedBy, thread } = edit.file;
  if (thread?.ts === null) edit.post({ kind: "root" });
  edit.post({ kind: "status" }, { kind: "reaction" });
  if (startedBy) edit.addJournal([journalNote("action", "low", "Started the case.")], startedBy);
  if (alert.cut > 0) tell(edit, "medium", cutNotice(alert.cut));
  if (alert.growth !== null) tell(edit, "high", alert.growth);
}

export function cutNotice(cut: number): string {
  const kept = count(LONGEST_ALERT, "character");
  return `The alert is longer than ${kept}, so its last ${cut.toLocaleString("en-US")} were cut.`;
}
