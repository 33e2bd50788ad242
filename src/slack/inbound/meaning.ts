// What a message says to us, by who wrote it and where.
import type { Inbound } from "../../domain/inbound.js";
import { readCommand } from "../../domain/read-command.js";
import type { Identity } from "../identity.js";
import { decodeMarkup, mentions, withoutMention } from "./markup.js";
import { messageText, NO_READABLE_TEXT } from "./message-text.js";
import { isEmail, rootOf, type Message } from "./message.js";
import { isResolvedNotice } from "./resolved.js";

export type Reply = Extract<Inbound, { kind: "reply" }>;
export type SenderWord = Extract<Inbound, { kind: "alert" | "resolved" }>;

const SLACKBOT = "USLACKBOT";
/** The subtypes that someone wrote. The rest are Slack's own notices. */
const WRITTEN_SUBTYPES = new Set([undefined, "bot_message", "thread_broadcast", "file_share"]);

export function asSenderWord(message: Message, channel: string, us: Identity): SenderWord | null {
  if (!isFromOthers(message, us) || isInThread(message) || !isFromSender(message)) return null;
  const kind = isResolvedNotice(message, us.botUserId) ? "resolved" : "alert";
  const text = messageText(message, us.botUserId) || NO_READABLE_TEXT;
  return { kind, channel, ts: message.ts, text };
}

export function asStart(message: Message, channel: string, us: Identity): Inbound | null {
  const user = personOf(message, us);
  if (user === null || isInThread(message) || !mentions(message.text, us.botUserId)) return null;
  const text = messageText(message, us.botUserId);
  if (readCommand(text, "channel")) return { kind: "command", channel, ts: message.ts, user, text };
  return { kind: "start_on_message", channel, ts: message.ts, user, text, note: "" };
}

export function asReply(message: Message, channel: string, us: Identity): Reply | null {
  const user = personOf(message, us);
  if (user === null || !isInThread(message) || isAside(message.text, us)) return null;
  const mentionsBot = mentions(message.text, us.botUserId);
  // Only what the person typed steers: forwarded messages and files were written by others.
  const typed = decodeMarkup(withoutMention(message.text, us.botUserId));
  const text = typed === "" && !mentionsBot ? filesNote(message) : typed;
  if (text === "" && !mentionsBot) return null;
  return { kind: "reply", channel, ts: message.ts, threadTs: rootOf(message), user, text, mentionsBot };
}

function filesNote({ files }: Message): string {
  if (files.length === 0) return "";
  return `(Attached ${files.map((file) => file.name || "a file").join(", ")}. Casethread cannot open files.)`;
}

/** A remark meant for colleagues. */
function isAside(wireText: string, us: Identity): boolean {
  const text = wireText.trimStart();
  if (text.startsWith("//") || text.startsWith("<!subteam^")) return true;
  const addressee = /^<@([A-Z0-9]+)[|>]/.exec(text)?.[1];
  return addressee !== undefined && addressee !== us.botUserId;
}

function isInThread(message: Message): boolean {
  return rootOf(message) !== message.ts;
}

function isFromOthers(message: Message, us: Identity): boolean {
  return (
    WRITTEN_SUBTYPES.has(message.subtype) && message.bot_id !== us.botId && message.user !== us.botUserId
  );
}

/** An app or webhook, or mail sent to the channel's address (as against a person's upload of one). */
function isFromSender(message: Message): boolean {
  if (message.bot_id !== undefined || message.subtype === "bot_message") return true;
  const postedBySlack = message.user === undefined || message.user === SLACKBOT || message.display_as_bot;
  return postedBySlack && message.files.some(isEmail);
}

function personOf(message: Message, us: Identity): string | null {
  if (!isFromOthers(message, us) || isFromSender(message) || message.user === SLACKBOT) return null;
  return message.user ?? null;
}
