// What people made of the alerts, from their spreadsheet or their reactions.
import { titleOf } from "../alerts/title.js";
import { InputError } from "../domain/errors.js";
import type { PastAlert } from "../domain/past-alert.js";
import { clip, grouped, oneLine } from "../domain/text.js";
import { VERDICTS, type Verdict } from "../domain/verdict.js";
import { columnsFor, compact } from "./columns.js";
import { finder } from "./find.js";
import { namesIn, type Row, type Sheet } from "./rows.js";
import type { TimeReader } from "./times.js";

/** One label, with where it was given. */
export interface Mark {
  alert: PastAlert;
  verdict: Verdict;
  place: string;
}

/** Patterns for a label with only its letters. */
const WORDS: Record<Verdict, string[]> = {
  malicious: ["malicious|tp|truepos(itive)?|confirmed", "(real)?(attack|threat|incident|compromised?)"],
  suspicious: ["suspicious|escalated?"],
  benign: [
    "fp|false(pos(itive)?|alarm|alert)|legit(imate)?|harmless|noise",
    "benign((true)?positive|tp|activity)?|(truepositive|tp)(benign|expected)|bt?p",
    "(informational)?(expected|authori[sz]ed)(activity)?|no(t|tan?|n)?(malicious|threat|attack|issue)",
  ],
  inconclusive: ["inconclusive|undetermined|unknown|unsure|unclear"],
};
const PATTERNS = VERDICTS.map((verdict) => ({
  verdict,
  pattern: new RegExp(`^(${WORDS[verdict].join("|")})$`),
}));

/** A status may come first and a remark may follow, as in "Closed - FP: the nightly backup". */
export function parseVerdict(written: string): Verdict | undefined {
  const text = written.replace(/^(?:closed|resolved|confirmed|likely)(?:[ _]as)?[\W_]*(?=[a-z])/i, "");
  const read = (words: string): Verdict | undefined =>
    PATTERNS.find(({ pattern }) => pattern.test(compact(words)))?.verdict;
  const [first, ...rest] = text.split(/[,;:(/]| [-–—] /).map(read);
  return read(text) ?? (rest.every((other) => !other || sideOf(other) === sideOf(first)) ? first : undefined);
}

export function sideOf(verdict: Verdict | undefined): "attack" | "benign" | "inconclusive" | undefined {
  return verdict === "malicious" || verdict === "suspicious" ? "attack" : verdict;
}

/** Under a heading such as "False positive?", a cell says yes or no. */
function verdictUnder(name: string, cell = ""): Verdict | undefined {
  const asked = parseVerdict(name.replace(/^is[ _]?/i, ""));
  if (asked && /^(?:y|yes|true|x|1)$/i.test(cell)) return asked;
  if (asked && /^(?:n|no|false|0)$/i.test(cell)) return asked === "benign" ? "malicious" : "benign";
  return parseVerdict(cell);
}

/** Reads the first of the columns that holds labels. A row gives its label, a problem, or nothing. */
export function verdictsIn(
  rows: Row[],
  columns: string[],
): ((row: Row) => (Omit<Mark, "alert"> & { column: string }) | string | undefined) | undefined {
  const hits = (name: string): number => rows.filter(({ cells }) => verdictUnder(name, cells[name])).length;
  const most = Math.max(1, ...columns.map(hits));
  const column = columns.find((name) => hits(name) * 2 >= most);
  if (column === undefined) return undefined;
  return ({ place, cells: { [column]: cell } }) => {
    const verdict = verdictUnder(column, cell);
    if (verdict) return { verdict, place, column };
    return cell && `${place}: the label "${brief(cell)}" is not known. Use ${VERDICTS.join(", ")}, TP or FP.`;
  };
}

export function marksIn(
  { path, rows, problems: unread }: Sheet,
  alerts: PastAlert[],
  readTime: TimeReader,
): { marks: Mark[]; problems: string[] } {
  const names = namesIn(rows);
  const labelOf = verdictsIn(rows, columnsFor(names, "label")) ?? verdictsIn(rows, names);
  if (!labelOf)
    throw new InputError(`No column of ${path} holds labels, such as benign, malicious, FP or TP.`);
  const find = finder(alerts, readTime);
  const [marks, problems] = [Array<Mark>(), [...unread]];
  for (const row of rows) {
    const label = labelOf(row) ?? `${row.place}: it has no label.`;
    if (typeof label === "string") {
      problems.push(label);
      continue;
    }
    const { [label.column]: _label, ...cells } = row.cells;
    const found = find(cells);
    if (typeof found === "string") problems.push(`${row.place}: ${found}`);
    else if (found.length > 0) marks.push(...found.map((alert) => ({ ...label, alert })));
    else problems.push(`${row.place}: no alert matches "${brief(Object.values(cells).join(", "))}".`);
  }
  return { marks, problems };
}

export function reactionMarks(alerts: PastAlert[], meanings: ReadonlyMap<string, Verdict>): Mark[] {
  return alerts.flatMap((alert) =>
    [...meanings].flatMap(([name, verdict]) =>
      alert.reactions?.includes(name) ? { alert, verdict, place: `:${name}:` } : [],
    ),
  );
}

/** An alert whose labels contradict each other has none. */
export function settle(marks: Mark[]): { labels: Map<PastAlert, Verdict>; problems: string[] } {
  const [labels, problems] = [new Map<PastAlert, Verdict>(), Array<string>()];
  for (const [alert, own] of grouped(marks, (mark) => mark.alert)) {
    const verdict = gravest(own.map((mark) => mark.verdict));
    const said = own.map((mark) => `${mark.place} says ${mark.verdict}`).join("; ");
    const name = `"${titleOf(alert.text)}" at ${new Date(alert.at).toISOString()}`;
    if (verdict && own.every((mark) => sideOf(mark.verdict) === sideOf(verdict))) labels.set(alert, verdict);
    else problems.push(`The labels of ${name} contradict each other, so it has none: ${said}.`);
  }
  return { labels, problems };
}

export function gravest(labels: (Verdict | undefined)[]): Verdict | undefined {
  return VERDICTS.find((verdict) => labels.includes(verdict));
}

function brief(text: string): string {
  return clip(oneLine(text), 200);
}
