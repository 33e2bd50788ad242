import { sql } from "kysely";
import {
  CLOSED_DAYS,
  LARGEST_BATCH,
  LISTS,
  type Batch,
  type QueueItem,
  type QueuePage,
  type QueueQuery,
  type QueueReader,
} from "../domain/queue.js";
import { DERIVED, toCase } from "./case-file.js";
import { HOLDING, STEPS_LEFT } from "./checklists.js";
import { STANDING } from "./incidents.js";
import type { Db } from "./tables.js";
import { json } from "./values.js";
import { isVisible } from "./visibility.js";

const MOST_BATCHES = 5;

const CURRENT = sql`from conclusions where case_id = cases.id and version = cases.version`;
const NEEDS_PERSON = sql`(needs_person is not null or state in ('rejected', 'failed'))`;
/** Incidents with a member that has another verdict, or none that stands. */
const NOT_BENIGN = sql`select incident_id from cases where incident_id is not null
  and (state not in ('awaiting_approval', 'approved') or verdict is distinct from 'benign')`;
/** Closed cases go by when they closed. */
const BY_URGENCY = sql`case when list = 'closed' then updated_at end desc,
  (select escalate ${CURRENT}) is true desc, severity = 'critical' desc, severity = 'high' desc,
  ${NEEDS_PERSON} desc, id`;

export function createQueueReader(db: Db): QueueReader {
  return {
    queue: (query) => readQueue(db, query),
    batches: (query) => readBatches(db, query),
    async withNoThread(channels) {
      const { rows } = await sql<{ total: number }>`
        select count(*)::integer as total from cases
        where channel is null and not is_hunt and state in ('awaiting_approval', 'rejected', 'failed')
          and ${isVisible(channels)}`.execute(db);
      return rows[0]?.total ?? 0;
    },
  };
}

async function readQueue(db: Db, query: QueueQuery): Promise<QueuePage[]> {
  const { channels, user, sizes, pages = {}, onlyIncidents } = query;
  const isSeen = sql`channel = any(${channels}::text[])`;
  // Until somebody takes the case or a part of its incident, the steps are the approver's.
  const ownsSteps = sql`coalesce(
    (select bool_or(owner ->> 'id' = ${user ?? null}) from cases as part
      where part.id = cases.id or part.incident_id = cases.incident_id),
    links #>> '{checklist,approvedBy,id}' = ${user ?? null})`;
  const items = sql`
    select distinct on (coalesce(incident_id, id)) id, incident_id, list,
      row_number() over (order by ${BY_URGENCY}) as urgency
    from cases, lateral (select case
        when ${STEPS_LEFT} then case when ${ownsSteps} then 'yours' else 'steps' end
        when state = 'approved' then 'closed'
        when state = 'stopped' then 'stopped'
        when owner ->> 'id' = ${user ?? null} then 'yours'
        when state = 'awaiting_approval' or ${NEEDS_PERSON} then 'waiting'
        else 'running' end as list) named
    where ${isSeen} and not is_hunt ${onlyIncidents ? sql`and incident_id is not null` : sql``}
      and (state <> 'approved' or updated_at > now() - ${CLOSED_DAYS} * interval '1 day' or ${STEPS_LEFT})
    order by coalesce(incident_id, id), array_position(${[...LISTS]}::text[], list), urgency`;
  const listed = sql<Omit<QueuePage, "page" | "cases"> & { id: number; place: number }>`(
    select id, incident_id, list, (${json(sizes)}::jsonb ->> list)::integer as size,
      (row_number() over (partition by list order by urgency))::integer - 1 as place,
      (count(*) over (partition by list))::integer as total,
      (count(incident_id) over (partition by list))::integer as incidents
    from (${items}) as items)`;
  const members = sql<QueueItem["members"]>`(select coalesce(json_agg(each order by id), '[]') from (
    select ${STANDING}, ${HOLDING}, owner from cases where incident_id = listed.incident_id and ${isSeen}) as each)`;
  const wanted = sql`coalesce((${json(pages)}::jsonb ->> list)::integer, 0)`;
  const rows = await db
    .selectFrom(listed.as("listed"))
    .innerJoin("cases", "cases.id", "listed.id")
    .selectAll("cases")
    .select([...DERIVED, "list", "place", "size", "total", "incidents", members.as("members")])
    .where(sql<boolean>`place / size = least(${wanted}, (total - 1) / size)`)
    .orderBy("place")
    .execute();
  return LISTS.flatMap((list) => {
    const own = rows.filter((row) => row.list === list);
    if (!own[0]) return [];
    const { place, size, total, incidents } = own[0];
    const cases = own.map((row) => ({ ...toCase(row), links: row.links, members: row.members }));
    return { list, page: place / size, size, total, incidents, cases };
  });
}

async function readBatches(
  db: Db,
  { channels, user, sameRuleAs }: Parameters<QueueReader["batches"]>[0],
): Promise<Batch[]> {
  const ofRule = sql`and (channel, rule) = (select channel, rule from cases where id = ${sameRuleAs})`;
  const { rows } = await sql<Batch>`
    select channel, total, (
      select json_agg(json_build_object('id', id, 'version', version, 'title', title, 'severity', severity,
        'ts', thread_ts, 'headline', (select body ->> 'headline' ${CURRENT})) order by id)
      from cases where id = any(ids[:${sql.lit(LARGEST_BATCH)}])) as cases
    from (
      select channel, count(*)::integer as total, array_agg(id order by id) as ids from cases
      where channel = any(${channels}::text[]) ${sameRuleAs === undefined ? sql`` : ofRule}
        and state = 'awaiting_approval' and verdict = 'benign' and needs_person is null
        and (owner is null or owner ->> 'id' = ${user})
        and (incident_id is null or incident_id not in (${NOT_BENIGN}))
        and (select not escalate and coalesce(body -> 'otherConcerns', '[]') = '[]' ${CURRENT})
      group by channel, rule order by total desc, min(id) limit ${MOST_BATCHES}
    ) as batches order by total desc, ids[1]`.execute(db);
  return rows;
}
