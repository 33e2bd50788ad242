import type { Alert } from "./alert.js";
import { openRound, type Approval, type CaseFile, type Reply } from "./case.js";
import type { CheckRun, Precedent } from "./checks.js";
import type { Conclusion } from "./conclusion.js";
import type { Named } from "./familiarity.js";
import type { Finding } from "./findings.js";
import type { MessageRef } from "./inbound.js";
import type { Incident, Member, Surroundings } from "./incident.js";
import type { JournalNote, Person } from "./journal.js";
import type { Links, Summary } from "./links.js";
import type { NewCall, UsualEvent } from "./outbound.js";
import type { Post } from "./outbox.js";
import type { People, StoredFact } from "./people.js";
import type { AskedQuestion, CitedAnswer } from "./questions.js";
import type { Round } from "./round.js";
import type { Counted, StandingApproval, TrackRecord } from "./standing-approval.js";
import { clip } from "./text.js";
import { MINUTE_MS } from "./time/stamp.js";

const LONGEST_QUESTION = 8_000;

type Patch = Partial<
  Pick<
    CaseFile,
    | "state"
    | "mode"
    | "phase"
    | "leaning"
    | "verdict"
    | "needsPerson"
    | "endReason"
    | "owner"
    | "folded"
    | "incidentId"
    | "progress"
    | "actions"
    | keyof People
  >
>;

/** Edits to a case in memory. Whatever they touch is replaced, so comparing two files shows what to store and redraw. */
export class CaseEdit {
  /** One-off messages. The card, rounds, conclusions and reaction follow from the file. */
  readonly posts: Post[] = [];
  /** One-off calls, which go after those that follow from the file. */
  readonly calls: NewCall[] = [];
  readonly now = new Date().toISOString();

  /** `file` has the edits so far. */
  constructor(public file: CaseFile) {}

  protected set(parts: Partial<CaseFile>): void {
    this.file = { ...this.file, ...parts };
  }

  update(patch: Patch): void {
    this.set({ ...patch, updatedAt: this.now });
  }

  /** Sets out towards the next conclusion, unless the current version has none yet. */
  nextVersion(): void {
    if (this.file.verdict !== null)
      this.set({ version: this.file.version + 1, verdict: null, escalate: false, concerns: 0 });
  }

  /** Drops what the Director has settled in this turn, and any answer that it is still writing. */
  nextTurn(): void {
    this.set({ turn: this.file.turn + 1, progress: {} });
  }

  /** The Director must see something new before it goes on. A round under way is finished first. */
  reconsider(): void {
    if (openRound(this.file)) return;
    this.nextTurn();
    const { state, phase, rounds } = this.file;
    if (state === "investigating" && phase === "conclude")
      this.update({ phase: rounds.at(-1)?.phase ?? "discovery" });
  }

  /** Nobody has vouched for what the alert now says. */
  amendAlert(alert: Alert): void {
    const replies = this.file.replies.map((reply) => (reply.approver ? { ...reply, approver: null } : reply));
    this.set({ alert, replies, updatedAt: this.now });
    this.reconsider();
  }

  /** With an `outcome` it is settled already, and interrupts nothing. */
  addReply(
    { kind, author, text, ts, approver = null }: Pick<Reply, "kind" | "author" | "text" | "ts" | "approver">,
    outcome: Reply["outcome"] = null,
  ): void {
    const { replies } = this.file;
    const read = outcome !== null;
    this.set({
      replies: [
        ...replies,
        { kind, author, text, ts, approver, number: replies.length + 1, at: this.now, read, outcome },
      ],
    });
    if (!read) this.reconsider();
  }

  markRead(number: number, outcome: Reply["outcome"]): void {
    this.set({
      replies: this.file.replies.map((reply) =>
        reply.number === number ? { ...reply, read: true, outcome } : reply,
      ),
    });
  }

  markVouching(number: number): void {
    const marked = (reply: Reply): Reply =>
      reply.number === number && reply.approver
        ? { ...reply, approver: { ...reply.approver, vouches: true } }
        : reply;
    this.set({ replies: this.file.replies.map(marked) });
  }

  /** Unlike a reply, it interrupts nothing. */
  addQuestion(asked: Omit<AskedQuestion, "number" | "at" | "answer">): void {
    const { questions } = this.file;
    const text = clip(asked.text, LONGEST_QUESTION);
    const question = { ...asked, text, number: questions.length + 1, at: this.now, answer: null };
    this.set({ questions: [...questions, question], updatedAt: this.now });
  }

  answerQuestion(number: number, answer: CitedAnswer): void {
    const questions = this.file.questions.map((each) =>
      each.number === number ? { ...each, answer } : each,
    );
    this.set({ questions, updatedAt: this.now });
  }

  /** Each note gets the round under way or being planned; while concluding, the last one. */
  addJournal(notes: readonly JournalNote[], author: Person | null = null): void {
    const { journal, phase, rounds } = this.file;
    const closed = rounds.findLast(({ timeline }) => timeline !== null)?.number ?? 0;
    const stamp = { phase, round: phase === "conclude" ? closed : closed + 1, at: this.now, author };
    this.set({ journal: [...journal, ...notes.map((note) => ({ ...note, ...stamp }))] });
  }

  saveRound(round: Round): void {
    this.set({ rounds: this.file.rounds.toSpliced(round.number - 1, 1, round) });
  }

  addFindings(added: readonly Omit<Finding, "id">[]): void {
    const { findings } = this.file;
    const numbered = added.map((finding, index) => ({
      ...finding,
      id: `F${findings.length + index + 1}`,
      control: finding.control ?? null,
      injection: finding.injection ?? false,
      opening: finding.opening ?? false,
    }));
    this.set({ findings: [...findings, ...numbered] });
  }

  /** A finding that failed the citation check keeps its 0. */
  scoreFinding(id: string, score: number, reason: string): void {
    const scored = (finding: Finding): Finding =>
      finding.id === id && finding.verified ? { ...finding, score, reason } : finding;
    this.set({ findings: this.file.findings.map(scored) });
  }

  addConclusion(conclusion: Conclusion): void {
    const { verdict, escalate, otherConcerns } = conclusion;
    this.set({
      conclusions: [...this.file.conclusions, conclusion],
      verdict,
      escalate,
      concerns: otherConcerns.length,
    });
  }

  /** On the current version. */
  addApproval(approval: Pick<Approval, "decision" | "by" | "emoji" | "inAdvance">): void {
    const { approvals, version } = this.file;
    this.set({ approvals: [...approvals, { ...approval, version, at: this.now, withdrawnAt: null }] });
  }

  addCheckRuns(runs: readonly CheckRun[]): void {
    this.set({ checkRuns: [...this.file.checkRuns, ...runs] });
  }

  scheduleRechecks(minutes: readonly number[]): void {
    const { rechecks, version } = this.file;
    const times = new Set(
      minutes.map((delay) => new Date(Date.parse(this.now) + delay * MINUTE_MS).toISOString()),
    );
    const added = [...times].map((dueAt) => ({ version, dueAt, state: "waiting" as const }));
    this.set({ rechecks: [...rechecks, ...added].sort((a, b) => a.dueAt.localeCompare(b.dueAt)) });
  }

  /** Those due by `until`, or all. */
  endRechecks(until?: string): void {
    const rechecks = this.file.rechecks.map((recheck) =>
      recheck.state === "done" || recheck.dueAt > (until ?? recheck.dueAt)
        ? recheck
        : { ...recheck, state: "done" as const },
    );
    this.set({ rechecks });
  }

  link(patch: Partial<Links>): void {
    this.set({ links: { ...this.file.links, ...patch } });
  }

  summarise(edition: Omit<Summary, "number">): void {
    this.set({ summary: { ...edition, number: (this.file.summary?.number ?? 0) + 1 } });
    this.post({ kind: "incident" });
  }

  queueWebhook(key: string, payload: UsualEvent): void {
    this.calls.push({ kind: "webhook", caseId: this.file.id, key, payload });
  }

  /** A case with no thread posts nothing. */
  post(...posts: Post[]): void {
    this.posts.push(...posts);
  }
}

export type NewPrecedent = Omit<Precedent, "id" | "caseId" | "approvedAt" | "expiresAt" | "revokedAt"> & {
  lifeMs: number;
};

/** Edits to a locked case, with the writes that reach beyond it. All of it commits together, or none. */
export interface CaseChange extends CaseEdit {
  addRepeat(message: MessageRef): Promise<void>;
  /** Ends the current approval and what was learned from it, and drops its webhook if that has not landed. */
  withdrawApproval(): Promise<void>;
  /** Ends the latest decision, which is a rejection. */
  withdrawRejection(): Promise<void>;
  addPrecedent(precedent: NewPrecedent): Promise<void>;
  usePrecedent(precedent: Precedent): Promise<void>;
  /** Revokes the benign precedents of the rule that this case made one for or started from. Gives how many. */
  revokePrecedents(): Promise<number>;
  /** Giving, using and ending its rule's standing approval wait for this change. Call it after `peers`. */
  lockRule(): Promise<void>;
  /** These four are about its rule in its channel. */
  standingApproval(): Promise<StandingApproval | undefined>;
  trackRecord(): Promise<TrackRecord>;
  recentlyApproved(): Promise<Named[]>;
  giveStanding(by: Person, expiresAt: string): Promise<void>;
  /** Gives those that it ended. */
  endStanding(reason: string, reach: "here" | "everywhere"): Promise<Counted[]>;
  /**
   * For what must happen once, such as a ping, a notice or a request. True, and noted, unless every one of the
   * keys has been claimed already. Claims from before `since` do not count.
   */
  claimKeys(keys: readonly string[], since?: Date): Promise<boolean>;
  /** Whoever is investigating can write no more, and aborts its calls. */
  revokeLease(): Promise<void>;
  /** Its incident's members that were investigated or have pinged. Whoever asks next waits for this change. */
  peers(): Promise<Member[]>;
  /** The other members that have proposed any. Whoever asks next waits for this change. */
  actionsInIncident(): Promise<Pick<CaseFile, "id" | "state" | "version" | "actions">[]>;
}

/** A change that may reach other cases. Only one runs at a time, and what it reads lacks its own case's edits. */
export interface WideChange extends CaseChange {
  /** Changes any case, this one included, in the same transaction. */
  other<T>(caseId: number, work: (change: CaseChange) => T | Promise<T>): Promise<T>;
  /** Locks every member. */
  incident(id: number): Promise<Incident>;
  surroundings(windowMs: number): Promise<Surroundings>;
  facts(): Promise<StoredFact[]>;
  /** Sets when these members have their incident refreshed. */
  refreshAt(caseIds: readonly number[], at: Date | null): Promise<void>;
  /** Ends these cases' waits. */
  wake(caseIds: readonly number[]): Promise<void>;
}
