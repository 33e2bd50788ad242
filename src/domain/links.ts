// What one case knows of its place in an incident.
import type { Severity } from "./alert.js";
import type { Checklist, JointChecklist } from "./checklist.js";
import type { Person } from "./journal.js";
import type { Verdict } from "./verdict.js";

/** Something that may tie alerts together, in one spelling. An inside address counts as a host. */
export interface Value {
  kind: "credential" | "hash" | "address" | "domain" | "account" | "host";
  name: string;
  /** The domain that an account or a host was written with. */
  realm?: string;
}

/** Values that a case shares with others, and that the logs have yet to show to be rare before that time. */
export interface Doubt {
  values: Value[];
  before: number;
}

export interface Links {
  /** `public`, `no thread`, or a channel's id. Null for a case that code does not link. */
  audience: string | null;
  /** When the alerted activity happened, in milliseconds. */
  at: number;
  values: Value[];
  /** The keys of the values that have been judged. */
  rare: string[];
  common: string[];
  /** The keys of the values that earlier benign alerts have named. */
  familiar: string[];
  /** Why it is in its incident. */
  tie: ({ caseId: number } & ({ value: Value } | { by: Person })) | null;
  /** The root of the thread that holds its incident's summary. */
  home: { channel: string; ts: string | null } | null;
  /** Cases that a person has split it from. */
  apartFrom: number[];
  /** `own`: it has a full investigation. A case that `follows` has only the sweep's, or `waits` to learn which. */
  role: "undecided" | "waits" | "follows" | "own";
  /** The versions for which it was reopened to take in followers. */
  batches: { version: number; caseIds: number[] }[];
  /** What it has pinged about. */
  pinged: { verdict: Verdict; severity: Severity }[];
  /** The finding for which the Director escalated before that version's conclusion. A case does so once. */
  early: { findingId: string; version: number } | null;
  /** Its incident's ticket, once its thread links to it. */
  ticket: { text: string; href: string } | null;
  /** When an approver last asked for one. */
  ticketAskedAt: string | null;
  /** Its incident's verdict, while its own is benign and that is not. */
  against: Verdict | null;
  /** Its latest, which may have ended. `checklistOf` gives the one in force. */
  checklist?: Checklist;
  /** What the last final report in its thread was as of. */
  reported?: string;
}

export const NO_LINKS: Links = {
  audience: null,
  at: 0,
  values: [],
  rare: [],
  common: [],
  familiar: [],
  tie: null,
  home: null,
  apartFrom: [],
  role: "own",
  batches: [],
  pinged: [],
  early: null,
  ticket: null,
  ticketAskedAt: null,
  against: null,
};

/** One edition of an incident's summary. All of its text is untrusted. */
export interface Summary {
  /** From 1 within a thread. */
  number: number;
  incidentId: number;
  verdict: Verdict | null;
  title: string;
  lines: string[];
  cases: string[];
  events: { at: string; text: string }[];
  /** What approving it approves. */
  covers: { caseId: number; version: number }[];
  /** Its members' steps, which a message of their own shows. */
  checklist?: JointChecklist;
}

/** A button names its edition. A reaction has only its time, in milliseconds. */
export type Seen = { number: number } | { at: number };

export function keyOf({ kind, name }: Value): string {
  return `${kind} ${name}`;
}

export function isFollower({ role }: Links): boolean {
  return role === "follows" || role === "waits";
}
