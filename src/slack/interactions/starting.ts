import type { Inbound, MessageRef } from "../../domain/inbound.js";
import { readCommand } from "../../domain/read-command.js";
import { caseMessage, textMessage, type Message } from "../blocks/index.js";
import { COULD_NOT_READ, orElse } from "./answer.js";
import type { Context } from "./context.js";

type Start = Extract<Inbound, { kind: "start" | "start_on_message" | "command" }>;

/** What to tell the person who asked for a case. */
export interface StartResult {
  accepted: boolean;
  text: string;
}

const WORDS = {
  directMessage:
    "That needs a channel, and this is a direct message. Try again in a channel that Casethread is in.",
  notInChannel: "Casethread is not in the channel. Add it there with /invite @Casethread, then try again.",
  // One answer for both, or a link could test whether a private channel or message exists.
  unreadableLink:
    "That message does not exist, or you or Casethread cannot read it. " +
    "If it is in a private channel, add the bot there with /invite @Casethread.",
  notSaved: "Casethread could not save your request. If no case appears, please try again.",
  start: "Opening a case in this channel.",
  command: "Starting a hunt in this channel.",
  start_on_message: "Casethread will answer in that message's thread.",
};

/** Interactions name the conversation: `directmessage`, or `mpdm-…` for a group. */
export function directMessageRefusal(channel: string, name: string | undefined): string | null {
  const isDirect = channel.startsWith("D") || name === "directmessage" || name?.startsWith("mpdm-") === true;
  return isDirect ? WORDS.directMessage : null;
}

/** Why this person cannot start a case in this channel, or null if they can. */
export async function startRefusal(context: Context, user: string, channel: string): Promise<string | null> {
  const permission = await context.access.mayInvestigate(user, channel);
  if (!permission.allowed) return permission.reason;
  const hasBot = context.chat.channel(channel).then((info) => (info?.hasBot ? null : WORDS.notInChannel));
  return orElse(context, hasBot, COULD_NOT_READ);
}

export async function start(context: Context, key: string, event: Start): Promise<StartResult> {
  const refusal = await startRefusal(context, event.user, event.channel);
  return refusal === null ? store(context, key, event) : refused(refusal);
}

/**
 * The case gets its own root where the link was typed. A message in another, private channel is investigated in
 * its own thread instead, so that its text is not copied to people who cannot read it.
 */
export async function startOnLink(
  context: Context,
  key: string,
  { user, here, note, message }: { user: string; here: string; note: string; message: MessageRef },
): Promise<Message> {
  if (!(await context.access.mayRead(user, message.channel))) return textMessage(WORDS.unreadableLink);
  const source = await context.chat.channel(message.channel);
  const staysThere = message.channel !== here && source?.isPrivate !== false;
  const channel = staysThere ? message.channel : here;
  const refusal = await startRefusal(context, user, channel);
  if (refusal !== null) return textMessage(refusal);

  const found = await context.chat.readMessage(message);
  if (found === null) return textMessage(WORDS.unreadableLink);
  const { threadTs: ts, text } = found;
  const known = await pointToCase(context, key, { user, note }, [message, { ...message, ts }]);
  if (known) return known;
  const request = { channel, user, text, note };
  const event: Start = staysThere
    ? { kind: "start_on_message", ts, ...request }
    : { kind: "start", ...request, source: message };
  return textMessage((await store(context, key, event)).text);
}

/** Null unless one of the messages has a case that the person can read. The note then goes to that case. */
async function pointToCase(
  context: Context,
  key: string,
  { user, note }: { user: string; note: string },
  messages: MessageRef[],
): Promise<Message | null> {
  const { cases, access, inbox, us } = context;
  for (const known of (await Promise.all(messages.map((each) => cases.byMessage(each)))).flat()) {
    const { thread, isHunt } = known;
    if (!thread || isHunt || !(await access.mayRead(user, thread.channel))) continue;
    const { channel, ts } = thread;
    const hasNote = note !== "" && ts !== null && readCommand(note, "thread") === null;
    if (hasNote) await inbox.accept(key, { kind: "start_on_message", channel, ts, user, text: "", note });
    const title = `That message already has a case.${hasNote ? " Your note goes to its thread." : ""}`;
    return caseMessage(title, known, us.url);
  }
  return null;
}

function store(context: Context, key: string, event: Start): Promise<StartResult> {
  const stored = context.inbox.accept(key, event).then(() => ({ accepted: true, text: WORDS[event.kind] }));
  return orElse(context, stored, refused(WORDS.notSaved));
}

function refused(text: string): StartResult {
  return { accepted: false, text };
}
