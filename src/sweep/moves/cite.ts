import type { Evidence } from "../../domain/evidence.js";
import type { Citation, FindingDraft } from "../../domain/findings.js";
import { claimOn, type Topic } from "../topics.js";
import { loggedMessage } from "./describe.js";
import type { Hit } from "./queries.js";

const MIN_QUOTE = 4;
const MAX_QUOTE = 90;
const MAX_CITATIONS = 3;

/** A finding, with the Expert whose source it quotes first. */
export type Found = FindingDraft & { expert: string };

/** Cites the first records, and one from every other result that the claim draws on. */
export function finding(topic: Topic, text: string, hits: readonly Hit[]): Found[] {
  const opensResult = (hit: Hit, index: number): boolean =>
    hits.findIndex(({ evidence }) => evidence.id === hit.evidence.id) === index;
  const citations = hits
    .filter((hit, index) => index < MAX_CITATIONS || opensResult(hit, index))
    .flatMap(cite);
  const distinct = [...new Map(citations.map((citation) => [JSON.stringify(citation), citation])).values()];
  const expert = hits[0]?.evidence.role;
  if (expert === undefined || distinct.length === 0) return [];
  return [{ claim: claimOn(topic, text), kind: "positive", citations: distinct, expert }];
}

export function absence(topic: Topic, text: string, { id, role }: Evidence): Found {
  const citations = [{ evidenceId: id, quote: "" }];
  return { claim: claimOn(topic, text), kind: "absence", citations, expert: role };
}

/**
 * Quotes the most telling value. The Timeline finds a record among the rows that hold its quote by the clock
 * time in the claim, so the value must not be in a row from the same second of another day.
 */
function cite({ record, computed, evidence }: Hit): Citation[] {
  const values = Object.values(record.fields);
  const counted = typeof computed.value === "string" ? computed.value : undefined;
  const { command, target, action, process, destination, user, address } = record.facets;
  const own = [command, loggedMessage(record), action, target, process, destination, user, address];
  const telling = [record.fields.indicator, counted, ...own];
  const times = values.filter((value) => /\d\d:\d\d:\d\d/.test(value));
  const candidates = [...telling, ...times, ...values]
    .flatMap((value) => (value === undefined ? [] : [piece(value)]))
    .filter((quote) => isQuotable(quote) && values.some((value) => value.includes(quote)));

  const otherDays = evidence.rows
    .filter((row) => isSameClockOnAnotherDay(row.record?.at, record.at))
    .map((row) => Object.values(row.record?.fields ?? {}).join("\n"));
  const quote = candidates.find((text) => !otherDays.some((other) => other.includes(text))) ?? candidates[0];
  return quote === undefined ? [] : [{ evidenceId: evidence.id, quote }];
}

function isQuotable(text: string): boolean {
  return (text.match(/[\p{L}\p{N}]/gu) ?? []).length >= MIN_QUOTE;
}

function isSameClockOnAnotherDay(a: string | null | undefined, b: string | null): boolean {
  return a?.slice(11, 19) === b?.slice(11, 19) && a?.slice(0, 10) !== b?.slice(0, 10);
}

function piece(value: string): string {
  const line = value.trim().split("\n", 1)[0] ?? "";
  if (line.length <= MAX_QUOTE) return line.trim();
  const space = line.lastIndexOf(" ", MAX_QUOTE);
  return line
    .slice(0, space > MAX_QUOTE / 2 ? space : MAX_QUOTE)
    .replace(/[\ud800-\udbff]$/, "")
    .trim();
}
