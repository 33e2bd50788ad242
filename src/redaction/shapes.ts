import { basicAuth, escapedSpan } from "./named-value.js";
import { anyWord, type Detector, shifted, type Span, words } from "./span.js";
import { couldBeSecret, looksRandom } from "./values.js";

/** Not inside a word, although it may follow an escape such as `\n` or `%20`. */
export const TOKEN_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]|%[\dA-F]{2}|\s-[a-z]))`;

interface Shape {
  kind: string;
  hints: string[];
  /** Its one group is the secret, and ends the match. */
  pattern: RegExp;
  accepts?: (secret: string) => boolean;
  /** Rules out most texts, where the hints are common. */
  needs?: string;
}

/** Without an upper bound on a length, a word of several megabytes overflows the regex engine's stack. */
function prefixed(kind: string, prefixes: string, rest: RegExp): Shape {
  const hints = words(prefixes);
  return { kind, hints, pattern: RegExp(`${TOKEN_START}(${anyWord(hints)}(?:${rest.source}))(?<!\\.)`, "g") };
}

function shape(kind: string, hints: string, source: string, accepts = couldBeSecret): Shape {
  return { kind, hints: words(hints), pattern: RegExp(source, "gi"), accepts };
}

/** The credentials before the `@` of an address. */
function logon(...parts: Parameters<typeof shape>): Shape {
  return { ...shape(...parts), needs: "@" };
}

const { raw } = String;
const SLASH = raw`\\{0,4}\/`;
const CRYPT = "$1$ $5$ $6$ $y$ $2a$ $2b$ $2y$ $apr1$ $argon2i$ $argon2id$";
const AFTER_WORD = raw`(?:\b|(?<=\\[nrt]))`;
const ORACLE_LOGON = raw`\\?["']?[a-z][\w$#]{0,127}\/(?:\\?")?`;
const UP_TO_HOST = raw`[^\s"'\\/]{1,128}(?=(?:\\?")?@`;

/** Lengths are loose, so that a token that was cut short or has a newer format still goes. */
const SHAPES: Shape[] = [
  prefixed("jwt", "eyJ", /[\w-]{8,65536}\.(?:[\w-]*\.[\w.-]{8,65536}|eyJ[\w.-]*)/),
  prefixed(
    "aws-session-token",
    "IQoJb3Jp FwoGZXIv FQoGZXIv FQoDYXdz AQoDYXdz",
    /(?:[\w+/=]|\\\/|%2[BF]|%3D){20,65536}/,
  ),
  prefixed("github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", /\w{20,65536}/),
  prefixed("slack-token", "xox xapp", /(?:e\.xox)?[a-s]?-\d[A-Za-z\d-]{8,65536}/),
  prefixed("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", /[A-Za-z\d]{10,65536}/),
  prefixed("npm-token", "npm_", /[A-Za-z\d]{30,65536}/),
  prefixed("pypi-token", "pypi-AgE", /[\w-]{30,65536}/),
  prefixed("google-key", "AIza GOCSPX-", /[\w-]{24,65536}/),
  prefixed("google-token", "ya29.", /(?:[a-z]\.)?[\w-]{20,65536}/),
  prefixed("anthropic-key", "sk-ant-", /[\w-]{16,65536}/),
  prefixed("openai-key", "sk-", /(?:proj|svcacct|admin|or)-[\w-]{20,65536}|[A-Za-z\d]{20,65536}/),
  // The workspace and channel ids in the path stay.
  shape(
    "webhook",
    "hooks.slack.com discord",
    raw`(?:hooks\.slack\.com${SLASH}(?:services|workflows|triggers)(?:${SLASH}[A-Z\d]{1,20}){1,3}` +
      raw`|discord(?:app)?\.com${SLASH}api${SLASH}webhooks${SLASH}\d{1,24})${SLASH}([\w-]{8,65536})`,
  ),
  // As in /etc/shadow. Unlike a file's hash, it can be cracked.
  shape("password-hash", CRYPT, raw`(${anyWord(words(CRYPT))}[\w./=,+-]{1,40}\$[\w./$=,+-]{20,65536})`),
  // An unnamed AWS or Azure storage key can be told from other Base64 only by what comes before it.
  shape(
    "aws-secret-key",
    "AKIA ASIA",
    raw`A[KS]IA[A-Z\d]{16}[\s\S]{0,80}?[\s,:;="'|]([a-z\d+/]{40})(?![\w+/=.-])`,
    (key) => /[a-z]/.test(key) && /[A-Z]/.test(key) && /[\d+/]/.test(key) && !/[a-z]{8}/.test(key),
  ),
  shape("secret", "key", raw`key[\s\S]{0,120}?[\s:="'>]([a-z\d+/]{86}==)`),
  logon(
    "password",
    ":// :\\/ :\\\\",
    raw`:${SLASH}${SLASH}[^\s:/?#"'<>]{0,256}:([^\s/"<>]{1,512}|(?!\d+\/)[\w+/=]{1,128})(?=@[\w[$.-])`,
    (text) => couldBeSecret(text) && !/^x-oauth-basic$|^\d+(?:,|[?#].*[=,])/.test(text),
  ),
  // A token in the user name's place.
  shape("token", "x-oauth-basic", raw`:\/\/([\w-]{20,256})(?=:x-oauth-basic@)`),
  logon(
    "token",
    ":// :\\/",
    raw`:${SLASH}${SLASH}([\w-]{16,256})(?=(?::x?)?@)`,
    (user) => couldBeSecret(user) && looksRandom(user) && /[A-Za-z\d]{12}/.test(user),
  ),
  // Go's `user:password@tcp(host)/database`. The network and the host may be left out.
  logon(
    "password",
    `@tcp @unix @cloudsql ${"abcdefghijklmnopqrstuvwxyz".replace(/./g, "@/$& @($& ")}@(1`,
    raw`(?<![\w.-])[\w.-]{1,64}:(?!${SLASH}|["'])([^\s"]{1,128}?)` +
      raw`(?=@(?:tcp[46]?|unix|cloudsql)?\(\S{1,200}?\)\/|@(?:tcp[46]?|unix)[(/]|@\/(?!\/))`,
  ),
  // Oracle's `user/password@database`, known by the word before it or by the address after it.
  shape(
    "password",
    "sqlplus sqlldr expdp impdp rman",
    raw`${AFTER_WORD}(?:sqlplus(?:64)?|sqlldr|expdp|impdp|rman)(?:\.exe"?)?(?: -\w{1,12}){0,4} (?:userid=|target[ =])?` +
      raw`${ORACLE_LOGON}(${UP_TO_HOST})|[^\s"'\\@;]{1,128})`,
  ),
  logon(
    "password",
    "oracle conn dsn userid db_url database exp imp sql",
    raw`(?:oracle:\w{3,4}:|\b(?:conn|connect|exp|imp|sql) |` +
      raw`(?:oracle|conn|dsn|userid|db_url|database)\w{0,20}\\?"? ?[=:] ?)${ORACLE_LOGON}(${UP_TO_HOST}))`,
  ),
  logon(
    "password",
    "@// :152 @(desc",
    raw`(?<![\w./-])${ORACLE_LOGON}(${UP_TO_HOST}(?:\/\/|\(desc|[\w.-]{1,255}:152\d\b)))`,
  ),
  // With no header name before it, the word may also be prose.
  shape(
    "token",
    "bearer",
    raw`${AFTER_WORD}bearer(?: {1,4}|%20)((?:[\w.~+/-]|\\\/){8,65536}={0,2})(?<!\.)`,
    (token) => looksRandom(token) || token.length >= 24,
  ),
  shape("basic-auth", "basic", raw`${AFTER_WORD}basic(?: {1,4}|%20)([a-z\d+/]{8,65536}={0,2})`),
];

/** Secrets that are known by how they look. */
export const shapes: Detector[] = SHAPES.map(({ kind, hints, pattern, accepts, needs = "" }) => ({
  hints,
  find(text) {
    if (!text.includes(needs) || text.search(pattern) === -1) return [];
    return [...text.matchAll(pattern)].flatMap(({ 0: whole, 1: secret = "", index }): Span[] => {
      const spans = kind === "basic-auth" ? basicAuth(secret) : [escapedSpan(0, secret, kind)];
      const start = index + whole.length - secret.length;
      return accepts?.(secret) === false ? [] : spans.map((span) => shifted(span, start));
    });
  },
}));
