import { sql } from "kysely";
import type { CaseFile } from "../domain/case.js";
import type { CaseChange, WideChange } from "../domain/change.js";
import { LeaseLostError } from "../domain/errors.js";
import type { Incident, Surroundings } from "../domain/incident.js";
import type { StoredFact } from "../domain/people.js";
import type { CaseWriter } from "../domain/store.js";
import { alertColumns } from "./alerts.js";
import { LockedChange } from "./case-change.js";
import { newCaseFile, requireCase } from "./case-file.js";
import { linkKey } from "./case-reader.js";
import { readFacts } from "./facts.js";
import { lockIncidents, readIncident, readSurroundings } from "./incidents.js";
import { save, type Saved } from "./save.js";
import type { Db } from "./tables.js";
import { nullableJson } from "./values.js";

export type Committed = Saved & { others?: Committed[] };

/** Told of each change once it has committed. */
export type OnCommit = (committed: Committed) => void;

type Work<T, Change = CaseChange> = (change: Change) => T | Promise<T>;

/** Locks and reads the case, and stores what `work` makes of it, if `lease` is still held. */
export async function changeCase<T>(
  trx: Db,
  caseId: number,
  work: Work<T>,
  lease?: string,
): Promise<Committed & { result: T }> {
  return apply(trx, new LockedChange(trx, await lockCase(trx, caseId)), work, lease);
}

/** As `changeCase`, once `trx` has called `lockIncidents`. */
export async function changeCases<T>(
  trx: Db,
  caseId: number,
  work: Work<T, WideChange>,
  lease?: string,
): Promise<Committed & { result: T }> {
  return apply(trx, new ChangeOfMany(trx, await lockCase(trx, caseId)), work, lease);
}

async function lockCase(trx: Db, caseId: number): Promise<CaseFile> {
  await trx.selectFrom("cases").select("id").where("id", "=", caseId).forNoKeyUpdate().execute();
  return requireCase(trx, caseId);
}

class ChangeOfMany extends LockedChange implements WideChange {
  readonly others: Committed[] = [];

  async other<T>(caseId: number, work: Work<T>): Promise<T> {
    if (caseId === this.file.id) return work(this);
    const { result, ...committed } = await changeCase(this.trx, caseId, work);
    this.others.push(committed);
    return result;
  }

  async incident(id: number): Promise<Incident> {
    await this.trx.selectFrom("cases").select("id").where("incident_id", "=", id).forNoKeyUpdate().execute();
    return readIncident(this.trx, id);
  }

  surroundings(windowMs: number): Promise<Surroundings> {
    return readSurroundings(this.trx, this.file, windowMs);
  }

  facts(): Promise<StoredFact[]> {
    return readFacts(this.trx);
  }

  async refreshAt(caseIds: readonly number[], at: Date | null): Promise<void> {
    await sql`
      update cases set incident_due = ${at}
      where id = any(${caseIds}::integer[]) and incident_due is distinct from ${at}`.execute(this.trx);
  }

  async wake(caseIds: readonly number[]): Promise<void> {
    await sql`
      update cases set wait_until = now()
      where id = any(${caseIds}::integer[]) and wait_until > now()`.execute(this.trx);
  }
}

async function apply<T, Change extends LockedChange & { others?: Committed[] }>(
  trx: Db,
  change: Change,
  work: Work<T, Change>,
  lease?: string,
): Promise<Committed & { result: T }> {
  const before = change.file;
  const result = await work(change);
  const saved = await save(trx, before, change, lease);
  if (!saved) throw new LeaseLostError(before.id);
  return { ...saved, others: change.others, result };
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

    async changeWide(caseId, work) {
      const changed = await db.transaction().execute(async (trx) => {
        await lockIncidents(trx);
        await alongside?.(trx);
        return changeCases(trx, caseId, work);
      });
      onCommit(changed);
      return changed.result;
    },

    async open({ alert, thread, startedBy, mode, likeness, submission, source, isHunt }, first) {
      const opened = await db.transaction().execute(async (trx) => {
        await lockIncidents(trx);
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
        return apply(trx, new ChangeOfMany(trx, newCaseFile(row)), first);
      });
      if (opened) onCommit(opened);
      return opened?.file.id ?? null;
    },
  };
}
