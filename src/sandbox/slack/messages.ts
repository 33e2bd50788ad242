// Changes to messages. Each returns the events that Slack would raise for it.
import { IDS, teamOf } from "./directory.js";
import { isReply, type JsonObject, type Message, type MessageRef, messageSchema } from "./records.js";
import { SlackRefusal } from "./refusal.js";
import { changed, channelAt, hasBot, isAt, kindOf, messageAt, nextTs, repliesTo } from "./workspace.js";
import type { Workspace } from "./workspace.js";

export interface Change {
  message: Message;
  events: JsonObject[];
}

const SCOPE_FOR_EVENT: Record<string, string> = {
  "message.channels": "channels:history",
  "message.groups": "groups:history",
  "message.im": "im:history",
  app_mention: "app_mentions:read",
  reaction_added: "reactions:read",
  reaction_removed: "reactions:read",
};

const CHANNEL_TYPES = { channels: "channel", groups: "group", im: "im" };

export const OUR_BOT = {
  user: IDS.botUser,
  bot_id: IDS.bot,
  app_id: IDS.app,
  bot_profile: { id: IDS.bot, app_id: IDS.app, name: "Casethread", team_id: IDS.team },
};

export function isSubscribed(workspace: Workspace, subscription: string): boolean {
  const { events, scopes } = workspace.settings;
  const scope = SCOPE_FOR_EVENT[subscription];
  return events.includes(subscription) && (scope === undefined || scopes.includes(scope));
}

/** A message as the app is shown it: with its thread's counts, and no metadata payload unless asked. */
export function onWire(workspace: Workspace, message: Message, withMetadata = false): JsonObject {
  const { channel: _channel, metadata, ...fields } = structuredClone(message);
  const replies = repliesTo(workspace, message);
  const repliers = [...new Set(replies.map(({ user, bot_id }) => user ?? bot_id))];
  const thread = {
    thread_ts: message.ts,
    reply_count: replies.length,
    latest_reply: replies.at(-1)?.ts,
    reply_users: repliers.slice(0, 5),
    reply_users_count: repliers.length,
  };
  return {
    type: "message",
    ...fields,
    ...(metadata && { metadata: withMetadata ? metadata : { event_type: metadata.event_type } }),
    ...(replies.length > 0 && thread),
  };
}

function raise(workspace: Workspace, channelId: string, type: string, fields: JsonObject): JsonObject[] {
  const channel = channelAt(workspace, channelId);
  const kind = kindOf(channel);
  if (!hasBot(channel) || !isSubscribed(workspace, type === "message" ? `message.${kind}` : type)) return [];
  const event_ts = fields.ts ?? nextTs(workspace);
  if (type.startsWith("reaction_")) return [{ ...fields, type, event_ts }];
  const channelType = type === "message" && { channel_type: CHANNEL_TYPES[kind] };
  return [{ ...fields, type, channel: channel.id, ...channelType, event_ts }];
}

function raiseChanged(workspace: Workspace, message: Message, previous: JsonObject): JsonObject[] {
  return raise(workspace, message.channel, "message", {
    subtype: "message_changed",
    hidden: true,
    ts: nextTs(workspace),
    message: onWire(workspace, message),
    previous_message: previous,
  });
}

/** The root that a reply to `ts` goes under. Undefined when the reply lands in the channel. */
function rootFor(workspace: Workspace, channel: string, ts: string): Message | undefined {
  if (workspace.strayRoots.has(ts)) return undefined;
  const target = workspace.messages.find(isAt({ channel, ts }));
  if (!target) throw new SlackRefusal("thread_not_found");
  return workspace.messages.find(isAt({ channel, ts: target.thread_ts ?? ts })) ?? target;
}

export function postMessage(workspace: Workspace, channel: string, fields: JsonObject): Change {
  if (channelAt(workspace, channel).isArchived) throw new SlackRefusal("is_archived");
  const { thread_ts: replyTo, ...draft } = messageSchema.parse({ ts: nextTs(workspace), ...fields, channel });
  const root = replyTo === undefined ? undefined : rootFor(workspace, channel, replyTo);
  const rootBefore = root && onWire(workspace, root);
  const team = teamOf(workspace, draft.user ?? "");
  const message: Message = { team, ...draft, ...(root && { thread_ts: root.ts }) };
  workspace.messages.push(message);

  const wire = onWire(workspace, message);
  if (message.subtype === "thread_broadcast") wire.root = rootBefore;
  const events = raise(workspace, channel, "message", wire);
  if (message.bot_id !== IDS.bot && message.text.includes(`<@${IDS.botUser}>`)) {
    events.push(...raise(workspace, channel, "app_mention", wire));
  }
  if (root && rootBefore) events.push(...raiseChanged(workspace, root, rootBefore));
  changed(workspace);
  return { message, events };
}

export function editMessage(workspace: Workspace, ref: MessageRef, fields: Partial<Message>): Change {
  const message = messageAt(workspace, ref);
  const previous = onWire(workspace, message);
  const edited = { user: message.bot_id ?? message.user ?? "", ts: nextTs(workspace) };
  Object.assign(message, { edited }, fields);
  changed(workspace);
  return { message, events: raiseChanged(workspace, message, previous) };
}

/** Removes the message, and its replies if it has any. */
export function eraseMessage(workspace: Workspace, ref: MessageRef): Change {
  const message = messageAt(workspace, ref);
  const previous_message = onWire(workspace, message);
  const gone = new Set([message, ...(isReply(message) ? [] : repliesTo(workspace, message))]);
  workspace.messages = workspace.messages.filter((other) => !gone.has(other));
  changed(workspace);
  const deletion = { subtype: "message_deleted", hidden: true, deleted_ts: message.ts, previous_message };
  return {
    message,
    events: raise(workspace, ref.channel, "message", { ...deletion, ts: nextTs(workspace) }),
  };
}

export function deleteMessage(workspace: Workspace, ref: MessageRef): Change {
  if (repliesTo(workspace, ref).length === 0) return eraseMessage(workspace, ref);
  const message = messageAt(workspace, ref);
  const previous = onWire(workspace, message);
  const tombstone: Message = {
    channel: message.channel,
    ts: message.ts,
    subtype: "tombstone",
    user: "USLACKBOT",
    text: "This message was deleted.",
  };
  workspace.messages = workspace.messages.map((other) => (other === message ? tombstone : other));
  changed(workspace);
  return { message: tombstone, events: raiseChanged(workspace, tombstone, previous) };
}

export function setReaction(
  workspace: Workspace,
  ref: MessageRef,
  { user, name, on }: { user: string; name: string; on: boolean },
): Change {
  if (!/^[a-z0-9_+'-]{1,100}(::skin-tone-[2-6])?$/.test(name)) throw new SlackRefusal("invalid_name");
  const message = messageAt(workspace, ref);
  const reactions = message.reactions ?? [];
  const reaction = reactions.find((other) => other.name === name) ?? { name, users: [], count: 0 };
  if (reaction.users.includes(user) === on) throw new SlackRefusal(on ? "already_reacted" : "no_reaction");

  if (reaction.count === 0) reactions.push(reaction);
  reaction.users = on ? [...reaction.users, user] : reaction.users.filter((other) => other !== user);
  reaction.count = reaction.users.length;
  message.reactions = reactions.filter(({ count }) => count > 0);
  if (message.reactions.length === 0) delete message.reactions;
  changed(workspace);

  const item = { type: "message", channel: ref.channel, ts: ref.ts };
  const fields = { user, reaction: name, item, item_user: message.user };
  return {
    message,
    events: raise(workspace, ref.channel, on ? "reaction_added" : "reaction_removed", fields),
  };
}

export function postEphemeral(
  workspace: Workspace,
  recipient: string,
  channel: string,
  fields: JsonObject,
): string {
  const message = messageSchema.parse({ ...OUR_BOT, ...fields, channel, ts: nextTs(workspace) });
  workspace.ephemerals.push({ ...message, recipient });
  changed(workspace);
  return message.ts;
}
