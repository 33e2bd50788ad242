import { basicAuth, escapedSpan } from "./named-value.js";
import { anyOf, type Detector, shifted, type Span, spanAt, spanEnding } from "./span.js";
import { couldBeSecret, looksRandom } from "./values.js";

/** Not inside a word, although it may follow an escape such as `\n` or `%20`. */
export const TOKEN_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}|\s-[a-z]))`;

/** Lengths are open-ended, so that a token that was cut short or has a newer format still goes. */
const TOKENS: [kind: string, prefix: RegExp, rest: RegExp][] = [
  ["jwt", /eyJ/, /[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*){1,3}/],
  ["jwt", /eyJ/, /[\w-]{8,}\.eyJ[\w-]*/],
  ["aws-session-token", /IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz|FQoDYXdz|AQoDYXdz/, /(?:[\w+/=]|\\\/|%2[BF]|%3D){20,}/],
  ["github-token", /gh[pousr]_|github_pat_/, /\w{20,}/],
  ["slack-token", /xox[abcdeoprs][-.]|xapp-/, /(?:xox[bp]-)?\d[A-Za-z\d-]{8,}/],
  ["stripe-key", /[sr]k_(?:live|test)_|whsec_/, /[A-Za-z\d]{10,}/],
  ["npm-token", /npm_/, /[A-Za-z\d]{30,}/],
  ["pypi-token", /pypi-AgE/, /[\w-]{30,}/],
  ["google-key", /AIza|GOCSPX-/, /[\w-]{24,}/],
  ["google-token", /ya29\./, /(?:[a-z]\.)?[\w-]{20,}/],
  ["anthropic-key", /sk-ant-/, /[\w-]{16,}/],
  ["openai-key", /sk-/, /(?:proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z\d]{20,}/],
];

function tokenDetector([kind, prefix, rest]: (typeof TOKENS)[number]): Detector {
  const pattern = new RegExp(`${TOKEN_START}(?:${prefix.source})(?:${rest.source})?`, "g");
  const whole = new RegExp(`^(?:${prefix.source})$`);
  return {
    hint: prefix,
    find(text) {
      const tokens = [...text.matchAll(pattern)].filter(([token]) => !whole.test(token));
      return tokens.map((match) => escapedSpan(match.index, match[0].replace(/\.$/, ""), kind));
    },
  };
}

const SLASH = String.raw`\\{0,4}\/`;
const WEBHOOK = new RegExp(
  String.raw`(?:hooks\.slack\.com${SLASH}(?:services|workflows|triggers)(?:${SLASH}[A-Z\d]{1,20}){1,3}` +
    String.raw`|discord(?:app)?\.com${SLASH}api${SLASH}webhooks${SLASH}\d{1,24})${SLASH}([\w-]{8,})`,
  "g",
);

/** The workspace and channel ids in the path stay. */
const webhooks: Detector = {
  hint: /hooks[./\\]/,
  find: (text) => [...text.matchAll(WEBHOOK)].map((match) => spanEnding(match, match[1] ?? "", "webhook")),
};

const URL_PASSWORD = new RegExp(
  String.raw`:${SLASH}${SLASH}[^\s:/?#"'<>]{0,256}:([^\s/"<>]{1,512}|(?!\d+\/)[\w+/=]{1,128})(?=@[\w[$.-])`,
  "g",
);

const urlPasswords: Detector = {
  hint: /\/[^\s:/]{0,256}:[^\s@]{1,512}@/,
  find(text) {
    return [...text.matchAll(URL_PASSWORD)].flatMap((match) => {
      const password = match[1] ?? "";
      const isPortAndQuery = /^\d+[?#,]/.test(password) && /[=,]/.test(password);
      if (isPortAndQuery || !couldBeSecret(password) || password === "x-oauth-basic") return [];
      return [escapedSpan(spanEnding(match, password, "password").start, password, "password")];
    });
  },
};

const CREDENTIAL = /(?:\b|(?<=\\[nrt]))(bearer|basic)(?: {1,4}|%20)((?:[\w.~+/-]|\\\/){8,}={0,2})/gi;

/** `Bearer x` and `Basic x` with no header name before them, where the words may also be prose. */
const authSchemes: Detector = {
  hint: /b(?:earer|asic)[ %]/,
  find(text) {
    return [...text.matchAll(CREDENTIAL)].flatMap((match): Span[] => {
      const [, scheme = "", credential = ""] = match;
      const { start } = spanEnding(match, credential, "token");
      if (/basic/i.test(scheme)) return basicAuth(credential).map((span) => shifted(span, start));
      const token = credential.replace(/\.$/, "");
      return looksRandom(token) || token.length >= 24 ? [escapedSpan(start, token, "token")] : [];
    });
  },
};

const KEY_ID = /(?:AKIA|ASIA)[A-Z\d]{16}/;
const KEY_AFTER_ID = new RegExp(
  `${KEY_ID.source}[\\s\\S]{0,80}?[\\s,:;="'|]([A-Za-z\\d+/]{40})(?![\\w+/=.-])`,
  "g",
);

/** An unnamed secret key can be told from other Base64 only by the key id before it. */
const awsKeyPairs: Detector = {
  hint: /A[KS]IA[A-Z\d]{16}[^A-Z\d]/,
  find(text) {
    return [...text.matchAll(KEY_AFTER_ID)].flatMap((match) => {
      const key = match[1] ?? "";
      const isMixed = /[a-z][A-Z]/.test(key) && /[\d+/]/.test(key) && !/[a-z]{8}/.test(key);
      return isMixed ? [spanEnding(match, key, "aws-secret-key")] : [];
    });
  },
};

const BEGIN_KEY = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_LINE_BREAK = /(?:\s|\\{1,8}[nr]|&#x?[\dAD]{1,2};|(?<=\n)[-+>] ?(?!-)|",?\s{0,40}\+? ?")/;
const KEY_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{1,80}/;
const KEY_LINE = /(?:[A-Za-z\d+/=]|\\{1,4}\/){1,4096}/;
const END_KEY = /-----END [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_PART = new RegExp(
  `(${END_KEY.source})|${KEY_LINE_BREAK.source}|${KEY_HEADER.source}|(${KEY_LINE.source})`,
  "y",
);
const SHORTEST_KEY_LINE = 16;

const privateKeys: Detector = {
  hint: /PRIVATE KEY/,
  find: (text) => [...text.matchAll(new RegExp(BEGIN_KEY, "g"))].flatMap((begin) => keyFrom(text, begin)),
};

/** A block with no end line was cut off. It then ends with its last line of Base64, and other words stay. */
function keyFrom(text: string, begin: RegExpExecArray): Span[] {
  const key = spanAt(begin.index, "", "private-key");
  let body = "";
  let isUnbroken = true;
  KEY_PART.lastIndex = begin.index + begin[0].length;
  for (let part = KEY_PART.exec(text); part; part = KEY_PART.exec(text)) {
    const [, endLine, line] = part;
    if (endLine) return body ? [{ ...key, end: KEY_PART.lastIndex, secret: body }] : [];
    if (!line) continue;
    body += line.replaceAll("\\", "");
    const isLastOfText = KEY_PART.lastIndex === text.length && key.secret !== "";
    isUnbroken &&= line.length >= SHORTEST_KEY_LINE || isLastOfText;
    if (isUnbroken) Object.assign(key, { end: KEY_PART.lastIndex, secret: body });
  }
  return key.secret ? [key] : [];
}

const CRYPT_HASH = /\$(?:[156y]|2[aby]|apr1|argon2i?d?)\$[\w./=,+-]{1,40}\$[\w./$=,+-]{20,}/g;

/** As in /etc/shadow and `useradd -p`. Unlike a file's hash, it can be cracked. */
const passwordHashes: Detector = {
  hint: anyOf([/\$(?:[156y]|2[aby]|apr1|argon2i?d?)\$/]),
  find: (text) =>
    [...text.matchAll(CRYPT_HASH)].map((match) => spanAt(match.index, match[0], "password-hash")),
};

/** Secrets that are known by how they look. */
export const shapes: Detector[] = [
  privateKeys,
  ...TOKENS.map(tokenDetector),
  webhooks,
  passwordHashes,
  awsKeyPairs,
  urlPasswords,
  authSchemes,
];
