import { randomUUID } from "node:crypto";
import type { MessageRef } from "./inbound.js";

/** How an alert that came through the API is known again when its request is repeated. */
export interface Submission {
  /** Null when the request had no idempotency key. */
  keyHash: string | null;
  requestHash: string;
}

/** The cases that an alert may be a repeat of. */
export interface GroupWindow {
  fingerprint: string;
  from: Date;
  to: Date;
}

export interface Submissions {
  byKey(keyHash: string): Promise<{ caseId: number; requestHash: string; joined: boolean } | undefined>;
}

/** A repeat from the API has no message, so its key and its request stand in for one. */
export function repeatOf({ keyHash, requestHash }: Submission): MessageRef {
  return { channel: `api:${keyHash ?? randomUUID()}`, ts: requestHash };
}
