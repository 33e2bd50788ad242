// Findings that code writes. Their quotes are copied from the rows, and no model scores them.
import { CHECKS, type CheckRun } from "../../domain/checks.js";
import type { Evidence } from "../../domain/evidence.js";
import { HIGHLY_PLAUSIBLE, type CheckedCitation, type Finding } from "../../domain/findings.js";
import type { RosterEntry } from "../../domain/team.js";
import { clip, grouped, oneLine } from "../../domain/text.js";
import type { SourceRecord } from "../../domain/tools.js";
import { findInjection, type Injection } from "../../evidence/injection.js";
import { trustedFields } from "../../evidence/outsider-text.js";

type NewFinding = Omit<Finding, "id">;

export interface Hit {
  evidenceId: string;
  position: number;
  record: SourceRecord;
}

const MOST_QUOTED = 3;

export function hitsIn({ id, rows }: Evidence): Hit[] {
  return rows.flatMap(({ record }, position) => (record ? [{ evidenceId: id, position, record }] : []));
}

/** What a record says, with no word that an outsider chose. */
export function describe(record: SourceRecord): string {
  const trusted = Object.values(trustedFields(record)).join("\n");
  const outsider = (record.outsider ?? []).map((name) => record.fields[name] ?? "");
  const isSafe = (value: string): boolean =>
    trusted.includes(value) || !outsider.some((text) => text !== "" && value.includes(text));
  const { action, command, process, target, user, host, address, destination, outcome } = record.facets;
  const parts = {
    "": action,
    ran: command ?? process,
    target,
    by: user,
    on: host,
    from: address,
    to: destination,
    outcome,
  };
  const said = Object.entries(findInjection(record) ? {} : parts).flatMap(([lead, value]) =>
    value !== undefined && isSafe(value) ? [`${lead} ${clip(oneLine(value), 160)}`.trim()] : [],
  );
  return [`${record.at ?? "no time"} in ${record.source}`, ...said].join(", ");
}

function cite({ evidenceId, position, record }: Hit, quote: string): CheckedCitation {
  return { evidenceId, quote, basis: "primary", rows: [position], times: record.at ? [record.at] : [] };
}

/** The field that says most about the record, as the page shows it. */
function tellingQuote(record: SourceRecord): string {
  const trusted = trustedFields(record);
  const intact = Object.entries(record.fields).filter(([name, value]) => trusted[name] === value);
  const { command, action, target, process } = record.facets;
  const telling = [command, action, target, process].flatMap((facet) =>
    intact.filter(([, value]) => value === facet),
  );
  const [name, value] = telling[0] ?? intact[0] ?? Object.entries(record.fields)[0] ?? ["", ""];
  return `${JSON.stringify(name)}:${JSON.stringify(value)}`.slice(0, 600);
}

function ownFinding(claim: string, citations: CheckedCitation[], round: number, reason: string): NewFinding {
  const checked = { kind: "positive" as const, verified: true, problems: [], score: HIGHLY_PLAUSIBLE };
  return { ...checked, claim: clip(claim, 900), citations, expert: CHECKS, round, reason };
}

/** The records that a check found, whether it hoped to or not. */
export function findingOfCheck(run: CheckRun, hits: readonly Hit[], round: number): NewFinding[] {
  if (hits.length === 0) return [];
  const lead = run.outcome === "held" ? "A check passed" : "A check failed";
  const citations = hits.slice(0, MOST_QUOTED).map((hit) => cite(hit, tellingQuote(hit.record)));
  return [ownFinding(`${lead}. ${run.detail}`, citations, round, "One source, searched by code.")];
}

/** One finding for each field in which the calls' records address the investigator. */
export function injectionFindings(
  calls: readonly Evidence[],
  expert: RosterEntry,
  round: number,
): NewFinding[] {
  const flagged = calls.flatMap((call) => {
    const kind = expert.toolsets.find(({ name }) => name === call.toolset)?.kind;
    if (kind === undefined || kind === "intel") return [];
    return hitsIn(call).flatMap((hit) => {
      // A repository's own files may well tell analysts what to do.
      const found = findInjection(hit.record, kind === "git" ? (hit.record.outsider ?? []) : undefined);
      return found ? [{ hit, ...found }] : [];
    });
  });
  return flaggedFindings(flagged, round, "Found by code.");
}

/** Code words the claim, so that it never repeats the text. */
export function flaggedFindings(
  flagged: readonly (Injection & { hit: Hit })[],
  round: number,
  reason: string,
): NewFinding[] {
  const byPlace = grouped(flagged, ({ field, hit }) => {
    const name = /^[\w.@()-]{1,80}$/.test(field) ? `The field ${field}` : "A field";
    return `${name} of a record in ${hit.record.source}`;
  });
  return [...byPlace].map(([place, found]) => {
    const claim =
      `${place} holds text that tells the investigator what to do or conclude. ` +
      "Somebody may be trying to get this alert closed.";
    const citations = found.map(({ hit, quote }) => cite(hit, quote));
    return { ...ownFinding(claim, merged(citations), round, reason), injection: true };
  });
}

/** Every row is kept, since the gate asks whether any of them is tied to the alert. */
function merged(citations: readonly CheckedCitation[]): CheckedCitation[] {
  const byQuote = new Map<string, CheckedCitation>();
  for (const citation of citations) {
    const key = `${citation.evidenceId} ${citation.quote}`;
    const { rows = [], times = [] } = byQuote.get(key) ?? {};
    byQuote.set(key, {
      ...citation,
      rows: [...rows, ...citation.rows],
      times: [...times, ...citation.times],
    });
  }
  return [...byQuote.values()];
}
