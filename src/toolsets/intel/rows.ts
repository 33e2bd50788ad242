export const DELIMITERS = [",", ";", "\t", "|"];

/** How many lines one quoted cell may span before its opening quote is taken for a mistake. */
const MAX_ROW_LINES = 50;

export function isComment(line: string): boolean {
  return /^\s*"?(?:#|;\s|;$|\/\/\s|!|```)/.test(line);
}

export function isBlank(line: string): boolean {
  return !/[^\s,;|"]/.test(line);
}

/**
 * A row's trimmed cells. Rows are split one at a time, not as a stream, so that a stray quote costs no other
 * row and a million rows can be kept as their text.
 */
export function splitRow(row: string, delimiter: string): string[] {
  const cells = row.includes('"') ? splitQuoted(row, delimiter) : null;
  return (cells ?? row.split(delimiter)).map((cell) => cell.trim());
}

/** How many lines the row at `start` takes up: more than one when a quoted cell holds line breaks. */
export function rowLength(lines: string[], start: number, delimiter: string): number {
  let row = lines[start] ?? "";
  if (!row.includes('"') || splitQuoted(row, delimiter)) return 1;
  for (const [index, line] of lines.slice(start + 1, start + MAX_ROW_LINES).entries()) {
    row += `\n${line}`;
    if (line.includes('"') && splitQuoted(row, delimiter)) return index + 2;
  }
  return 1;
}

/** Null when a quote is left open, or closes in the middle of a cell. */
function splitQuoted(row: string, delimiter: string): string[] | null {
  const cells: string[] = [];
  for (let start = 0; start <= row.length;) {
    while (row[start] === " ") start++;
    const quoted = row[start] === '"';
    const close = quoted ? closingQuote(row, start) : start;
    if (close < 0) return null;
    const next = row.indexOf(delimiter, close);
    const end = next < 0 ? row.length : next;
    if (quoted && row.slice(close + 1, end).trim()) return null;
    cells.push(quoted ? row.slice(start + 1, close).replaceAll('""', '"') : row.slice(start, end));
    start = end + 1;
  }
  return cells;
}

function closingQuote(row: string, open: number): number {
  let at = row.indexOf('"', open + 1);
  while (at >= 0 && row[at + 1] === '"') at = row.indexOf('"', at + 2);
  return at;
}
