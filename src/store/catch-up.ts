import { sql } from "kysely";
import { z } from "zod";
import type { CaseThread, CatchUpStore, Cursor, Heard } from "../domain/catch-up.js";
import { DAY_MS, HOUR_MS } from "../domain/time/stamp.js";
import { STEPS_LEFT } from "./checklists.js";
import { firstValue } from "./installation.js";
import type { Db } from "./tables.js";
import { ageMs, inMilliseconds, json } from "./values.js";

const IS_HELD = sql<boolean>`state = 'pending' and attempts = 0 and not_before > now()`;
const IS_CLOSED = sql<boolean>`(cases.state in ('approved', 'stopped', 'failed') and not ${STEPS_LEFT})`;

const time = z.iso.datetime().transform(Date.parse);
const cursorSchema = z.object({ from: time, readTo: time.nullable() });

export function createCatchUpStore(db: Db): CatchUpStore {
  return {
    threads: (closedSince) => caseThreads(db, closedSince),
    heard: (channel, messages) => heardOf(db, channel, messages),

    async cursor(channel, start) {
      const stored = await firstValue(db, cursorName(channel), cursorText({ from: start, readTo: null }));
      return cursorSchema.parse(JSON.parse(stored));
    },

    async saveCursor(channel, cursor) {
      const row = db.updateTable("settings").where("name", "=", cursorName(channel));
      await row.set({ value: cursorText(cursor) }).execute();
    },

    async rootOfConclusion({ channel, ts }) {
      const row = await db
        .selectFrom("outbox")
        .innerJoin("cases", "cases.id", "outbox.case_id")
        .select("cases.thread_ts")
        .where("outbox.channel", "=", channel)
        .where("outbox.ts", "=", ts)
        .where(sql<boolean>`(message_key like 'conclusion:%' or message_key = 'incident')`)
        .executeTakeFirst();
      return row?.thread_ts ? { channel, ts: row.thread_ts } : undefined;
    },

    async hold({ key, event }, longestMs) {
      await db
        .insertInto("inbox")
        .values({ key, channel: event.channel, event: json(event), not_before: inMilliseconds(longestMs) })
        .onConflict((conflict) => conflict.column("key").doNothing())
        .execute();
    },

    async held() {
      const query = db.selectFrom("inbox").select(["key", "event"]).where(IS_HELD);
      const rows = await query.orderBy("id").execute();
      return rows.flatMap(({ key, event }) =>
        event.kind === "decision" || event.kind === "retraction" ? { key, event } : [],
      );
    },

    async release(key) {
      // Events are acted on in the order of their ids.
      await sql`update inbox set id = default, not_before = now() where key = ${key} and ${IS_HELD}`.execute(
        db,
      );
    },
  };
}

/** How long retention is sure to leave an event in the inbox: its setting or two days, less an hour to spare. */
export function eventLifeMs(retentionDays = Infinity): number {
  return Math.max(2, retentionDays) * DAY_MS - HOUR_MS;
}

function cursorName(channel: string): string {
  return `history:${channel}`;
}

function cursorText({ from, readTo }: Cursor): string {
  return JSON.stringify({ from: new Date(from), readTo: readTo === null ? null : new Date(readTo) });
}

async function caseThreads(db: Db, closedSince: Date): Promise<CaseThread[]> {
  const { rows } = await sql<CaseThread>`
    select cases.channel, cases.thread_ts as ts, outbox.ts as "conclusionTs", ${IS_CLOSED} as "isClosed",
      cases.created_at as "openedAt", cases.updated_at as "changedAt"
    from cases
    left join outbox on outbox.case_id = cases.id and outbox.message_key = 'conclusion:' || cases.version
    where cases.channel is not null and cases.thread_ts is not null
      and (not ${IS_CLOSED} or cases.updated_at > ${closedSince})
  `.execute(db);
  return rows;
}

async function heardOf(db: Db, channel: string, messages: readonly string[]): Promise<Heard[]> {
  if (messages.length === 0) return [];
  // No event comes before its message, which spares opening the JSON of older rows. A day covers any clock.
  const earliest =
    messages.reduce((least, ts) => Math.min(least, Number(ts) * 1000 || 0), Date.now()) - DAY_MS;
  return db
    .selectFrom("inbox")
    .select(["key", "event", "received_at as at"])
    .select(ageMs("received_at").as("ageMs"))
    .where("channel", "=", channel)
    .where("received_at", ">", new Date(earliest))
    .where(sql<boolean>`event ->> 'ts' in (select jsonb_array_elements_text(${json(messages)}::jsonb))`)
    .orderBy("id")
    .execute();
}
