import { sql } from "kysely";
import { CALL_KINDS } from "../domain/outbound.js";
import { REPLY_IN_INBOX } from "./case-file.js";
import { HOME_IS_DUE } from "./homes.js";
import { CALLS_DUE } from "./outbound.js";
import { MAY_GO } from "./outbox.js";
import type { Db } from "./tables.js";

export const QUEUES = [
  "inbox",
  "investigate",
  "deliver",
  ...CALL_KINDS,
  "home",
  "silence",
  "incident",
  "digest",
] as const;
export type QueueName = (typeof QUEUES)[number];

/** Something that is due. `key` is a channel, a case, a person or empty, according to the queue. */
export interface Work {
  queue: QueueName;
  key: string;
}

/** Makes this process look now. Any process finds the work in a moment without it. */
export type Nudge = (work: Work) => void;

/** A waiting person goes first. An alert that gives no severity is not assumed to be a mild one. */
const URGENCY = sql`case
  when started_by is not null or id in (select case_id from replies where not read)
    or id in (select case_id from questions where not answered) then 4
  when severity = 'critical' then 3 when severity = 'high' then 2 when severity = 'low' then 0 else 1 end`;

const NOT_WAITING = sql`(wait_until is null or wait_until <= now())`;

/** All that is due. A case with no thread that did not come through the API is run by its terminal. */
export const DUE = sql<Work>`
  select 'inbox' as queue, channel as key, 0 as urgency, min(id) as position from inbox
    where state = 'pending' and not_before <= now() group by channel
  union
  select 'investigate', id::text, ${URGENCY}, id from cases
    where state in ('queued', 'investigating') and (channel is not null or from_api) and not ${REPLY_IN_INBOX}
      and ${NOT_WAITING}
  union
  select 'investigate', id::text, ${URGENCY}, id from cases
    where state in ('awaiting_approval', 'approved') and id in (select case_id from replies where not read)
  union
  select 'investigate', id::text, ${URGENCY}, id from cases
    where id in (select case_id from rechecks where not done and due_at <= now()) and ${NOT_WAITING}
  union
  select 'investigate', id::text, ${URGENCY}, id from cases
    where id in (select case_id from questions where not answered)
  union
  select 'deliver', channel, 0, min(id) from outbox as pending where state = 'pending' group by channel
    having exists (select from outbox as candidate where channel = pending.channel and ${MAY_GO})
  union
  select kind, '', 0, 0 from (${CALLS_DUE}) as calls
  union
  select 'silence', id::text, 0, id from cases where answer_due <= now()
  union
  select 'incident', min(id)::text, 0, incident_id from cases
    where incident_due <= now() and incident_id is not null group by incident_id
  union
  select 'digest', channel, 0, 0 from digests where not done and not_before <= now()
  union
  select 'home', user_id, 0, position from homes where ${HOME_IS_DUE}`;

export async function dueWork(db: Db): Promise<Work[]> {
  return (await sql<Work>`select queue, key from (${DUE}) as due`.execute(db)).rows;
}
