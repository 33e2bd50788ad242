// A file of alerts or labels as rows, whether it is a table, JSON or JSON Lines.
import { timesOf } from "../alerts/times.js";
import { InputError, messageOf } from "../domain/errors.js";
import { unique } from "../domain/text.js";
import type { Fields } from "../domain/tools.js";
import { flatten } from "../formats/fields/flatten.js";
import { isList, isObject, parseJson } from "../formats/fields/json.js";
import { rowsOf } from "../formats/layouts/cells.js";
import { cellsToObject, nameColumns } from "../formats/layouts/table.js";
import { readText } from "../toolsets/text-files.js";
import { columnsFor, compact } from "./columns.js";

export interface Row {
  /** Such as `labels.csv, row 7`. */
  place: string;
  /** None is empty. A table with no header has `column1`, `column2` and so on. */
  cells: Fields;
  /** What a JSON file had. */
  entry?: unknown;
}

export interface Sheet {
  path: string;
  rows: Row[];
  /** A sentence for each row that could not be read. */
  problems: string[];
}

type Entry = [place: string, value: unknown];

const DELIMITERS = ["\t", ";", ",", "|"];
const TITLE_ROWS = 30;
const LONGEST_ROW = 10_000;
const LIST_NAME = /^(?:alerts|messages|findings|results|data|items|records|rows|value|labels)$/i;

/** With `mayBeText`, a file with no header has an alert a line if most have a time, or else a paragraph. */
export async function readSheet(path: string, mayBeText = false): Promise<Sheet> {
  if (/\.(?:xlsx?|ods|numbers)$/i.test(path)) throw new InputError(`${path} is a workbook. Save it as CSV.`);
  // A comment above it, or a code fence around it, as when it was copied from a chat.
  const text = (await readText(path)).replace(/^\/\/.*|^```\w*(\n[^]*)```\s*$/, "$1");
  const isJson = /^\s*(?:\{|\[\s*[{"\]])/.test(text);
  const sheet: Sheet = { path, rows: [], problems: [] };
  for (const [where, entry] of isJson
    ? jsonEntries(text, path)
    : tableEntries(text, mayBeText && !/\.[ct]sv$/i.test(path))) {
    const place = `${path}, ${where}`;
    try {
      sheet.rows.push({ place, cells: cellsOf(entry), ...(isJson && { entry }) });
    } catch (error) {
      sheet.problems.push(`${place}: ${messageOf(error)}`);
    }
  }
  return sheet;
}

export function namesIn(rows: Row[]): string[] {
  return unique(rows.flatMap(({ cells }) => Object.keys(cells)));
}

function cellsOf(entry: unknown): Fields {
  if (entry instanceof Error) throw entry;
  if (typeof entry === "string") return cellsOf({ text: entry });
  if (!isObject(entry)) throw new Error("it is not a JSON object.");
  // Text is kept whole, where `flatten` would take JSON or pairs in it apart.
  const cells = Object.entries(entry).flatMap(([name, value]): [string, string][] =>
    typeof value === "string" ? [[name, value.trim()]] : Object.entries(flatten({ [name]: value })),
  );
  return Object.fromEntries(cells.filter(([, value]) => value !== ""));
}

function jsonEntries(text: string, path: string): Entry[] {
  const whole = parseJson(text);
  const lists = isObject(whole) ? Object.entries(whole).filter(([name]) => LIST_NAME.test(name)) : [];
  // Strings under another name, such as `labels`, are part of one alert.
  const [, list] =
    lists.find(([name, each]) => isList(each) && (each.some(isObject) || name === "alerts")) ?? [];
  const items = [whole, list].find(isList) ?? (isObject(whole) ? [whole] : undefined);
  if (items) return items.map((item, index) => [`item ${index + 1}`, item]);

  const lines = text
    .split("\n")
    .map((line, index): Entry => [`line ${index + 1}`, line.trim() && parseJson(line)]);
  if (/^\s*(?:\[|\{\s*\n)/.test(text)) throw new InputError(`${path} is not valid JSON. Is it cut short?`);
  return lines.filter(([, value]) => value !== "");
}

/** Rows are numbered as a spreadsheet shows them. */
function tableEntries(text: string, mayBeText: boolean): Entry[] {
  const lines = text.split("\n");
  const { delimiter, header, headerRow } = layoutOf(lines);
  if (mayBeText && headerRow === 0) {
    const filled = lines.filter((line) => line.trim());
    const dated = filled.filter((line) => timesOf(line).times.length > 0);
    const parts = dated.length * 2 > filled.length ? filled : text.trim().split(/\n\s*\n/);
    return parts.map((part, index) => [`alert ${index + 1}`, parseJson(part) ?? part]);
  }
  const columns = nameColumns(header);
  return [...rowsOf(lines, { delimiter, maxLines: LONGEST_ROW })].flatMap(({ cells }, index): Entry[] => {
    const said = cells && compact(cells.join());
    if (index < headerRow || said === "" || said === compact(header.join())) return [];
    return [
      [`row ${index + 1}`, cells ? cellsToObject(columns, cells) : new Error("a quote is never closed.")],
    ];
  });
}

/** The header is the early row with the most known names. With none, the commonest delimiter wins. */
function layoutOf(lines: string[]): { delimiter: string; header: string[]; headerRow: number } {
  let best = { delimiter: ",", header: Array<string>(), headerRow: 0, score: -1 };
  for (const delimiter of DELIMITERS) {
    const rows: string[][] = [];
    for (const { cells } of rowsOf(lines, { delimiter, maxLines: LONGEST_ROW }))
      if (rows.push(cells ?? []) === TITLE_ROWS) break;
    const split = rows.filter((cells) => cells.length > 1).length / (TITLE_ROWS + 1);
    if (split > best.score) best = { delimiter, header: [], headerRow: 0, score: split };
    for (const [index, header] of rows.entries()) {
      // "FP" may name a column, but beside no other name it is a label.
      const known = columnsFor(header, "text", "title", "time", "id", "link").length;
      const labels = columnsFor(header, "label").filter((name) => known > 0 || /label|verdict/i.test(name));
      const score = known + labels.length + split;
      if (score > best.score) best = { delimiter, header, headerRow: index + 1, score };
    }
  }
  return best;
}
