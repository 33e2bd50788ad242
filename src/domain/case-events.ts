import type { CaseFile } from "./case.js";

/** What one thing in a case looks like now. The stream repeats a subject only when its event differs. */
export interface Description {
  subject: string;
  event: { type: string } & Record<string, unknown>;
}

interface NumberedEvent {
  /** From 1 within a case, with no gaps. */
  number: number;
  event: object;
}

/** Each case's stream as it has been sent so far, shared by every server on the database. */
export interface EventLog {
  /** For each case, a value that changes whenever the case does. */
  stamps(caseIds: readonly number[]): Promise<Map<number, string>>;
  /** Appends whatever `describe` now says differently. */
  catchUp(caseId: number, describe: (file: CaseFile) => Description[]): Promise<void>;
  after(caseId: number, number: number, limit: number): Promise<NumberedEvent[]>;
  /** 0 before the first event, and undefined if there is no such case. */
  lastNumber(caseId: number): Promise<number | undefined>;
}
