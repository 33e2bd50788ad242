import { IDS, isDirect } from "../directory.js";
import { onWire } from "../messages.js";
import { isReply, type Channel, type JsonObject, type Message } from "../records.js";
import { SlackRefusal } from "../refusal.js";
import {
  hasBot,
  isAt,
  joinedChannel,
  kindOf,
  openDirect,
  repliesTo,
  requireScope,
  visibleChannel,
} from "../workspace.js";
import { flag, optional, paginate, read, required, type Call, type Method } from "./method.js";

function channelOnWire(channel: Channel): JsonObject {
  if (isDirect(channel.id)) return { id: channel.id, is_im: true, user: channel.members[0] };
  return {
    id: channel.id,
    name: channel.name,
    name_normalized: channel.name,
    is_channel: true,
    is_im: false,
    is_mpim: false,
    is_private: channel.isPrivate,
    is_archived: channel.isArchived,
    is_member: hasBot(channel),
    is_shared: channel.isExternal,
    is_ext_shared: channel.isExternal,
    is_pending_ext_shared: false,
    context_team_id: IDS.team,
  };
}

function channelFor({ workspace, args }: Call, access: "read" | "history"): Channel {
  const { channel: id } = read(args, { channel: required });
  const channel = visibleChannel(workspace, id);
  requireScope(workspace, `${kindOf(channel)}:${access}`);
  return access === "history" ? joinedChannel(workspace, id) : channel;
}

const KIND_OF_TYPE = new Map([
  ["public_channel", "channels"],
  ["private_channel", "groups"],
  ["im", "im"],
  ["mpim", "mpim"],
]);

function withoutMembership(channel: Channel): JsonObject {
  const { is_member: _isMember, ...rest } = channelOnWire(channel);
  return rest;
}

function listChannels(call: Call, keep: (channel: Channel) => boolean, show = channelOnWire): JsonObject {
  const wanted = read(call.args, { types: required.default("public_channel"), exclude_archived: flag });
  const types = wanted.types.split(",").map((type) => type.trim());
  const kinds = types.map((type) => KIND_OF_TYPE.get(type));
  for (const kind of kinds) {
    if (!kind) throw new SlackRefusal("invalid_types");
    requireScope(call.workspace, `${kind}:read`);
  }
  const channels = [...call.workspace.channels.values()]
    .filter((channel) => kinds.includes(kindOf(channel)))
    .filter((channel) => !channel.isPrivate || hasBot(channel))
    .filter((channel) => !(wanted.exclude_archived && channel.isArchived) && keep(channel));
  const { page, response_metadata } = paginate(call, channels, ({ id }) => id);
  return { channels: page.map(show), response_metadata };
}

function micros(ts: string): number {
  const [seconds = "", fraction = ""] = ts.split(".");
  return Number(seconds + fraction.padEnd(6, "0").slice(0, 6));
}

function inRange({ args }: Call): (message: Message) => boolean {
  const { oldest, latest, inclusive } = read(args, { oldest: optional, latest: optional, inclusive: flag });
  const from = oldest ? micros(oldest) : 0;
  const to = latest ? micros(latest) : Infinity;
  if (Number.isNaN(from)) throw new SlackRefusal("invalid_ts_oldest");
  if (Number.isNaN(to)) throw new SlackRefusal("invalid_ts_latest");
  return ({ ts }) =>
    inclusive ? micros(ts) >= from && micros(ts) <= to : micros(ts) > from && micros(ts) < to;
}

/** `lead` comes first on every page. */
function pageOfMessages(call: Call, messages: Message[], lead: Message[] = []): JsonObject {
  const { include_all_metadata } = read(call.args, { include_all_metadata: flag });
  const { page, ...more } = paginate(call, messages.filter(inRange(call)), ({ ts }) => ts);
  return {
    messages: [...lead, ...page].map((one) => onWire(call.workspace, one, include_all_metadata)),
    ...more,
  };
}

export const conversationMethods: Record<string, Method> = {
  "conversations.info": (call) => ({ channel: channelOnWire(channelFor(call, "read")) }),

  "conversations.open"({ workspace, args }) {
    const { users, return_im } = read(args, { users: required, return_im: flag });
    requireScope(workspace, users.includes(",") ? "mpim:write" : "im:write");
    const channel = openDirect(workspace, users);
    return { channel: return_im ? channelOnWire(channel) : { id: channel.id } };
  },

  "conversations.list": (call) => listChannels(call, () => true),

  "users.conversations"(call) {
    const { user = IDS.botUser } = read(call.args, { user: optional });
    if (!call.workspace.users.has(user)) throw new SlackRefusal("user_not_found");
    return listChannels(call, ({ members }) => members.includes(user), withoutMembership);
  },

  "conversations.members"(call) {
    const { page, response_metadata } = paginate(call, channelFor(call, "read").members, (id) => id);
    return { members: page, response_metadata };
  },

  "conversations.history"(call) {
    const { id } = channelFor(call, "history");
    const messages = call.workspace.messages.filter(
      (message) => message.channel === id && (!isReply(message) || message.subtype === "thread_broadcast"),
    );
    return pageOfMessages(call, messages.reverse());
  },

  "conversations.replies"(call) {
    const { id } = channelFor(call, "history");
    const { ts } = read(call.args, { ts: required });
    const message = call.workspace.messages.find(isAt({ channel: id, ts }));
    if (!message) throw new SlackRefusal("thread_not_found");
    // Slack repeats the message that was asked for on every page, whatever the range.
    return pageOfMessages(call, repliesTo(call.workspace, message), [message]);
  },
};
