import { blocksText, headerText } from "./block-text.js";
import { decodeMarkup } from "./markup.js";
import { leadText } from "./message-text.js";
import { isEmail, ownAttachments, type Message } from "./message.js";

const TITLE_START = 200;
/** Emphasis, emoji and a priority tag, which senders put before the status. */
const DECORATION = /^(?:[\s*_\p{Extended_Pictographic}]|\uFE0F|:[a-z0-9_+-]+:|\[P\d\])+/u;
/** A status label, not a sentence: "Resolved a known bad domain" is an alert. */
const RESOLVED = /^(?:\[(?:resolved|recovered)(?:: ?\d+)?\]|(?:resolved|recovered)[*_]{0,2}(?::| [-–] ))/i;

/** Judged by the start of the title alone, since attackers write the log lines that alerts quote. */
export function isResolvedNotice(message: Message, botUserId: string): boolean {
  return titlesOf(message, botUserId).every((title) =>
    RESOLVED.test(title.slice(0, TITLE_START).replace(DECORATION, "")),
  );
}

/** Never empty. A message that groups several alerts has a title for each. */
function titlesOf(message: Message, botUserId: string): string[] {
  const attachments = ownAttachments(message);
  const declared = [
    headerText(message.blocks),
    ...attachments.map((attachment) => decodeMarkup(attachment.title) || headerText(attachment.blocks)),
    ...message.files.filter(isEmail).map((file) => file.subject),
  ].filter((title) => title !== "");
  if (declared.length > 0) return declared;
  return [leadText(message, botUserId) || blocksText(attachments[0]?.blocks ?? [])];
}
