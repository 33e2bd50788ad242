// Taking a question in. The engine answers it, as one more step.
import { toAlert } from "../alerts/alert.js";
import { isRunning, type Reply } from "../domain/case.js";
import type { CaseEdit } from "../domain/change.js";
import { journalNote } from "../domain/journal.js";
import { clip } from "../domain/text.js";
import { permitted, type Asker, type CaseServices } from "./services.js";

/** Gives null, since no state of a case refuses a question. */
export function ask(edit: CaseEdit, { author, text }: Pick<Reply, "author" | "text">): null {
  const { state, isHunt, questions } = edit.file;
  edit.addQuestion({ author, text, plan: null, callsUsed: 0 });
  const note = `Asked, without steering the case: ${clip(text, 500)}`;
  edit.addJournal([journalNote("question", "low", note)], author);
  // A new hunt's root message is its receipt.
  if (isHunt && questions.length === 0) return null;
  const when = isRunning(state) ? " as soon as the step under way ends" : "";
  edit.post({ kind: "whisper", user: author.id, text: `Looking that up${when}.` });
  return null;
}

/** A hunt is stored as a case that never runs. Its root is the question's message, if that can be one. */
export async function startHunt(
  services: CaseServices,
  from: Asker & { ts?: string },
  text: string,
): Promise<void> {
  const author = await permitted(services, "mayInvestigate", from);
  if (!author) return;
  const ts = from.threadTs === null ? (from.ts ?? null) : null;
  const thread = { channel: from.channel, ts };
  const input = { alert: toAlert(text), thread, startedBy: author, mode: services.mode, isHunt: true };
  await services.writer.open(input, (change) => {
    change.update({
      state: "stopped",
      endReason: "This is a hunt. It answers questions, and has no verdict.",
    });
    if (ts === null) change.post({ kind: "root" });
    ask(change, { author, text });
  });
  if (from.threadTs !== null) await services.chat.whisper(from, "The answer comes in a new thread.");
}
