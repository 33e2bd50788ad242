import { sql, type RawBuilder, type UpdateObject } from "kysely";
import type { CaseFile } from "../domain/case.js";
import { isRedrawn, messageKey, type OutboxItem, type Post } from "../domain/outbox.js";
import type { Db, Tables } from "./tables.js";
import { inMilliseconds, insertRows, json } from "./values.js";

const PRIORITY = { escalation: 3, personWaiting: 2, usual: 1, repeat: 0 };
/** Taken whenever a post is settled, which is how an open App Home learns of a change. */
const NEXT = sql<string>`nextval('outbox_position')`;

/** Slack limits new messages for each channel, and every other method for the whole workspace. */
function handling(post: Post, channel: string): { method: string; ordered: boolean; priority: number } {
  const message = { method: `post:${channel}`, ordered: true, priority: PRIORITY.usual };
  switch (post.kind) {
    case "conclusion":
      return post.escalates ? { ...message, priority: PRIORITY.escalation } : message;
    case "retraction":
    case "denial":
      return { ...message, priority: PRIORITY.escalation };
    case "root":
    case "answer":
    case "notice":
    case "yes":
      return { ...message, priority: PRIORITY.personWaiting };
    case "announcement":
      return { ...message, ordered: false, priority: PRIORITY.personWaiting };
    case "repeat":
      return { ...message, ordered: false, priority: PRIORITY.repeat };
    case "report":
    case "rows":
      return { ...message, method: "file" };
    case "whisper":
    case "employee":
      return { method: post.kind, ordered: false, priority: PRIORITY.personWaiting };
    case "reaction":
      return { method: "reaction", ordered: false, priority: PRIORITY.usual };
    default:
      return message;
  }
}

/** The parts of `save`'s statement that queue these posts. An edit of a message that is still waiting is merged into it. */
export function enqueue({ thread, revision }: CaseFile, posts: readonly Post[]): RawBuilder<unknown>[] {
  if (!thread || posts.length === 0) return [];
  const { channel } = thread;
  const distinct = new Map(posts.map((post) => [messageKey(post) ?? post, post]));
  const rows = [...distinct.values()].map((post) => {
    return { channel, revision, post, message_key: messageKey(post), ...handling(post, channel) };
  });

  // An urgent message cannot pass the earlier ones in its thread, so it takes them along.
  let priority = PRIORITY.usual;
  for (const row of rows.filter(({ ordered }) => ordered).reverse()) {
    priority = row.priority = Math.max(priority, row.priority);
  }
  const hurry = sql`
    update outbox set priority = ${priority}
    where case_id = (select id from saved) and state = 'pending' and ordered and priority < ${priority}
      and not ${json(rows.flatMap((row) => row.message_key ?? []))}::jsonb ? coalesce(message_key, '')`;
  const insert = sql`${insertRows("outbox", rows)}
    on conflict (case_id, message_key) do update set state = 'pending', revision = excluded.revision,
      position = case when outbox.state = 'pending' then outbox.position else excluded.position end,
      priority = case when outbox.ordered then greatest(outbox.priority, excluded.priority) else outbox.priority end`;
  return priority > PRIORITY.usual ? [insert, hurry] : [insert];
}

/** The part of `save`'s statement that has the line under each of the case's repeats drawn again. */
export function redrawRepeats({ revision }: CaseFile): RawBuilder<unknown> {
  return sql`
    update outbox set state = 'pending', revision = ${revision}
    where case_id = (select id from saved) and post ->> 'kind' = 'repeat' and state <> 'undeliverable'`;
}

export interface TakenItem extends OutboxItem {
  /** Tells this taking of the row from a later one by another worker. */
  take: number;
  method: string;
  /** It must be drawn from this revision of the case, or a later one. */
  revision: number;
}

/**
 * A worker that froze in mid-post cannot be kept from finishing it. So whatever is reported of a row that
 * somebody else has taken since, the row becomes due once more, and that try deletes any second copy.
 */
export interface OutboxStore {
  /** The channel's most urgent post that may go now, counted as tried. */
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
  async function update(item: TakenItem, values: UpdateObject<Tables, "outbox">): Promise<void> {
    const row = db.updateTable("outbox").where("id", "=", item.id);
    const own = await row.where("takes", "=", item.take).set(values).executeTakeFirst();
    if (own.numUpdatedRows === 0n) await row.set(LOOK_AGAIN).execute();
  }

  return {
    take: (channel) => take(db, channel),
    sent: (item, ts) => recordSent(db, item, ts),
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

/** Whether the outbox row `candidate` may be sent now. */
export const MAY_GO = sql<boolean>`state = 'pending' and not_before <= now()
  and method not in (select method from rate_limits where until > now())
  and not exists (
    select from outbox as earlier
    where earlier.case_id = candidate.case_id and earlier.state = 'pending' and earlier.id < candidate.id
      and (earlier.ordered and candidate.ordered or earlier.message_key = 'root')
  )`;

/** A row that is locked is left for later, since whoever is changing its case may be frozen. */
async function take(db: Db, channel: string): Promise<TakenItem | undefined> {
  const { rows } = await sql<TakenItem>`
    update outbox set takes = takes + 1, attempts = attempts + 1
    where state = 'pending' and id = (
      select id from outbox as candidate where channel = ${channel} and ${MAY_GO}
      order by priority desc, position
      limit 1
      for update skip locked
    )
    returning id, case_id as "caseId", post, attempts - 1 as attempts, ts as "editTs", takes as take, method,
      greatest(revision, (select revision from cases where id = case_id)) as revision
  `.execute(db);
  return rows[0];
}

async function recordSent(db: Db, item: TakenItem, ts: string | null): Promise<boolean> {
  const { id, post, editTs } = item;
  const asEdit =
    isRedrawn(post) && ts !== null
      ? sql`, method = 'edit', ordered = false, priority = least(priority, ${PRIORITY.usual})`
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
