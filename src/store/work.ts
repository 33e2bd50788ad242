import { sql } from "kysely";
import { REPLY_IN_INBOX } from "./case-file.js";
import { HOME_IS_DUE } from "./homes.js";
import { MAY_GO } from "./outbox.js";
import type { Db } from "./tables.js";

export const QUEUES = ["inbox", "investigate", "deliver", "webhook", "home", "silence", "incident"] as const;
export type QueueName = (typeof QUEUES)[number];

/** A channel's inbox or outbox, a case, its webhooks or its employee's silence, an incident or an App Home is due. */
export interface Work {
  queue: QueueName;
  key: string;
}

/** Makes this process look now. Any process finds the work in a moment without it. */
export type Nudge = (work: Work) => void;

/** An alert that gives no severity is not assumed to be a mild one. */
const URGENCY = sql`case severity when 'critical' then 3 when 'high' then 2 when 'low' then 0 else 1 end`;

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
  select 'webhook', case_id::text, 0, min(id) from webhooks
    where state = 'pending' and not_before <= now() group by case_id
  union
  select 'silence', id::text, 0, id from cases where answer_due <= now()
  union
  select 'incident', min(id)::text, 0, incident_id from cases
    where incident_due <= now() and incident_id is not null group by incident_id
  union
  select 'home', user_id, 0, position from homes where ${HOME_IS_DUE}`;

export async function dueWork(db: Db): Promise<Work[]> {
  return (await sql<Work>`select queue, key from (${DUE}) as due`.execute(db)).rows;
}
