import { sql, type RawBuilder } from "kysely";
import type { DigestFigures, DigestScope, DueDigest } from "../domain/digest.js";
import { noisiestRules } from "./overview/rankings.js";
import { spending } from "./overview/spreads.js";
import type { Db } from "./tables.js";
import { inMilliseconds } from "./values.js";

export interface DigestStore {
  /** A later time replaces a digest that was not posted. A channel's first is not for a time that is long past. */
  schedule(channels: readonly string[], dueAt: Date): Promise<void>;
  /** Counts it as tried. */
  take(channel: string): Promise<DueDigest | undefined>;
  /**
   * With no `retryMs`, it is done. As in the outbox, a report on a digest that somebody else has taken since makes
   * it due once more, and that try deletes any second copy.
   */
  settle(digest: DueDigest, retryMs?: number): Promise<void>;
}

export function createDigests(db: Db): DigestStore {
  return {
    async schedule(channels, dueAt) {
      await sql`
        insert into digests (channel, due_at, done)
        select channel, ${dueAt}, ${dueAt} < now() - interval '5 minutes' from unnest(${channels}::text[]) channel
        order by channel
        on conflict (channel) do update set due_at = excluded.due_at, done = false, attempts = 0, not_before = now(),
          since = case when digests.done then digests.due_at else digests.since end
        where digests.due_at < excluded.due_at`.execute(db);
    },

    async take(channel) {
      const { rows } = await sql<DueDigest>`
        update digests set attempts = attempts + 1 where channel = ${channel} and not done
        returning channel, due_at as "dueAt", since, attempts - 1 as attempts`.execute(db);
      return rows[0];
    },

    async settle({ channel, dueAt, attempts }, retryMs) {
      const isOwn = sql`attempts = ${attempts + 1}`;
      await sql`
        update digests set done = ${isOwn} and ${retryMs === undefined}, not_before = ${inMilliseconds(retryMs ?? 0)},
          attempts = case when ${isOwn} then attempts else attempts + 1 end
        where channel = ${channel} and due_at = ${dueAt}`.execute(db);
    },
  };
}

export function createDigestFigures(db: Db): DigestFigures {
  const opened = ({ channels, since }: DigestScope, more = sql``): RawBuilder<unknown> =>
    sql`(select * from cases where channel = any(${channels}::text[]) and created_at >= ${since} ${more})`;
  return {
    noisiestRules: (scope) => noisiestRules(db, { cases: opened(scope, sql`and not is_hunt`) }),
    spending: (scope) => spending(db, { cases: opened(scope) }),

    async approvedInAdvance({ channels, since }) {
      const { rows } = await sql<{ cases: number; latestId: number }>`
        select count(*)::integer as cases, max(case_id) as "latestId"
        from approvals join cases on cases.id = case_id
        where in_advance is not null and at >= ${since} and withdrawn_at is null
          and channel = any(${channels}::text[])
        group by rule, channel, person order by 1 desc, 2 desc`.execute(db);
      return rows;
    },

    async retracted({ channels, since }) {
      const { rows } = await sql<{ id: number }>`
        select id from (
          select case_id as id, at from check_runs where occasion = 'recheck' and outcome = 'failed' and at >= ${since}
          union all
          select id, denied from cases, cast(people -> 'employee' ->> 'answeredAt' as timestamptz) as denied
          where updated_at >= ${since} and people -> 'employee' ->> 'answer' = 'no' and denied >= ${since}
            and version > (select max(version) from conclusions where case_id = cases.id and at <= denied)
        ) as taken
        where (select channel from cases where id = taken.id) = any(${channels}::text[])
        group by id order by max(at) desc`.execute(db);
      return rows.map(({ id }) => id);
    },
  };
}
