import { sql } from "kysely";
import type { CaseFilter } from "../domain/case-reader.js";
import { LARGEST_ID, type Case } from "../domain/case.js";
import type { MessageRef } from "../domain/inbound.js";
import type { CaseFinder } from "../domain/store.js";
import { readCase, DERIVED, toCase } from "./case-file.js";
import { readEvidence } from "./evidence.js";
import { readFacts } from "./facts.js";
import { standingPrecedents } from "./precedents.js";
import { createQueueReader } from "./queue.js";
import { listStanding } from "./standing-approvals.js";
import type { Db } from "./tables.js";

export function linkKey({ channel, ts }: MessageRef): string {
  return `${channel}:${ts}`;
}

export function createCaseFinder(db: Db): CaseFinder {
  return {
    ...createQueueReader(db),
    read: (caseId) => readCase(db, caseId),
    list: (filter) => listCases(db, filter),
    evidence: (caseId, ids) => readEvidence(db, caseId, ids),
    precedents: () => standingPrecedents(db),
    standingApprovals: () => listStanding(db),
    facts: () => readFacts(db),
    conclusionAt: (message) => conclusionAt(db, message),

    async byEmployee(token, user) {
      const isAsked = sql<boolean>`people -> 'employee' ->> 'token' = ${token}
        and people -> 'employee' -> 'to' ->> 'id' = ${user}`;
      return (await db.selectFrom("cases").select("id").where(isAsked).executeTakeFirst())?.id;
    },

    async channels() {
      const rows = await db.selectFrom("cases").select("channel").distinct().execute();
      return rows.flatMap((row) => row.channel ?? []);
    },

    async byRepeat({ channel, ts }) {
      const query = db.selectFrom("repeats").select("case_id").where("channel", "=", channel);
      return (await query.where("ts", "=", ts).executeTakeFirst())?.case_id;
    },

    async byMessage(message) {
      const { channel, ts } = message;
      const ids = sql<number>`(
        select id from cases where channel = ${channel} and thread_ts = ${ts}
        union select case_id from repeats where channel = ${channel} and ts = ${ts}
        union select id from cases where linked_from = ${linkKey(message)})`;
      const query = db.selectFrom("cases").selectAll().select(DERIVED).where("id", "in", ids);
      return (await query.orderBy("id", "desc").execute()).map(toCase);
    },

    async postedConclusions(caseId) {
      if (caseId > LARGEST_ID) return [];
      const query = db.selectFrom("outbox").select(["post", "ts"]).where("case_id", "=", caseId);
      const rows = await query.where("message_key", "like", "conclusion:%").orderBy("id").execute();
      return rows.flatMap(({ post, ts }) =>
        ts && post.kind === "conclusion" ? { version: post.version, ts } : [],
      );
    },

    async alike({ channel, from, to, ...key }) {
      const rows = await db
        .selectFrom("cases")
        .selectAll()
        .select(DERIVED)
        .where((is) => is.and({ channel, ...key }))
        .where((is) => is.between("alerted_at", from, to))
        .orderBy("alerted_at", "desc")
        .limit(50)
        .execute();
      return rows.map(toCase);
    },

    async byThread({ channel, ts }) {
      const query = db.selectFrom("cases").select("id").where("channel", "=", channel);
      return (await query.where("thread_ts", "=", ts).executeTakeFirst())?.id;
    },
  };
}

async function listCases(db: Db, { states, channels, limit }: CaseFilter): Promise<Case[]> {
  if (states?.length === 0 || channels?.length === 0) return [];
  let query = db.selectFrom("cases").selectAll().select(DERIVED).orderBy("id", "desc").limit(limit);
  query = query.where("is_hunt", "=", false);
  if (states) query = query.where("state", "in", states);
  if (channels) query = query.where("channel", "in", channels);
  return (await query.execute()).map(toCase);
}

async function conclusionAt(db: Db, { channel, ts }: MessageRef): ReturnType<CaseFinder["conclusionAt"]> {
  const rows = await db
    .selectFrom("outbox")
    .select(["case_id", "post", "ts"])
    .where("channel", "=", channel)
    .where("message_key", "like", sql.lit("conclusion:%"))
    .where((is) =>
      is("ts", "=", ts).or(is("state", "=", "pending").and("attempts", ">", 0).and("ts", "is", null)),
    )
    .execute();
  const shown = rows.find((row) => row.ts === ts);
  if (shown?.post.kind === "conclusion") return { caseId: shown.case_id, version: shown.post.version };
  return rows.length > 0 ? "sending" : undefined;
}
