import type { CaseThread, Cursor } from "../../domain/catch-up.js";
import { unique } from "../../domain/text.js";
import { rootOf } from "../inbound/message.js";
import { DAY_MS, horizon, MINUTE_MS, type Context } from "./context.js";
import { timeOf, type PastMessage } from "./history.js";
import { takeMessages } from "./messages.js";
import { takeReactions } from "./reactions.js";

/** For a clock that is ahead of Slack's. */
const OVERLAP_MS = 2 * MINUTE_MS;

export interface Watched {
  channel: string;
  cursor: Cursor;
  isAlertChannel: boolean;
  /** Its cases' threads, by their roots. */
  threads: Map<string, CaseThread>;
}

/**
 * Takes in the missed top-level messages, and gives the roots of the threads in which a person may have replied
 * since the cursor. Null if the bot cannot read the channel.
 */
export async function readChannel(context: Context, watched: Watched): Promise<string[] | null> {
  const { channel, cursor } = watched;
  const readTo = cursor.readTo ?? cursor.from;
  // History lists by the time of posting, so an edit or a reply shows only on a message from before the cursor.
  const reading = await context.history.channel(channel, Math.max(readTo - DAY_MS, horizon(context)));
  if (reading === null) return null;

  // A reply that was also sent to the channel is taken with its thread, in its place.
  const roots = reading.messages.filter((message) => rootOf(message) === message.ts);
  await takeMessages(context, watched, { ...reading, messages: roots });

  const since = Math.max(cursor.from, readTo - OVERLAP_MS);
  const changed = reading.messages.filter((message) => timeOf(lastReply(context, message) ?? "0") > since);
  return unique(changed.map(rootOf)).filter((ts) => watched.isAlertChannel || watched.threads.has(ts));
}

/** Replies go first, so that an approval is judged with them in view. */
export async function readThread(context: Context, watched: Watched, ts: string): Promise<void> {
  const { channel, threads } = watched;
  const reading = await context.history.thread({ channel, ts });
  if (reading === null) return;
  await takeMessages(context, watched, reading);
  const conclusionTs = threads.get(ts)?.conclusionTs;
  if (conclusionTs) await takeReactions(context, { channel, ts: conclusionTs }, reading);
}

/** Undefined where only we have replied, as under every repeat of a storm. */
function lastReply({ us }: Context, message: PastMessage): string | undefined {
  const isUs = (id: string | undefined): boolean => id === us.botUserId || id === us.botId;
  if (rootOf(message) !== message.ts) return isUs(message.user) ? undefined : message.ts;
  const { reply_users: users = [], reply_users_count: count } = message;
  return users.length === count && users.every(isUs) ? undefined : message.latest_reply;
}
