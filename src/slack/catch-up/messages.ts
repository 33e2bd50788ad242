// Which messages and edits in history never arrived as events.
import { redactedEvent } from "../../domain/inbound.js";
import type { Cursor, Heard } from "../../domain/catch-up.js";
import type { Keyed } from "../inbound/keyed.js";
import { asReply, asSenderWord, asStart } from "../inbound/meaning.js";
import { postedKey, replyEdit, senderEdit } from "../inbound/message-events.js";
import { horizon, type Context } from "./context.js";
import { timeOf, type PastMessage, type Reading } from "./history.js";

interface Sighting {
  channel: string;
  message: PastMessage;
  /** The inbox's events about this message's words. */
  heard: Heard[];
}

export async function takeMessages(
  context: Context,
  { channel, cursor }: { channel: string; cursor: Cursor },
  reading: Reading,
): Promise<void> {
  const since = Math.max(cursor.from, horizon(context));
  const isRecent = (ts: string | undefined): boolean => ts !== undefined && timeOf(ts) > since;
  const recent = reading.messages.filter(({ ts, edited }) => isRecent(ts) || isRecent(edited?.ts));
  const heardByTs = await heardAbout(context, channel, recent);

  for (const message of recent) {
    context.signal.throwIfAborted();
    const sighting = { channel, message, heard: heardByTs.get(message.ts) ?? [] };
    const isNew = isRecent(message.ts) && !wasHeard(sighting);
    const missed = isNew ? asPosted(context, sighting) : await asEdited(context, sighting, reading);
    for (const { key, event } of missed) {
      await context.inbox.accept(key, event);
      context.logger.info({ key, kind: event.kind }, "Read a missed event from history");
    }
  }
}

async function heardAbout(
  context: Context,
  channel: string,
  messages: PastMessage[],
): Promise<Map<string, Heard[]>> {
  const byTs = new Map<string, Heard[]>(messages.map(({ ts }) => [ts, []]));
  for (const heard of await context.store.heard(channel, [...byTs.keys()])) {
    const { key, event } = heard;
    if (!("ts" in event) || event.ts === undefined || !("text" in event)) continue;
    // A shortcut quotes the message, but is not the message arriving.
    if (event.kind !== "start_on_message" || key === postedKey(event)) byTs.get(event.ts)?.push(heard);
  }
  return byTs;
}

/** An edit alone opens no case, so it does not stand in for a sender's message as it does for a reply. */
function wasHeard({ channel, message, heard }: Sighting): boolean {
  const posted = postedKey({ channel, ts: message.ts });
  return heard.some(({ key, event }) => key === posted || "threadTs" in event);
}

function asPosted({ us }: Context, { channel, message }: Sighting): Keyed[] {
  const event =
    asSenderWord(message, channel, us) ?? asStart(message, channel, us) ?? asReply(message, channel, us);
  if (event === null) return [];
  const key = postedKey({ channel, ts: message.ts });
  if (event.kind !== "resolved" || message.edited?.ts === undefined) return [{ key, event }];
  // It fired and was edited to say that it is over, all unseen. That does not make it harmless.
  return [{ key, event: { ...event, kind: "alert" } }, senderEdit(event, message.edited.ts)];
}

async function asEdited(context: Context, sighting: Sighting, reading: Reading): Promise<Keyed[]> {
  const { heard } = sighting;
  const last = heard.at(-1);
  const edit = editOf(context, sighting);
  if (edit === null || heard.some(({ key }) => key === edit.key)) return [];
  if (last === undefined) return [edit];
  if (last.ageMs <= reading.ageMs()) return [];

  // New buttons count as an edit too, and a message first read from history already had its edits.
  const redacted = await redactedEvent(edit.event, context.redactor);
  return "text" in last.event && "text" in redacted && last.event.text === redacted.text ? [] : [edit];
}

function editOf({ us }: Context, { channel, message, heard }: Sighting): Keyed | null {
  const editedAt = message.edited?.ts;
  if (editedAt === undefined) return null;
  const word = asSenderWord(message, channel, us);
  if (word) return senderEdit(word, editedAt);
  const now = asReply(message, channel, us);
  const reply = now ?? heard.map(({ event }) => event).find((event) => event.kind === "reply");
  return reply ? replyEdit(reply, editedAt, now?.text ?? null) : null;
}
