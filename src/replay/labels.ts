// What people made of the alerts, from their spreadsheet or their reactions.
import { titleOf } from "../alerts/title.js";
import { InputError } from "../domain/errors.js";
import { mentions } from "../domain/indicators/mentions.js";
import type { PastAlert } from "../domain/past-alert.js";
import { clip, grouped, oneLine, unique } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import type { Fields } from "../domain/tools.js";
import { VERDICTS, type Verdict } from "../domain/verdict.js";
import { cellFor, columnsFor, compact } from "./columns.js";
import type { Row, Sheet } from "./rows.js";
import { timeIn, type TimeReader } from "./times.js";

/** One label, with where it was given. */
export interface Mark {
  alert: PastAlert;
  verdict: Verdict;
  place: string;
}

const WORDS: Record<Verdict, RegExp> = {
  malicious:
    /^(?:malicious|tp|truepos(?:itive)?|(?:real|confirmed)?(?:attack|threat|incident|compromised?)|confirmed)$/,
  suspicious: /^(?:suspicious|escalated?)$/,
  benign:
    /^(?:benign(?:(?:true)?positive|tp|activity)?|(?:truepositive|tp)(?:benign|expected)|bt?p|fp|false(?:pos(?:itive)?|alarm|alert)|(?:expected|authori[sz]ed)(?:activity)?|legit(?:imate)?|harmless|noise|no(?:t|tan?|n)?(?:malicious|threat|attack|issue))$/,
  inconclusive: /^(?:inconclusive|undetermined|unknown|unsure|unclear)$/,
};
const SLACK_LINK = /\/archives\/\w+\/p(\d{10})(\d{6})(?:\S*?[?&]thread_ts=([\d.]+))?/;
/** A shorter text would be found inside alerts by chance. */
const SHORTEST_PART = 8;

/** A remark may follow, as in "FP: the nightly backup". */
export function verdictOf(text: string): Verdict | undefined {
  const read = (words: string): Verdict | undefined =>
    VERDICTS.find((each) => WORDS[each].test(compact(words)));
  const [first, ...rest] = text.split(/[,;:(/]| [-–—] /).map(read);
  return read(text) ?? (rest.every((other) => !other || sideOf(other) === sideOf(first)) ? first : undefined);
}

export function sideOf(verdict: Verdict | undefined): "attack" | "benign" | "inconclusive" | undefined {
  return verdict === "malicious" || verdict === "suspicious" ? "attack" : verdict;
}

/** Under a heading such as "False positive?", a cell says yes or no. */
function verdictUnder(name: string, cell = ""): Verdict | undefined {
  const asked = verdictOf(name.replace(/^is[ _]?/i, ""));
  if (asked && /^(?:y|yes|true|x|1)$/i.test(cell)) return asked;
  if (asked && /^(?:n|no|false|0)$/i.test(cell)) return asked === "benign" ? "malicious" : "benign";
  return verdictOf(cell);
}

/** Reads the first of the columns that holds labels. A row gives its label, a problem, or nothing if it is blank. */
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
  const names = unique(rows.flatMap(({ cells }) => Object.keys(cells)));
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
    marks.push(...found.map((alert) => ({ ...label, alert })));
    if (found.length === 0)
      problems.push(`${row.place}: no alert matches "${brief(Object.values(cells).join(", "))}".`);
  }
  return { marks, problems };
}

/** From a link to the message or into its thread, or its `ts`, which a spreadsheet may have rounded. */
export function slackTsIn(cells: Fields): string | undefined {
  const names = Object.keys(cells);
  const texts = columnsFor(names, "text").flatMap((name) => cells[name] ?? []);
  // A link inside an alert's words is not that alert's own.
  const own = Object.values(cells).filter((cell) => !texts.includes(cell) || !/\s/.test(cell));
  const [link, seconds, fraction, root] = SLACK_LINK.exec(own.join(" ")) ?? [];
  if (link) return root ?? `${seconds}.${fraction}`;
  return own
    .flatMap((cell) => /^[='"]*(1\d{9}(?:[.,]\d{1,6})?)"?$/.exec(cell)?.[1] ?? [])[0]
    ?.replace(",", ".");
}

/** The most exact name that a row and the alerts both have decides, so a stale link never falls back on a title. */
function finder(alerts: PastAlert[], readTime: TimeReader): (cells: Fields) => PastAlert[] {
  const texts = alerts.map((alert) => ({ alert, words: compact(alert.text) }));
  const byName = (nameOf: (alert: PastAlert) => string | undefined): ((name: string) => PastAlert[]) => {
    const index = grouped(alerts, (alert) => compact(nameOf(alert) ?? "") || undefined);
    return (name) => index.get(compact(name)) ?? [];
  };
  const [byId, byText, byTitle] = [
    byName(({ id }) => id),
    byName(({ text }) => text),
    byName(({ text }) => titleOf(text)),
  ];
  const byPart = (part: string): PastAlert[] =>
    texts.flatMap(({ alert, words }) => (part.length >= SHORTEST_PART && words.includes(part) ? alert : []));

  return (cells) => {
    const [ts, id] = [slackTsIn(cells), cellFor(cells, "id")];
    if (ts && alerts.some((alert) => alert.ts)) return withTs(alerts, ts);
    if (id && alerts.some((alert) => alert.id) && (byId(id).length > 0 || !/\s/.test(id))) return byId(id);

    const names = Object.keys(cells);
    const known = columnsFor(names, "text", "title", "id");
    const said = (known.length > 0 ? known : names).flatMap((name) => cells[name] ?? []);
    for (const by of [byId, byText, byTitle, (name: string) => byPart(compact(name))]) {
      const found = said.map((name) => by(name)).find(({ length }) => length > 0);
      if (found) return atTime(withDetails(found, cells), timeIn(cells), readTime);
    }
    return [];
  };
}

function withTs(alerts: PastAlert[], ts: string): PastAlert[] {
  const within = (seconds: number): PastAlert[] =>
    alerts.filter((alert) => Math.abs(Number(alert.ts) - Number(ts)) < seconds);
  const [exact, rounded] = [within(5e-7), within(10 ** -(ts.split(".")[1]?.length ?? 0) - 5e-7)];
  return exact.length > 0 || rounded.length > 1 ? exact : rounded;
}

/** A host or a user in another column tells alerts of one title apart. */
function withDetails(alerts: PastAlert[], cells: Fields): PastAlert[] {
  const apart = columnsFor(Object.keys(cells), "hindsight", "id", "time");
  return Object.entries(cells).reduce((left, [name, value]) => {
    const naming =
      apart.includes(name) || !/\p{L}|\./u.test(value)
        ? []
        : left.filter(({ text }) => mentions(text, value));
    return naming.length > 0 ? naming : left;
  }, alerts);
}

/** Those sent at that time. A sheet's time may be a little off, so failing that the only one within a day. */
function atTime(alerts: PastAlert[], written: string | undefined, readTime: TimeReader): PastAlert[] {
  if (written === undefined) return alerts;
  const time = readTime(written);
  if (typeof time === "string") return alerts.length === 1 ? alerts : [];
  const then = alerts.filter(({ at }) => at >= time.at && at < time.at + Math.max(time.span, 1000));
  const near = alerts.filter(({ at }) => Math.abs(at - time.at) < DAY_MS);
  return then.length > 0 || near.length > 1 ? then : near;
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
