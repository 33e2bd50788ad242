import type { MessageRef } from "../../domain/inbound.js";
import { readCommand, type Command } from "../../domain/read-command.js";
import { decodeEntities, decodeMarkup } from "./markup.js";

export type Request =
  | { kind: "form" }
  | { kind: "command"; command: Command; text: string }
  | { kind: "link"; message: MessageRef; note: string }
  | { kind: "text"; text: string };

const TOKEN_OR_WORD = /<([^<>]*)>|[^\s<>]+/g;
/** A permalink's path. A reply's is the same, with its root in the query. */
const MESSAGE_PATH = /^\/archives\/([A-Z0-9]+)\/p(\d+)(\d{6})\/?$/;

/** What `/investigate TEXT` asks for. */
export function readCommandText(wireText: string): Request {
  const text = decodeMarkup(wireText).trim();
  if (text === "") return { kind: "form" };
  const command = readCommand(text, "channel");
  if (command) return { kind: "command", command, text };
  return readLink(wireText) ?? { kind: "text", text };
}

function readLink(wireText: string): Request | null {
  for (const match of wireText.matchAll(TOKEN_OR_WORD)) {
    const [target = ""] = (match[1] ?? match[0]).split("|");
    const message = linkedMessage(decodeEntities(target));
    if (message === null) continue;
    const before = wireText.slice(0, match.index).trim();
    const after = wireText.slice(match.index + match[0].length).trim();
    return { kind: "link", message, note: decodeMarkup(`${before} ${after}`).trim() };
  }
  return null;
}

function linkedMessage(address: string): MessageRef | null {
  if (!/^https?:/.test(address) || !URL.canParse(address)) return null;
  const [, channel, seconds, fraction] = MESSAGE_PATH.exec(new URL(address).pathname) ?? [];
  return channel === undefined ? null : { channel, ts: `${seconds}.${fraction}` };
}
