import type { MessageRef } from "../../domain/inbound.js";
import { decodeEntities, decodeMarkup } from "./markup.js";

export type Request =
  | { kind: "form" }
  | { kind: "help" }
  | { kind: "list" }
  | { kind: "precedents" }
  | { kind: "status" | "revoke"; caseId: number | null }
  | { kind: "link"; message: MessageRef; note: string }
  | { kind: "text"; text: string };

const ON_CASE = /^(status|revoke)(?:\s+(?:case\s+)?#?(\d+))?$/i;
const TOKEN_OR_WORD = /<([^<>]*)>|[^\s<>]+/g;
/** A permalink's path. A reply's is the same, with its root in the query. */
const MESSAGE_PATH = /^\/archives\/([A-Z0-9]+)\/p(\d+)(\d{6})\/?$/;

/** What `/investigate TEXT` asks for. A keyword counts only alone: "list of odd logins" is a case. */
export function readCommandText(wireText: string): Request {
  const text = decodeMarkup(wireText).trim();
  const keyword = text.toLowerCase();
  if (keyword === "") return { kind: "form" };
  if (keyword === "help" || keyword === "list" || keyword === "precedents") return { kind: keyword };
  const [, verb, number] = ON_CASE.exec(keyword) ?? [];
  if (verb === "status" || verb === "revoke")
    return { kind: verb, caseId: number === undefined ? null : Number(number) };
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
