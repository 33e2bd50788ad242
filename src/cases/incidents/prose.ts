// What an alert's words say beyond its entities. These stay apart from those, which decide the alert's rule.
import { getDomain } from "tldts";
import type { Entity } from "../../domain/entity.js";

const NAME = String.raw`[a-z][\w.@$-]{1,80}`;
const NAMED: [Entity["kind"], RegExp][] = [
  ["user", new RegExp(String.raw`\buser(?:name)?\*?:\*? ([\w\\.@-]{2,80})(?=\)| \()`, "gi")],
  ["user", new RegExp(String.raw`"user": ?\{\s{0,20}"name": ?"([^"]{2,80})"`, "gi")],
  ["user", /(?<![^\s"(])(?!HK)[A-Z][A-Z\d-]{1,14}\\{1,2}([\w.$-]{2,40})(?![\w.$\\-]| [A-Z])/g],
  ["user", new RegExp(`(?:password|publickey|log[io]n|sign-in) (?:for|as|by) (${NAME}) (?:from|on) `, "gi")],
  ["host", new RegExp(String.raw`"host": ?\{\s{0,20}"(?:host)?name": ?"(${NAME})"`, "gi")],
  ["host", new RegExp(String.raw`\bon (?:host|server|machine|device) (?=[a-z]{1,40}[\d-])(${NAME})`, "gi")],
  ["host", new RegExp(String.raw`\b(?:from|to) (?=[a-z-]{2,40}-\d)(${NAME})`, "gi")],
];

const OURS = "(?:office|corporate|company|hq)";
const ADDRESS = String.raw`([\da-f]{1,4}[.:][\da-f.:]{2,40}[\da-f])`;
const CALLED_OURS = new RegExp(
  String.raw`(?<!\b(?:non|not|outside)\W(?:(?:an?|the|our) )?)\b${OURS}(?: (?:ip|address|egress|nat|vpn)){1,3}\W{1,4}${ADDRESS}|` +
    String.raw`(?<![\w.:])${ADDRESS}\W{0,2}\((?:our |the )?${OURS}\b(?! ?365)`,
  "gi",
);

const ABOUT_SIGN_IN = /\b(?:log.?[io]n|sign.?in|lock(?:ed )?out|kerber|authenticat)/i;
const ABOUT_A_LURE = /phish|fake|look-?alike|link|page/i;

/** Users and hosts, except a name that is `known` to be something else. */
export function namedIn(text: string, known: readonly Entity[]): Entity[] {
  const taken = new Set(
    known.flatMap(({ kind, value }) => (kind === "other" ? [] : value.replace(/^\w+\\/, ""))),
  );
  return NAMED.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(([, name = ""]) => ({ kind, value: name.replace(/\.$/, "") })),
  ).filter(({ value }) => !taken.has(value));
}

/** As in "Office IP: 198.51.100.20" and "198.51.100.20 (corporate VPN)". */
export function officeAddressesIn(text: string): string[] {
  return [...text.matchAll(CALLED_OURS)].map(([, after, before]) => after ?? before ?? "");
}

/** In an alert about signing in, `Domain:` and the end of an account's name are the company's own. */
export function signInDomains(title: string, entities: readonly Entity[]): (string | null)[] {
  if (!ABOUT_SIGN_IN.test(title) || ABOUT_A_LURE.test(title)) return [];
  return entities
    .filter(({ kind, label = "" }) => kind === "user" || kind === "email" || /^domain$/i.test(label))
    .map(({ value }) => getDomain(value.replace(/^.*@/, "")));
}
