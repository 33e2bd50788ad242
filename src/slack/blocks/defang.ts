import { isIPv6 } from "node:net";
import ipaddr from "ipaddr.js";
import { parse } from "tldts";
import type { CaseFile } from "../../domain/case.js";
import { sourceText } from "../../domain/ids.js";
import { domainsIn } from "../../domain/indicators/find.js";
import { ownNames } from "../../report/own-names.js";

const WEB_SCHEME = /(h)tt(ps?)(?=:\/\/)/gi;
const SLACK_TOKEN = /<(@|#(?=[A-Z0-9])|!(?=channel|here|everyone|group|subteam|date))/gi;
const BROADCAST = /@(?=(?:channel|here|everyone|group)\b)/gi;
const BRACKETED_SCHEME = /(<[a-z][a-z+.-]{0,15}|mailto):(?=\S)/gi;
const IPV4 = /(?<!\d)(?:\d{1,3}\.){3}\d{1,3}(?!\d)/g;
const IPV6 = /(?<![\w:])[\da-f]{4}:[\da-f:]{1,40}(?![\w:])/gi;
const DOTTED_WORD = /[\p{L}\p{M}\p{N}_.@-]+/gu;
const LEADING_NAME = /^(?:xn--[a-z\d-]+|[a-z\d]+|[\p{L}\p{M}]+)/iu;
const FULL_STOP = /\.{1,3}$/;
const FIELD_ROOTS =
  "user actor target source destination client server host device process file event cloud dns http url request";
const FIELD_NAME = new RegExp(String.raw`^(?:${FIELD_ROOTS.replaceAll(" ", "|")})\.|^[a-z]+(?:[A-Z]|_[a-z])`);

const PRIVATE_RANGES = ["private", "loopback", "linkLocal", "uniqueLocal", "carrierGradeNat", "unspecified"];
const RESERVED_ENDINGS = new Set(["example", "invalid", "onion", "test"]);
/** Top-level domains that in logs are far more often the end of a file's or a field's name. */
const NAME_ENDINGS = new Set(
  "py sh md rs pl pm so ps tf ko java zip mov cab pub name id data target".split(" "),
);

/** Breaks up whatever Slack could read as a mention, even once it is pasted into another message. */
export function withoutMentions(text: string): string {
  return text.replace(SLACK_TOKEN, "<[$1]").replace(BROADCAST, "[@]");
}

/** Breaks up mentions, and links with a scheme. Names and addresses stay. */
function disarm(text: string): string {
  return withoutMentions(
    text
      .replace(WEB_SCHEME, "$1xx$2")
      .replaceAll("[://]", "://")
      .replaceAll("://", "[://]")
      .replace(BRACKETED_SCHEME, "$1[:]"),
  );
}

/** Breaks up outside indicators. Private addresses, our own names, `setup.py` and `user.email` are kept. */
export function defang(text: string, isOurs: (name: string) => boolean = () => false): string {
  return disarm(text)
    .replace(IPV4, (address) => (isPrivate(address) ? address : address.replace(/\.(?=\d+$)/, "[.]")))
    .replace(IPV6, (address) =>
      isIPv6(address) && !isPrivate(address) ? address.replace(":", "[:]") : address,
    )
    .replace(DOTTED_WORD, (word, start: number, whole: string) => {
      const before = whole.slice(Math.max(0, start - 4), start);
      const isInUrl = before === "://]" || before.endsWith("//");
      const isOutside = isInUrl || isHostName(word, before, whole.charAt(start + word.length));
      return isOutside && (isInUrl || !isOurs(word.replace(FULL_STOP, ""))) ? breakUp(word) : word;
    });
}

/** The report as a file. Its quotes are in code spans, which never become links, and stay as they are. */
export function defangReport(markdown: string, file: CaseFile): string {
  const [isOurs, sources] = [ownNames(file), sourceText(file)];
  const isQuote = (part: string): boolean => part.startsWith("`") && isQuotationOf(sources, part);
  const parts = markdown.split(/(`[^`\n]+`)/);
  return parts.map((part) => (isQuote(part) ? withoutMentions(part) : defang(part, isOurs))).join("");
}

/** `marked` has its quotation marks, and may have been cut short. */
export function isQuotationOf(sources: string, marked: string): boolean {
  return sources.includes(marked.slice(1, -1).replace(/…$/, ""));
}

/** For a message's top-level text, where Slack may link whatever looks like a domain, unless it is code. */
export function unlinked(text: string): string {
  return disarm(text)
    .replaceAll("`", "'")
    .replace(DOTTED_WORD, (word) => {
      const name = word.replace(FULL_STOP, "");
      return breakUp(name) === name ? word : `\`${name}\`${word.slice(name.length)}`;
    });
}

function isPrivate(address: string): boolean {
  return ipaddr.isValid(address) && PRIVATE_RANGES.includes(ipaddr.parse(address).range());
}

function isHostName(word: string, before: string, after: string): boolean {
  const labels = word.split(".").filter((label) => label !== "");
  const ending = endingOf(labels.at(-1) ?? "");
  if (after === "/" || /^www\.|@/i.test(word)) return true;
  if (labels.length < 2 || !isTopLevelDomain(ending) || NAME_ENDINGS.has(ending)) return false;
  // Most newer endings are ordinary words, which end the names of fields and files too.
  return !(FIELD_NAME.test(word) || /[\\/]$/.test(before)) || domainsIn(word).length > 0;
}

/** Every dot that could end a domain is broken, or `shop.co[.]uk` would leave `shop.co` to be linked. */
function breakUp(word: string): string {
  const [first = "", ...labels] = word.split(".");
  const dotted = labels.map((label) => (isTopLevelDomain(endingOf(label)) ? `[.]${label}` : `.${label}`));
  const broken = first + dotted.join("");
  return broken === word ? word : broken.replaceAll("@", "[@]");
}

function endingOf(label: string): string {
  return LEADING_NAME.exec(label)?.[0].toLowerCase() ?? "";
}

function isTopLevelDomain(ending: string): boolean {
  if (ending.length < 2 || ending.length > 63) return false;
  if (RESERVED_ENDINGS.has(ending) || ending.startsWith("xn--")) return true;
  return parse(`a.${ending}`, { extractHostname: false }).isIcann === true;
}
