// How long cases took, and what they cost.
import { sql, type RawBuilder } from "kysely";
import type { Overview, Spread } from "../../domain/overview.js";
import { scanCost } from "../calls.js";
import type { Db } from "../tables.js";
import type { Span } from "./period.js";

const SECONDS = [10, 30, 60, 120, 300, 900];
const DOLLARS = [0.01, 0.05, 0.1, 0.25, 0.5, 1];

export function secondsToVerdict(db: Db, { cases }: Span): Promise<Spread> {
  const values = sql`
    select greatest(0, extract(epoch from first.at - c.created_at))::float8 as value
    from ${cases} c,
    lateral (select min(at) as at from conclusions where case_id = c.id and body ->> 'setBy' is null) first
    where first.at is not null`;
  return spreadOf(db, values, SECONDS);
}

/** What the case with that id spent. A call that took no tokens, as in an outage, used no model and cost nothing. */
export function spentBy(caseId: string): RawBuilder<unknown> {
  return sql`lateral (
    select coalesce(sum(cost_usd), 0) + ${scanCost(caseId)} as usd, count(*) > 0 as "usedModel",
      count(*) > count(cost_usd) as unpriced
    from model_calls where case_id = ${sql.ref(caseId)} and input_tokens + output_tokens > 0) spent`;
}

export function costPerCase(db: Db, { cases }: Span): Promise<Spread> {
  const values = sql`
    select usd as value from ${cases} c, ${spentBy("c.id")}
    where "usedModel" and not unpriced and state not in ('queued', 'investigating')`;
  return spreadOf(db, values, DOLLARS);
}

export async function spending(db: Db, { cases }: Pick<Span, "cases">): Promise<Overview["spending"]> {
  const { rows } = await sql<Overview["spending"]>`
    select coalesce(sum(usd), 0) as "totalUsd", count(*) filter (where unpriced)::integer as "unpricedCases"
    from ${cases} c, ${spentBy("c.id")}`.execute(db);
  return rows[0] ?? { totalUsd: 0, unpricedCases: 0 };
}

type SpreadRow = Omit<Spread, "ranges"> & { range: number | null };

async function spreadOf(db: Db, values: RawBuilder<unknown>, bounds: readonly number[]): Promise<Spread> {
  const thresholds = sql`array[${sql.join(bounds.map((bound) => sql.lit(bound)))}]::float8[]`;
  // The rollup's row, which has no range, is about all of the values.
  const { rows } = await sql<SpreadRow>`
    select range, count(*)::integer as cases,
      percentile_cont(0.5) within group (order by value) as median,
      percentile_disc(0.9) within group (order by value) as p90
    from (select value, width_bucket(value, ${thresholds}) as range from (${values}) measured) ranged
    group by rollup (range)`.execute(db);

  const all = rows.find(({ range }) => range === null);
  return {
    cases: all?.cases ?? 0,
    median: all?.median ?? null,
    p90: all?.p90 ?? null,
    ranges: [...bounds, null].map((below, index) => ({
      below,
      cases: rows.find(({ range }) => range === index)?.cases ?? 0,
    })),
  };
}
