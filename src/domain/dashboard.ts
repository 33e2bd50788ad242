// What the dashboard sends, and what it reads on top of the case file.
import type { CaseList, ListQuery } from "./case-search.js";
import type { CaseFile } from "./case.js";
import type { Evidence } from "./evidence.js";
import type { Incident } from "./incident.js";
import type { Person } from "./journal.js";
import type { ModelReply, ModelRequest } from "./model.js";
import type { Overview, Period } from "./overview.js";

export const GET_A_LINK =
  'To approve, reject, steer or ask, sign in as yourself: type "/investigate dashboard" in Slack. ' +
  'An operator can also run "casethread approve" or "casethread reject".';

export interface PageSession {
  /** The page cannot see its cookie, and a sandbox with no token may have nothing to sign out of. */
  isSignedIn: boolean;
  /** Null for the API token. */
  person: Person | null;
}

export interface PageAct {
  name: "approve" | "reject" | "steer" | "ask" | "merge" | "split";
  /** The conclusion on show. */
  version: number | null;
  text: string;
  /** The case to merge with. */
  other?: number;
  /** The same for a request that is sent again. */
  key?: string;
}

/** What was sent to a model, and what came back. */
export interface Exchange {
  /** Null once it has passed the retention age. */
  request: ModelRequest | null;
  reply: ModelReply;
}

export interface DashboardReader {
  caseFile(caseId: number): Promise<CaseFile | undefined>;
  evidence(caseId: number, evidenceIds: readonly string[]): Promise<Evidence[]>;
  /** The incident with this number, or that of the case with it. It has only the members that may be seen. */
  incident(id: number, readable?: ListQuery["readable"]): Promise<Incident>;
  /** `number` counts from 1, in the order of the case file's `modelCalls`. */
  exchange(caseId: number, number: number): Promise<Exchange | undefined>;
  list(query: ListQuery, now: Date): Promise<CaseList>;
  overview(period: Period, now: Date, readable?: ListQuery["readable"]): Promise<Overview>;
}
