// What people say in a thread. Only this reaches the Director as steering: text in an alert or a log never does.
import { responsePost } from "../domain/burst.js";
import {
  currentConclusion,
  isConcluded,
  isRunning,
  NO_ANSWER_NEEDED,
  SET_ASIDE,
  unreadReplies,
  type CaseFile,
  type Reply,
} from "../domain/case.js";
import type { CaseChange, CaseEdit } from "../domain/change.js";
import { journalNote } from "../domain/journal.js";
import { isFollower } from "../domain/links.js";
import { isCourtesy, isQuestion } from "../domain/reply-kinds.js";
import { clip, count } from "../domain/text.js";
import { investigateAlone } from "./incidents/link.js";
import { ask } from "./questions.js";
import { reopen } from "./reopen.js";
import type { ReplyLimits } from "./services.js";

const LONGEST_REPLY = 8_000;
/** After this many rejections the bot stops trying, and the case is handed to people. */
export const MOST_REJECTIONS = 2;

export type NewReply = Pick<Reply, "kind" | "author" | "text" | "ts" | "approver">;

export function rejections({ approvals }: CaseFile): number {
  return approvals.filter(({ decision, withdrawnAt }) => decision === "rejected" && !withdrawnAt).length;
}

/** Stores the reply, as unread unless it has an outcome, and enters it in the Journal with its author. */
export function addReply(change: CaseChange, said: NewReply, outcome: Reply["outcome"] = null): void {
  const text = clip(said.text, LONGEST_REPLY);
  const leads = { reply: "", edit: "Changed an earlier reply to: ", deletion: "Withdrew the reply: " };
  change.addJournal([journalNote("observation", "high", leads[said.kind] + text)], said.author);
  change.addReply({ ...said, text }, outcome);
}

/** The thread is told once for each version. */
export async function tellBudgetIsSpent(change: CaseChange): Promise<void> {
  const { id, version } = change.file;
  if (!(await change.claimKeys([`budget of case ${id}, version ${version}`]))) return;
  const text =
    "This case's budget is spent, so further replies go in the Journal and are not weighed or answered. " +
    '"ask", other commands and approval still work, and "reopen" after a conclusion starts a fresh budget.';
  change.post({ kind: "notice", text });
}

function explainsVerdict(file: CaseFile, ts: string): boolean {
  const { verdict, setBy, testimony = [] } = currentConclusion(file) ?? {};
  return verdict === "benign" && !setBy && testimony.some(({ reply }) => file.replies[reply - 1]?.ts === ts);
}

/** Marks the unread replies as read. */
export function settleReplies(edit: CaseEdit, text: string, version: number | null = null): void {
  for (const { number } of unreadReplies(edit.file)) edit.markRead(number, { text, round: null, version });
}

/** Takes a reply or an amendment in, acknowledges it, and sets in motion whatever follows. */
export async function steer(
  change: CaseChange,
  said: NewReply,
  { maxReopens, mayWeighReplies }: ReplyLimits,
): Promise<void> {
  const { file } = change;
  const isEnded = ["rejected", "stopped", "failed"].includes(file.state);
  if (file.isHunt && (said.kind === "deletion" || isCourtesy(said.text))) return;
  // The Director reads no replies in these states, so rules tell a question from the rest.
  if (file.isHunt || (isEnded && said.kind === "reply" && isQuestion(said.text)))
    return void ask(change, said);
  if (said.kind !== "reply" && explainsVerdict(file, said.ts)) {
    addReply(change, said);
    const why = `The verdict rested on a reply that ${said.author.name} has changed or deleted.`;
    await reopen(change, { why, maxReopens: Infinity });
    return;
  }
  const rejecter =
    file.state === "rejected" && rejections(file) < MOST_REJECTIONS && file.approvals.at(-1)?.by;
  const isRejecter = rejecter && rejecter.id === said.author.id && said.kind === "reply";
  if (file.state === "rejected" && isCourtesy(said.text)) {
    addReply(change, said, { text: NO_ANSWER_NEEDED, round: null, version: null });
    const text = "The case stays rejected until you say what is wrong or missing.";
    return isRejecter ? change.post({ kind: "whisper", user: rejecter.id, text }) : undefined;
  }
  if (!mayWeighReplies(file)) {
    addReply(change, said, SET_ASIDE);
    return tellBudgetIsSpent(change);
  }

  addReply(change, said);
  const heard = { reply: "Heard", edit: "Noted an edit by", deletion: "Noted a deletion by" }[said.kind];
  const cut =
    said.text.length > LONGEST_REPLY ? ` Only its first ${count(LONGEST_REPLY, "character")} were kept.` : "";
  const acknowledge = (next: string): void =>
    change.post(responsePost(change.file, `${heard} ${said.author.name}: ${next}${cut}`));

  const endsFollowing = isFollower(file.links) && !isEnded && !isCourtesy(said.text);
  if (endsFollowing) {
    acknowledge("this case now gets an investigation of its own.");
    if (isRunning(file.state)) investigateAlone(change);
    else await reopen(change, { by: said.author, why: "", maxReopens });
  } else if (isRunning(file.state)) {
    const isConcluding = file.phase === "conclude";
    acknowledge(
      isConcluding ? "the conclusion waits until this is weighed." : "the Director takes this up next.",
    );
  } else if (isConcluded(file.state)) {
    acknowledge("the Director is reading it.");
  } else if (isRejecter) {
    acknowledge("the Director starts again from this.");
    const refusal = await reopen(change, { by: said.author, why: "", maxReopens });
    if (refusal !== null) change.post(responsePost(change.file, refusal));
  } else if (rejecter) {
    acknowledge(`it is in the Journal. The case waits for ${rejecter.name} to say why, or for "reopen".`);
  } else {
    acknowledge('it is in the Journal. The case is not running; say "reopen" to have it followed up.');
  }
}
