import type { RequestRef } from "./actions.js";
import type { Seen } from "./links.js";
import type { EmployeeAnswer } from "./people.js";
import type { Redactor } from "./redactor.js";

export interface MessageRef {
  channel: string;
  ts: string;
}

/** A press of a button in a case's thread. */
export interface Press {
  channel: string;
  threadTs: string | null;
  user: string;
  caseId: number;
}

/** Something that happened in chat, with its text decoded. It is redacted and stored before Slack is answered. */
export type Inbound =
  /** An alert sender's top-level message. Whether its channel is an alert channel is decided later. */
  | ({ kind: "alert"; text: string } & MessageRef)
  /** A sender changed what its top-level message says. `text` is all of the new text. */
  | ({ kind: "alert_edit"; text: string } & MessageRef)
  /** A sender says that an alert is over, in a new top-level message or by editing the alert's own. */
  | ({ kind: "resolved"; text: string } & MessageRef)
  /** `/investigate` or its form: a case with its own root. `note` was typed after a link to `source`. */
  | { kind: "start"; channel: string; user: string; text: string; note?: string; source?: MessageRef }
  /** `/investigate` or a mention (`ts`) that reads as a command. `channel` may be that of its case. */
  | { kind: "command"; channel: string; user: string; text: string; ts?: string }
  /**
   * A shortcut, a mention or a private link: a case on an existing message. `ts` is the thread's root, `text`
   * the chosen message's, and `note` anything else that the person said.
   */
  | ({ kind: "start_on_message"; user: string; text: string; note: string } & MessageRef)
  /** A person's message in a thread. `mentionsBot` starts a case if the thread has none. */
  | ({ kind: "reply"; threadTs: string; user: string; text: string; mentionsBot: boolean } & MessageRef)
  /** A person changed a reply's text, or deleted it (`text` is null). */
  | ({ kind: "amendment"; threadTs: string; user: string; text: string | null } & MessageRef)
  /** A reaction (`emoji`, without its skin tone) or a button (`emoji` is null) on one of our messages. */
  | ({
      kind: "decision";
      user: string;
      decision: "approved" | "rejected";
      emoji: string | null;
      seen?: Seen;
    } & MessageRef)
  /** "Approve all", for one rule's cases in `channel`, each at the version that the person was shown. */
  | { kind: "approve_all"; channel: string; user: string; shown: [caseId: number, version: number][] }
  /** Such a reaction on somebody else's message, which may be an alert. */
  | ({ kind: "mark"; user: string; decision: "approved" | "rejected" } & MessageRef)
  /** `/investigate revoke`. `channel` is the case's. */
  | { kind: "revoke"; channel: string; user: string; caseId: number }
  /** To ask the employee as `version` proposes, or to accept their "Yes". */
  | ({ kind: "employee_button"; press: "ask" | "accept"; version: number } & Press)
  | ({ kind: "ticket_button" } & Press)
  /** An approver has confirmed one request of an action. */
  | ({ kind: "action_button"; ref: RequestRef } & Press)
  /** On a checklist. `step` is the step's id. */
  | ({ kind: "step_button"; press: "done" | "undo"; step: string } & Press)
  /** A press in the employee's direct message. */
  | { kind: "employee_answer"; channel: string; user: string; token: string; answer: EmployeeAnswer }
  /** An approving or rejecting reaction was taken back. */
  | ({ kind: "retraction"; user: string; emoji: string } & MessageRef);

export type InboundOf<Kind extends Inbound["kind"]> = Extract<Inbound, { kind: Kind }>;

export interface Inbox {
  /**
   * Stores the event unless one with the same key was stored before. The key must be the same for every
   * delivery of one happening, including a `message` and its `app_mention`.
   */
  accept(key: string, event: Inbound): Promise<void>;
}

/** A person's words steer the Director, so nothing that was encoded in them is added to them. */
export async function redactedEvent(event: Inbound, redactor: Redactor): Promise<Inbound> {
  if (!("text" in event) || event.text === null) return event;
  const addDecoded = !["reply", "amendment", "command"].includes(event.kind);
  const clean = { ...event, text: await redactor.text(event.text, { addDecoded }) };
  if (!("note" in clean && clean.note)) return clean;
  return { ...clean, note: await redactor.text(clean.note, { addDecoded: false }) };
}
