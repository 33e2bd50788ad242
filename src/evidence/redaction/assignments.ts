import { secretsInValue } from "./named-value.js";
import { kindOfName, NAME_ENDING } from "./names.js";
import { anyOf, type Detector, matchAt, shifted, type Span } from "./span.js";
import { looksRandom, readValue, type Value } from "./values.js";

const QUOTE = String.raw`(?:""|\\{0,15}["']|&quot;|\\{1,8}u0022)`;
const GAP = String.raw`(?:[ \t]|\\{1,8}t){0,40}`;
const CLOSE_TAG = String.raw`(?:>|&gt;|\\{1,8}u003e)`;
const PUNCTUATION = String.raw`(?:&(?:quot|lt|gt);|\\[nrt]|\/(?:name|key)|[^a-z\d]){1,60}?`;
const SIGN = String.raw`${QUOTE}?\]?${GAP}(?::=|=>|=(?!=)|:(?!:))${GAP}`;

type Link = "pair" | "element" | "sign" | "encoded" | "prose" | "space";

/** What can stand between a name and its value, in the order in which they are tried. */
const LINKS: [Link, RegExp][] = [
  ["pair", new RegExp(`${PUNCTUATION}(?:parameter|new|-)?value(?:${SIGN}|${CLOSE_TAG}| )`, "iy")],
  ["element", new RegExp(`(?:${QUOTE}| [\\w:]{1,30}=[^<>]{1,200}?)?${CLOSE_TAG}(?:<!\\[CDATA\\[)?`, "iy")],
  ["sign", new RegExp(`${SIGN}(?:\\[(?=${QUOTE}))?`, "y")],
  ["encoded", /%3D|%22%3A%22/iy],
  ["prose", / (?:is|was):? /y],
  ["space", new RegExp(`${QUOTE}, ?(?=${QUOTE})|[ \\t]{1,40}`, "y")],
];

const NAME_END = new RegExp(`(?:${NAME_ENDING.source})(?![\\w-])`, "gi");
const NAME_CHARACTER = /[\w.-]/;
const ELEMENT_TEXT = /(?:(?!&lt;\/|\\{1,8}u003c|\]\]>)[^<\r\n]){0,8192}(?=<\\?\/|&lt;\/|\\+u003c|\]\]>)/iy;
const ENCODED_VALUE = /(?:(?!%2[26])[\w%.~*!+-]){0,8192}/y;
const HEADER_VALUE = /(?:(?!\\{1,8}[nr"']|&quot;)[^\r\n"']|(?<==)"[^\s";]{1,4096}"){0,8192}/y;
const SCHEME_AND_CREDENTIAL = /[A-Za-z]{3,10} +(?:[\w.~+/=:\ue000-]|\\\/){1,8192}/y;

/** Enough of a value to judge it. Reading each one in full would be quadratic when many are passed over. */
const PREVIEW = 200;

/** What follows `password:` in an error message, a prompt or a type declaration. */
const ORDINARY_WORD = anyOf(
  [
    /^(?:the|an?|is|was|not|for|to|must|cannot|can't|could|does|please|user|password|permission|access)$/,
    /^(?:invalid|incorrect|wrong|bad|missing|unknown|unable|error|failed|failure|expired|denied|changed)$/,
    /^(?:authentication|connection|success|successful|ok|sorry|string|str|bytes|text|any|await|new)$/,
  ],
  "i",
);
const CODE = anyOf([
  /^[A-Za-z_][A-Za-z_.:]{0,80}(?:\(|\[["'$]|\[$)|^(?:[({]|@[({]|\[[A-Za-z.]{1,80}\]|[|>][+-]?$|\[$)/,
  /^(?:process|os|env|self|this|var|local|config|settings|args|req|request|secrets|options)\.[A-Za-z_]/,
  /^(?:Get|New|Read|ConvertTo|ConvertFrom)-[A-Z]/,
]);

interface Naming {
  name: string;
  kind: string;
  /** The character before the name. */
  before: string;
  link: Link;
  linkText: string;
  valueAt: number;
}

/** Secrets that follow their name: `password=x`, `"token": "x"`, `<Secret>x</Secret>`, `--api-key x`. */
export const assignments: Detector = {
  hint: /pass|pw|psk|secret|token|key(?!word)|auth(?:orization)?\b|cookie|sig(?:nature)?\b/,
  find(text) {
    const found: Span[] = [];
    for (let match = matchAt(NAME_END, text, 0); match;) {
      const nameEnd = match.index + match[0].length;
      const naming = namingAt(text, nameEnd);
      const { spans, next } = naming ? secretsAfter(text, naming) : { spans: [], next: 0 };
      for (const span of spans) found.push(span);
      match = matchAt(NAME_END, text, Math.max(nameEnd, next));
    }
    return found;
  },
};

function namingAt(text: string, nameEnd: number): Naming | null {
  let start = nameEnd;
  while (start > 0 && nameEnd - start < 80 && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  const startsWithEscape = /^(?:\\[nrt]|%[\dA-F]{2})/.exec(text.slice(Math.max(0, start - 1), start + 2));
  const written = text.slice(start, nameEnd);
  // In `\nPWD=` the `n` belongs to the escape.
  const name = startsWithEscape ? written.slice(startsWithEscape[0].length - 1) : written;
  const kind = kindOfName(name);
  if (kind === null) return null;

  for (const [link, pattern] of LINKS) {
    const linkText = matchAt(pattern, text, nameEnd)?.[0];
    if (linkText === undefined) continue;
    return { name, kind, before: text.charAt(start - 1), link, linkText, valueAt: nameEnd + linkText.length };
  }
  return null;
}

function secretsAfter(text: string, naming: Naming): { spans: Span[]; next: number } {
  const { name, kind } = naming;
  const preview = valueOf(text.slice(0, naming.valueAt + PREVIEW), naming);
  const isWhole = preview.text.length < PREVIEW / 2 && !naming.linkText.match(/(?:>|gt;|3e|\[)$/i);
  if (!isAssignment(naming, preview)) return { spans: [], next: 0 };
  const isPassedOver = kind !== "cookie" && secretsInValue(name, kind, preview.text).length === 0;
  if (isPassedOver && (isWhole || preview.text !== "") && kind !== "basic-auth")
    return { spans: [], next: 0 };

  const value = valueOf(text, naming);
  const spans = secretsInValue(name, kind, value.text).map((span) => shifted(span, value.start));
  return { spans, next: spans.length > 0 || !isWhole ? value.start + value.text.length : 0 };
}

function valueOf(text: string, { kind, link, linkText, valueAt }: Naming): Value {
  const matching = (pattern: RegExp): Value => {
    return { start: valueAt, quote: "", text: matchAt(pattern, text, valueAt)?.[0].trimEnd() ?? "" };
  };
  if (link === "encoded") return matching(ENCODED_VALUE);
  if (link === "element" || (link === "pair" && /(?<!=)>$|gt;$|3e$/i.test(linkText))) {
    return matching(ELEMENT_TEXT);
  }
  const value = readValue(text, valueAt);
  if (value.quote) return value;
  if (kind === "cookie") return matching(HEADER_VALUE);
  const isScheme = kind === "authorization" ? /^[a-z]{3,10}$/i : /^bearer$/i;
  return isScheme.test(value.text) ? matching(SCHEME_AND_CREDENTIAL) : value;
}

function isAssignment(naming: Naming, value: Value): boolean {
  const { name, kind, link, linkText } = naming;
  // The quote closes a string that the name was in, as in `{"prompt":"Password:","user":"maya"}`.
  if (value.quote && /^(?:\s*[,:+]\s*$|[,)}\]]*$|[}\]]+,|, ?\w+[:=] ?$|\s)/.test(value.text)) return false;
  if (link === "prose") return value.quote !== "" || looksRandom(value.text);
  if (link === "space") return isOption(naming, value);
  if (link !== "sign" || value.quote) return true;

  const isSpaced = /\s$|\\t$/.test(linkText);
  if (CODE.test(value.text) && (isSpaced || /^[\w.]+[([]|^(?:process|os)\./.test(value.text))) return false;
  if (linkText.includes("=")) {
    // In `password= user=maya` the password is empty.
    if (/^=\s/.test(linkText) && /^[\w-]+=[^=]/.test(value.text)) return false;
    return !isSpaced || (!ORDINARY_WORD.test(value.text) && !isVariableFor(name, value.text));
  }
  return isLabel(naming, value, isSpaced) && (kind !== "password" || !isVariableFor(name, value.text));
}

/** As in `this.password = password`. */
function isVariableFor(name: string, value: string): boolean {
  return /^[A-Za-z_.]+$/.test(value) && name.toLowerCase().endsWith(value.toLowerCase());
}

/** A colon also divides ARNs, follows a program's name in syslog, and joins the parts of an error. */
function isLabel({ name, kind, before }: Naming, { text }: Value, isSpaced: boolean): boolean {
  if (/^(?:ch|g|smb|ht|k)?passwd$/.test(name) && !(isSpaced && looksRandom(text) && !text.includes("("))) {
    return false;
  }
  if (kind === "cookie" || kind === "authorization") return true;
  if (!isSpaced && (before === ":" || (before === "/" && kind !== "password"))) return false;
  if (ORDINARY_WORD.test(text) || text.endsWith(":")) return false;
  const isPlainWord = /^(?:token|secret|pass)$/i.test(name);
  return isPlainWord || (!isSpaced && kind !== "password") ? looksRandom(text) : true;
}

function isOption({ name, kind, linkText }: Naming, value: Value): boolean {
  if (kind === "cookie" && !name.startsWith("-")) return false;
  if (/^--?[A-Za-z]/.test(name)) {
    const namesASecret = name === "--secret" && !looksRandom(value.text.replace(/-\d+$/, ""));
    return !namesASecret && !/^[-(|<>]/.test(value.text) && !ORDINARY_WORD.test(value.text);
  }
  if (linkText.includes(",")) return false;
  // SQL's `PASSWORD 'x'`, and settings such as `ENV API_KEY x` or `aws configure set aws_secret_access_key x`.
  if (name === "PASSWORD" && value.quote.endsWith("'")) return true;
  return name.includes("_") && looksRandom(value.text) && !/[=:]./.test(value.text);
}
