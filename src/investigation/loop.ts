import type { CaseEdit } from "../domain/change.js";
import { orIfModelFails } from "../domain/errors.js";
import type { CaseRecord, Changes } from "../domain/store.js";
import { handOverToSweep } from "./hand-over.js";
import { nextStep, type Situation, type Step } from "./next-step.js";
import { startRun, type Investigator, type Run } from "./run.js";
import { perform } from "./steps.js";

/** Does whatever the case needs, until it has to wait. It starts from what is stored, so it also resumes a case. */
export async function investigate(
  investigator: Investigator,
  record: CaseRecord,
  signal: AbortSignal,
): Promise<void> {
  const run = startRun(investigator, record, signal);
  for (;;) {
    const kind = await takeStep(run);
    const { links, progress } = record.file;
    const waitsForIncident =
      kind === "link" && links.role === "waits" && progress.waitUntil && !progress.doubt;
    if (kind === "wait" || kind === "wait for logs" || waitsForIncident) return;
  }
}

export async function takeStep(run: Run): Promise<Step["kind"]> {
  await run.takeNote();
  const situation = await run.situation();
  const step = nextStep(situation);
  const commits = perform(run, situation, step).map(async (work) => {
    // Only the Director has no way of its own to go on without its model.
    const changes = await orIfModelFails(
      work,
      (failure): Changes =>
        (edit) =>
          handOverToSweep(edit, failure),
    );
    await run.record.commit(unlessOvertaken(changes, situation));
  });
  // When one Expert's work throws, the others still finish and store theirs.
  await Promise.allSettled(commits);
  await Promise.all(commits);
  return step.kind;
}

/** A reply, an edit of the alert or a reopening starts a new turn. What was worked out without it is dropped. */
function unlessOvertaken(changes: Changes, { file }: Situation): Changes {
  const isCurrent = (edit: CaseEdit): boolean => edit.file.turn === file.turn;
  if ("locked" in changes)
    return { locked: async (change) => (isCurrent(change) ? changes.locked(change) : undefined) };
  if ("wide" in changes)
    return { wide: async (change) => (isCurrent(change) ? changes.wide(change) : undefined) };
  return (edit) => (isCurrent(edit) ? changes(edit) : undefined);
}
