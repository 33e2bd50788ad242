// Calls to outside services. A change to a case queues them, and `actions` makes them.
import type { RequestRef } from "./actions.js";
import type { Severity } from "./alert.js";
import type { Thread } from "./case.js";
import { hasStepsLeft, type Holder } from "./checklist.js";
import type { Entity } from "./entity.js";
import type { Verdict } from "./verdict.js";

/** Each has a queue of its own. */
export const CALL_KINDS = ["webhook", "page", "ticket", "action"] as const;
export type CallKind = (typeof CALL_KINDS)[number];

export const USUAL_EVENTS = ["case.approved", "case.retracted"] as const;
/** A receiver gets these only if it asks for them. */
export const EXTRA_EVENTS = ["case.escalated", "case.concluded", "case.approval_ended"] as const;
export type ExtraEvent = (typeof EXTRA_EVENTS)[number];

export type Cause = "conclusion" | "early" | "retraction" | "denial";

/** What is said of a case when something happens to it. Its text is untrusted. */
export interface News {
  caseId: number;
  incidentId: number | null;
  version: number;
  /** Null unless it tells of a conclusion. */
  verdict: Verdict | null;
  headline: string;
  summary: string;
  entities: Pick<Entity, "kind" | "value">[];
  steps: string[];
  alert: { title: string; severity: Severity };
  thread: Thread | null;
  at: string;
}

export type Escalation = News & { cause: Cause };

export type UsualEvent = { type: (typeof USUAL_EVENTS)[number]; [field: string]: unknown };

export type Payload =
  | UsualEvent
  | (News & { type: ExtraEvent })
  | (Escalation & { type: "page.trigger" })
  | (RequestRef & { type: "action.send" })
  /** These say only that the case's incident has changed. What to send is worked out when their turn comes. */
  | { type: "page.review" | "ticket.update" };

export interface NewCall {
  kind: CallKind;
  caseId: number;
  payload: Payload;
  /** Only for a call that is not derived. Such a call is always queued. */
  key?: string;
}

export interface Call extends NewCall {
  id: number;
  /** The same for every try, and for no other installation's calls. */
  key: string;
  /** Counts the try under way. It is stored before that starts, so one that a crash cut short counts too. */
  attempts: number;
  refusals: number;
}

/** Whether an incident with these members, or a case that is in none, needs nothing more of anybody. */
export function isClosed(members: readonly Holder[]): boolean {
  return members.every((member) => member.state === "approved" && !hasStepsLeft(member));
}
