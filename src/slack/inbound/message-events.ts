import { z } from "zod";
import type { Inbound } from "../../domain/inbound.js";
import type { Identity } from "../identity.js";
import type { Keyed } from "./keyed.js";
import { decodeMarkup, mentions, withoutMention } from "./markup.js";
import { messageText, NO_READABLE_TEXT } from "./message-text.js";
import { isEmail, messageSchema, rootOf, type Message } from "./message.js";
import { isResolvedNotice } from "./resolved.js";

const SLACKBOT = "USLACKBOT";
/** The subtypes that someone wrote. The rest are Slack's own notices. */
const WRITTEN_SUBTYPES = new Set([undefined, "bot_message", "thread_broadcast", "file_share"]);

const postedSchema = messageSchema.extend({ type: z.string(), channel: z.string() });
const changedSchema = z.object({
  channel: z.string(),
  /** The time of the change, not of the message. */
  ts: z.string(),
  message: messageSchema,
  previous_message: messageSchema.optional().catch(undefined),
});
const deletedSchema = z.object({
  channel: z.string(),
  previous_message: messageSchema.optional().catch(undefined),
});

/** A new message, whether it came as `message` or as `app_mention`. */
export function readPosted(event: unknown, us: Identity): Keyed | null {
  const message = postedSchema.parse(event);
  // Slack repeats `app_mention` when a mention is edited in. `message_changed` covers that.
  if (message.type === "app_mention" && message.edited !== undefined) return null;
  const { channel } = message;
  const inbound =
    asAlert(message, channel, us) ?? asStart(message, channel, us) ?? asReply(message, channel, us);
  return inbound && { key: postedKey(channel, message), event: inbound };
}

export function readChanged(event: unknown, us: Identity): Keyed | null {
  const { channel, ts, message, previous_message: previous } = changedSchema.parse(event);
  // Previews and new replies raise this event too.
  const textChanged = previous ? previous.text !== message.text : message.edited !== undefined;
  if (!textChanged) return null;

  const start = asStart(message, channel, us);
  if (start) {
    const mentionIsNew = !mentions(previous?.text ?? "", us.botUserId);
    return mentionIsNew ? { key: postedKey(channel, message), event: start } : null;
  }

  const key = `edit:${channel}:${message.ts}:${ts}`;
  const after = asReply(message, channel, us);
  const before = previous ? asReply(previous, channel, us) : after;
  if (before === null) return after && { key, event: after };
  if (previous && before.text === after?.text) return null;
  return { key, event: amendmentOf(before, after?.text ?? null) };
}

export function readDeleted(event: unknown, us: Identity): Keyed | null {
  const { channel, previous_message: previous } = deletedSchema.parse(event);
  const reply = previous ? asReply(previous, channel, us) : null;
  return reply && { key: `deletion:${channel}:${reply.ts}`, event: amendmentOf(reply, null) };
}

type Reply = Extract<Inbound, { kind: "reply" }>;

function postedKey(channel: string, message: Message): string {
  return `message:${channel}:${message.ts}`;
}

function amendmentOf({ channel, ts, threadTs, user }: Reply, text: string | null): Inbound {
  return { kind: "amendment", channel, ts, threadTs, user, text };
}

function asAlert(message: Message, channel: string, us: Identity): Inbound | null {
  if (!isFromOthers(message, us) || isInThread(message) || !isFromSender(message)) return null;
  if (isResolvedNotice(message, us.botUserId)) return null;
  const text = messageText(message, us.botUserId) || NO_READABLE_TEXT;
  return { kind: "alert", channel, ts: message.ts, text };
}

function asStart(message: Message, channel: string, us: Identity): Inbound | null {
  const user = personOf(message, us);
  if (user === null || isInThread(message) || !mentions(message.text, us.botUserId)) return null;
  const text = messageText(message, us.botUserId);
  return { kind: "start_on_message", channel, ts: message.ts, user, text, note: "" };
}

function asReply(message: Message, channel: string, us: Identity): Reply | null {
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
