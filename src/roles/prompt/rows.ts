// Rows from earlier calls, shown so that a role need not spend a turn on fetching them.
import type { Evidence } from "../../domain/evidence.js";
import type { CheckedCitation, Finding } from "../../domain/findings.js";
import { quotedValues } from "../../domain/quote-parts.js";
import { clip, count, unique } from "../../domain/text.js";
import type { ResultRow } from "../../domain/tools.js";
import { callLine } from "../../evidence/page.js";
import { layOutRows, narrowRow } from "../../evidence/rows.js";
import { MOST } from "./bounds.js";
import { keepWithin } from "./layout.js";

const QUOTED_ROW = 380;
const BACKGROUND_ROW = 280;
const BACKGROUND_ROWS = 5;
const MOST_GROUPS = 10;
const OPENING_ROWS = 4;
const LEAST_FOR_A_CALL = 1_500;

/**
 * The row that each quote is from, and what lies behind each count and absence. Code copied the opening's claims from
 * their rows, so only its leading findings get one, and they give way to the Experts'.
 */
export function citedRows(findings: readonly Finding[], calls: readonly Evidence[]): string[] {
  const unshown = findings.filter(({ opening }) => opening).slice(OPENING_ROWS);
  const wanted = findings
    .filter((finding) => !unshown.includes(finding))
    .toSorted((a, b) => Number(a.opening ?? false) - Number(b.opening ?? false))
    .flatMap(({ claim, citations, opening }) =>
      citations.slice(0, opening ? 1 : undefined).map((citation) => ({ ...citation, claim, opening })),
    )
    .filter(({ basis }) => basis !== "failed");
  const results = unique(wanted.map(({ evidenceId }) => evidenceId)).map((id) => {
    const call = calls.find((each) => each.id === id);
    if (!call) return [];
    const own = wanted.filter(({ evidenceId }) => evidenceId === id);
    const isAboutAll = own.some(({ basis, rows }) => basis === "absence" || rows.length === 0);
    const isCounted =
      own.some(({ opening }) => !opening) && call.rows.every(({ computed }) => "count" in computed);
    const rows = call.rows.flatMap((row, position) => {
      const quotes = own.filter((citation) => meantRow(citation, call) === position);
      if (quotes.length === 0 && isCounted) return position < MOST_GROUPS ? `  ${groupLine(row)}` : [];
      if (quotes.length === 0 && !(isAboutAll && position < BACKGROUND_ROWS)) return [];
      const sought = quotes.flatMap(({ quote }) => quotedValues(quote));
      const width = quotes.some(({ opening }) => !opening) ? QUOTED_ROW : BACKGROUND_ROW;
      return `  ${narrowRow(row, width, { sought })}`;
    });
    const notes = isAboutAll ? call.notes.slice(0, 3).map((note) => `  ${clip(note, 300)}`) : [];
    return [own.every(({ opening }) => opening) ? id : callLine(call), ...notes, ...rows];
  });
  const lines = results.flat();
  const kept = keepWithin(lines, MOST.quotedRows, { size: (line) => line.length, rank: (_, at) => -at });
  return kept.length < lines.length ? [...kept, "(The rest did not fit. Use get_tool_result.)"] : kept;
}

/** A count, without its example. */
function groupLine({ computed: { first, last, ...counted } }: ResultRow): string {
  const times = unique([first, last].flatMap((time) => (typeof time === "string" ? time.slice(5, 19) : [])));
  return `${clip(JSON.stringify(counted), BACKGROUND_ROW)} ${times.join(" to ")}`;
}

/** Of the rows that hold a quote, the one whose time the claim names first, or else the first. */
function meantRow({ rows, claim }: CheckedCitation & { claim: string }, call: Evidence): number | undefined {
  const place = (position: number): number =>
    claim.indexOf(call.rows[position]?.record?.at?.slice(11, 19) ?? "\n");
  return rows.filter((position) => place(position) >= 0).sort((a, b) => place(a) - place(b))[0] ?? rows[0];
}

/**
 * As much of the calls' results as fits, with the cited rows first and no record twice. `partial` has the ids of
 * those with a row that is not shown.
 */
export function fetchedRows(
  citations: readonly CheckedCitation[],
  calls: readonly Evidence[],
): { lines: string[]; partial: string[] } {
  const seen = new Set<string>();
  const isUnseen = ({ record }: ResultRow): boolean => !seen.has(JSON.stringify(record));
  const partial: string[] = [];
  let left = MOST.openingRows;
  const lines = calls.flatMap((call, place) => {
    const cited = new Set(citations.flatMap(({ evidenceId, rows }) => (evidenceId === call.id ? rows : [])));
    const rows = [...call.rows.entries()]
      .sort(([a], [b]) => Number(cited.has(b)) - Number(cited.has(a)))
      .map(([, row]) => row)
      .filter((row) => row.record && isUnseen(row));
    const share = Math.max(LEAST_FOR_A_CALL, (2 * left) / (calls.length - place + 1));
    const { shared = [], lines = [] } =
      rows.length > 0 && left > 0 ? layOutRows({ ...call, rows }, share) : {};
    for (const { record } of rows.slice(0, lines.length)) seen.add(JSON.stringify(record));
    const rest = call.rows.filter(isUnseen).length;
    if (rest > 0) partial.push(call.id);
    const shown = [callLine(call), ...shared, ...lines];
    left -= shown.join().length;
    return rest > 0 ? [...shown, `(${count(rest, "more row")}, so no absence)`] : shown;
  });
  return { lines, partial };
}
