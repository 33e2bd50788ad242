// Links back to the tool that raised the alert.
import { withoutToolLinks } from "../../evidence/entities/shapes.js";
import { anyOf, ASIDE } from "./patterns.js";

const POINTER = anyOf(
  "source silence dashboard panel runbook link details? view see open more investigate alert incident finding",
);
const OFFERED = new RegExp(String.raw`(?:^|[.|] )[-•*> ]{0,4}${POINTER}\b[\w ]{0,24}[:*]{0,3} $`, "i");
const NAMES_EVIDENCE = /\b(?:url|uri|referr?er|request|lure|clicked|visited|fetched|opened|downloaded)\b/i;
const NAMES_ENTITY = /^(?:hosts?|users?|devices?|nodes?|accounts?|agents?|ips?|hash(?:es)?|files?)$/i;

/** A link that an alert offers its reader. One that it reports is evidence, even if it leads to such a tool. */
export function isToolLink(url: string, before: string): boolean {
  if (withoutToolLinks(url).trim() !== "") return false;
  const lead = before.slice(-200);
  if (NAMES_EVIDENCE.test(lead)) return false;
  return /^[-•*> ]{0,4}$/.test(lead) || lead.endsWith(" (") || OFFERED.test(lead);
}

export function withoutLinkIds(url: string): string {
  const parts = (url.split("?")[0] ?? "").split("/");
  const isId = (part: string, index: number): boolean =>
    index > 2 &&
    /^[\w:-]+$/.test(part) &&
    /\d|^[A-Z]{6,}$/.test(part) &&
    !NAMES_ENTITY.test(parts[index - 1] ?? "");
  return parts.map((part, index) => (isId(part, index) ? ASIDE : part)).join("/");
}
