import { sql, type RawBuilder } from "kysely";
import type { Totals } from "../domain/totals.js";
import type { Db } from "./tables.js";

function rowsOf(query: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`(select coalesce(json_agg(grouped), '[]') from (${query}) as grouped)`;
}

/** An edit reuses its message's row and has no time of its own, so it is dated by its case's last change. */
const WAITING = sql`
  select 'inbox' as queue, received_at as since from inbox where state = 'pending'
  union all
  select 'investigate', updated_at from cases where state = 'queued' and (channel is not null or from_api)
  union all
  select 'deliver', greatest(outbox.created_at, case when ts is not null or message_key = 'reaction' then updated_at end)
  from outbox join cases on cases.id = case_id where outbox.state = 'pending'
  union all
  select 'webhook', created_at from webhooks where state = 'pending'`;

/** One statement, so that the figures agree with each other. */
const TOTALS = sql<Totals>`select
  ${rowsOf(sql`
    select state, count(*), count(needs_person) as "needingPerson" from cases group by state`)} as cases,
  ${rowsOf(sql`select verdict, count(*) from conclusions group by verdict`)} as conclusions,
  (select count(*)::integer from repeats) as repeats,
  ${rowsOf(sql`
    select queue, count(*), greatest(0, extract(epoch from now() - min(since))) as "oldestSeconds"
    from (${WAITING}) as waiting group by queue`)} as queues,
  ${rowsOf(sql`
    select role, outcome, count(*), sum(input_tokens) as "inputTokens", sum(output_tokens) as "outputTokens",
      coalesce(sum(cost_usd::numeric), 0) as "costUsd", sum(duration_ms) / 1000.0 as seconds
    from model_calls group by role, outcome`)} as "modelCalls",
  ${rowsOf(sql`select score, count(*) from findings group by score`)} as findings,
  ${rowsOf(sql`
    select packet ->> 'assign' as assign, count(*)
    from rounds, jsonb_array_elements(packets) as packet group by 1`)} as assignments,
  ${rowsOf(sql`
    select toolset, code, count(*) from evidence
    where status in ('error', 'denied') group by toolset, code`)} as "failedToolCalls",
  ${rowsOf(sql`
    select case when state = 'pending' and error is not null then 'retrying' else state end as state, count(*)
    from outbox group by 1`)} as posts,
  (select count(*)::integer from rate_limits where until > now()) as "rateLimits",
  (select count(*)::integer from inbox where state = 'failed') as "failedEvents"`;

export async function readTotals(db: Db): Promise<Totals> {
  const [totals] = (await TOTALS.execute(db)).rows;
  if (!totals) throw new Error("The database gave no totals.");
  return totals;
}
