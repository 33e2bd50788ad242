import { sql, type RawBuilder } from "kysely";
import type { Case } from "../domain/case.js";
import { RECENT_CASES, type Named } from "../domain/familiarity.js";
import type { Person } from "../domain/journal.js";
import type { Counted, StandingApproval, TrackRecord } from "../domain/standing-approval.js";
import { HAS_CHECKS, STANDS } from "./precedents.js";
import type { Db } from "./tables.js";
import { iso, json } from "./values.js";

/** The first half of the advisory lock's key. The second is a hash of the rule. */
const LOCKS = sql.lit(1_669_427_302);
const IN_FORCE = sql`ended_at is null and expires_at > now()`;

const COLUMNS = sql`id, case_id as "caseId", rule, channel, giver as by, ${iso("given_at")} as "givenAt",
  ${iso("expires_at")} as "expiresAt",
  coalesce(end_reason, case when expires_at <= now() then 'it expired' end) as "endReason",
  exists (select from precedents where rule = own.rule and channel = own.channel
    and ${STANDS} and ${HAS_CHECKS}) as "hasChecks"`;
/** Too slow to read for every case. */
const COVERED = sql`(select count(*)::integer from approvals where at >= own.given_at and in_advance is not null
    and in_advance -> 'id' = to_jsonb(own.id)) as covered`;

function ofRule({ alert, thread }: Case): RawBuilder<unknown> {
  return sql`rule = ${alert.rule} and channel = ${thread?.channel ?? null}`;
}

export async function lockRule(trx: Db, { alert }: Case): Promise<void> {
  await sql`select pg_advisory_xact_lock(${LOCKS}, hashtext(${alert.rule}))`.execute(trx);
}

export async function standingFor(db: Db, of: Case): Promise<StandingApproval | undefined> {
  if (!of.thread) return undefined;
  const { rows } = await sql<StandingApproval>`
    select ${COLUMNS} from standing_approvals as own where ${ofRule(of)} and ${IN_FORCE}`.execute(db);
  return rows[0];
}

export async function listStanding(db: Db): Promise<Counted[]> {
  const { rows } = await sql<Counted>`
    select ${COLUMNS}, ${COVERED} from standing_approvals as own
    where coalesce(ended_at, expires_at) > now() - interval '7 days' and not exists (
      select from standing_approvals where rule = own.rule and channel = own.channel and id > own.id)
    order by ${IN_FORCE} desc, id desc`.execute(db);
  return rows;
}

export async function trackRecord(db: Db, of: Case): Promise<TrackRecord> {
  const { rows } = await sql<TrackRecord>`
    select count(distinct case_id)::integer as approved,
      coalesce(bool_or(${HAS_CHECKS}), false) as "hasChecks"
    from precedents where ${ofRule(of)} and verdict = 'benign' and ${STANDS}`.execute(db);
  return rows[0] ?? { approved: 0, hasChecks: false };
}

export async function recentlyApproved(db: Db, of: Case): Promise<Named[]> {
  const { rows } = await sql<Named>`
    select links -> 'values' as values, links -> 'familiar' as familiar, links -> 'common' as common from cases
    where ${ofRule(of)} and state = 'approved' and verdict = 'benign' and links ? 'familiar'
    order by id desc limit ${RECENT_CASES}`.execute(db);
  return rows;
}

export async function giveStanding(trx: Db, of: Case, by: Person, expiresAt: string): Promise<void> {
  await sql`
    with replaced as (
      update standing_approvals set ended_at = now(), end_reason = 'it was replaced'
      where ${ofRule(of)} and ${IN_FORCE}
    )
    insert into standing_approvals (case_id, rule, channel, giver, expires_at)
    values (${of.id}, ${of.alert.rule}, ${of.thread?.channel}, ${json(by)}, ${expiresAt})`.execute(trx);
}

export async function endStanding(
  trx: Db,
  of: Case,
  reason: string,
  reach: "here" | "everywhere",
): Promise<Counted[]> {
  await lockRule(trx, of);
  const { rows } = await sql<Counted>`
    update standing_approvals as own set ended_at = now(), end_reason = ${reason}
    where ${reach === "here" ? ofRule(of) : sql`rule = ${of.alert.rule}`} and ${IN_FORCE}
    returning ${COLUMNS}, ${COVERED}`.execute(trx);
  return rows;
}
