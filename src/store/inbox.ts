import { sql } from "kysely";
import { severityIn } from "../alerts/alert.js";
import type { Inbound, Inbox } from "../domain/inbound.js";
import type { CaseWriter } from "../domain/store.js";
import { createCaseWriter, type OnCommit } from "./case-writer.js";
import type { Db } from "./tables.js";
import { ageMs, inMilliseconds, json } from "./values.js";
import type { Nudge } from "./work.js";

export interface InboxItem {
  id: number;
  event: Inbound;
  attempts: number;
  ageMs: number;
}

export interface InboxStore extends Inbox {
  /** The channel's oldest event that has not been handled, of those with the highest `urgencyOf`. */
  next(channel: string): Promise<InboxItem | undefined>;
  /** Its one change marks the event as handled in the same transaction, so that no event takes effect twice. */
  writerFor(item: InboxItem): CaseWriter;
  /** Marks it as handled, unless its change has. */
  done(item: InboxItem): Promise<void>;
  /** With `setAsideMs`, the channel's later events go first for that long. */
  failed(item: InboxItem, error: string, next: { giveUp?: boolean; setAsideMs?: number }): Promise<void>;
}

export function createInbox(db: Db, nudge: Nudge, onCommit: OnCommit): InboxStore {
  const settled = new WeakSet<InboxItem>();

  return {
    async accept(key, event) {
      await db
        .insertInto("inbox")
        .values({ key, channel: event.channel, event: json(event), urgency: urgencyOf(event) })
        .onConflict((conflict) => conflict.column("key").doNothing())
        .execute();
      nudge({ queue: "inbox", key: event.channel });
    },

    next: (channel) =>
      db
        .selectFrom("inbox")
        .select(["id", "event", "attempts"])
        .select(ageMs("received_at").as("ageMs"))
        .where("channel", "=", channel)
        .where("state", "=", "pending")
        .where("not_before", "<=", sql<Date>`now()`)
        .orderBy("urgency", "desc")
        .orderBy("id")
        .limit(1)
        .executeTakeFirst(),

    writerFor(item) {
      const writer = createCaseWriter(
        db,
        (committed) => {
          settled.add(item);
          onCommit(committed);
        },
        async (trx) => {
          if (!(await settle(trx, item, item.event.kind === "alert")))
            throw new Error(`Inbox event ${item.id} was handled by another worker.`);
        },
      );
      return "user" in item.event ? withReceipts(writer) : writer;
    },

    async done(item) {
      if (!settled.has(item)) await settle(db, item, false);
    },

    async failed({ id }, error, { giveUp, setAsideMs = 0 }) {
      await db
        .updateTable("inbox")
        .set({
          error,
          attempts: sql`attempts + 1`,
          state: giveUp ? "failed" : "pending",
          not_before: inMilliseconds(setAsideMs),
        })
        .where("id", "=", id)
        .where("state", "=", "pending")
        .execute();
    },
  };
}

/** Only an event that opens a case goes ahead of others, since it depends on none that came before it. */
function urgencyOf(event: Inbound): number {
  if (event.kind === "start") return 2;
  return Number(event.kind === "alert" && severityIn(event.text) === "critical");
}

/** The person who caused the change is waiting for its notices. */
function withReceipts(writer: CaseWriter): CaseWriter {
  return {
    ...writer,
    change: (caseId, work) =>
      writer.change(caseId, async (change) => {
        const result = await work(change);
        for (const post of change.posts) if (post.kind === "notice") post.isReceipt = true;
        return result;
      }),
  };
}

/**
 * False if it was handled already. Slack may take minutes to deliver an alert again, and replies to it that came
 * first found no case. They have had no effect, unless a person started one there, so `recallsReplies` has them
 * handled again.
 */
async function settle(db: Db, { id }: InboxItem, recallsReplies: boolean): Promise<boolean> {
  const { rows } = await sql`
    with settled as (
      update inbox set state = 'done' where id = ${id} and state = 'pending' returning channel, event ->> 'ts' as ts
    ), recalled as (
      update inbox set state = 'pending' from settled
      where ${recallsReplies} and inbox.channel = settled.channel and event ->> 'threadTs' = ts and state = 'done'
        and not exists (select from cases where channel = settled.channel and thread_ts = ts and started_by is not null)
    )
    select from settled`.execute(db);
  return rows.length > 0;
}
