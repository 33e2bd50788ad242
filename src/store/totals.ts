import { sql, type RawBuilder } from "kysely";
import { CALL_KINDS } from "../domain/outbound.js";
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
  select 'deliver', greatest(created_at, (
    select updated_at from cases where id = case_id and (ts is not null or message_key = 'reaction')
  )) from outbox where state = 'pending'
  union all
  select kind, created_at from webhooks where state = 'pending'`;

/** Triggers keep `tallies`. A set of labels that no row has any longer is left out. */
function tallied(name: string, columns: RawBuilder<unknown>): RawBuilder<unknown> {
  return sql`select ${columns}, sum(count) as count from tallies where name = ${sql.lit(name)}
    group by labels having sum(count) > 0`;
}

/** One statement, so that the figures agree with each other. Beside the tallies, it reads only what waits or failed. */
const TOTALS = sql<Totals>`select
  ${rowsOf(sql`
    select state, sum(count) as count, sum(count * needs::integer) as "needingPerson"
    from (${tallied("cases", sql`labels -> 'state' as state, (labels -> 'needsPerson')::boolean as needs`)}) as parts
    group by state`)} as cases,
  ${rowsOf(tallied("conclusions", sql`labels -> 'verdict' as verdict`))} as conclusions,
  (select coalesce(sum(count), 0)::integer from tallies where name = 'repeats') as repeats,
  ${rowsOf(sql`
    select queue, count(*), greatest(0, extract(epoch from now() - min(since))) as "oldestSeconds"
    from (${WAITING}) as waiting group by queue`)} as queues,
  ${rowsOf(
    tallied(
      "model_calls",
      sql`labels -> 'role' as role, labels -> 'outcome' as outcome,
        sum(input_tokens) as "inputTokens", sum(output_tokens) as "outputTokens",
        coalesce(sum(cost_usd), 0) as "costUsd", sum(duration_ms) / 1000.0 as seconds`,
    ),
  )} as "modelCalls",
  ${rowsOf(tallied("findings", sql`labels -> 'score' as score`))} as findings,
  ${rowsOf(tallied("assignments", sql`labels -> 'assign' as assign`))} as assignments,
  ${rowsOf(tallied("failed_tool_calls", sql`labels -> 'toolset' as toolset, labels -> 'code' as code`))} as "failedToolCalls",
  ${rowsOf(sql`
    ${tallied("posts", sql`labels ->> 'state' as state`)}
    union all
    select case when error is null then 'pending' else 'retrying' end, count(*)
    from outbox where state = 'pending' group by 1`)} as posts,
  (select count(*)::integer from rate_limits
    where until > now() and method not in (${sql.join(CALL_KINDS)})) as "rateLimits",
  (select count(*)::integer from inbox where state = 'failed') as "failedEvents"`;

export async function readTotals(db: Db): Promise<Totals> {
  const [totals] = (await TOTALS.execute(db)).rows;
  if (!totals) throw new Error("The database gave no totals.");
  return totals;
}

/** Leaves one row for each total, unless another process is doing so. Says whether there was anything to merge. */
export async function mergeTallies(db: Db): Promise<boolean> {
  const { numAffectedRows = 0n } = await sql`
    with taken as (
      delete from tallies
      where (select pg_try_advisory_xact_lock('tallies'::regclass::oid::bigint))
        and (name, labels) in (select name, labels from tallies group by name, labels having count(*) > 1)
      returning *
    )
    insert into tallies
    select name, labels, sum(count), sum(input_tokens), sum(output_tokens), sum(cost_usd), sum(duration_ms)
    from taken group by name, labels`.execute(db);
  return numAffectedRows > 0n;
}
