import { sql, type SelectQueryBuilder } from "kysely";
import type { CaseList, CaseQuery, CaseSummary, ListedCase, ListQuery } from "../domain/case-search.js";
import { SETTLED } from "../report/signal.js";
import { DERIVED } from "./case-file.js";
import { standingVerdict } from "./overview/counts.js";
import { spanOf } from "./overview/period.js";
import { spentBy } from "./overview/spreads.js";
import type { Db, Tables } from "./tables.js";
import { textPattern } from "./text-pattern.js";
import { iso } from "./values.js";
import { isVisible } from "./visibility.js";

type Cases<Row = object> = SelectQueryBuilder<Tables, "cases", Row>;

const COST = sql<number>`(select usd from ${spentBy("cases.id")})`;

export async function searchCases(db: Db, filter: CaseQuery): Promise<CaseSummary[]> {
  const { states, verdicts, severities, channels, before, limit } = filter;
  if ([states, verdicts, severities, channels].some((values) => values?.length === 0)) return [];
  const query = matching(db, filter);
  return summaries(before === undefined ? query : query.where("id", "<", before))
    .limit(limit)
    .execute();
}

/** It counts with the overview's own expressions, so that a figure there is the total of its list. */
export async function listCases(db: Db, filter: ListQuery, now: Date): Promise<CaseList> {
  const { standing, period, sameRuleAs, before = null, limit } = filter;
  let query = matching(db, filter);
  if (standing) query = query.where(sql`coalesce(${standingVerdict("cases")}, 'none')`, "in", standing);
  if (filter.needsPerson) query = query.where("state", "not in", SETTLED);
  if (period) query = query.where(spanOf(period, now).opened);
  const rule = sql`select rule from cases where id = ${sameRuleAs} and ${isVisible(filter.readable)}`;
  if (sameRuleAs) query = query.where(sql<boolean>`rule = (${rule})`);

  const { rows } = await sql<{ total: number; repeats: number; ids: number[] }>`
    with matched as ${query.select("id")}
    select (select count(*)::integer from matched) as total,
      (select count(*)::integer from repeats where case_id in (select id from matched)) as repeats,
      array(select id from matched where (id < ${before}) is not false
        order by id desc limit ${limit + 1}) as ids`.execute(db);
  const { total = 0, repeats = 0, ids = [] } = rows[0] ?? {};
  const shown = ids.slice(0, limit);
  const cases = await summaries(db.selectFrom("cases").where(sql<boolean>`id = any(${shown})`))
    .select(sql<ListedCase["spent"]>`(select to_json(spent) from ${spentBy("cases.id")})`.as("spent"))
    .select(["version", "owner"])
    .select(sql<ListedCase["links"]>`json_build_object('checklist', links -> 'checklist')`.as("links"))
    .execute();
  return { cases, total, repeats, next: ids.length > limit ? (shown.at(-1) ?? null) : null };
}

function matching(db: Db, filter: CaseQuery): Cases {
  const { states, verdicts, severities, channels, needsPerson, search } = filter;
  let query = db.selectFrom("cases").where("is_hunt", "=", false).where(isVisible(filter.readable));
  if (states) query = query.where("state", "in", states);
  if (verdicts) query = query.where("verdict", "in", verdicts);
  if (severities) query = query.where("severity", "in", severities);
  if (channels) query = query.where("channel", "in", channels);
  if (needsPerson !== undefined) query = query.where("needs_person", needsPerson ? "is not" : "is", null);
  if (!search) return query;
  const text = textPattern(search.text);
  return query.where(sql<boolean>`(id = ${search.caseId ?? null} or title ~ ${text} or alert ~ ${text})`);
}

function summaries(cases: Cases): Cases<CaseSummary> {
  return cases
    .select(["id", "state", "title", "severity", "verdict", "mode", "phase", "incident_id as incidentId"])
    .select(["needs_person as needsPerson", ...DERIVED, "channel", COST.as("costUsd")])
    .select([iso("created_at").as("createdAt"), iso("updated_at").as("updatedAt")])
    .orderBy("id", "desc");
}
