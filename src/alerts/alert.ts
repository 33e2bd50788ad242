import type { Alert, AlertDetails, Severity } from "../domain/alert.js";
import { indicatorsIn } from "../domain/indicators/find.js";
import { withoutDecoded } from "../domain/redactor.js";
import { extractEntities } from "./entities/extract.js";
import { quantitiesOf } from "./likeness/steady-text.js";
import { ruleOf } from "./rule.js";
import { timesOf } from "./times.js";
import { headingOf, titleOf } from "./title.js";

export const LONGEST_ALERT = 100_000;

/** The text must be redacted first, since a cut could leave half a secret that no rule knows. */
export function toAlert(redacted: string): Alert {
  const whole = redacted.trim();
  const text = whole.slice(0, LONGEST_ALERT).replace(/[\ud800-\udbff]$/, "");
  const heading = headingOf(text);
  const details = detailsOf(text);
  return {
    text,
    title: titleOf(text),
    rule: ruleOf(heading, text, details.entities),
    severity: severityIn(text),
    cut: whole.length - text.length,
    ...details,
  };
}

/** What `toAlert` makes of the severity, at a fraction of its cost. */
export function severityIn(redacted: string): Severity {
  const text = redacted.trim().slice(0, LONGEST_ALERT);
  return severityOf(headingOf(text), withoutDecoded(text));
}

export function detailsOf(text: string): AlertDetails {
  // A payload names things worth following, but its author must not set when or how much.
  const written = withoutDecoded(text);
  return {
    ...timesOf(written),
    entities: extractEntities(text),
    indicators: indicatorsIn(text),
    quantities: quantitiesOf(written),
    growth: null,
  };
}

const SEVERITY_WORDS: Record<Exclude<Severity, "unknown">, string> = {
  critical: "critical|crit|emergency|fatal|sev[ -]?[01]|p[01]",
  high: "high|error|severe|sev[ -]?2|p2",
  medium: "medium|moderate|warning|warn|sev[ -]?3|p3",
  low: "low|notice|info|informational|debug|sev[ -]?[45]|p[45]",
};
const LEVELS = ["critical", "high", "medium", "low"] as const;
const WORD = `(${Object.values(SEVERITY_WORDS).join("|")})`;
/** As in `Risk level: High`, `alertSeverity=high` and `Severity: :red_circle: Very high`. */
const LABELLED = new RegExp(
  "(?:severity|\\b(?:sev|priority|urgency|criticality|risk|threat(?=[ _]?level)))(?:[ _]?(?:level|label|name))?" +
    `\\W{1,8}(?:(?<=:)[a-z_]{1,30}: )?(?:very )?${WORD}\\b`,
  "gi",
);
/** "High" in "High CPU use" is not a severity, so the word must be set apart. */
const IN_HEADING = new RegExp(
  `[[(]${WORD}[\\])]|^${WORD} ?[:|-]|\\b${WORD}[ -](?:severity|priority|risk)\\b|` +
    "(?<!non-)\\b(critical)\\b|^(sev[ -]?[0-5]|p[0-5]) ",
  "i",
);

/** Where the heading and the labels differ, the gravest counts, since a low one can be approved unread. */
function severityOf(heading: string, text: string): Severity {
  const matches = [IN_HEADING.exec(heading), ...text.matchAll(LABELLED)];
  const words = matches.flatMap((match) => match?.slice(1).find(Boolean) ?? []).join("\n");
  const named = LEVELS.find((level) => new RegExp(`^(?:${SEVERITY_WORDS[level]})$`, "im").test(words));
  return named ?? numericSeverity(text);
}

/** Wazuh's rule levels, and GuardDuty's scores out of ten. A lower whole number may be on another scale. */
function numericSeverity(text: string): Severity {
  const level = /\(Level (\d{1,2})\)/.exec(text)?.[1];
  if (level !== undefined) return band(Number(level), [15, 12, 7]);
  const score = /\bseverity\W{1,8}(\d{1,2}\.\d|[89]|10)\b/i.exec(text)?.[1];
  return score === undefined ? "unknown" : band(Number(score), [9, 7, 4]);
}

function band(value: number, floors: readonly number[]): Severity {
  return LEVELS[floors.findIndex((floor) => value >= floor)] ?? "low";
}
