import { sql } from "kysely";
import type { Db } from "./tables.js";

export const QUEUES = ["inbox", "investigate", "deliver", "webhook"] as const;
export type QueueName = (typeof QUEUES)[number];

/**
 * A reason to run a job: a channel's inbox or a case has something waiting. The tables say what is to be done,
 * and a job only makes a worker look. So a job that is lost or sent twice costs nothing.
 */
export interface Work {
  queue: QueueName;
  key: string;
}

/** Told about work once the transaction that made it has committed. */
export type Nudge = (work: Work) => void;

/** All that is due, whether or not a job was ever sent for it. */
export async function dueWork(db: Db): Promise<Work[]> {
  const { rows } = await sql<Work>`
    select 'inbox' as queue, channel as key from inbox where state = 'pending'
    union
    select 'investigate', id::text from cases where state in ('queued', 'investigating') and channel is not null
    union
    select 'investigate', id::text from cases
      where state in ('awaiting_approval', 'approved') and id in (select case_id from replies where not read)
    union
    select 'deliver', case_id::text from outbox where state = 'pending'
      group by case_id having max(not_before) <= now()
    union
    select 'webhook', case_id::text from webhooks where state = 'pending' and not_before <= now()
  `.execute(db);
  return rows;
}
