import type { CaseFile } from "../domain/case.js";
import type { JournalNote } from "../domain/journal.js";
import type { CaseChange } from "../domain/store.js";
import type { Director, DirectorAnswer, ReplyOutcome, Task, View } from "../domain/team.js";
import { clip, oneLine } from "../domain/text.js";
import { journalWriter } from "../evidence/case-tools.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { stepName, taskOf, type Run } from "./run.js";

const MOST_ENTRIES = 8;

/** Gives the Director one task, and writes the Journal entries of its answer. */
export async function direct<Answer extends DirectorAnswer>(
  run: Run,
  view: View,
  name: string,
  ask: (director: Director, task: Task) => Promise<Answer>,
): Promise<Answer> {
  const task = taskOf(run, view, name);
  const answer = await ask(run.teamFor(view).director, task);

  const entries = tidyNotes(answer.journal, view.file);
  if (entries.length > 0) {
    const grants = [journalWriter(run.record, task.step)];
    const caller = { role: "director", step: task.step, round: view.file.rounds.length, grants };
    await toolAccess(run, caller).call("journal", "journal", { entries });
  }
  return answer;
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

/**
 * How many replies the task has in view. It is pinned, because a resumed task gets its stored answer back, and
 * that answer knew nothing of the replies that have come since.
 */
export function repliesSeenBy(run: Run, view: View, name: string): Promise<number> {
  return run.record.pin(`${stepName(view, name)}/replies`, view.file.replies.length);
}

/** Marks the first `seen` replies as read, with what the Director said came of each. */
export async function markRead(
  change: CaseChange,
  file: CaseFile,
  { seen, outcomes, round }: { seen: number; outcomes: readonly ReplyOutcome[]; round: number | null },
): Promise<void> {
  for (const reply of file.replies.slice(0, seen)) {
    const isSettled = reply.outcome !== null && reply.outcome.version !== file.version;
    if (isSettled) continue;
    const said = oneLine(outcomes.find((outcome) => outcome.reply === reply.number)?.text ?? "");
    // A round says what it does about a reply once. The conclusion has the last word, and always has one.
    const isNews = said !== "" && (round === null || reply.outcome === null);
    const silence = round === null ? "The Director read this, and did not say what came of it." : null;
    const text = isNews ? clip(said, 500) : (reply.outcome?.text ?? silence);
    const outcome =
      text === null ? null : { text, round: reply.outcome?.round ?? round, version: file.version };
    await change.saveReply({ ...reply, read: true, outcome });
  }
}
