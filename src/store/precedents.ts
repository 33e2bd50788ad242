import { sql, type RawBuilder } from "kysely";
import { growthOf } from "../alerts/growth.js";
import type { Alert } from "../domain/alert.js";
import type { Case } from "../domain/case.js";
import type { NewPrecedent } from "../domain/change.js";
import type { Precedent } from "../domain/checks.js";
import { alertOf } from "./alerts.js";
import type { Db } from "./tables.js";
import { inMilliseconds, iso, json } from "./values.js";

export const PRECEDENT = [
  "id",
  "case_id as caseId",
  "rule",
  "channel",
  "verdict",
  "headline",
  "corrections",
  "checks",
  "parameters",
  "approved_by as approvedBy",
  iso("approved_at").as("approvedAt"),
  iso("expires_at").as("expiresAt"),
  iso<string | null>("revoked_at").as("revokedAt"),
] as const;

export const STANDS = sql<boolean>`revoked_at is null and expires_at > now()`;
export const HAS_CHECKS = sql<boolean>`checks <> '[]'`;
const MOST_EARLIER = 5;

export async function addPrecedent(db: Db, caseId: number, precedent: NewPrecedent): Promise<void> {
  const { corrections, checks, parameters, approvedBy, lifeMs, ...plain } = precedent;
  await db
    .insertInto("precedents")
    .values({
      ...plain,
      case_id: caseId,
      corrections: json(corrections),
      checks: json(checks),
      parameters: json(parameters),
      approved_by: json(approvedBy),
      expires_at: inMilliseconds(lifeMs),
    })
    .execute();
}

/** Forgets the case's own approval, and nothing else. */
export async function withdrawPrecedent(db: Db, caseId: number): Promise<void> {
  const own = db.updateTable("precedents").where("case_id", "=", caseId).where("revoked_at", "is", null);
  await own.set({ revoked_at: sql`now()` }).execute();
}

/**
 * Revokes every benign precedent of the rule that the case made one for or started from, since an older one
 * would otherwise take its place. Gives how many stood.
 */
export async function revokePrecedents(db: Db, caseId: number): Promise<number> {
  const { rows } = await sql<{ id: number }>`
    update precedents set revoked_at = now()
    where id in (
      select id from precedents
      where ${STANDS} and verdict = 'benign' and (rule, coalesce(channel, '')) in (
        select rule, coalesce(channel, '') from precedents
        where (case_id = ${caseId} and verdict = 'benign')
          or id in (select precedent_id from precedent_uses where case_id = ${caseId})
      )
      order by id for update
    )
    returning id`.execute(db);
  return rows.length;
}

/** Its rule's, less the benign ones that were about something much smaller. */
export async function precedentsFor(db: Db, of: Case): Promise<Precedent[]> {
  const fitting: Precedent[] = [];
  for (const precedent of await latestOfRule(db, of)) {
    if (precedent.verdict !== "benign" || !(await hasOutgrown(db, of.alert, precedent)))
      fitting.push(precedent);
  }
  return fitting;
}

async function hasOutgrown(db: Db, { growth, quantities }: Alert, { caseId }: Precedent): Promise<boolean> {
  if (growth !== null || quantities.length === 0) return growth !== null;
  const row = await db.selectFrom("cases").selectAll().where("id", "=", caseId).executeTakeFirstOrThrow();
  return growthOf(alertOf(row).quantities, quantities) !== null;
}

/** The precedents that a case may learn from. `CHANNELS_BEHIND` in visibility.ts must agree. */
function openTo({ thread, startedBy }: Case): RawBuilder<boolean> {
  if (thread) return sql`channel = ${thread.channel}`;
  // Otherwise a person could start a case in order to read another channel's precedents in its prompts.
  return startedBy
    ? sql`exists (select from cases where id = case_id and channel is null and started_by is not null)`
    : sql`true`;
}

/** The latest few, and the latest with checks. */
async function latestOfRule(db: Db, of: Case): Promise<Precedent[]> {
  const ofRule = db
    .selectFrom("precedents")
    .select(PRECEDENT)
    .where("rule", "=", of.alert.rule)
    .where(STANDS);
  const newest = ofRule.where(openTo(of)).orderBy("id", "desc");
  const latest = await newest.limit(MOST_EARLIER).execute();
  if (latest.length < MOST_EARLIER || latest.some(({ checks }) => checks.length > 0)) return latest;
  return [...latest, ...(await newest.where(HAS_CHECKS).limit(1).execute())];
}

/** The one that each rule's next alert would start from, newest first. */
export async function standingPrecedents(db: Db): Promise<Precedent[]> {
  const all = await db
    .selectFrom("precedents")
    .select(PRECEDENT)
    .distinctOn(["rule", "channel"])
    .where(STANDS)
    .where(HAS_CHECKS)
    .orderBy("rule")
    .orderBy("channel")
    .orderBy("id", "desc")
    .execute();
  return all.sort((a, b) => b.id - a.id);
}
