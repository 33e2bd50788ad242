import { blocksText, joinLines } from "./block-text.js";
import { decodeMarkup, isOnlyMentions, withoutMention } from "./markup.js";
import { isEmail, ownAttachments, type Attachment, type Message, type SharedFile } from "./message.js";

export const NO_READABLE_TEXT =
  "Alert with no readable text\nIt may hold only images, buttons or files that Casethread cannot open.";

const SLACK_PLACEHOLDER = "[no preview available]";

/** Everything that a message says, decoded, with its title first. Empty when it says nothing. */
export function messageText(message: Message, botUserId: string): string {
  const lead = leadText(message, botUserId);
  const rest = joinLines([...ownAttachments(message).map(attachmentText), ...message.files.map(fileText)]);
  return comparable(rest).startsWith(comparable(lead)) && rest !== "" ? rest : joinLines([lead, rest]);
}

/** The top-level text and blocks. One often repeats the other, and is then left out. */
export function leadText(message: Message, botUserId: string): string {
  const text = spokenText(withoutMention(message.text, botUserId));
  const blocks = blocksText(message.blocks);
  // A person's blocks are only ever Slack's copy of what they typed.
  if (text !== "" && message.user !== undefined && message.bot_id === undefined) return text;
  if (comparable(asRichText(message.text)).includes(comparable(blocks))) return text;
  return comparable(blocks).includes(comparable(text)) ? blocks : joinLines([text, blocks]);
}

function attachmentText(attachment: Attachment): string {
  const fields = attachment.fields.map(({ title, value }) =>
    [title, value]
      .filter((part) => part !== "")
      .map(decodeMarkup)
      .join(": "),
  );
  const content = joinLines([
    decodeMarkup(attachment.title),
    spokenText(attachment.pretext),
    decodeMarkup(attachment.text),
    blocksText(attachment.blocks),
    ...fields,
  ]);
  const fallback = attachment.fallback === SLACK_PLACEHOLDER ? "" : decodeMarkup(attachment.fallback);
  return joinLines([
    content === "" ? fallback : content,
    decodeMarkup(attachment.title_link),
    decodeMarkup(attachment.author_name),
    decodeMarkup(attachment.footer),
  ]);
}

function fileText(file: SharedFile): string {
  const body = file.plain_text || file.preview_plain_text || file.preview;
  if (!isEmail(file)) return body === "" ? "" : joinLines([file.title || file.name, body]);
  return joinLines([
    file.subject || file.title,
    addressLine("From", file.from),
    addressLine("To", file.to),
    addressLine("Cc", file.cc),
    body,
  ]);
}

function addressLine(label: string, people: SharedFile["from"]): string {
  const written = people.map(({ name, address }) => (name === "" ? address : `${name} <${address}>`));
  return written.length === 0 ? "" : `${label}: ${written.join(", ")}`;
}

/** A line that only pings people would otherwise become the alert's title. */
function spokenText(wireText: string): string {
  return isOnlyMentions(wireText) ? "" : decodeMarkup(wireText).trim();
}

/** As Slack's rich-text copy of it reads: with ids for names, and no skin tones. */
function asRichText(wireText: string): string {
  const unlabelled = wireText.replace(/<((?:[@#]|!subteam\^)[A-Z0-9]+)\|[^<>]*>/g, "<$1>");
  return decodeMarkup(unlabelled).replace(/:skin-tone-\d:/g, "");
}

/** Drops the layout and emphasis in which two copies of one text differ. */
function comparable(text: string): string {
  return text.replace(/[\s*_~`>•]/g, "");
}
