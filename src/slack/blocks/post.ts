import type { CaseFile } from "../../domain/case.js";
import type { Post } from "../../domain/outbox.js";
import { answerMessage } from "./answer.js";
import { actionMessage } from "./approved-action.js";
import { burstMessage } from "./burst.js";
import { checklistMessage } from "./checklist.js";
import { retractionMessage } from "./checks.js";
import { conclusionMessage } from "./conclusion.js";
import type { Message } from "./fit.js";
import { summaryMessage } from "./incident.js";
import { escalationMessage, ticketMessage } from "./outbound.js";
import { denialMessage, employeeMessage, yesMessage } from "./people.js";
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
  const quiet = (message: Message): RenderedPost => ({ ...message, broadcast: false });
  switch (post.kind) {
    case "root":
      return quiet(rootMessage(file));
    case "status":
      return quiet(statusCard(file, options.publicUrl, options.link));
    case "round": {
      const round = file.rounds.find(({ number }) => number === post.round);
      return quiet(round ? roundMessage(file, round) : textMessage(`Round ${post.round} is not on record.`));
    }
    case "conclusion": {
      const conclusion = file.conclusions.find(({ version }) => version === post.version);
      if (!conclusion) return quiet(textMessage(`Version ${post.version} is not on record.`));
      const broadcast = conclusion.ping && !options.isEdit;
      return {
        ...conclusionMessage(
          file,
          conclusion,
          broadcast ? options.onCall : null,
          options.link,
          options.hasJira,
        ),
        broadcast,
      };
    }
    case "retraction":
      return {
        ...retractionMessage(file, post.version, post.ping ? options.onCall : null),
        broadcast: post.ping,
      };
    case "escalation":
      return { ...escalationMessage(file, post.ping ? options.onCall : null), broadcast: post.ping };
    case "checklist":
      return quiet(checklistMessage(file));
    case "action": {
      const action = file.actions[post.number - 1];
      return quiet(action ? actionMessage(file, action) : textMessage("That action is not on record."));
    }
    case "ticket":
      return quiet(ticketMessage(file));
    case "employee":
      return quiet(file.employee ? employeeMessage(file, file.employee) : textMessage("Nobody was asked."));
    case "incident":
      return quiet(
        file.summary ? summaryMessage(file, file.summary) : textMessage("No incident is on record."),
      );
    case "yes":
      return quiet(yesMessage(file));
    case "denial":
      return { ...denialMessage(file, options.onCall), broadcast: true };
    case "repeat":
      return quiet(repeatMessage(file, options.link ?? null));
    case "answer": {
      const asked = file.questions[post.question - 1];
      return quiet(
        asked?.answer
          ? answerMessage(file, asked, asked.answer)
          : textMessage("That answer is not on record."),
      );
    }
    case "burst":
      return quiet(burstMessage(file, post.from));
    default:
      return quiet(textMessage(post.text, file));
  }
}
