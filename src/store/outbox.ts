import { sql, type UpdateObject } from "kysely";
import { messageKey, type OutboxItem, type Post } from "../domain/outbox.js";
import type { Db, Tables } from "./tables.js";
import { inMilliseconds, json } from "./values.js";

const PRIORITY = { escalation: 3, personWaiting: 2, usual: 1, repeat: 0 };

/** Slack limits new messages for each channel, and every other method for the whole workspace. */
function handling(post: Post, channel: string): { method: string; ordered: boolean; priority: number } {
  const message = { method: `post:${channel}`, ordered: true, priority: PRIORITY.usual };
  switch (post.kind) {
    case "conclusion":
      return post.escalates ? { ...message, priority: PRIORITY.escalation } : message;
    case "retraction":
      return { ...message, priority: PRIORITY.escalation };
    case "root":
    case "notice":
      return { ...message, priority: PRIORITY.personWaiting };
    case "announcement":
      return { ...message, ordered: false, priority: PRIORITY.personWaiting };
    case "repeat":
      return { ...message, ordered: false, priority: PRIORITY.repeat };
    case "report":
      return { ...message, method: "file" };
    case "whisper":
      return { method: "whisper", ordered: false, priority: PRIORITY.personWaiting };
    case "reaction":
      return { method: "reaction", ordered: false, priority: PRIORITY.usual };
    default:
      return message;
  }
}

/** An edit of a message that is still waiting is merged into it. */
export async function enqueue(
  trx: Db,
  to: { caseId: number; channel: string },
  posts: readonly Post[],
): Promise<void> {
  const { caseId, channel } = to;
  const rows = posts.map((post) => ({
    case_id: caseId,
    channel,
    post: json(post),
    message_key: messageKey(post),
    ...handling(post, channel),
  }));
  await trx
    .insertInto("outbox")
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(["case_id", "message_key"]).doUpdateSet({
        state: "pending",
        stale: true,
        position: sql`case when outbox.state = 'pending' then outbox.position else excluded.position end`,
      }),
    )
    .execute();

  // An urgent message cannot pass the earlier ones in its thread, so it takes them along.
  const priority = Math.max(...rows.map((row) => (row.ordered ? row.priority : 0)));
  if (priority <= PRIORITY.usual) return;
  await sql`
    update outbox set priority = ${priority}
    where case_id = ${caseId} and state = 'pending' and ordered and priority < ${priority} and id < (
      select max(id) from outbox where case_id = ${caseId} and ordered and priority = ${priority}
    )`.execute(trx);
}

export interface TakenItem extends OutboxItem {
  /** Tells this taking of the row from a later one by another worker. */
  take: number;
  method: string;
}

/**
 * A worker that froze in mid-post cannot be kept from finishing it. So whatever is reported of a row that
 * somebody else has taken since, the row becomes due once more, and that try deletes any second copy.
 */
export interface OutboxStore {
  /** The channel's most urgent post that may go now, counted as tried. Read the case afterwards. */
  take(channel: string): Promise<TakenItem | undefined>;
  /** Of two workers' messages, the first to be reported stands. */
  sent(item: TakenItem, ts: string | null): Promise<void>;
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
  async function update(item: TakenItem, values: UpdateObject<Tables, "outbox">): Promise<void> {
    const row = db.updateTable("outbox").where("id", "=", item.id);
    const own = await row.where("takes", "=", item.take).set(values).executeTakeFirst();
    if (own.numUpdatedRows === 0n) await row.set(LOOK_AGAIN).execute();
  }

  return {
    take: (channel) => take(db, channel),
    sent: (item, ts) => recordSent(db, item, ts),
    postpone: (item, error, delayMs) => update(item, { error, not_before: inMilliseconds(delayMs) }),
    abandon: (item, error) => update(item, { state: "undeliverable", error }),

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

/** A row that is locked is left for later, since whoever is changing its case may be frozen. */
async function take(db: Db, channel: string): Promise<TakenItem | undefined> {
  const { rows } = await sql<TakenItem>`
    update outbox set takes = takes + 1, attempts = attempts + 1, stale = false
    where state = 'pending' and id = (
      select id from outbox as candidate
      where channel = ${channel} and state = 'pending' and not_before <= now()
        and method not in (select method from rate_limits where until > now())
        and not exists (
          select from outbox as earlier
          where earlier.case_id = candidate.case_id and earlier.state = 'pending' and earlier.id < candidate.id
            and (earlier.ordered and candidate.ordered or earlier.message_key = 'root')
        )
      order by priority desc, position
      limit 1
      for update skip locked
    )
    returning id, case_id as "caseId", post, attempts - 1 as attempts, ts as "editTs", takes as take, method
  `.execute(db);
  return rows[0];
}

async function recordSent(db: Db, item: TakenItem, ts: string | null): Promise<void> {
  const { id, post, editTs } = item;
  const isRedrawn = post.kind === "status" || post.kind === "round" || post.kind === "reaction";
  const asEdit =
    isRedrawn && ts !== null ? sql`, method = 'edit', ordered = false, priority = ${PRIORITY.usual}` : sql``;

  const isLate = sql`takes <> ${item.take}`;

  // What was drawn is out of date if the case changed meanwhile.
  await sql`
    with recorded as (
      update outbox set error = null ${asEdit}, position = nextval('outbox_position'),
        ts = case when ts is null or ts = ${editTs} then ${ts} else ts end,
        state = case when ${isLate} or ${isRedrawn} and stale then 'pending' else 'sent' end,
        takes = case when ${isLate} then ${LOOK_AGAIN.takes} else takes end,
        attempts = case when ${isLate} then ${LOOK_AGAIN.attempts} else 0 end
      where id = ${id}
      returning case_id, ts
    )
    update cases set thread_ts = recorded.ts from recorded where ${post.kind === "root"} and id = case_id
  `.execute(db);
}
