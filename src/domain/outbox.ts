/**
 * What the thread should show. A post holds no layout: it is drawn from the case when it is delivered, so
 * an edit that waited in the queue shows the newest state.
 */
export type Post =
  /** Our own root message, for a case started with `/investigate`. Its `ts` becomes the thread's. */
  | { kind: "root" }
  /** Posted once, then edited. */
  | { kind: "status" }
  /** Posted once, then edited as the round runs. */
  | { kind: "round"; round: number }
  /** `escalates` is given only when the version is new. */
  | { kind: "conclusion"; version: number; escalates?: boolean }
  /** A benign version failed one of its checks. It is an escalation. */
  | { kind: "retraction"; version: number; ping: boolean }
  /** The Director has escalated before the conclusion. */
  | { kind: "escalation"; ping: boolean }
  /** A link to the incident's ticket. Posted once, then edited. */
  | { kind: "ticket" }
  /** An incident's summary, in its first thread. Posted once, then edited. */
  | { kind: "incident" }
  /** The steps of the case, or of the incident whose first thread this is. Posted once, then edited. */
  | { kind: "checklist" }
  /** The final report, as a file. It says how things stood at the closing, so it is written then. */
  | { kind: "final"; filename: string; title: string; markdown: string }
  /** A proposed action, and what came of it. Posted once, then edited. */
  | { kind: "action"; number: number }
  /** The direct message to the employee. Posted once, then edited. */
  | { kind: "employee" }
  /** The employee answered "Yes", which an approver may accept. Posted once, then edited. */
  | { kind: "yes" }
  /** The employee answered "No". It is an escalation, and always pings. */
  | { kind: "denial" }
  /** The full report, as a file. */
  | { kind: "report"; version: number }
  /** The answer to a person's question, and all of its rows as a file. */
  | { kind: "answer"; question: number }
  | { kind: "rows"; question: number }
  /** A sentence or two of untrusted text in the thread. A receipt answers what a person just did in Slack. */
  | { kind: "notice"; text: string; isReceipt?: true }
  /** One message for the later replies of a burst, from reply number `from`. Posted once, then edited. */
  | { kind: "burst"; from: number }
  /** A link to the case, in the thread of a message (`ts`) that repeated its alert. */
  | { kind: "repeat"; ts: string }
  /** A sentence or two for the whole channel, outside any thread. */
  | { kind: "announcement"; text: string }
  /** Shown to one person only, such as the reason for a refusal. */
  | { kind: "whisper"; user: string; text: string }
  /** Makes our reaction on the root message match the case: eyes while it runs, then a coloured circle. */
  | { kind: "reaction" };

export interface OutboxItem {
  id: number;
  caseId: number;
  post: Post;
  /** Earlier tries that may have reached Slack. */
  attempts: number;
  /** The message that already shows this status card or round, which is to be edited. */
  editTs: string | null;
}

/** Posts with the same key are one thing in Slack. Null for a post that is never edited or looked up. */
export function messageKey(post: Post): string | null {
  switch (post.kind) {
    case "root":
    case "status":
    case "reaction":
    case "employee":
    case "yes":
    case "incident":
    case "ticket":
    case "checklist":
      return post.kind;
    case "round":
      return `round:${post.round}`;
    case "conclusion":
      return `conclusion:${post.version}`;
    case "action":
      return `action:${post.number}`;
    case "burst":
      return `burst:${post.from}`;
    default:
      return null;
  }
}

/** It is edited whenever the case comes to say something else. */
export function isRedrawn(post: Post): boolean {
  return post.kind === "repeat" || ![null, "root", "reaction"].includes(messageKey(post));
}

export type Delivery =
  /** `ts` is that of the message posted or edited; null for a file, a whisper or a reaction. */
  | { status: "sent"; ts: string | null }
  /** Try again, no sooner than `afterMs` if Slack named a wait. */
  | { status: "retry"; reason: string; afterMs: number | null }
  /** It can never be delivered: the root was deleted, or we were removed from the channel. */
  | { status: "undeliverable"; reason: string };
