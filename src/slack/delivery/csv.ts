import { stringify } from "csv-stringify/sync";
import { columnsOf, type Cells } from "../../domain/answer-rows.js";

/** Records of many shapes could otherwise make a sheet of mostly empty cells. */
const MOST_COLUMNS = 200;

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
