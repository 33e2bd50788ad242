// Only the holder of the `page` queue's lease writes here.
import { sql, type RawBuilder } from "kysely";
import type { Holder } from "../domain/checklist.js";
import type { Cause } from "../domain/outbound.js";
import { HOLDING } from "./checklists.js";
import type { Db } from "./tables.js";
import { ageMs } from "./values.js";

export interface OpenPage {
  key: string;
  cause: Cause;
  ageMs: number;
  /** A case that has been split off holds it too. */
  isShared: boolean;
}

export interface PageStore {
  /** The case's incident, or the case alone, and the pages that they hold, newest first. */
  around(caseId: number): Promise<{ members: Holder[]; pages: OpenPage[] }>;
  open(caseId: number, key: string, cause: Cause): Promise<void>;
  /** The case too now holds this open page. */
  share(caseId: number, key: string): Promise<void>;
  /** The incident's members let go of a page, and hold `instead` in its place. */
  release(caseId: number, key: string, instead: string | null): Promise<void>;
}

/** The ids of the case and the rest of its incident. */
function withSiblings(caseId: number): RawBuilder<unknown> {
  return sql`(select id from cases
    where id = ${caseId} or incident_id = (select incident_id from cases where id = ${caseId}))`;
}

export function createPages(db: Db): PageStore {
  return {
    async around(caseId) {
      const ids = withSiblings(caseId);
      const { rows } = await sql<Awaited<ReturnType<PageStore["around"]>>>`select
        (select json_agg(each) from (select id, state, ${HOLDING} from cases where id in ${ids}) as each) as members,
        (select coalesce(json_agg(each order by "ageMs", key), '[]') from (
          select key, cause, ${ageMs("at")} as "ageMs", bool_or(case_id not in ${ids}) as "isShared"
          from pages where key in (select key from pages where case_id in ${ids}) group by key, cause, at
        ) as each) as pages`.execute(db);
      return rows[0] ?? { members: [], pages: [] };
    },

    async open(caseId, key, cause) {
      await sql`insert into pages values (${caseId}, ${key}, ${cause}) on conflict do nothing`.execute(db);
    },

    async share(caseId, key) {
      await sql`
        insert into pages select ${caseId}::integer, key, cause, at from pages where key = ${key} limit 1
        on conflict do nothing`.execute(db);
    },

    async release(caseId, key, instead) {
      await sql`
        with released as (delete from pages where key = ${key} and case_id in ${withSiblings(caseId)} returning case_id)
        insert into pages select case_id, key, cause, at
        from released, (select key, cause, at from pages where key = ${instead} limit 1) as kept
        on conflict do nothing`.execute(db);
    },
  };
}
