// Cases by verdict, findings by band, and retractions.
import { sql, type RawBuilder } from "kysely";
import type { Verdict } from "../../domain/verdict.js";
import { findingLabel } from "../../domain/findings.js";
import type { Overview } from "../../domain/overview.js";
import { unique } from "../../domain/text.js";
import type { Db } from "../tables.js";
import type { Span } from "./period.js";

/** A rejected case keeps its verdict in the table, but it does not stand. */
export function standingVerdict(table: string): RawBuilder<Verdict | null> {
  const c = sql.table(table);
  return sql`case when ${c}.state in ('awaiting_approval', 'approved') then ${c}.verdict end`;
}

export const REPEATED = sql`(select count(*) from repeats where case_id = c.id)`;

const BANDS = unique(Array.from({ length: 101 }, (_, index) => findingLabel((100 - index) / 100)));

export async function verdictCounts(
  db: Db,
  { cases, step, starts }: Span,
): Promise<Pick<Overview, "cases" | "repeats" | "verdicts">> {
  const { rows } = await sql<{ start: Date; verdict: Verdict | null; cases: number; repeats: number }>`
    select date_trunc(${step}, c.created_at, 'UTC') as start, ${standingVerdict("c")} as verdict,
      count(*)::integer as cases, sum(${REPEATED})::integer as repeats
    from ${cases} c
    group by 1, 2`.execute(db);

  return {
    cases: rows.reduce((sum, row) => sum + row.cases, 0),
    repeats: rows.reduce((sum, row) => sum + row.repeats, 0),
    verdicts: starts.map((start) => {
      const counts = { malicious: 0, suspicious: 0, benign: 0, inconclusive: 0, none: 0 };
      for (const row of rows) {
        if (row.start.getTime() === start.getTime()) counts[row.verdict ?? "none"] = row.cases;
      }
      return { start: start.toISOString(), ...counts };
    }),
  };
}

/** Scores have two decimals, so this reads few rows, and the bands' edges stay in one place. */
export async function bandCounts(db: Db, { cases }: Span): Promise<Pick<Overview, "bands" | "failedCheck">> {
  const { rows } = await sql<{ score: number; verified: boolean; findings: number }>`
    select score, verified, count(*)::integer as findings
    from ${cases} c join findings on case_id = c.id
    where score is not null
    group by score, verified`.execute(db);

  const total = (some: typeof rows): number => some.reduce((sum, row) => sum + row.findings, 0);
  return {
    bands: BANDS.map((label) => ({
      label,
      findings: total(rows.filter(({ score }) => findingLabel(score) === label)),
    })),
    failedCheck: total(rows.filter(({ verified }) => !verified)),
  };
}

export async function retractedCount(db: Db, { cases }: Span): Promise<number> {
  const { rows } = await sql<{ cases: number }>`
    select count(distinct c.id)::integer as cases
    from ${cases} c join check_runs on case_id = c.id
    where occasion = 'recheck' and outcome = 'failed'`.execute(db);
  return rows[0]?.cases ?? 0;
}
