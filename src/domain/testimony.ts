// Whose word counts. Code decides that, and the Director only what the word says.
import type { CaseFile, Reply } from "./case.js";
import { retractedBy } from "./checks.js";
import type { Testimony } from "./people.js";
import { isCourtesy, isQuestion } from "./reply-kinds.js";
import { isAbout } from "./subject.js";
import { clip, oneLine } from "./text.js";

export const WHOSE_WORD_COUNTS = "Only the word of an approver whom the case is not about can settle it.";

/** Approvers' replies, less those that were changed or deleted, or explained a verdict that then fell. */
export function approversWords(file: CaseFile): Reply[] {
  const { replies, conclusions, approvals } = file;
  const hasFallen = (version: number): boolean =>
    retractedBy(file, version).length > 0 ||
    approvals.some((each) => each.version === version && each.decision === "rejected" && !each.withdrawnAt);
  const spent = conclusions
    .filter(({ verdict, version }) => verdict === "benign" && hasFallen(version))
    .flatMap(({ testimony = [] }) => testimony.map(({ reply }) => reply));
  const latest = new Map(replies.map(({ ts, number }) => [ts, number]));

  return replies.filter(({ number, kind, ts, text, approver }) => {
    if (!approver || kind === "deletion" || spent.includes(number)) return false;
    const isStatement = approver.vouches || !(isCourtesy(text) || isQuestion(text));
    return isStatement && (ts === "" || latest.get(ts) === number) && !isAbout(file, approver.accounts);
  });
}

/** The words that were given as testimony, and those among `ids` that count. */
export function testimonyIn(file: CaseFile, ids: readonly string[] = []): Testimony[] {
  return approversWords(file)
    .filter(({ number, approver }) => approver?.vouches || ids.includes(`R${number}`))
    .map(({ number, author, text }) => ({ reply: number, by: author, text: clip(oneLine(text), 600) }));
}
