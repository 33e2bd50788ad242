import { createHash } from "node:crypto";
import { z } from "zod";
import type { Inbound, MessageRef } from "../../domain/inbound.js";
import type { Identity } from "../identity.js";
import type { Keyed } from "./keyed.js";
import { mentions } from "./markup.js";
import { asReply, asSenderWord, asStart, type Reply, type SenderWord } from "./meaning.js";
import { messageSchema } from "./message.js";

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
    asSenderWord(message, channel, us) ?? asStart(message, channel, us) ?? asReply(message, channel, us);
  return inbound && { key: postedKey(message), event: inbound };
}

/** Previews and new replies raise this event too, so only a change to the words counts. */
export function readChanged(event: unknown, us: Identity): Keyed | null {
  const { channel, ts, message, previous_message: previous } = changedSchema.parse(event);
  if (!previous && message.edited === undefined) return null;
  const editedAt = message.edited?.ts ?? ts;

  const word = asSenderWord(message, channel, us);
  if (word) {
    const earlier = previous && asSenderWord(previous, channel, us);
    return earlier?.text === word.text ? null : senderEdit(word, editedAt);
  }
  if (previous?.text === message.text) return null;

  const start = asStart(message, channel, us);
  if (start) {
    const mentionIsNew = !mentions(previous?.text ?? "", us.botUserId);
    return mentionIsNew ? { key: postedKey({ channel, ts: message.ts }), event: start } : null;
  }

  const after = asReply(message, channel, us);
  const before = previous ? asReply(previous, channel, us) : after;
  if (before === null) return after && { key: editKey(after, editedAt, after.text), event: after };
  if (previous && before.text === after?.text) return null;
  return replyEdit(before, editedAt, after?.text ?? null);
}

export function readDeleted(event: unknown, us: Identity): Keyed | null {
  const { channel, previous_message: previous } = deletedSchema.parse(event);
  const reply = previous ? asReply(previous, channel, us) : null;
  return reply && { key: `deletion:${channel}:${reply.ts}`, event: amendmentOf(reply, null) };
}

export function postedKey({ channel, ts }: MessageRef): string {
  return `message:${channel}:${ts}`;
}

export function senderEdit(word: SenderWord, editedAt: string): Keyed {
  const event: Inbound = word.kind === "alert" ? { ...word, kind: "alert_edit" } : word;
  return { key: editKey(word, editedAt, word.text), event };
}

export function replyEdit(reply: Reply, editedAt: string, text: string | null): Keyed {
  return { key: editKey(reply, editedAt, text), event: amendmentOf(reply, text) };
}

/** Made of what history shows too. Slack stamps edits in whole seconds, so the words tell two in one apart. */
function editKey({ channel, ts }: MessageRef, editedAt: string, text: string | null): string {
  const digest = createHash("sha256")
    .update(text ?? "")
    .digest("hex");
  return `edit:${channel}:${ts}:${editedAt}:${digest.slice(0, 8)}`;
}

function amendmentOf({ channel, ts, threadTs, user }: Reply, text: string | null): Inbound {
  return { kind: "amendment", channel, ts, threadTs, user, text };
}
