// Locks are taken in one order: `lockIncidents`, then cases, then the lock of `readPeers`. Only a transaction
// that has the first may lock a second case.
import { sql, type RawBuilder } from "kysely";
import type { CaseFile } from "../domain/case.js";
import { CHECKS } from "../domain/checks.js";
import { FAMILIAR_MS, HABIT_MS } from "../domain/familiarity.js";
import { CREDIBLE } from "../domain/findings.js";
import type { Incident, Member, Sibling, Surroundings } from "../domain/incident.js";
import { keyOf, type Summary, type Value } from "../domain/links.js";
import type { IncidentReader } from "../domain/store.js";
import { DAY_MS } from "../domain/time/stamp.js";
import type { Db } from "./tables.js";
import { iso, json } from "./values.js";
import { isVisible } from "./visibility.js";

/** The first half of our advisory locks' keys. The second is an incident's id, or 0 for all. */
const LOCKS = sql.lit(1_669_427_301);
/**
 * In a storm the nearest few say as much as all. A case that is passed over links itself when its turn comes.
 * This many are taken for each value, so that a busy host cannot crowd out those that share an intruder's address.
 */
const MOST_NEIGHBOURS = sql.lit(50);
const MOST_SIBLINGS = sql.lit(40);

const AT = sql`(links ->> 'at')::float8`;
const IS_OWN = sql`links ->> 'role' = 'own'`;
const IS_ACCUSED = sql`coalesce(verdict in ('malicious', 'suspicious'), false)`;
const IS_CLEARED = sql`coalesce(verdict = 'benign' and state <> 'rejected', false)`;
const LAST = sql`from conclusions where case_id = cases.id order by version desc limit 1`;
/** A `Standing`, with its case's id and thread. */
export const STANDING = sql`id, state, needs_person as "needsPerson",
  case when channel is not null then json_build_object('channel', channel, 'ts', thread_ts) end as thread,
  (select json_build_object('verdict', verdict, 'escalate', escalate, 'at', ${iso("at")}) ${LAST}) as last`;
const MEMBER = sql`${STANDING}, incident_id as "incidentId", version, mode, rule, severity, links`;
/** The members that the rules need to know of, however large the incident. */
const MATTERS = sql`(${IS_OWN} or id = incident_id or links -> 'pinged' <> '[]' or links -> 'apartFrom' <> '[]')`;

export async function lockIncidents(trx: Db): Promise<void> {
  await sql`select pg_advisory_xact_lock(${LOCKS}, 0)`.execute(trx);
}

export async function readPeers(trx: Db, { id, incidentId }: CaseFile): Promise<Member[]> {
  if (incidentId === null) return [];
  await sql`select pg_advisory_xact_lock(${LOCKS}, ${incidentId}::integer)`.execute(trx);
  const query = sql<Member>`select ${MEMBER} from cases where incident_id = ${incidentId} and id <> ${id} and ${MATTERS}`;
  return (await query.execute(trx)).rows;
}

export async function readSurroundings(db: Db, file: CaseFile, windowMs: number): Promise<Surroundings> {
  const { id, incidentId, links, alert } = file;
  const sought = (values: readonly Value[]): RawBuilder<unknown> =>
    sql`${values.map(({ kind, name }) => json([{ kind, name }]))}::text[]::jsonb[]`;
  const uncommon = links.values.filter((value) => !links.common.includes(keyOf(value)));
  const isHeard = sql`links ->> 'audience' = ${links.audience} and id <> ${id}`;
  const sharing = sql`links -> 'values' @> any(${sought(links.values)}) and ${isHeard}`;
  const { rows } = await sql<Surroundings>`
    with near as (
      select id, incident_id from unnest(${sought(uncommon)}) as value, lateral (
        select id, incident_id from cases
        where links -> 'values' @> value and ${isHeard} and abs(${AT} - ${links.at}) <= ${windowMs}
        order by coalesce(incident_id = ${incidentId}, false), links -> 'rare' = '[]', abs(${AT} - ${links.at})
        limit ${MOST_NEIGHBOURS}
      ) as nearest
    ), wanted as (
      select id from near union select id from cases
      where incident_id in (select incident_id from near union select ${incidentId}::integer) and ${MATTERS}
    ), earlier as materialized (
      select ${AT} as at, ${AT} >= ${links.at - HABIT_MS} as is_recent, ${IS_CLEARED} as is_cleared,
        links -> 'values' as named
      from cases where ${sharing} and ${AT} between ${links.at - FAMILIAR_MS} and ${links.at - windowMs}
        and ${IS_OWN} and not ${IS_ACCUSED}
    ), past as (
      select (value ->> 'kind') || ' ' || (value ->> 'name') as key, json_build_object(
        'days', count(distinct floor(at / ${DAY_MS})) filter (where is_recent),
        'benign', count(*) filter (where is_recent and is_cleared), 'isFamiliar', bool_or(is_cleared)) as past
      from earlier, jsonb_array_elements(named) as value group by key
    )
    select
      (select coalesce(json_agg(each order by id), '[]') from (
        select ${MEMBER} from cases where id in (select id from wanted)) as each) as cases,
      (select coalesce(json_object_agg(key, past), '{}') from past) as past,
      (select count(*)::integer from cases where incident_id is not null and rule = ${alert.rule} and ${isHeard}
        and created_at > now() - ${windowMs} * interval '1 millisecond') as "sameRule"`.execute(db);
  return rows[0] ?? { cases: [], past: {}, sameRule: 0 };
}

export async function readIncident(db: Db, id: number, readable?: readonly string[]): Promise<Incident> {
  const { rows } = await sql<Incident["members"][number]>`
    select ${MEMBER}, title, (select body ->> 'headline' ${LAST}) as headline, (
      select coalesce(json_agg(json_build_object('at', ${iso("at")}, 'text', text, 'isAlert', is_alert,
        'inferred', inferred) order by position), '[]')
      from timeline_events where case_id = cases.id and (is_alert or ${IS_OWN})
        and round = (select max(round) from timelines where case_id = cases.id)
    ) as events
    from cases where incident_id = ${id} and ${isVisible(readable)} order by id <> incident_id, id`.execute(
    db,
  );
  return { id, members: rows };
}

/**
 * A few investigated members with their best findings, and then the most alarming and newest followers. A case
 * whose records address the investigator passes on nothing, and checks may quote another channel's precedent.
 */
export async function readSiblings(db: Db, { id, incidentId }: CaseFile): Promise<Sibling[]> {
  if (incidentId === null) return [];
  const { rows } = await sql<Sibling>`
    select id, title, verdict, array(
      select claim from findings
      where case_id = ranked.id and verified and score >= ${CREDIBLE} and kind = 'positive' and expert <> ${CHECKS}
        and not exists (select from findings where case_id = ranked.id and injection)
      order by score desc, number limit case when is_own then 3 else 1 end) as findings
    from (
      select id, title, verdict, ${IS_OWN} as is_own,
        row_number() over (partition by ${IS_OWN} order by not ${IS_ACCUSED}, verdict is null, id desc) as place
      from cases where incident_id = ${incidentId} and id <> ${id} and state not in ('queued', 'rejected')
    ) as ranked
    where not is_own or place <= 5 order by not is_own, place limit ${MOST_SIBLINGS}`.execute(db);
  return rows;
}

/** When a member's change is to be shown. The larger the incident, the more changes share one edit. */
export function soonFor(incidentId: number | null): RawBuilder<Date> {
  return sql`least(incident_due, now() + interval '100 milliseconds' * (
    select count(*) from (select from cases where incident_id = ${incidentId} limit 100) as members))`;
}

export interface IncidentStore extends IncidentReader {
  /** Slack has shown the file's edition of the summary. Only later reactions count as being on it. */
  noteShown(file: CaseFile): Promise<void>;
}

export function createIncidentStore(db: Db): IncidentStore {
  return {
    read: (id) => readIncident(db, id),

    async summaryAt({ channel, ts }) {
      const { rows } = await sql<{ id: number; ts: string | null }>`
        select case_id as id, ts from outbox where channel = ${channel} and message_key = 'incident'
          and (ts = ${ts} or ts is null and state = 'pending' and attempts > 0)`.execute(db);
      return rows.find((row) => row.ts === ts)?.id ?? (rows.length > 0 ? "sending" : undefined);
    },

    async noteShown({ id, summary }) {
      await sql`
        update summaries set shown_at = ${new Date()}
        where case_id = ${id} and number = ${summary?.number ?? 0} and shown_at is null`.execute(db);
    },

    async summarySeen(caseId, seen) {
      const isSeen = "number" in seen ? sql`number = ${seen.number}` : sql`shown_at <= ${new Date(seen.at)}`;
      const { rows } = await sql<{ body: Summary }>`
        select body from summaries where case_id = ${caseId} and ${isSeen} order by number desc limit 1`.execute(
        db,
      );
      return rows[0]?.body;
    },
  };
}
