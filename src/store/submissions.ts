import { sql } from "kysely";
import { repeatOf, type Submissions } from "../domain/submission.js";
import type { Db } from "./tables.js";

export function createSubmissions(db: Db): Submissions {
  return {
    async byKey(keyHash) {
      const { channel } = repeatOf({ keyHash, requestHash: "" });
      const { rows } = await sql<{ caseId: number; requestHash: string; joined: boolean }>`
        select id as "caseId", request_hash as "requestHash", false as joined
        from cases where key_hash = ${keyHash}
        union all select case_id, ts, true from repeats where channel = ${channel}`.execute(db);
      return rows[0];
    },
  };
}
