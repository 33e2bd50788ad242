import type { DashboardReader } from "../domain/dashboard.js";
import { readCase } from "./case-file.js";
import { listCases } from "./case-search.js";
import { readEvidence } from "./evidence.js";
import { readIncident } from "./incidents.js";
import { readOverview } from "./overview/index.js";
import type { Db } from "./tables.js";
import { isVisible } from "./visibility.js";

export function createDashboardReader(db: Db): DashboardReader {
  return {
    caseFile: (caseId) => readCase(db, caseId),
    evidence: (caseId, evidenceIds) => readEvidence(db, caseId, evidenceIds),
    list: (query, now) => listCases(db, query, now),
    overview: (period, now, readable) => readOverview(db, period, now, readable),

    async incident(id, readable) {
      const named = db
        .selectFrom("cases")
        .select("incident_id")
        .where("id", "=", id)
        .where(isVisible(readable));
      return readIncident(db, (await named.executeTakeFirst())?.incident_id ?? id, readable);
    },

    exchange(caseId, number) {
      const calls = db.selectFrom("model_calls").select(["request", "reply"]).where("case_id", "=", caseId);
      return calls
        .orderBy("id")
        .offset(number - 1)
        .limit(1)
        .executeTakeFirst();
    },
  };
}
