import { sql } from "kysely";
import type { Severity } from "../domain/alert.js";
import type { Db } from "./tables.js";

export const QUEUES = ["inbox", "investigate", "deliver", "webhook"] as const;
export type QueueName = (typeof QUEUES)[number];

/**
 * A reason to run a job: a channel's inbox or outbox, or a case, has something waiting. The tables say what is to be done,
 * and a job only makes a worker look. So a job that is lost or sent twice costs nothing.
 */
export interface Work {
  queue: QueueName;
  key: string;
  /** Higher goes first. */
  priority?: number;
}

/** An alert that gives no severity is not assumed to be a mild one. */
export const URGENCY: Record<Severity, number> = { critical: 3, high: 2, unknown: 1, medium: 1, low: 0 };

/** Told about work once the transaction that made it has committed. */
export type Nudge = (work: Work) => void;

/** All that is due, whether or not a job was ever sent for it. */
export async function dueWork(db: Db): Promise<Work[]> {
  const { rows } = await sql<Work & { severity: Severity | null }>`
    select 'inbox' as queue, channel as key, null as severity from inbox
      where state = 'pending' and not_before <= now()
    union
    select 'investigate', id::text, severity from cases
      where state in ('queued', 'investigating') and (channel is not null or from_api)
    union
    select 'investigate', id::text, severity from cases
      where state in ('awaiting_approval', 'approved') and id in (select case_id from replies where not read)
    union
    select 'investigate', id::text, severity from cases
      where id in (select case_id from rechecks where not done and due_at <= now())
    union
    select 'deliver', channel, null from outbox where state = 'pending' and not_before <= now()
    union
    select 'webhook', case_id::text, null from webhooks where state = 'pending' and not_before <= now()
  `.execute(db);
  return rows.map(({ severity, ...work }) => (severity ? { ...work, priority: URGENCY[severity] } : work));
}
