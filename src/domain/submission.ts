import type { NewCase } from "./store.js";

/** How a case that came through the API is known again when its request is repeated. */
export interface Submission {
  /** Null when the request had no idempotency key. */
  keyHash: string | null;
  requestHash: string;
}

/** `CaseWriter.open` gives null, with nothing changed, if the submission's key already has a case. */
export interface SubmittedCase extends NewCase {
  submission?: Submission;
}

export type FindSubmission = (
  keyHash: string,
) => Promise<{ caseId: number; requestHash: string } | undefined>;
