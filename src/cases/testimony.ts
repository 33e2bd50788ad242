// An approver vouches for the alerted activity, and the case is concluded again with their word.
import { isRunning, unreadReplies } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import type { Person } from "../domain/journal.js";
import { awaitsAcceptance, denialOf } from "../domain/people.js";
import { approversWords, WHOSE_WORD_COUNTS } from "../domain/testimony.js";
import { reopen } from "./reopen.js";
import type { ReplyLimits } from "./services.js";
import { addReply, steer, type NewReply } from "./steering.js";

/** Gives the reason if it is refused, and otherwise null. */
export async function vouch(change: CaseChange, said: NewReply, limits: ReplyLimits): Promise<string | null> {
  const wasRunning = isRunning(change.file.state);
  const refusal = await makeWay(change, said.author, limits.maxReopens);
  if (refusal !== null) return refusal;
  if (wasRunning) await steer(change, said, limits);
  else addReply(change, said);
  return null;
}

/** A stolen session can press "Yes" too, so it counts only as the word of the approver who accepts it. */
export async function acceptYes(
  change: CaseChange,
  said: NewReply,
  limits: ReplyLimits,
): Promise<string | null> {
  const { employee } = change.file;
  if (!employee || !awaitsAcceptance(change.file))
    return denialOf(change.file) ?? "No answer is waiting to be accepted.";
  const text = `I accept ${employee.to.name}'s answer that it was them.`;
  const refusal = await vouch(change, { ...said, text }, limits);
  if (refusal === null) change.update({ employee: { ...employee, acceptedBy: said.author } });
  return refusal;
}

/** The Director has read the new replies as vouching. Gives null if they count, and the case is reopened. */
export async function takeAsTestimony(change: CaseChange, maxReopens: number): Promise<string | null> {
  const unread = unreadReplies(change.file);
  const words = approversWords(change.file).filter((reply) => unread.includes(reply));
  if (!words[0]) return `That is in the Journal. ${WHOSE_WORD_COUNTS}`;
  const refusal = await makeWay(change, words[0].author, maxReopens);
  if (refusal === null) for (const { number } of words) change.markVouching(number);
  return refusal;
}

async function makeWay(change: CaseChange, by: Person, maxReopens: number): Promise<string | null> {
  const { file } = change;
  const denial = denialOf(file);
  if (denial) return `${denial} Nobody's word outweighs that, but "verdict <name> <why>" closes the case.`;
  if (isRunning(file.state)) return null;
  if (file.verdict === "benign" && file.state !== "rejected")
    return "The verdict is benign already, so it needs nobody's word.";
  return reopen(change, { why: `${by.name} vouches for the activity.`, maxReopens });
}
