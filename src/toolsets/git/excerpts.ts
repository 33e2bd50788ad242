import { InputError } from "../../domain/errors.js";
import { clip, count } from "../../domain/text.js";

const MAX_LINE_LENGTH = 2000;
const ROW_LINES = 40;
const ROW_LENGTH = 3000;

/** Neighbouring lines, few enough to be one row. */
export interface Excerpt {
  first: number;
  lines: string[];
}

export function hasLongLine(lines: string[]): boolean {
  return lines.some((line) => line.length > MAX_LINE_LENGTH);
}

export const LONG_LINE_NOTE = "Long lines are cut. git_search looks in all of a line.";

export function excerptsOf(lines: string[], first: number): Excerpt[] {
  const excerpts: Excerpt[] = [];
  let length = 0;
  for (const [index, whole] of lines.entries()) {
    const line = clip(whole, MAX_LINE_LENGTH);
    const last = excerpts.at(-1);
    length += line.length;
    if (last && last.lines.length < ROW_LINES && length <= ROW_LENGTH) {
      last.lines.push(line);
    } else {
      excerpts.push({ first: first + index, lines: [line] });
      length = line.length;
    }
  }
  return excerpts;
}

export function excerptFields({ first, lines }: Excerpt): { lines: string; text: string } {
  return { lines: `${first}-${first + lines.length - 1}`, text: lines.join("\n") };
}

/** The lines asked for, and what to say about those that are not shown. */
export function selectLines(
  all: string[],
  range: { line: number; lines: number },
): { lines: string[]; notes: string[] } {
  if (range.line > Math.max(all.length, 1))
    throw new InputError(`The file has ${count(all.length, "line")}.`);
  const lines = all.slice(range.line - 1, range.line - 1 + range.lines);
  const last = range.line + lines.length - 1;
  const notes = lines.length < all.length ? [`Lines ${range.line} to ${last} of ${all.length}.`] : [];
  return { lines, notes: hasLongLine(lines) ? [...notes, LONG_LINE_NOTE] : notes };
}
