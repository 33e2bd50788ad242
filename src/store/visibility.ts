import { sql, type RawBuilder } from "kysely";
import type { Db } from "./tables.js";

/**
 * The channels that a person must be able to read to see a case. One with no thread belongs to none. But
 * unless a person started it, its Journal and prompts may quote any channel's precedents, and in an
 * incident they may quote any other member.
 */
const CHANNELS_BEHIND = sql<string[]>`case
  when cases.channel is not null then array[cases.channel]
  when cases.incident_id is not null then array(
    select distinct precedents.channel from cases as member join precedents using (rule)
    where member.incident_id = cases.incident_id and member.started_by is null
      and precedents.channel is not null and expires_at > member.created_at)
  when cases.started_by is not null then '{}'::text[]
  else array(
    select distinct channel from precedents
    where rule = cases.rule and channel is not null and expires_at > cases.created_at)
  end`;

/** For a query on `cases`. With no list, every case is. */
export function isVisible(readable: readonly string[] | undefined): RawBuilder<boolean> {
  return readable ? sql`${CHANNELS_BEHIND} <@ ${readable}::text[]` : sql`true`;
}

export async function channelsBehind(db: Db, caseId: number): Promise<string[] | undefined> {
  const query = db.selectFrom("cases").select(CHANNELS_BEHIND.as("channels")).where("id", "=", caseId);
  return (await query.executeTakeFirst())?.channels;
}
