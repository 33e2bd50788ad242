import type { CaseFile } from "../../domain/case.js";
import type { Post } from "../../domain/outbox.js";
import { answerMessage } from "./answer.js";
import { actionMessage } from "./approved-action.js";
import { burstMessage } from "./burst.js";
import { checklistMessage } from "./checklist.js";
import { conclusionMessage } from "./conclusion.js";
import type { Message } from "./fit.js";
import { summaryMessage } from "./incident.js";
import { escalationMessage, ticketMessage } from "./outbound.js";
import { denialMessage, employeeMessage, yesMessage } from "./people.js";
import { retractionMessage } from "./retraction.js";
import { roundMessage } from "./round.js";
import { repeatMessage, rootMessage, textMessage } from "./simple.js";
import { statusCard } from "./status.js";

/** The posts that are messages, not files or reactions. */
export type MessagePost = Exclude<Post, { kind: "report" | "final" | "rows" | "reaction" }>;

export interface RenderedPost extends Message {
  /** It is also shown in the channel. */
  broadcast: boolean;
}

interface RenderOptions {
  /** A user's or a user group's id. Only an escalation with `ping` mentions it. */
  onCall: string | null;
  /** Slack's permalink to the case's thread for a repeat, and otherwise to that of its incident's summary. */
  link?: string | null;
  /** Where people reach the dashboard, which the status card links to. */
  publicUrl?: string | null;
  /** A conclusion offers to file a ticket. */
  hasJira?: boolean;
  /** It has been shown before, so it calls nobody again, even if it has to be posted anew. */
  isEdit?: boolean;
}

export function renderPost(post: MessagePost, file: CaseFile, options: RenderOptions): RenderedPost {
  const broadcast = callsOnCall(post, file, options);
  return { ...messageFor(post, file, broadcast ? options : { ...options, onCall: null }), broadcast };
}

function callsOnCall(post: MessagePost, { conclusions }: CaseFile, { isEdit }: RenderOptions): boolean {
  if (post.kind === "conclusion")
    return !isEdit && conclusions.some(({ version, ping }) => version === post.version && ping);
  return post.kind === "retraction" || post.kind === "escalation" ? post.ping : post.kind === "denial";
}

function messageFor(post: MessagePost, file: CaseFile, options: RenderOptions): Message {
  const { onCall, link = null, publicUrl, hasJira } = options;
  switch (post.kind) {
    case "root":
      return rootMessage(file);
    case "status":
      return statusCard(file, publicUrl, link);
    case "round": {
      const round = file.rounds.find(({ number }) => number === post.round);
      return round ? roundMessage(file, round) : missing(`Round ${post.round}`);
    }
    case "conclusion": {
      const found = file.conclusions.find(({ version }) => version === post.version);
      return found
        ? conclusionMessage(file, found, onCall, link, hasJira)
        : missing(`Version ${post.version}`);
    }
    case "retraction":
      return retractionMessage(file, post.version, onCall);
    case "escalation":
      return escalationMessage(file, onCall);
    case "checklist":
      return checklistMessage(file);
    case "action": {
      const action = file.actions[post.number - 1];
      return action ? actionMessage(file, action) : missing("That action");
    }
    case "ticket":
      return ticketMessage(file);
    case "employee":
      return file.employee ? employeeMessage(file, file.employee) : textMessage("Nobody was asked.");
    case "incident":
      return file.summary ? summaryMessage(file, file.summary) : textMessage("No incident is on record.");
    case "yes":
      return yesMessage(file);
    case "denial":
      return denialMessage(file, onCall);
    case "repeat":
      return repeatMessage(file, link);
    case "answer": {
      const asked = file.questions[post.question - 1];
      return asked?.answer ? answerMessage(file, asked, asked.answer) : missing("That answer");
    }
    case "burst":
      return burstMessage(file, post.from);
    default:
      return textMessage(post.text, file);
  }
}

function missing(what: string): Message {
  return textMessage(`${what} is not on record.`);
}
