import { IDS, isDirect } from "../directory.js";
import { checkContent, checkMetadata } from "../limits.js";
import {
  deleteMessage,
  editMessage,
  onWire,
  OUR_BOT,
  postEphemeral,
  postMessage,
  setReaction,
} from "../messages.js";
import { permalinkOf } from "../permalink.js";
import type { Channel, JsonObject, Message } from "../records.js";
import { SlackRefusal } from "../refusal.js";
import {
  joinedChannel,
  messageAt,
  openDirect,
  requireScope,
  visibleChannel,
  type Workspace,
} from "../workspace.js";
import { flag, optional, read, required, type Call, type Method } from "./method.js";

/** In UTF-8, though Slack's documentation speaks of characters. */
const UPDATE_TEXT_BYTES = 4000;

function writableChannel(workspace: Workspace, idOrName: string): Channel {
  requireScope(workspace, "chat:write");
  const wanted = idOrName.replace(/^#/, "");
  const named = [...workspace.channels.values()].find(({ id, name }) => name === wanted && !isDirect(id));
  return joinedChannel(workspace, named?.id ?? idOrName);
}

/** Only a new message can be addressed to a person. Later calls need the channel id in the answer. */
function destination(workspace: Workspace, to: string): Channel {
  const channel = writableChannel(workspace, workspace.users.has(to) ? openDirect(workspace, to).id : to);
  if (isDirect(channel.id) && !workspace.settings.messagesTab)
    throw new SlackRefusal("messages_tab_disabled");
  return channel;
}

function answerWith(workspace: Workspace, message: Message, warning: string | undefined): JsonObject {
  const warnings = warning && { warning, response_metadata: { warnings: [warning] } };
  return { channel: message.channel, ts: message.ts, message: onWire(workspace, message, true), ...warnings };
}

function ownMessage({ workspace, args }: Call, refusal: string): Message {
  requireScope(workspace, "chat:write");
  const ref = read(args, { channel: required, ts: required });
  joinedChannel(workspace, ref.channel);
  const message = messageAt(workspace, ref);
  if (message.bot_id !== IDS.bot) throw new SlackRefusal(refusal);
  return message;
}

function replacesRichText(before: JsonObject[] = [], after: JsonObject[] = []): boolean {
  const isRich = ({ type }: JsonObject): boolean => type === "rich_text";
  return before.length > 0 && after.length > 0 && before.every(isRich) && !after.some(isRich);
}

function react(on: boolean): Method {
  return ({ workspace, args, echo }) => {
    requireScope(workspace, "reactions:write");
    const { channel, timestamp, name } = read(args, {
      channel: required,
      timestamp: required,
      name: required,
    });
    joinedChannel(workspace, channel);
    echo(setReaction(workspace, { channel, ts: timestamp }, { user: IDS.botUser, name, on }).events);
    return {};
  };
}

export const chatMethods: Record<string, Method> = {
  "chat.postMessage"({ workspace, args, echo }) {
    const to = read(args, { channel: required, thread_ts: optional, reply_broadcast: flag });
    const channel = destination(workspace, to.channel);
    const { metadata, warning } = checkMetadata(args.metadata);
    const { message, events } = postMessage(workspace, channel.id, {
      ...OUR_BOT,
      ...checkContent(args),
      ...(metadata && { metadata }),
      ...(to.thread_ts && { thread_ts: to.thread_ts }),
      ...(to.thread_ts && to.reply_broadcast && { subtype: "thread_broadcast" }),
    });
    echo(events);
    return answerWith(workspace, message, warning);
  },

  "chat.update"(call) {
    const { workspace, args, echo } = call;
    const message = ownMessage(call, "cant_update_message");
    const content = checkContent(args);
    if (Buffer.byteLength(content.text) > UPDATE_TEXT_BYTES) throw new SlackRefusal("msg_too_long");
    if (replacesRichText(message.blocks, content.blocks)) throw new SlackRefusal("block_mismatch");
    const { metadata, warning } = checkMetadata(args.metadata);
    // Blocks that are left out are removed; metadata that is left out is kept.
    echo(
      editMessage(workspace, message, { blocks: undefined, ...content, ...(metadata && { metadata }) })
        .events,
    );
    return { ...answerWith(workspace, message, warning), text: message.text };
  },

  "chat.delete"(call) {
    const message = ownMessage(call, "cant_delete_message");
    call.echo(deleteMessage(call.workspace, message).events);
    return { channel: message.channel, ts: message.ts };
  },

  "chat.postEphemeral"({ workspace, args }) {
    const { user, thread_ts, ...to } = read(args, { channel: required, user: required, thread_ts: optional });
    const channel = writableChannel(workspace, to.channel);
    if (!channel.members.includes(user)) throw new SlackRefusal("user_not_in_channel");
    return { message_ts: postEphemeral(workspace, user, channel.id, { ...checkContent(args), thread_ts }) };
  },

  "chat.getPermalink"({ workspace, args }) {
    const { channel, message_ts } = read(args, { channel: required, message_ts: required });
    visibleChannel(workspace, channel);
    return { channel, permalink: permalinkOf(messageAt(workspace, { channel, ts: message_ts })) };
  },

  "reactions.add": react(true),
  "reactions.remove": react(false),

  "reactions.get"({ workspace, args }) {
    requireScope(workspace, "reactions:read");
    const { channel, timestamp } = read(args, { channel: required, timestamp: required });
    joinedChannel(workspace, channel);
    const message = onWire(workspace, messageAt(workspace, { channel, ts: timestamp }));
    return { type: "message", channel, message };
  },
};
