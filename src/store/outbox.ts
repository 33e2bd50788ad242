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

export interface OutboxStore {
  /** The channel's most urgent post that may go now, counted as tried. Read the case afterwards. */
  take(channel: string): Promise<TakenItem | undefined>;
  /** `surplus`: another worker posted it too, and got there first. */
  sent(item: TakenItem, ts: string | null): Promise<"recorded" | "surplus">;
  postpone(item: TakenItem, reason: string, delayMs: number): Promise<void>;
  /** Holds back everything under the same rate limit. */
  rateLimited(item: TakenItem, delayMs: number): Promise<void>;
  abandon(item: TakenItem, reason: string): Promise<void>;
}

export function createOutbox(db: Db): OutboxStore {
  /** A worker that was taken over changes nothing. */
  async function update(item: TakenItem, values: UpdateObject<Tables, "outbox">): Promise<void> {
    await db
      .updateTable("outbox")
      .set(values)
      .where("id", "=", item.id)
      .where("takes", "=", item.take)
      .execute();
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
    )
    returning id, case_id as "caseId", post, attempts - 1 as attempts, ts as "editTs", takes as take, method
  `.execute(db);
  return rows[0];
}

async function recordSent(db: Db, item: TakenItem, ts: string | null): Promise<"recorded" | "surplus"> {
  const { id, post, editTs } = item;
  const isRedrawn = post.kind === "status" || post.kind === "round" || post.kind === "reaction";
  const asEdit =
    isRedrawn && ts !== null ? sql`, method = 'edit', ordered = false, priority = ${PRIORITY.usual}` : sql``;

  // What was drawn may be out of date if the case changed meanwhile, or if a later worker drew it first.
  const { rows } = await sql`
    with recorded as (
      update outbox set ts = ${ts}, attempts = 0, error = null ${asEdit},
        position = nextval('outbox_position'),
        state = case when ${isRedrawn} and (stale or takes <> ${item.take}) then 'pending' else 'sent' end
      where id = ${id} and (ts is null or ts in (${ts}, ${editTs}))
      returning case_id
    ), rooted as (
      update cases set thread_ts = ${ts} where ${post.kind === "root"} and id = (select case_id from recorded)
    )
    select case_id from recorded
  `.execute(db);
  return rows.length > 0 ? "recorded" : "surplus";
}
