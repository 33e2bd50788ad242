import { sql, type RawBuilder, type UpdateObject } from "kysely";
import { isRedrawn, type OutboxItem } from "../domain/outbox.js";
import { HIGHEST_FOR_EDIT } from "../domain/urgency.js";
import type { Db, Tables } from "./tables.js";
import { inMilliseconds } from "./values.js";

/** Taken whenever a post is settled, which is how an open App Home learns of a change. */
const NEXT = sql<string>`nextval('outbox_position')`;
/** Four messages go by priority, and then a post that has waited longest has a turn. */
const STEPS_TO_A_TURN = 5;

/** Slack limits new messages for each channel, and every other method for the whole workspace. */
export function messageMethod(channel: string): string {
  return `post:${channel}`;
}

export interface TakenItem extends OutboxItem {
  /** Tells this taking of the row from a later one by another worker. */
  take: number;
  channel: string;
  method: string;
  /** It must be drawn from this revision of the case, or a later one. */
  revision: number;
}

/**
 * A worker that froze in mid-post cannot be kept from finishing it. So whatever is reported of a row that
 * somebody else has taken since, the row becomes due once more, and that try deletes any second copy.
 */
export interface OutboxStore {
  /** The channel's most urgent post that may go now, or at times its oldest, counted as tried. */
  take(channel: string): Promise<TakenItem | undefined>;
  /** Of two workers' messages, the first to be reported stands. Says whether the channel has more waiting. */
  sent(item: TakenItem, ts: string | null): Promise<boolean>;
  postpone(item: TakenItem, reason: string, delayMs: number): Promise<void>;
  /** Holds back everything under the same rate limit. */
  rateLimited(item: TakenItem, delayMs: number): Promise<void>;
  abandon(item: TakenItem, reason: string): Promise<void>;
}

/** It counts as a taking, so that a try which is under way, and has already looked, does not settle the row. */
const LOOK_AGAIN = {
  state: "pending",
  takes: sql<number>`takes + 1`,
  attempts: sql<number>`greatest(attempts, 1)`,
} as const;

export function createOutbox(db: Db): OutboxStore {
  /** For each channel, how many messages this process has sent and how many turns it has given. */
  const steps = new Map<string, number>();

  /** So that nothing starves, each method's oldest post has a turn in rotation. */
  function turnIn(channel: string): string | null {
    const step = (steps.get(channel) ?? 0) + 1;
    if (step % STEPS_TO_A_TURN !== 0) return null;
    const methods = [messageMethod(channel), "edit", "reaction", "file"];
    return methods[(step / STEPS_TO_A_TURN) % methods.length] ?? null;
  }

  async function update(item: TakenItem, values: UpdateObject<Tables, "outbox">): Promise<void> {
    const row = db.updateTable("outbox").where("id", "=", item.id);
    const own = await row.where("takes", "=", item.take).set(values).executeTakeFirst();
    if (own.numUpdatedRows === 0n) await row.set(LOOK_AGAIN).execute();
  }

  return {
    take: (channel) => take(db, channel, turnIn(channel)),
    sent(item, ts) {
      const { channel, method } = item;
      if ([messageMethod(channel), turnIn(channel)].includes(method))
        steps.set(channel, (steps.get(channel) ?? 0) + 1);
      return recordSent(db, item, ts);
    },
    postpone: (item, error, delayMs) => update(item, { error, not_before: inMilliseconds(delayMs) }),
    abandon: (item, error) => update(item, { state: "undeliverable", error, position: NEXT }),

    async rateLimited(item, delayMs) {
      const until = inMilliseconds(delayMs);
      await db
        .insertInto("rate_limits")
        .values({ method: item.method, until })
        .onConflict((conflict) => conflict.column("method").doUpdateSet({ until }))
        .execute();
      // Slack took nothing, so the next try need not look for it.
      await update(item, { attempts: item.attempts });
    },
  };
}

/**
 * Whether the outbox row `candidate` may be sent now. When a storm begins, Postgres still believes that
 * nothing is pending, and would read every pending row for each candidate. So `earlier` is asked for in a
 * way that only the index by case can serve.
 */
export const MAY_GO = sql<boolean>`state = 'pending' and not_before <= now()
  and method not in (select method from rate_limits where until > now())
  and not exists (
    select from outbox as earlier
    where earlier.case_id = candidate.case_id and earlier.id < candidate.id
      and earlier.state not in ('folded', 'sent', 'undeliverable')
      and (earlier.ordered and candidate.ordered and earlier.priority >= candidate.priority
        or earlier.message_key = 'root')
    offset 0
  )`;

/** A row that is locked is left for later, since whoever is changing its case may be frozen. */
async function take(db: Db, channel: string, turn: string | null): Promise<TakenItem | undefined> {
  const first = (rest: RawBuilder<unknown>): RawBuilder<number> => sql`(
    select id from outbox as candidate where channel = ${channel} and ${MAY_GO} ${rest}
    limit 1 for update skip locked)`;
  const oldest = turn === null ? sql`null` : first(sql`and method = ${turn} order by position`);
  const { rows } = await sql<TakenItem>`
    update outbox set takes = takes + 1, attempts = attempts + 1
    where state = 'pending' and id = coalesce(${oldest}, ${first(sql`order by priority desc, position`)})
    returning id, case_id as "caseId", post, attempts - 1 as attempts, ts as "editTs", takes as take, method,
      channel, greatest(revision, (select revision from cases where id = case_id)) as revision
  `.execute(db);
  return rows[0];
}

async function recordSent(db: Db, item: TakenItem, ts: string | null): Promise<boolean> {
  const { id, post, editTs } = item;
  const asEdit =
    isRedrawn(post) && ts !== null
      ? sql`, method = 'edit', ordered = false, priority = least(priority, ${HIGHEST_FOR_EDIT})`
      : sql``;
  const isLate = sql`takes <> ${item.take}`;
  const isOutOfDate = sql`revision > ${item.revision}`;
  const { rows } = await sql<{ hasMore: boolean }>`
    with recorded as (
      update outbox set error = null ${asEdit}, position = ${NEXT},
        ts = case when ts is null or ts = ${editTs} then ${ts} else ts end,
        state = case when ${isLate} or ${isOutOfDate} then 'pending' else 'sent' end,
        takes = case when ${isLate} then ${LOOK_AGAIN.takes} else takes end,
        attempts = case when ${isLate} then ${LOOK_AGAIN.attempts} else 0 end
      where id = ${id}
      returning id, case_id, channel, state, ts
    ), rooted as (
      update cases set thread_ts = recorded.ts, revision = revision + 1
      from recorded where ${post.kind === "root"} and cases.id = case_id
    )
    select state = 'pending' or exists (
      select from outbox where channel = recorded.channel and state = 'pending' and id <> recorded.id
    ) as "hasMore" from recorded
  `.execute(db);
  return rows[0]?.hasMore ?? true;
}
