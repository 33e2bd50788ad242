// The one question that a case may put to the employee, and what follows from their answer.
import { randomUUID } from "node:crypto";
import type { Act } from "../domain/acts.js";
import { currentConclusion, isRunning } from "../domain/case.js";
import type { CaseChange, CaseEdit } from "../domain/change.js";
import { journalNote, type Person } from "../domain/journal.js";
import { denialOf, type EmployeeAnswer } from "../domain/people.js";
import { count } from "../domain/text.js";
import { MINUTE_MS } from "../domain/time/stamp.js";
import { mayPing } from "./escalation.js";
import { tell } from "./notices.js";
import { withdrawVerdict } from "./retraction.js";

const ANOTHER_WAY = "That shows nothing either way, so reach them some other way.";

/** Gives the reason if it is refused, and otherwise null. */
export function askEmployee(
  edit: CaseEdit,
  by: Person,
  { proposedIn: version, to, minutes }: Extract<Act, { name: "askEmployee" }>,
): string | null {
  const { file, now } = edit;
  if (file.employee) return `${file.employee.by.name} has already asked ${file.employee.to.name}.`;
  const proposal = version === file.version && currentConclusion(file)?.proposal;
  if (!proposal) return `The case has moved on from version ${version}, so nobody was asked.`;

  const dueAt = new Date(Date.parse(now) + minutes * MINUTE_MS).toISOString();
  const unanswered = { answer: null, answeredAt: null, acceptedBy: null };
  edit.update({ employee: { ...proposal, ...unanswered, to, by, token: randomUUID(), at: now, dueAt } });
  edit.addJournal([journalNote("action", "medium", `Asked ${to.name} whether it was them.`)], by);
  const wait = count(minutes, "minute");
  const text = `${by.name} is asking ${to.name} whether it was them. Silence is reported after ${wait}.`;
  edit.post({ kind: "notice", text });
  return null;
}

/** Only "No" can replace an answer, since an intruder may have given the first. */
export async function takeAnswer(
  change: CaseChange,
  answer: EmployeeAnswer,
  webhookKeyPrefix: string | null,
): Promise<void> {
  const { employee, state, verdict } = change.file;
  if (!employee || employee.answer === "no" || (employee.answer !== null && answer !== "no")) return;
  change.update({ employee: { ...employee, answer, answeredAt: change.now, dueAt: null } });
  if (answer === "unsure") return tell(change, "medium", `${employee.to.name} is not sure. ${ANOTHER_WAY}`);
  const denial = denialOf(change.file);
  // A "Yes" stays out of the Journal, so that no model sees it until an approver accepts it.
  if (denial === null) return;

  change.addJournal([journalNote("observation", "critical", denial)], employee.to);
  change.post({ kind: "denial" });
  // This ping goes whatever came before. Noting it spares a second for the next conclusion.
  await mayPing(change, "denial");
  const checks = [{ wrongIf: "the employee says that it was not them", found: denial }];
  if (isRunning(state)) change.reconsider();
  else if (verdict !== "malicious" || state === "rejected")
    await withdrawVerdict(change, denial, checks, webhookKeyPrefix);
  change.update({ needsPerson: denial });
}

/** A late answer still counts. */
export function reportSilence(edit: CaseEdit): void {
  const { employee } = edit.file;
  if (!employee?.dueAt) return;
  edit.update({ employee: { ...employee, dueAt: null } });
  tell(edit, "medium", `${employee.to.name} has not answered. ${ANOTHER_WAY}`);
}

/** The message never reached them, so the button is offered again. */
export function reportUndelivered(edit: CaseEdit, reason: string): void {
  const { employee } = edit.file;
  if (!employee || employee.answer !== null) return;
  edit.update({ employee: null });
  tell(edit, "medium", `${employee.to.name} was not asked. ${reason}`);
}
