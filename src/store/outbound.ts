// The queue of calls to outside services. Its table is named for the first kind, `webhooks`.
import { sql, type RawBuilder } from "kysely";
import { isRunning, type CaseFile } from "../domain/case.js";
import type { Call, CallKind, NewCall, Payload } from "../domain/outbound.js";
import { installationId } from "./installation.js";
import type { Db } from "./tables.js";
import { inMilliseconds, json } from "./values.js";

/**
 * The calls that may be made now. One case's keep their order, and so do all pages, since cases share them. A
 * retraction that waits holds up nothing, since a receiver may never take that type.
 */
export const CALLS_DUE = sql`
  select id, kind from (
    select distinct on (kind, subject) id, kind, not_before
    from webhooks, lateral (select case when kind = 'page' then 0 else case_id end as subject) as ordered
    where state = 'pending' and (not_before <= now() or payload ->> 'type' is distinct from 'case.retracted')
    order by kind, subject, id
  ) as oldest
  where not_before <= now() and kind not in (select method from rate_limits where until > now())`;

/** The larger the incident, the more changes share one edit of its ticket. */
const WAIT = sql`interval '500 milliseconds' * (select count(*) from (
  select from cases where kind = 'ticket' and incident_id = "caseId" and id <> "caseId" limit 120) as siblings)`;

/** From now on, every process on this database queues the calls of these types. */
export async function subscribe(db: Db, types: readonly Payload["type"][]): Promise<void> {
  await installationId(db);
  await sql`
    insert into settings values ('outbound', ${json(types)})
    on conflict (name) do update set value = excluded.value`.execute(db);
}

/** A part of `save`'s statement. No call is derived for a case that has only ever been its terminal's. */
export function queueCalls(
  before: CaseFile,
  after: CaseFile,
  calls: readonly NewCall[],
): RawBuilder<unknown> {
  if (calls.length === 0) return sql`select '' as kind, false as is_due`;
  const isReopened = isRunning(after.state) && !isRunning(before.state);
  const isServed = after.thread !== null || isReopened || (before.incidentId ?? after.incidentId) !== null;
  const rows = calls.map((call, place) => ({ ...call, place }));
  const setting = (name: string): RawBuilder<string> =>
    sql`(select value from settings where name = ${name})`;
  const ownKey = sql`${setting("installation_id")} || ${`-${after.id}-r${after.revision}-`} || place`;
  const isWanted = sql`${setting("outbound")}::jsonb ? (payload ->> 'type') and (${isServed} or from_api)`;
  return sql`
    insert into webhooks (case_id, kind, idempotency_key, payload, not_before)
    select "caseId", kind, coalesce(key, ${ownKey}), payload,
      now() + ${WAIT}
    from json_to_recordset(${json(rows)}::json)
      as given ("caseId" integer, kind text, key text, payload json, place integer)
    where exists (select from saved join cases using (id) where given.key is not null or ${isWanted})
    order by place returning kind, not_before <= now() as is_due`;
}

export interface Failure {
  reason: string;
  isRefusal: boolean;
  /** Only a `pending` call is tried again, after `waitMs`. */
  state: "pending" | "refused" | "unclear";
  waitMs: number;
}

export interface OutboundStore {
  /** Counts a try of the oldest call that is due. */
  take(kind: CallKind): Promise<Call | undefined>;
  sent(call: Call): Promise<void>;
  /** For a call that found nothing to send. */
  drop(call: Call): Promise<void>;
  /** Drops the case's later calls of the same kind, for a call that is about to do their work too. */
  absorbLater(call: Call): Promise<void>;
  failed(call: Call, failure: Failure): Promise<void>;
  /** Holds back every call of the kind, on all workers. */
  pause(kind: CallKind, waitMs: number): Promise<void>;
}

export function createOutbound(db: Db): OutboundStore {
  const run = (statement: RawBuilder<unknown>): Promise<void> => statement.execute(db).then(() => undefined);
  return {
    async take(kind) {
      const { rows } = await sql<Call>`
        update webhooks set attempts = attempts + 1
        where id = (select min(id) from (${CALLS_DUE}) as due where kind = ${kind}) and state = 'pending'
        returning id, kind, case_id as "caseId", idempotency_key as key, payload, attempts, refusals`.execute(
        db,
      );
      return rows[0];
    },
    sent: ({ id }) => run(sql`update webhooks set state = 'sent', error = null where id = ${id}`),
    drop: ({ id }) => run(sql`delete from webhooks where id = ${id}`),
    absorbLater: ({ id, kind, caseId }) =>
      run(
        sql`delete from webhooks where case_id = ${caseId} and kind = ${kind} and state = 'pending' and id > ${id}`,
      ),
    failed: ({ id }, { reason, isRefusal, state, waitMs }) =>
      run(sql`
        update webhooks set error = ${reason}, refusals = refusals + ${Number(isRefusal)},
          state = ${state}, not_before = ${inMilliseconds(waitMs)}
        where id = ${id} and state = 'pending'`),
    pause: (kind, waitMs) =>
      run(sql`
        insert into rate_limits values (${kind}, ${inMilliseconds(waitMs)})
        on conflict (method) do update set until = excluded.until`),
  };
}
