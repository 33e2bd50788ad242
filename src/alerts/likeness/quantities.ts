// Numbers that say how many, how much or how long. Whatever is set aside here is also read, so that its
// growth can be seen, unless it only says when, or how often the sender has fired.
import type { Quantity } from "../../domain/alert.js";
import { SIZE_UNIT, parseSize } from "../../domain/sizes.js";
import { anyOf, ASIDE, END, label, LASTED, NOT_A_NAME, NUMBER, START, STOPWATCH } from "./patterns.js";

const TIME_UNIT = anyOf("(?:milli)?seconds? secs? ms minutes? mins? hours? hrs? days? weeks?");
const SECONDS: Record<string, number> = { ms: 0.001, mil: 0.001, m: 60, h: 3600, d: 86_400, w: 604_800 };
const LONG_SPAN = `(?:${NUMBER} ${TIME_UNIT}(?:,| and)? ){0,3}${NUMBER} ${TIME_UNIT}`;
const SHORT_SPAN = String.raw`(?:\d{1,4}(?:\.\d{1,9})?(?:ms|[smhd]) ?){0,3}\d{1,4}(?:\.\d{1,9})?(?:ms|[smhd])`;
const SPAN_LEAD = String.raw`\b(?:in|last|past|over|within|after|took|for|lasted|lasting) `;
const SPAN_LABEL = label("(?:duration|elapsed|window|age|uptime|latency)(?:_?(?:ms|s|secs?|seconds))?");
/** A rule's window, or the alert's own age. */
const SAYS_WHEN = new RegExp(
  String.raw`(?:\b(?:in|within|after|every|last|past|next|(?:firing|alerting|pending) for) |` +
    `${label("window|age|uptime")})$`,
  "i",
);

const SIZE_LABEL = label(
  String.raw`(?:[a-z]{0,12}bytes?|(?<!key[ _])[a-z]{0,12}(?<!key)size)` +
    String.raw`(?:[ _.]?(?:in|out|sent|read|written|total|to[a-z]{6}|[a-z]{2,14}ed|\(?[kmgt]i?b\)?)){0,2}|` +
    String.raw`[a-z]{2,14}(?:[ _][kmgt]i?b| \([kmgt]i?b\))`,
);

const THINGS =
  "request event alert attempt failure login logon hit packet message record file row quer(?:y|ie) " +
  "download upload connection occurrence email document match";
const COUNTED = anyOf(
  `${THINGS} sign-in time error call result object lookup denial finding detection scan probe port session ` +
    "response instance item",
);
const DONE = "[a-z]{2,14}ed";
const QUALITY = anyOf(
  `${DONE} [a-z]{2,12}ful new more bad invalid suspicious outbound inbound unique distinct sensitive customer ` +
    "ssh vpn dns txt api http https tcp udp s3 mfa login auth authentication password",
);
/** Only after these is a number sure to be a count: in "uid 1000 logins" it names someone. */
const LEAD_WORD = anyOf(
  `${DONE} made sent saw seen had has have got read wrote took found with after than least about over of and ` +
    "to on across against were was is at",
);
const LEAD = String.raw`(?<=^[-•*> ]{0,4}|(?:[(\[]|[,.;:=|–—-]\*? |${ASIDE} |\b${LEAD_WORD} )\*?)${NOT_A_NAME}`;
const HTTP_STATUS = String.raw`[45]\d\d (?:error|response)`;
const COUNT_LABEL = label(
  `(?:(?:${COUNTED}(?:e?s)?|${DONE}) |[a-z]{1,20}_?)?(?<!ac|dis)count|total|firedtimes|` +
    `${anyOf(THINGS)}e?s(?:[ _]?(?:sent|read|written|${DONE}))?`,
);
/** The nouns and labels of a sender's own running count. */
const FIRINGS =
  /^(alert|occurrence|finding|detection|notification|repeat|fir(e|ing|edtime)|trigger|dedup)( ?count)?$/;
const FIRED = /\b(?:fired|triggered|alerted|occurred|repeated|seen) \*?$/i;

/** A setting's new value, or a fall, matters however small it is. */
const SET_TO = /\b(?:set|changed|updated|reduced|lowered|shortened|dropped|fell) (?:from .{1,16} )?to \*?$/i;
/** Ninety, or ninety thousand. */
const TWO_READINGS = /^[1-9]\d{0,2}\.\d{3} [a-z]/i;

/** Grafana's bold status line reads as a label of the line below it. */
const VALUE_LINE = /^(?:(?:firing|resolved): )?[-•* ]{0,4}(?:(?:current|metric|observed) )?values?\*?:\*? /i;

interface Found {
  /** The label before it, or nothing. */
  name: string;
  /** The words after it that say what is counted. */
  noun: string;
  line: string;
  before: string;
  after: string;
}

interface Form {
  /** Matches the amount and any `noun`, and may capture a `name` before them. */
  pattern: RegExp;
  /** Null for an amount that is no quantity. */
  unit(found: Found): string | null;
  value(amount: string): number | undefined;
  /** Whether it may differ in a repeat. By default it may. */
  varies?(found: Found): boolean;
}

const amounts = (source: string, flags = "gi"): RegExp => new RegExp(String.raw`(?=\d)(?:${source})`, flags);
const KNOWN_NOUN = new RegExp(`^(?:${QUALITY} ){0,3}${COUNTED}$`, "i");

/** In order: what one form takes, the later ones do not see. */
const FORMS: Form[] = [
  {
    pattern: amounts(
      `(?:${START}${NOT_A_NAME}${LONG_SPAN}|(?<=${SPAN_LEAD})${SHORT_SPAN}|${START}${SHORT_SPAN}(?= ago\\b)|` +
        `(?<=${LASTED})${STOPWATCH}|(?<=(?<name>${SPAN_LABEL}))(?:${SHORT_SPAN}|${NUMBER}))${END}`,
    ),
    unit: ({ before, after }) => (SAYS_WHEN.test(before) || /^ ago\b/i.test(after) ? null : "second"),
    value: secondsOf,
  },
  {
    pattern: amounts(
      String.raw`(?:${START}|(?<=[a-z]:|[>•]| _))${NOT_A_NAME}${NUMBER}(?:,\d\d?)?` +
        String.raw`(?: ?${SIZE_UNIT}(?:ps)?(?![a-z\d]|_\w)| b${END})|` +
        `(?<=(?<name>${SIZE_LABEL}))${NUMBER}[bkmgt]?${END}`,
    ),
    unit: () => "byte",
    value: (amount) => parseSize(amount.replace(/ps$/i, "")),
  },
  { pattern: amounts(`${LEAD}${NUMBER} ?%`), unit: () => "%", value: (text) => parseSize(text.slice(0, -1)) },
  {
    // A singular after any other number is about someone, as in "1001 session closed".
    pattern: amounts(
      String.raw`${LEAD}(?!${HTTP_STATUS})${NUMBER}[km]?\*? (?<noun>(?:${QUALITY} ){0,3}${COUNTED}` +
        String.raw`(?:e?s\b|\(s\))|(?<=(?<![\d.,])1\*? )(?:${QUALITY} ){0,3}${COUNTED}\b|` +
        String.raw`(?:[a-z-]{2,20} )??[a-z]{3,20}(?<![su])s\b)`,
    ),
    unit: ({ noun, before }) => (/^times?$/i.test(noun) && FIRED.test(before) ? null : unitOf(noun, -1)),
    value: parseSize,
    // Other nouns may be verbs, as in "to 8443 fails".
    varies: ({ noun }) => KNOWN_NOUN.test(singular(noun)),
  },
  {
    pattern: amounts(`(?<=(?<name>${COUNT_LABEL}))${NUMBER}k?${END}`),
    unit: ({ name }) => unitOf(name, 0),
    value: parseSize,
  },
  {
    pattern: amounts(
      String.raw`(?<=(?<name>\b[Vv]alues?\*?:\*? |\b[A-Z]\d?=|\bvalue=)-?)${NUMBER}(?=$|[, \]%])`,
      "g",
    ),
    unit: ({ line }) => (VALUE_LINE.test(line) ? "value" : null),
    value: parseSize,
    varies: ({ line }) => VALUE_LINE.test(line),
  },
];

/** Takes a line whose times are already set aside. `rest` is what a repeat must have in common with it. */
export function takeQuantities(line: string): { rest: string; quantities: Quantity[] } {
  const quantities: Quantity[] = [];
  let rest = line;
  for (const form of FORMS) {
    const text = rest;
    let done = 0;
    rest = "";
    for (const { 0: whole, index, groups: { name = "", noun = "" } = {} } of text.matchAll(form.pattern)) {
      const end = index + whole.length;
      const amount = whole.slice(0, whole.length - noun.length).replace("*", "");
      const [before, after] = [text.slice(Math.max(0, index - 30), index), text.slice(end, end + 5)];
      const found = { name, noun, line, before, after };
      const [unit, value = NaN] = [form.unit(found), form.value(amount)];
      if (unit !== null && Number.isFinite(value))
        quantities.push({ value, unit, text: name.replace(/["'*]/g, "") + amount + noun });
      // None is a count apart: "0 successful logins" and "1 successful login" are different news.
      if ((value === 0 && unit !== null) || !Number.isFinite(value) || form.varies?.(found) === false)
        continue;
      if (SET_TO.test(before) || (unit !== "second" && TWO_READINGS.test(whole))) continue;
      rest += `${text.slice(done, index)}${ASIDE}${noun && ` ${singular(noun)}`}`;
      done = end;
    }
    rest += text.slice(done);
  }
  return { rest, quantities };
}

/** What a label's or a noun's words count, from the one at `from`. Null if that is firings. */
function unitOf(written: string, from: number): string | null {
  const words = singular(written.toLowerCase()).match(/[a-z-]+/g) ?? [];
  const unit = singular(words.slice(from).join(" "));
  return FIRINGS.test(unit) ? null : unit;
}

function singular(noun: string): string {
  return noun.replace(/ies$/i, "y").replace(/\(s\)$|(?<=ch|sh|ss|x)es$|(?<!s)s$/i, "");
}

function secondsOf(span: string): number {
  if (span.includes(":")) return span.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const parts = span.toLowerCase().matchAll(/(\d(?:,?\d|\.\d|e[+-]?\d)*) ?(ms|mil|[a-z])?/g);
  return [...parts].reduce(
    (sum, [, number = "", unit = ""]) => sum + (parseSize(number) ?? NaN) * (SECONDS[unit] ?? 1),
    0,
  );
}
