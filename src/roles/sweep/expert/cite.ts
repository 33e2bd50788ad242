import type { Evidence } from "../../../domain/evidence.js";
import type { Citation, FindingDraft } from "../../../domain/findings.js";
import { claimOn, type Topic } from "../topics.js";
import type { Hit } from "./queries.js";

const MIN_QUOTE = 4;
const MAX_QUOTE = 70;
const MAX_CITATIONS = 2;

/** Cites the first records, and one from every other result that the claim draws on. */
export function finding(topic: Topic, text: string, hits: readonly Hit[]): FindingDraft[] {
  const opensResult = (hit: Hit, index: number): boolean =>
    hits.findIndex(({ evidence }) => evidence.id === hit.evidence.id) === index;
  const citations = hits
    .filter((hit, index) => index < MAX_CITATIONS || opensResult(hit, index))
    .flatMap(cite);
  const distinct = new Map(citations.map((citation) => [JSON.stringify(citation), citation]));
  if (distinct.size === 0) return [];
  return [{ claim: claimOn(topic, text), kind: "positive", citations: [...distinct.values()] }];
}

export function absence(topic: Topic, text: string, results: readonly Evidence[]): FindingDraft[] {
  if (results.length === 0) return [];
  const citations = results.map(({ id }) => ({ evidenceId: id, quote: "" }));
  return [{ claim: claimOn(topic, text), kind: "absence", citations }];
}

/**
 * A finding's place in the Timeline is the time of the rows that hold its quote. So this takes the most
 * telling value that no row of another time holds, and failing that the most telling one.
 */
function cite({ record, evidence }: Hit): Citation[] {
  const values = Object.values(record.fields);
  const { command, target, action, process, destination, user, address } = record.facets;
  const telling = [
    record.fields.indicator,
    record.fields.message,
    command,
    action,
    target,
    process,
    destination,
    user,
    address,
  ];
  const times = values.filter((value) => /\d\d:\d\d:\d\d/.test(value));
  const candidates = [...telling, ...times, ...values]
    .flatMap((value) => (value === undefined ? [] : [piece(value)]))
    .filter((quote) => quote.length >= MIN_QUOTE && values.some((value) => value.includes(quote)));

  const elsewhere = evidence.rows
    .filter((row) => row.record?.at !== record.at)
    .map((row) => Object.values(row.record?.fields ?? {}).join("\n"));
  const quote = candidates.find((text) => !elsewhere.some((other) => other.includes(text))) ?? candidates[0];
  return quote === undefined ? [] : [{ evidenceId: evidence.id, quote }];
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
