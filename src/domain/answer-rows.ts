// The rows of an answer, as cells. Only code builds them, and only from stored evidence.
import type { Evidence } from "./evidence.js";
import { clip, unique } from "./text.js";
import { FACETS, type ResultRow } from "./tools.js";

/** A row's values by column. */
export type Cells = Map<string, string>;

const TABLE_ROWS = 8;
const WIDEST_CELL = 200;
const OWN_COLUMNS: readonly string[] = ["evidence", "time", "source", ...FACETS];
/** What a table shows unless the question names something else, most telling first. */
const USUAL = ["host", "user", "command", "action", "address", "destination", "target", "outcome", "source"];

/** In time order, unless they are counts. A row that two queries both found is there once. */
export function rowsOf(calls: readonly Evidence[]): Cells[] {
  const foundBy = new Map<string, string>();
  const rows = calls.flatMap((call) => {
    // The pages of one query may hold equal records, and those all count.
    const query = `${call.toolset} ${call.arguments.replace(/"offset":\d+/, "")}`;
    return call.rows.flatMap((row) => {
      const key = JSON.stringify(row);
      if (!foundBy.has(key)) foundBy.set(key, query);
      return foundBy.get(key) === query ? [cellsOf(row, call.id)] : [];
    });
  });
  const timeOf = (row: Cells): string => row.get("time") ?? "none";
  return rows.some(isCount) ? rows : rows.sort((a, b) => timeOf(a).localeCompare(timeOf(b)));
}

function cellsOf({ record, computed }: ResultRow, evidenceId: string): Cells {
  const cells: Cells = new Map([["evidence", evidenceId]]);
  const own = { time: record?.at, source: record?.source, ...record?.facets, ...computed };
  for (const [name, value] of Object.entries(own))
    if (value !== undefined && value !== null) cells.set(name, String(value));
  for (const [name, value] of Object.entries(record?.fields ?? {})) {
    if (cells.get(name) === value) continue;
    cells.set(cells.has(name) || OWN_COLUMNS.includes(name) ? `fields.${name}` : name, value);
  }
  return cells;
}

function isCount(row: Cells): boolean {
  return row.has("value") && row.has("count");
}

export function columnsOf(rows: readonly Cells[]): string[] {
  const present = unique(rows.flatMap((row) => [...row.keys()]));
  return unique([...OWN_COLUMNS.filter((name) => present.includes(name)), ...present]);
}

/** Headings and the first rows, in three columns so that a phone shows them all. `question` may name some. */
export function tableOf(all: readonly Cells[], question: string): string[][] {
  const [first] = all;
  if (!first) return [];
  const rows = all.filter((row) => isCount(row) === isCount(first));
  const columns = isCount(first) ? ["value", "count", "last"] : tellingColumns(rows, question).slice(0, 3);
  const isTime = (name: string): boolean => name === "time" || (name === "last" && isCount(first));
  const cell = (name: string, value = ""): string =>
    isTime(name) ? value.slice(5, 19).replace("T", " ") : clip(value, WIDEST_CELL);
  return [
    columns.map((name) => (isTime(name) ? `${name} (UTC)` : name)),
    ...rows.slice(0, TABLE_ROWS).map((row) => columns.map((name) => cell(name, row.get(name)))),
  ];
}

/** The time, then what the question names, then what differs between the rows. */
function tellingColumns(rows: readonly Cells[], question: string): string[] {
  const words: string[] = question.toLowerCase().match(/[\p{L}\p{N}_.:@-]*[\p{L}\p{N}]/gu) ?? [];
  const named = new Set(words.flatMap((word) => [word, word.replace(/s$/, ""), word.replace(/es$/, "")]));
  const scoreOf = (name: string): number => {
    const values = rows.flatMap((row) => row.get(name) ?? []);
    if (name === "evidence" || name === "notShown" || values.length * 2 < rows.length) return 0;
    if (name === "time") return Infinity;
    const varies = new Set(values).size > 1;
    // It would only repeat the value that was asked about.
    if (!varies && words.includes(values[0]?.toLowerCase() ?? "")) return 1;
    const isNamed = named.has(name.toLowerCase()) && (varies || rows.length === 1);
    return 1 + (isNamed ? 8 : 0) + (USUAL.includes(name) ? 2 : 0) + Number(varies);
  };
  return unique([...USUAL, ...columnsOf(rows)])
    .map((name) => ({ name, score: scoreOf(name) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ name }) => name);
}
