import { stringify } from "csv-stringify/sync";
import { columnsOf, rowsOf, type Cells } from "../domain/answer-rows.js";
import type { Case } from "../domain/case.js";
import type { Evidence } from "../domain/evidence.js";

/** Records of many shapes could otherwise make a sheet of mostly empty cells. */
const MOST_COLUMNS = 200;

/** An answer's rows. Their values are left as the records have them, for people to filter and paste. */
export function rowsFile(
  { id, isHunt }: Case,
  question: number,
  calls: readonly Evidence[],
): { filename: string; title: string; content: string } {
  const filename = `${isHunt ? "hunt" : "case"}-${id}-question-${question}.csv`;
  return { filename, title: filename, content: csvOf(rowsOf(calls)) };
}

/** No cell or heading can run as a formula. */
export function csvOf(rows: readonly Cells[]): string {
  const all = columnsOf(rows);
  const columns = all.slice(0, MOST_COLUMNS);
  const known = new Set(columns);
  const lines = [columns, ...rows.map((row) => columns.map((name) => row.get(name) ?? ""))];
  if (all.length > MOST_COLUMNS) {
    const others = rows.map((row) =>
      JSON.stringify(Object.fromEntries([...row].filter(([name]) => !known.has(name)))),
    );
    for (const [place, cell] of ["other fields", ...others].entries()) lines[place]?.push(cell);
  }
  return stringify(lines, {
    escape_formulas: true,
    // So that a spreadsheet which also splits at semicolons or tabs finds no new cell inside one.
    quoted: true,
    // Some spreadsheets trim a cell before they look for a formula.
    cast: { string: (text) => (/^\s+[=+@-]/.test(text) ? `'${text}` : text) },
  });
}
