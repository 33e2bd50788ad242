import { WORKSPACE_URL } from "./directory.js";
import { isReply, type Message, type MessageRef } from "./records.js";

export function permalinkOf(message: Message): string {
  const link = `${WORKSPACE_URL}archives/${message.channel}/p${message.ts.replace(".", "")}`;
  return isReply(message) ? `${link}?thread_ts=${message.thread_ts}&cid=${message.channel}` : link;
}

/** Undefined for a link to anything but a message in the sandbox. */
export function linkedMessage(url: string): MessageRef | undefined {
  if (!url.startsWith(WORKSPACE_URL)) return undefined;
  const [, channel, seconds, micros] = /\/archives\/(\w+)\/p(\d{10})(\d{6})/.exec(url) ?? [];
  return channel ? { channel, ts: `${seconds}.${micros}` } : undefined;
}
