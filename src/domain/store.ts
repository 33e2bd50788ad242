import type { Alert } from "./alert.js";
import type { CaseReader } from "./case-reader.js";
import type { Case, CaseFile, Thread } from "./case.js";
import type { CaseChange, CaseEdit, WideChange } from "./change.js";
import type { Precedent } from "./checks.js";
import type { Evidence, ModelCallSummary, Scan } from "./evidence.js";
import type { MessageRef } from "./inbound.js";
import type { Incident, Sibling } from "./incident.js";
import type { Person } from "./journal.js";
import type { Seen, Summary } from "./links.js";
import type { ModelReply, ModelRequest } from "./model.js";
import type { StoredFact } from "./people.js";
import type { Mode } from "./round.js";
import type { Counted } from "./standing-approval.js";
import type { Submission } from "./submission.js";

export interface NewCase {
  alert: Alert;
  thread: Thread | null;
  startedBy: Person | null;
  mode: Mode;
  /** For a sender's alert, by which its repeats and its resolved notice find the case. */
  likeness?: { fingerprint: string; subject: string; at: Date };
  submission?: Submission;
  /** The message whose link opened it. A channel has one case for each. */
  source?: MessageRef;
  isHunt?: boolean;
}

/** Cases in one channel, or with none, whose alerts were sent in a span of time. */
export type Likeness = { channel: string | null; from: Date; to: Date } & (
  { fingerprint: string } | { subject: string }
);

export interface CaseWriter {
  /** Opens a case and makes its first change. Null if its thread, source or submission already has one. */
  open(input: NewCase, first: (change: WideChange) => void | Promise<void>): Promise<number | null>;
  /** One transaction on the locked case. */
  change<T>(caseId: number, work: (change: CaseChange) => T | Promise<T>): Promise<T>;
  changeWide<T>(caseId: number, work: (change: WideChange) => T | Promise<T>): Promise<T>;
}

export interface IncidentReader {
  /** It has no members if there is no such incident. Whoever may see one member may see them all. */
  read(id: number): Promise<Incident>;
  /** The case whose thread has this message as a summary. `sending` is as for `conclusionAt`. */
  summaryAt(message: MessageRef): Promise<number | "sending" | undefined>;
  /** The edition that a person saw in that case's thread. */
  summarySeen(caseId: number, seen: Seen): Promise<Summary | undefined>;
}

export interface CaseFinder extends CaseReader {
  byThread(root: MessageRef): Promise<number | undefined>;
  /** The case that this message joined as a repeat. */
  byRepeat(message: MessageRef): Promise<number | undefined>;
  /** The cases that this message is the root of, is a repeat of, or was linked to open. */
  byMessage(message: MessageRef): Promise<Case[]>;
  /** The case that put the question with this token to this person. */
  byEmployee(token: string, user: string): Promise<number | undefined>;
  /** Those that have not ended or been forgotten, newest first. */
  facts(): Promise<StoredFact[]>;
  /** Those in force, and then those that ended in the last week and were not given again. */
  standingApprovals(): Promise<Counted[]>;
  /** The messages that show the case's conclusions, oldest first. */
  postedConclusions(caseId: number): Promise<{ version: number; ts: string }[]>;
  /** Newest first, and at most 50. */
  alike(likeness: Likeness): Promise<Case[]>;
  /** The conclusion that a message shows. `sending`: unknown so far, but one may be on its way to the channel. */
  conclusionAt(message: MessageRef): Promise<{ caseId: number; version: number } | "sending" | undefined>;
}

export type NewEvidence = Omit<Evidence, "id" | "at" | "rowCount">;

export interface NewModelCall extends ModelCallSummary {
  request: ModelRequest;
  reply: ModelReply;
}

export interface StoredModelCall extends Pick<NewModelCall, "reply" | "costUsd"> {
  /** Exactly as it was sent. Null once retention has removed it. */
  request: ModelRequest | null;
}

/**
 * Plain edits are stored in one statement, and made again on a fresh reading if somebody else has changed the
 * case. `locked` and `wide` changes always get a fresh reading, in a transaction.
 */
export type Changes =
  | ((edit: CaseEdit) => void)
  | { locked: (change: CaseChange) => Promise<void> }
  | { wide: (change: WideChange) => Promise<void> };

/**
 * A case in the hands of the worker that holds its lease. Every write throws `LeaseLostError` once the case has
 * been stopped or claimed again. A call is made once: when its name comes up again, the stored result is handed back.
 */
export interface CaseRecord {
  readonly caseId: number;
  /** How many claims in a row, this one included, found the case running with no call stored since the last. */
  readonly stalls: number;
  /** As of the last commit, with every call stored since. */
  readonly file: CaseFile;
  commit(changes: Changes): Promise<void>;
  evidence(ids: readonly string[]): Promise<Evidence[]>;
  /** Calls get their ids in the order in which they are made, however long each takes. */
  toolCall(step: string, run: () => Promise<NewEvidence>): Promise<Evidence>;
  /** Adds to what a tool call has had scanned. `file` shows it at once. It is stored even without the lease. */
  charge(step: string, scan: Omit<Scan, "version">): Promise<void>;
  modelCall(step: string, run: () => Promise<NewModelCall>): Promise<StoredModelCall>;
  /** The names of the tool and model calls stored so far. */
  readonly steps: ReadonlySet<string>;
  /** Those that stand for its rule, in its channel or, with none, anywhere. Newest first. */
  precedents(): Promise<Precedent[]>;
  standingApproval: CaseChange["standingApproval"];
  facts: CaseFinder["facts"];
  siblings(): Promise<Sibling[]>;
  /** What all cases' model calls and scans have cost since then. */
  spentSince(time: Date): Promise<number>;
}
