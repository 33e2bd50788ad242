import { sql } from "kysely";
import type { OutboxItem } from "../domain/outbox.js";
import type { Db } from "./tables.js";
import { inMilliseconds } from "./values.js";

export interface OutboxStore {
  /**
   * The case's oldest waiting post, counted as tried. Undefined if there is none or it is not due, since a
   * thread is delivered in order. Read the case afterwards: later edits of the same message are merged into it.
   */
  take(caseId: number): Promise<OutboxItem | undefined>;
  sent(item: OutboxItem, ts: string | null): Promise<void>;
  postpone(item: OutboxItem, reason: string, delayMs: number): Promise<void>;
  abandon(item: OutboxItem, reason: string): Promise<void>;
}

export function createOutbox(db: Db): OutboxStore {
  return {
    take: (caseId) => db.transaction().execute((trx) => take(trx, caseId)),

    sent: (item, ts) =>
      db.transaction().execute(async (trx) => {
        await trx.updateTable("outbox").set({ state: "sent", ts }).where("id", "=", item.id).execute();
        if (item.post.kind !== "root") return;
        await trx.updateTable("cases").set({ thread_ts: ts }).where("id", "=", item.caseId).execute();
      }),

    async postpone({ id }, error, delayMs) {
      const wait = { error, not_before: inMilliseconds(delayMs) };
      await db.updateTable("outbox").set(wait).where("id", "=", id).execute();
    },

    async abandon({ id }, error) {
      await db.updateTable("outbox").set({ state: "undeliverable", error }).where("id", "=", id).execute();
    },
  };
}

async function take(trx: Db, caseId: number): Promise<OutboxItem | undefined> {
  const oldest = trx
    .selectFrom("outbox")
    .select((table) => table.fn.min("id").as("id"))
    .where("case_id", "=", caseId)
    .where("state", "=", "pending");
  const row = await trx
    .updateTable("outbox")
    .set({ attempts: sql`attempts + 1` })
    .where("id", "=", oldest)
    .where("not_before", "<=", sql<Date>`clock_timestamp()`)
    .returning(["id", "post", "attempts", "message_key"])
    .executeTakeFirst();
  if (!row) return undefined;

  const item = { id: row.id, caseId, post: row.post, attempts: row.attempts - 1, editTs: null };
  if (row.message_key === null) return item;

  await trx
    .updateTable("outbox")
    .set({ state: "merged" })
    .where("case_id", "=", caseId)
    .where("message_key", "=", row.message_key)
    .where("state", "=", "pending")
    .where("id", ">", row.id)
    .execute();
  const shown = await trx
    .selectFrom("outbox")
    .select("ts")
    .where("case_id", "=", caseId)
    .where("message_key", "=", row.message_key)
    .where("state", "=", "sent")
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  return { ...item, editTs: shown?.ts ?? null };
}
