import { isIPv6 } from "node:net";
import { parse } from "tldts";

const WEB_SCHEME = /(h)tt(ps?)(?=:\/\/)/gi;
const SLACK_TOKEN = /<(@|#(?=[A-Z0-9])|!(?=channel|here|everyone|group|subteam|date))/gi;
const BROADCAST = /@(?=(?:channel|here|everyone|group)\b)/gi;
const BRACKETED_SCHEME = /(<[a-z][a-z+.-]{0,15}|mailto):(?=\S)/gi;
const IPV4 = /(?<!\d)((?:\d{1,3}\.){2}\d{1,3})\.(?=\d{1,3}(?!\d))/g;
const IPV6 = /(?<![\w:])[\da-f]{4}:[\da-f:]{1,40}(?![\w:])/gi;
const DOTTED_WORD = /[\p{L}\p{M}\p{N}_.@-]+/gu;
const LEADING_NAME = /^(?:xn--[a-z\d-]+|[a-z\d]+|[\p{L}\p{M}]+)/iu;

const RESERVED_ENDINGS = new Set(["example", "invalid", "onion", "test"]);
/** Top-level domains that in logs are far more often the end of a file's or a field's name. */
const NAME_ENDINGS = new Set(
  "py sh md rs pl pm so ps tf ko java zip mov cab pub name id data target".split(" "),
);

/** Breaks up whatever Slack could read as a mention or a link with a scheme. Names and addresses stay. */
export function disarm(text: string): string {
  return text
    .replace(WEB_SCHEME, "$1xx$2")
    .replaceAll("[://]", "://")
    .replaceAll("://", "[://]")
    .replace(BRACKETED_SCHEME, "$1[:]")
    .replace(SLACK_TOKEN, "<[$1]")
    .replace(BROADCAST, "[@]");
}

/** For blocks and files, which Slack does not search for links: `setup.py` and `user.name` are kept. */
export function defang(text: string): string {
  return defangAddresses(disarm(text)).replace(DOTTED_WORD, (word, start: number, whole: string) => {
    const before = whole.slice(Math.max(0, start - 4), start);
    const after = whole.slice(start + word.length, start + word.length + 2);
    return isHostName(word, before, after) ? breakUp(word) : word;
  });
}

/** For a message's top-level text, where Slack may link anything that looks like a domain. */
export function defangStrictly(text: string): string {
  return defangAddresses(disarm(text)).replace(DOTTED_WORD, breakUp);
}

function defangAddresses(text: string): string {
  return text
    .replace(IPV4, "$1[.]")
    .replace(IPV6, (address) => (isIPv6(address) ? address.replace(":", "[:]") : address));
}

function isHostName(word: string, before: string, after: string): boolean {
  const labels = word.split(".").filter((label) => label !== "");
  const ending = endingOf(labels.at(-1) ?? "");
  const isUsedAsHost =
    before === "://]" || before.endsWith("//") || after.startsWith("/") || /^www\.|@/i.test(word);
  return isUsedAsHost || (labels.length > 1 && isTopLevelDomain(ending) && !NAME_ENDINGS.has(ending));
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
