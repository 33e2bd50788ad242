// Which of a channel's waiting posts goes first. A post's priority is its class plus its case's rank.
import type { Severity } from "./alert.js";
import type { CaseFile } from "./case.js";
import { isAttended } from "./folding.js";
import type { Post } from "./outbox.js";

export const CLASS = { awaited: 60, attended: 50, critical: 40, escalation: 30, usual: 10, repeat: 0 };

/** An alert that gives no severity is not assumed to be a mild one. */
export const RANK: Record<Severity, number> = { critical: 3, high: 2, medium: 1, unknown: 1, low: 0 };
const ATTENDED_RANK = 4;

/** No edit holds up an urgent message. */
export const HIGHEST_FOR_EDIT = CLASS.usual + ATTENDED_RANK;

/** What is drawn again has the priority of the case's card. */
export function cardPriority(file: CaseFile): number {
  return isAttended(file) ? CLASS.attended : CLASS.usual + RANK[file.alert.severity];
}

/** `file` is the case after the change that makes the post. */
export function priorityOf(post: Post, file: CaseFile): number {
  const { severity } = file.alert;
  const rank = isAttended(file) ? ATTENDED_RANK : RANK[severity];
  const news = (escalates: boolean): number => {
    if (isAttended(file)) return CLASS.awaited;
    if (severity === "critical") return CLASS.critical + Number(escalates);
    return (escalates ? CLASS.escalation : CLASS.usual) + rank;
  };
  switch (post.kind) {
    case "root":
    case "answer":
    case "rows":
    case "burst":
    case "whisper":
    case "employee":
    case "yes":
    case "checklist":
    case "announcement":
      return CLASS.awaited;
    case "notice":
      return post.isReceipt ? CLASS.awaited : cardPriority(file);
    case "conclusion":
      return post.escalates === undefined ? cardPriority(file) : news(post.escalates);
    case "retraction":
    case "denial":
    case "escalation":
      return news(true);
    case "report":
    case "final":
    case "reaction":
      return CLASS.usual + rank;
    case "repeat":
      return CLASS.repeat + rank;
    default:
      return cardPriority(file);
  }
}
