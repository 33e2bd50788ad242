import { setTimeout as sleep } from "node:timers/promises";
import { halt } from "../cases/control.js";
import { dueRecheck, isRunning, openQuestion, unreadReplies } from "../domain/case.js";
import type { CaseEdit } from "../domain/change.js";
import { LeaseLostError, messageOf } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import { NO_FINDINGS } from "../domain/questions.js";
import type { CaseRecord } from "../domain/store.js";
import { clip } from "../domain/text.js";
import { backoffMs } from "../domain/timing.js";
import { reportNotRun } from "../investigation/checks/recheck.js";
import { investigate } from "../investigation/loop.js";
import type { Investigator } from "../investigation/run.js";
import { isConnectionLoss } from "../store/database.js";
import type { Store } from "../store/index.js";
import type { Handler } from "./scheduler.js";

const MOST_ATTEMPTS = 3;
/** A case that crashes the process must not do so for ever. */
const MOST_STALLS = 6;

export function investigateHandler(
  store: Store,
  investigator: Investigator,
  concurrency: number,
  logger: Logger,
): Handler {
  return {
    queue: "investigate",
    concurrency,
    async run({ key, lease, signal }) {
      const record = await store.claim(Number(key), lease);
      if (record.stalls < MOST_STALLS) return workOnCase(record, investigator, signal, logger);
      const reason = `${MOST_STALLS} workers in a row ended on it with no progress.`;
      await record.commit((edit) => giveUp(edit, reason));
    },
  };
}

/**
 * Investigates until the case has to wait for people, is stopped or taken over, or `signal` is aborted. A case
 * that keeps throwing is marked as failed, in its thread.
 */
export async function workOnCase(
  record: CaseRecord,
  investigator: Investigator,
  signal: AbortSignal,
  logger: Logger,
): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await investigate(investigator, record, signal);
    } catch (error) {
      if (signal.aborted || error instanceof LeaseLostError) return;
      // The case is not at fault, and is due again once the database is back.
      if (isConnectionLoss(error)) throw error;
      const reason = await investigator.redactor.text(clip(messageOf(error), 300));
      logger.error({ caseId: record.caseId, attempt, error: reason }, "An investigation failed");
      if (attempt >= MOST_ATTEMPTS) return record.commit((edit) => giveUp(edit, reason));
      await sleep(backoffMs(attempt, 250, 5_000));
    }
  }
}

function giveUp(edit: CaseEdit, reason: string): void {
  const { file } = edit;
  // A question goes before all else, so it is what failed.
  const question = openQuestion(file);
  if (question) return edit.answerQuestion(question.number, { ...NO_FINDINGS, notes: [reason] });
  if (isRunning(file.state)) return halt(edit, "failed", `The investigation failed: ${reason}`);

  // The conclusion stands; it was a recheck, or the answer to a later reply, that failed.
  const due = dueRecheck(file);
  if (due) {
    edit.endRechecks(due.dueAt);
    return reportNotRun(edit, [reason]);
  }
  const text = `The Director could not answer (${reason}). Ask again, or say "reopen" with your question.`;
  for (const { number } of unreadReplies(file)) edit.markRead(number, { text, round: null, version: null });
  edit.post({ kind: "notice", text });
}
