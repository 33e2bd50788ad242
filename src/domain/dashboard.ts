// What the dashboard reads, on top of the case file.
import type { CaseList, ListQuery } from "./case-search.js";
import type { CaseFile } from "./case.js";
import type { Evidence } from "./evidence.js";
import type { ModelReply, ModelRequest } from "./model.js";
import type { Overview, Period } from "./overview.js";

/** What was sent to a model, and what came back. */
export interface Exchange {
  /** Null once it has passed the retention age. */
  request: ModelRequest | null;
  reply: ModelReply;
}

export interface DashboardReader {
  caseFile(caseId: number): Promise<CaseFile | undefined>;
  evidence(caseId: number, evidenceId: string): Promise<Evidence | undefined>;
  /** `number` counts from 1, in the order of the case file's `modelCalls`. */
  exchange(caseId: number, number: number): Promise<Exchange | undefined>;
  list(query: ListQuery, now: Date): Promise<CaseList>;
  overview(period: Period, now: Date): Promise<Overview>;
}
