// Timestamps.
import * as written from "../../domain/time/patterns.js";
import { ASIDE, END, label, LASTED, NOT_A_NAME, START, STOPWATCH } from "./patterns.js";

// Fingerprints and rules are stored, so what joins a clock to its date and zone must not grow.
const DATE = written.WEEKDAY + written.anyForm(...written.FULL_DATES, ...written.YEARLESS_DATES);
const YEAR = written.anyForm(written.YEAR);
const ZONE = String.raw`(?:z| ?[+-][01]\d:?[0-5]\d)?(?: ${written.ZONE_NAME})?`;
const CLOCK = String.raw`(?=(?:[01]?\d|2[0-3]):[0-5]\d)${written.anyForm(written.CLOCK)}(?: ?[ap]m)?${ZONE}`;
const AT_CLOCK = `(?:T|:|,? | at | @ )${CLOCK}(?: ${YEAR})?`;
const TIME = written.anyForm(
  `(?:${DATE}|${written.anyForm(...written.LOOSE_DATES)})${AT_CLOCK}`,
  DATE,
  CLOCK,
  String.raw`${YEAR}[01]\d[0-3]\dT\d{6}z?`,
);

const TIME_LABEL = label(
  String.raw`[a-z]{0,20}(?:time|timestamp)|ts|date|epoch|(?:first|last)[ _]?seen|` +
    "(?:created|updated|started|starts|ended|ends|fired|detected)(?:[ _]?at)?",
);

/** The first group of each is what leads up to the value, and stays. */
const RULES = [
  `(${START}${NOT_A_NAME}(?<!${LASTED}(?=${STOPWATCH}))|${TIME_LABEL})${TIME}${END}`,
  `(${TIME_LABEL})${written.EPOCH}${END}`,
  String.raw`(\baudit\()${written.EPOCH}:\d{1,12}(?=\))`,
].map((source) => new RegExp(source, "gi"));

const STATED_TIME = new RegExp(`( at |${TIME_LABEL})(?=${DATE})${TIME}${END}|( at )${CLOCK}(?=\\.?$)`, "gi");

export function withoutTimes(text: string): string {
  return RULES.reduce((rest, rule) => rest.replace(rule, `$1${ASIDE}`), text);
}

/** For words that may be a command: only a time that says when it happened. */
export function withoutStatedTimes(text: string): string {
  return text.replace(STATED_TIME, `$1$2${ASIDE}`);
}
