/** How a case that came through the API is known again when its request is repeated. */
export interface Submission {
  /** Null when the request had no idempotency key. */
  keyHash: string | null;
  requestHash: string;
}

export type FindSubmission = (
  keyHash: string,
) => Promise<{ caseId: number; requestHash: string } | undefined>;
