import type { Alert } from "./alert.js";
import type { CaseReader } from "./case-reader.js";
import type { Approval, Case, CaseFile, Reply, Thread } from "./case.js";
import type { CheckRun, Precedent } from "./checks.js";
import type { Conclusion } from "./conclusion.js";
import type { Evidence, ModelCallSummary } from "./evidence.js";
import type { Finding } from "./findings.js";
import type { MessageRef } from "./inbound.js";
import type { JournalNote, Person } from "./journal.js";
import type { ModelReply, ModelRequest } from "./model.js";
import type { Post } from "./outbox.js";
import type { Mode, Round } from "./round.js";
import type { Submission } from "./submission.js";

export type CasePatch = Partial<
  Pick<
    Case,
    "state" | "mode" | "phase" | "version" | "turn" | "leaning" | "verdict" | "needsPerson" | "endReason"
  >
>;

export type NewPrecedent = Omit<Precedent, "id" | "caseId" | "approvedAt" | "expiresAt" | "revokedAt"> & {
  lifeMs: number;
};

/** One transaction on one locked case. Its posts, and the work it calls for, commit with it or not at all. */
export interface CaseChange {
  readonly caseId: number;
  /** The case with this transaction's changes so far. */
  read(): Promise<CaseFile>;
  update(patch: CasePatch): Promise<void>;
  /** Replaces the alert with a fuller one. */
  amendAlert(alert: Alert): Promise<void>;
  addRepeat(message: MessageRef): Promise<void>;
  /** Stamps each note with the case's phase, its round and the time. */
  addJournal(notes: readonly JournalNote[], author?: Person): Promise<void>;
  saveRound(round: Round): Promise<void>;
  addFindings(findings: readonly Omit<Finding, "id">[]): Promise<void>;
  scoreFinding(id: string, score: number, reason: string): Promise<void>;
  addConclusion(conclusion: Conclusion): Promise<void>;
  saveReply(reply: Reply): Promise<void>;
  addApproval(approval: Pick<Approval, "version" | "decision" | "by" | "emoji">): Promise<void>;
  /** Ends the standing approval and what was learned from it, and drops its webhook if that has not landed. */
  withdrawApproval(): Promise<void>;
  addCheckRuns(runs: readonly CheckRun[]): Promise<void>;
  scheduleRechecks(version: number, delaysMs: readonly number[]): Promise<void>;
  /** Marks as done those due by `until`, or all. */
  endRechecks(until?: string): Promise<void>;
  addPrecedent(precedent: NewPrecedent): Promise<void>;
  usePrecedent(id: number): Promise<void>;
  /** Revokes the benign precedents of the rule that this case made one for or started from. Gives how many. */
  revokePrecedents(): Promise<number>;
  queueWebhook(key: string, payload: object): Promise<void>;
  /** True, and noted, unless every one of the entities was the subject of a ping since `since`. */
  claimPing(entities: readonly string[], since: Date): Promise<boolean>;
  /** Does nothing for a case with no thread. */
  post(...posts: Post[]): Promise<void>;
  /** Has a worker look at the case. */
  wake(): void;
  /** Whoever is investigating can write no more, and aborts its calls. */
  revokeLease(): Promise<void>;
}

export interface NewCase {
  alert: Alert;
  thread: Thread | null;
  startedBy: Person | null;
  mode: Mode;
  /** For a sender's alert, by which its repeats and its resolved notice find the case. */
  likeness?: { fingerprint: string; subject: string; at: Date };
  submission?: Submission;
}

/** Cases in one channel whose alerts were sent in a span of time. */
export type Likeness = { channel: string; from: Date; to: Date } & (
  { fingerprint: string } | { subject: string }
);

export interface CaseWriter {
  /** Opens a case and makes its first change. Null, with nothing changed, if its thread or its submission has one. */
  open(input: NewCase, first: (change: CaseChange) => Promise<void>): Promise<number | null>;
  change<T>(caseId: number, work: (change: CaseChange) => Promise<T>): Promise<T>;
}

export interface CaseFinder extends CaseReader {
  byThread(root: MessageRef): Promise<number | undefined>;
  /** The case that this message joined as a repeat. */
  byRepeat(message: MessageRef): Promise<number | undefined>;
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

/**
 * A case in the hands of one worker. Every write throws `LeaseLostError` once the case has been stopped or
 * claimed again. A step is done once: when its name comes up again, the stored result is handed back.
 */
export interface CaseRecord {
  readonly caseId: number;
  /** How many claims in a row, this one included, found the case running with no call stored since the last. */
  readonly stalls: number;
  read(): Promise<CaseFile>;
  evidence(ids: readonly string[]): Promise<Evidence[]>;
  change<T>(work: (change: CaseChange) => Promise<T>): Promise<T>;
  once(step: string, work: (change: CaseChange) => Promise<void>): Promise<void>;
  /** Gives back the value that was first pinned under this name. */
  pin(step: string, value: number): Promise<number>;
  toolCall(step: string, run: () => Promise<NewEvidence>): Promise<Evidence>;
  modelCall(step: string, run: () => Promise<NewModelCall>): Promise<ModelReply>;
  /** Those that stand for the rule, in the channel or, with none, anywhere. Newest first. */
  precedents(rule: string, channel: string | null): Promise<Precedent[]>;
  /** What all cases' model calls have cost since then. */
  spentSince(time: Date): Promise<number>;
  isHeld(): Promise<boolean>;
  /** Whether replies in its thread have been acknowledged to Slack but have not reached the case yet. */
  hasRepliesInInbox(): Promise<boolean>;
}
