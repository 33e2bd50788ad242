// Turns what a person types into the text that Slack would send.
import { parse as parseHost } from "tldts";
import type { Directory } from "./directory.js";

const MENTION_TOKEN = /(<[@#][A-Z0-9]{2,30}>|<!subteam\^[A-Z0-9]{2,30}>)/;
const LEADING = "([{<\"'*_~";
const TRAILING = ".,;:!?)]}>\"'*_~";

function encode(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function isDomain(host: string): boolean {
  return host.length < 254 && /^[a-z0-9.-]+\.[a-z]+$/i.test(host) && parseHost(host).isIcann === true;
}

function mention(directory: Directory, word: string, withNames: boolean): string | undefined {
  const name = word.slice(1).toLowerCase();
  if (word.startsWith("#")) {
    const channel = [...directory.channels.values()].find((other) => other.name === name);
    return channel && `<#${channel.id}|${channel.name}>`;
  }
  if (!word.startsWith("@")) return undefined;
  if (["here", "channel", "everyone"].includes(name)) return `<!${name}>`;
  const user = [...directory.users.values()].find((other) => other.name === name);
  if (user) return withNames ? `<@${user.id}|${user.name}>` : `<@${user.id}>`;
  const group = [...directory.groups.values()].find((other) => other.handle === name);
  return group && `<!subteam^${group.id}|@${group.handle}>`;
}

function link(word: string): string | undefined {
  if (/[<>|]/.test(word)) return undefined;
  const text = encode(word);
  if (/^https?:\/\/./i.test(word)) return `<${text}>`;
  const [mailbox, host, ...rest] = word.split("@");
  if (mailbox && host && rest.length === 0 && isDomain(host)) return `<mailto:${text}|${text}>`;
  return isDomain(word.split("/")[0] ?? "") ? `<http://${text}|${text}>` : undefined;
}

function markUpWord(directory: Directory, word: string, withNames: boolean): string {
  let start = 0;
  let end = word.length;
  while (start < end && LEADING.includes(word.charAt(start))) start++;
  while (end > start && TRAILING.includes(word.charAt(end - 1))) end--;
  const core = word.slice(start, end);
  const marked = mention(directory, core, withNames) ?? link(core) ?? encode(core);
  return encode(word.slice(0, start)) + marked + encode(word.slice(end));
}

/** A slash command's mentions carry names (`<@U0MAYA|maya>`); a message's do not. */
export function markUp(directory: Directory, typed: string, withNames = false): string {
  const markUpWords = (text: string): string =>
    text.replace(/[^\s`]+/g, (word) => markUpWord(directory, word, withNames));
  // Splitting on a capture group leaves the ready-made tokens at the odd positions.
  const parts = typed.split(MENTION_TOKEN);
  return parts.map((part, index) => (index % 2 === 1 ? part : markUpWords(part))).join("");
}
