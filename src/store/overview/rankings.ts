// Where to look first: verdicts that people overturned, the Critic's issues, and noisy rules.
import { sql } from "kysely";
import type { Overview } from "../../domain/overview.js";
import type { Db } from "../tables.js";
import { REPEATED, standingVerdict } from "./counts.js";
import type { Span } from "./period.js";
import { spentBy } from "./spreads.js";

const MOST = 8;

/**
 * A person rejected a conclusion, or set a verdict in its place. It does not count if they went on to approve
 * the same verdict after all.
 */
export async function overturned(db: Db, { cases }: Span): Promise<Overview["overturned"]> {
  const { rows } = await sql<Overview["overturned"]>`
    with decided as (
      select c.id, c.title, d.verdict as "from", ${standingVerdict("c")} as "to", d.person, d.at,
        d.against and not (c.state = 'approved' and c.verdict = d.verdict) as is_overturned
      from ${cases} c, lateral (
        select judged.verdict, given.* from (
          select version, person, at, decision = 'rejected' as against from approvals where case_id = c.id
          union all
          select version - 1, body -> 'setBy', at, true from conclusions
          where case_id = c.id and body ->> 'setBy' is not null
        ) given
        join conclusions judged on judged.case_id = c.id and judged.version = given.version
        where judged.body ->> 'setBy' is null
        order by given.at
      ) d
    ), firsts as (
      select distinct on (id) id as "caseId", title, "from", "to", person ->> 'name' as "by"
      from decided where is_overturned order by id, at
    )
    select
      (select count(distinct id)::integer from decided) as decided,
      (select count(*)::integer from firsts) as cases,
      (select coalesce(json_agg(latest order by "caseId" desc), '[]')
        from (select * from firsts order by "caseId" desc limit ${MOST}) latest) as latest`.execute(db);
  return rows[0] ?? { decided: 0, cases: 0, latest: [] };
}

/** Issues that differ only in their finding and evidence ids, letter case or punctuation are one issue. */
export async function repeatedIssues(db: Db, { cases }: Span): Promise<Overview["issues"]> {
  const { rows } = await sql<Overview["issues"][number]>`
    with raised as (
      select c.id, regexp_replace(regexp_replace(regexp_replace(issue,
        '^F[0-9]+: ', ''), '\\mF[0-9]+\\M', '[finding]', 'g'), '\\mE[0-9]+\\M', '[evidence]', 'g') as text
      from ${cases} c
      join rounds on case_id = c.id,
      jsonb_array_elements(packets) packet, jsonb_array_elements_text(packet -> 'issues') issue
    )
    select mode() within group (order by text) as text, count(*)::integer as times,
      count(distinct id)::integer as cases, max(id) as "latestCaseId"
    from raised
    group by regexp_replace(lower(text), '[[:space:].,;:!?"''()-]+', '', 'g')
    order by times desc, "latestCaseId" desc, 1
    limit ${MOST}`.execute(db);
  return rows;
}

/** A rule is shown by its commonest title. */
export async function noisiestRules(db: Db, { cases }: Pick<Span, "cases">): Promise<Overview["rules"]> {
  const { rows } = await sql<Overview["rules"][number]>`
    with ruled as (
      select c.id, c.title, ${standingVerdict("c")} as verdict, ${REPEATED} as repeats, spent.*, c.rule
      from ${cases} c, ${spentBy("c.id")}
    )
    select mode() within group (order by title) as title, min(id) as "firstCaseId",
      sum(1 + repeats)::integer as alerts,
      count(*)::integer as cases,
      count(*) filter (where verdict = 'benign')::integer as benign,
      sum(usd) as "costUsd", count(*) filter (where unpriced)::integer as "unpricedCases"
    from ruled
    group by rule
    order by alerts desc, max(id) desc
    limit ${MOST}`.execute(db);
  return rows;
}
