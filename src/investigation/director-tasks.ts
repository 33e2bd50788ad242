import type { CaseFile } from "../domain/case.js";
import type { CaseEdit } from "../domain/change.js";
import type { ReplyOutcome } from "../domain/conclusion.js";
import type { JournalNote } from "../domain/journal.js";
import type { Question, Round } from "../domain/round.js";
import type { Director, DirectorAnswer, Task, View } from "../domain/team.js";
import { clip, oneLine } from "../domain/text.js";
import { journalTool } from "../evidence/case-tools.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { taskOf, type Run } from "./run.js";
import { withoutPromises } from "./support.js";

const MOST_ENTRIES = 8;

/** Gives the Director one task. `writeJournal` enters its notes, for the step to commit with the rest. */
export async function direct<Answer extends DirectorAnswer>(
  run: Run,
  view: View,
  name: string,
  ask: (director: Director, task: Task) => Promise<Answer>,
): Promise<Omit<Answer, "journal"> & { writeJournal: (edit: CaseEdit) => void }> {
  const task = taskOf(run, view, name);
  const { journal, ...answer } = await ask(run.teamFor(view).director, task);
  const entries = tidyNotes(journal, view.file);
  if (entries.length > 0) {
    const caller = {
      role: "director",
      step: task.step,
      round: view.file.rounds.length,
      grants: [journalTool],
    };
    await toolAccess(run, caller).call("journal", "journal", { entries });
  }
  // What the Journal already says for this round is not entered again.
  const said = view.file.journal
    .filter(({ round }) => round >= view.file.rounds.length)
    .map(({ text }) => text);
  return {
    ...answer,
    writeJournal: (edit) => edit.addJournal(entries.filter(({ text }) => !said.includes(text))),
  };
}

function tidyNotes(notes: readonly JournalNote[], file: CaseFile): JournalNote[] {
  const known = new Set([...file.findings, ...file.evidence].map(({ id }) => id));
  return notes
    .filter((note) => note.text.trim() !== "")
    .slice(0, MOST_ENTRIES)
    .map((note) => ({
      ...note,
      text: clip(oneLine(note.text), 600),
      followUps: note.followUps.slice(0, 4).map((text) => clip(oneLine(text), 200)),
      citations: note.citations.filter((id) => known.has(id)).slice(0, 10),
    }));
}

/** In discovery one question goes to every Expert. In trace each gets all that was meant for it, as one. */
export function address(asked: readonly Question[], phase: Round["phase"], { roster }: View): Question[] {
  const chosen = roster.flatMap(({ name }) => {
    const texts = asked.filter(({ expert }) => expert === name).map(({ text }) => text);
    return texts.length > 0 ? [{ expert: name, text: clip(texts.join("\n"), 4000) }] : [];
  });
  if (phase === "trace" && chosen.length > 0) return chosen;
  const text = clip(asked[0]?.text ?? "What does your data show about this alert?", 4000);
  return roster.map(({ name }) => ({ expert: name, text }));
}

/** Marks the replies as read, with what the Director said came of each in `round`, or in the conclusion. */
export function markRead(edit: CaseEdit, outcomes: readonly ReplyOutcome[], round: number | null): void {
  const { replies, version } = edit.file;
  for (const reply of replies) {
    const isSettled = reply.outcome !== null && reply.outcome.version !== version;
    if (isSettled) continue;

    const said = withoutPromises(outcomes.find((outcome) => outcome.reply === reply.number)?.text ?? "");
    // A round says what it does about a reply once. The conclusion has the last word, and always has one.
    const isNews = said !== "" && (round === null || reply.outcome === null);
    const silence = round === null ? "The Director read this, and did not say what came of it." : null;
    const text = isNews ? clip(said, 500) : (reply.outcome?.text ?? silence);
    edit.markRead(
      reply.number,
      text === null ? null : { text, round: reply.outcome?.round ?? round, version },
    );
  }
}
