// Giving, offering and ending a standing approval. The whole channel is told of each that starts or ends.
import type { CaseChange } from "../domain/change.js";
import { journalNote, type Person } from "../domain/journal.js";
import { APPROVALS_NEEDED, isEarned, ONE_IN, whyNotCovered } from "../domain/standing-approval.js";
import { count } from "../domain/text.js";
import { readEnd } from "../domain/time/end.js";
import { DAY_MS } from "../domain/time/stamp.js";
import { utcMinute } from "../report/wording.js";

const USUAL_DAYS = 30;
const MOST_DAYS = 90;
const TERMS = `Give an end within ${MOST_DAYS} days, as in "preapprove for 14 days", or none.`;

/** When it is to expire, or why that is not a term. */
export function readTerm(said: string, now: number): number | string {
  if (said === "") return now + USUAL_DAYS * DAY_MS;
  const end = readEnd(said.replace(/^(?=\d+ ?\p{L})/u, "for "), now);
  if ("unclear" in end || end.at === null || /\w|\?/.test(end.rest))
    return `It is not clear when "${said}" is. ${TERMS}`;
  return end.at > now && end.at <= now + MOST_DAYS * DAY_MS ? end.at : TERMS;
}

/** Gives the reason if it is refused, and otherwise null. It replaces the rule's earlier one. */
export async function preapprove(change: CaseChange, by: Person, term: string): Promise<string | null> {
  const { id, thread, alert } = change.file;
  const refuse = (why: string): string => `No standing approval was given. ${why}`;
  if (!thread) return refuse(`It is for one channel, and case ${id} is in none.`);
  const end = readTerm(term, Date.parse(change.now));
  if (typeof end === "string") return refuse(end);
  await change.lockRule();
  const record = await change.trackRecord();
  if (!isEarned(record)) {
    const has = record.approved < APPROVALS_NEEDED ? `It has ${record.approved}` : "None has checks";
    return refuse(
      `The rule needs ${APPROVALS_NEEDED} benign verdicts in this channel that people approved, and whose ` +
        `precedents stand. ${has}.`,
    );
  }

  const expiresAt = new Date(end).toISOString();
  await change.giveStanding(by, expiresAt);
  const what = `a standing approval, until ${utcMinute(expiresAt)}`;
  const text =
    `${by.name} gave this rule ${what}. Its later benign verdicts are approved in advance if their checks ` +
    `pass, except one in ${ONE_IN}. "preapprove off" ends it.`;
  change.addJournal([journalNote("decision", "high", `Gave this rule ${what}.`)], by);
  change.post(
    { kind: "notice", text },
    { kind: "announcement", text: `${by.name} gave ${what}, to alerts like case ${id}: ${alert.title}` },
  );
  return null;
}

/** Gives the reason if there is none to end, and otherwise null. */
export async function endPreapproval(change: CaseChange, by: Person): Promise<string | null> {
  if (!(await endStanding(change, `${by.name} ended it`, "here")))
    return `The rule of case ${change.file.id} has no standing approval in its channel.`;
  change.post({ kind: "notice", text: `${by.name} ended this rule's standing approval.` });
  return null;
}

/** True if one ended in the case's channel. Other channels see `why` in their list, so it names no case. */
export async function endStanding(
  change: CaseChange,
  why: string,
  reach: "here" | "everywhere" = "everywhere",
): Promise<boolean> {
  const { id, thread, alert } = change.file;
  const ended = (await change.endStanding(why, reach)).find(({ channel }) => channel === thread?.channel);
  if (!ended) return false;
  const { by, covered } = ended;
  const what = `${by.name}'s standing approval has ended, after ${count(covered, "case")}: ${why}.`;
  change.addJournal([journalNote("decision", "high", what)]);
  change.post({ kind: "announcement", text: `${what} It was for alerts like case ${id}: ${alert.title}` });
  return true;
}

/** A sentence, if the case's rule could have a standing approval and has none. */
export async function offer(change: CaseChange): Promise<string> {
  const { id, thread, verdict } = change.file;
  if (!thread || verdict !== "benign") return "";
  const record = await change.trackRecord();
  if (!isEarned(record) || (await change.standingApproval())) return "";
  return (
    `People have approved ${record.approved} benign verdicts of this rule. ` +
    `"/investigate preapprove ${id}" approves its next ones in advance.`
  );
}

/** Keeps back the posts of a case that is likely to be covered. They are posted if it turns out not to be. */
export async function foldIfCoverable(change: CaseChange): Promise<void> {
  if (whyNotCovered(change.file) === null && (await change.standingApproval())?.hasChecks)
    change.update({ folded: "standing approval" });
}
