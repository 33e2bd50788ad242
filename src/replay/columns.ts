// What people and tools call their columns.
import { withoutColour } from "../domain/text.js";
import type { Fields } from "../domain/tools.js";

const OF = "(?:slack|alert|message|incident|finding|detection|issue|ticket)?";
const SENT = "posted|sent|received|created|creation|triggered|fired|detected|alerted|opened|generated";
const WHEN = "(?:at|on|time|date|timestamp)?(?:utc)?";

/** Patterns for a name in lower case with only its letters and digits, the best first. */
const NAMES = {
  text: [
    `${OF}(?:text|body)`,
    "alert|message|raw|content",
    `${OF}(?:description|details?|summary|message|msg)`,
  ],
  title: [
    `${OF}(?:title|subject)`,
    `${OF}(?:display)?name|.*(?:rule|search)(?:name|title|description)|${OF}signature`,
    "rule|detection",
  ],
  time: [
    `${OF}(?:ts|at|(?:time|date)?(?:${SENT})${WHEN})`,
    `${OF}(?:timestamp|datetime|time|when)(?:utc)?`,
    `(?:event|start|starts|occurred|firstseen)${WHEN}|${OF}date`,
  ],
  id: [`${OF}(?:id|uuid|key|number|no|ref|reference)`],
  link: [`(?:slack)?${OF}(?:link|permalink)|slack(?:url|thread|message)?|thread`],
  label: [
    ".*(?:label|verdict|disposition|classification|resolution|determination|truth|tpfp|fptp)",
    "(?:analyst|triage|final)?(?:outcome|result|decision|conclusion|assessment)",
    "triage|expected|clos(?:e|ed|ing|ure)(?:as|reason)",
    "(?:is)?(?:(?:false|true)positive|fp|tp|malicious|benign|attack)",
  ],
  /** Written after the alert was sent, or about where it was sent. */
  hindsight: [
    "(?:.*(?:alert|workflow|incident|investigation))?(?:status|state)|reason|why|owner|channel|reactions?.*",
    ".*(?:notes?|comments?|remarks?|feedback|archived|workflow(?:tags|reason))\\d*",
    ".*(?:verdict|disposition|classification|determination|acknowledg|toresolve|autoresolve).*",
    `${OF}(?:last|time|date)?(?:updated?|modified)(?:by|${WHEN})`,
    "(?:analyst|assign|review|closed|closing|closure|resolv|resolution).*",
    "(?:triage|escalat|remediat|rootcause|actiontaken).*",
  ],
};

export type Role = keyof typeof NAMES;

const PATTERNS = Object.entries(NAMES).flatMap(([role, patterns]) =>
  patterns.map((pattern) => ({ role, pattern: new RegExp(`^(?:${pattern})$`) })),
);

/** Without letter case, punctuation or layout. */
export function wordsOf(text: string): string {
  const plain = withoutColour(text).normalize("NFKC").toLowerCase();
  return plain.replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

export function compact(text: string): string {
  return wordsOf(text).replaceAll(" ", "");
}

/** Those of the names that have one of the roles, the best first. Jira writes `Custom field (Verdict)`. */
export function columnsFor(names: string[], ...roles: Role[]): string[] {
  const plain = names.map((name) => compact(name.replace(/^custom field \((.*)\)|\(.*\)/i, "$1")));
  return PATTERNS.filter(({ role }) => roles.some((own) => own === role)).flatMap(({ pattern }) =>
    names.filter((_name, place) => pattern.test(plain[place] ?? "")),
  );
}

export function cellFor(cells: Fields, role: Role): string | undefined {
  return cells[columnsFor(Object.keys(cells), role)[0] ?? ""];
}
