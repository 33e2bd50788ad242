import { randomBytes } from "node:crypto";
import { directChannel, Directory, IDS, isDirect } from "./directory.js";
import type { Installation } from "./manifest.js";
import { isReply } from "./records.js";
import type { Channel, Ephemeral, Message, MessageRef, UploadedFile, View } from "./records.js";
import { SlackRefusal } from "./refusal.js";

export interface Settings extends Installation {
  ackTimeoutMs: number;
  retryDelaysMs: readonly number[];
  maxPageSize: number;
}

/** Where a `response_url` posts. */
export interface Responder {
  user: string;
  channel: string;
  /** The message that `replace_original` acts on. */
  sourceTs?: string;
  usesLeft: number;
  expiresAt: number;
}

/** All of the stand-in's state. */
export class Workspace extends Directory {
  /** Oldest first. */
  messages: Message[] = [];
  ephemerals: Ephemeral[] = [];
  files: UploadedFile[] = [];
  /** Uploads that have not been completed. */
  readonly uploads = new Map<string, { name: string; content?: string }>();
  /** At most one modal and one Home tab for each user. */
  views: View[] = [];
  readonly triggers = new Map<string, { user: string; expiresAt: number; used: boolean }>();
  readonly responders = new Map<string, Responder>();
  /** Deleted roots whose replies land in the channel. */
  readonly strayRoots = new Set<string>();
  lastMicros = 0;
  readonly listeners = new Set<() => void>();

  constructor(
    readonly settings: Settings,
    readonly origin: string,
  ) {
    super();
  }
}

export function changed(workspace: Workspace): void {
  for (const listener of workspace.listeners) listener();
}

export function newId(prefix: string): string {
  return prefix + randomBytes(8).toString("hex").toUpperCase();
}

export function nextTs(workspace: Workspace): string {
  workspace.lastMicros = Math.max(workspace.lastMicros + 1, Date.now() * 1000);
  const digits = String(workspace.lastMicros);
  return `${digits.slice(0, -6)}.${digits.slice(-6)}`;
}

export function appendToLog<T>(log: T[], entry: T): void {
  if (log.push(entry) > 10_000) log.shift();
}

export function isAt(ref: MessageRef): (message: MessageRef) => boolean {
  return (message) => message.channel === ref.channel && message.ts === ref.ts;
}

export function messageAt(workspace: Workspace, ref: MessageRef): Message {
  const message = workspace.messages.find(isAt(ref));
  if (!message) throw new SlackRefusal("message_not_found");
  return message;
}

export function repliesTo(workspace: Workspace, root: MessageRef): Message[] {
  return workspace.messages.filter(
    (message) => message.channel === root.channel && message.thread_ts === root.ts && isReply(message),
  );
}

export function channelAt(workspace: Workspace, id: string): Channel {
  const channel = workspace.channels.get(id);
  if (!channel) throw new SlackRefusal("channel_not_found");
  return channel;
}

export function hasBot(channel: Channel): boolean {
  return channel.members.includes(IDS.botUser);
}

/** A private channel does not exist for a bot that is not in it. */
export function visibleChannel(workspace: Workspace, id: string): Channel {
  const channel = channelAt(workspace, id);
  if (channel.isPrivate && !hasBot(channel)) throw new SlackRefusal("channel_not_found");
  return channel;
}

export function joinedChannel(workspace: Workspace, id: string): Channel {
  const channel = visibleChannel(workspace, id);
  if (!hasBot(channel)) throw new SlackRefusal("not_in_channel");
  return channel;
}

/** The word for the channel's kind in the names of scopes and events. */
export function kindOf({ id, isPrivate }: Channel): "im" | "groups" | "channels" {
  if (isDirect(id)) return "im";
  return isPrivate ? "groups" : "channels";
}

export function openDirect(workspace: Workspace, userId: string): Channel {
  const user = workspace.users.get(userId);
  if (!user) throw new SlackRefusal("user_not_found");
  if (user.kind === "bot") throw new SlackRefusal("cannot_dm_bot");
  if (user.kind === "deactivated") throw new SlackRefusal("user_disabled");
  const channel = directChannel(userId);
  workspace.channels.set(channel.id, channel);
  return channel;
}

export function requireScope(workspace: Workspace, scope: string): void {
  if (!workspace.settings.scopes.includes(scope)) throw new SlackRefusal("missing_scope", [scope]);
}
