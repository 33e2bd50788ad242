import type { CaseFile } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import { LeaseLostError } from "../domain/errors.js";
import type { CaseWriter } from "../domain/store.js";
import { alertColumns } from "./alerts.js";
import { LockedChange } from "./case-change.js";
import { newCaseFile, requireCase } from "./case-file.js";
import { linkKey } from "./case-reader.js";
import { save, type Saved } from "./save.js";
import type { Db } from "./tables.js";
import { nullableJson } from "./values.js";

export type Committed = Saved & { hasWebhook?: boolean };

/** Told of each change once it has committed. */
export type OnCommit = (committed: Committed) => void;

type Work<T> = (change: CaseChange) => T | Promise<T>;

/** Locks and reads the case, and stores what `work` makes of it, if `lease` is still held. */
export async function changeCase<T>(
  trx: Db,
  caseId: number,
  work: Work<T>,
  lease?: string,
): Promise<Committed & { result: T }> {
  await trx.selectFrom("cases").select("id").where("id", "=", caseId).forNoKeyUpdate().execute();
  return apply(trx, await requireCase(trx, caseId), work, lease);
}

async function apply<T>(
  trx: Db,
  before: CaseFile,
  work: Work<T>,
  lease?: string,
): Promise<Committed & { result: T }> {
  const change = new LockedChange(trx, before);
  const result = await work(change);
  const saved = await save(trx, before, change, lease);
  if (!saved) throw new LeaseLostError(before.id);
  return { ...saved, hasWebhook: change.hasWebhook, result };
}

/** `alongside` runs in every transaction that changes something, and can veto it by throwing. */
export function createCaseWriter(
  db: Db,
  onCommit: OnCommit,
  alongside?: (trx: Db) => Promise<void>,
): CaseWriter {
  return {
    async change(caseId, work) {
      const changed = await db.transaction().execute(async (trx) => {
        await alongside?.(trx);
        return changeCase(trx, caseId, work);
      });
      onCommit(changed);
      return changed.result;
    },

    async open({ alert, thread, startedBy, mode, likeness, submission, source, isHunt }, first) {
      const opened = await db.transaction().execute(async (trx) => {
        const row = await trx
          .insertInto("cases")
          .values({
            ...alertColumns(alert),
            channel: thread?.channel,
            thread_ts: thread?.ts,
            started_by: nullableJson(startedBy),
            mode,
            fingerprint: likeness?.fingerprint,
            subject: likeness?.subject,
            alerted_at: likeness?.at,
            is_hunt: isHunt,
            linked_from: source && linkKey(source),
            from_api: submission !== undefined,
            key_hash: submission?.keyHash,
            request_hash: submission?.requestHash,
          })
          .onConflict((conflict) => conflict.doNothing())
          .returningAll()
          .executeTakeFirst();
        if (!row) return null;
        await alongside?.(trx);
        return apply(trx, newCaseFile(row), first);
      });
      if (opened) onCommit(opened);
      return opened?.file.id ?? null;
    },
  };
}
