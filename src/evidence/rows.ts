// Fits a result's rows to a page: what all of a source's rows share is printed once, and each row leads with its
// facets and keeps what was searched for.
import { shownText } from "../domain/evidence-text.js";
import type { Evidence } from "../domain/evidence.js";
import { parseJson } from "../domain/json.js";
import { excerpt, facetsFirst, type Fit, fitFields } from "../domain/record-fit.js";
import { askedFor } from "../domain/log-queries.js";
import { clip } from "../domain/text.js";
import type { Fields, ResultRow, SourceRecord } from "../domain/tools.js";

export const SHARED = "Every row of ";
export const MORE = "(+)";

const NARROWEST_ROW = 330;
/** What a command, or the text around a match, may take however many rows there are. */
const NARROWEST_TELLING = 500;
const WIDEST_AGENT = 100;
const NARROWEST_VALUE = 60;
const SLACK = 0.6;
const SHARED_ROOM = 1200;

export interface RowsLayout {
  /** A line for each source whose rows share something. */
  shared: string[];
  /** The first rows, as many as fit. */
  lines: string[];
  isShortened: boolean;
}

export function layOutRows(call: Pick<Evidence, "rows" | "arguments">, size: number): RowsLayout {
  const { sought, fields } = askedFor(call.arguments);
  // Fields that were asked for by name get more room, even if fewer rows fit.
  const least = fields.length > 0 ? 4 * NARROWEST_ROW : NARROWEST_ROW;
  const records = call.rows.flatMap(({ record }) => record ?? []);
  const sources = new Map<string | undefined, Context>();
  const layout: RowsLayout = { shared: [], lines: [], isShortened: false };
  let left = size;

  for (const [place, row] of call.rows.entries()) {
    const source = row.record?.source;
    const known = sources.get(source);
    const context =
      known ??
      contextOf(
        records.filter((record) => record.source === source),
        sought,
      );
    sources.set(source, context);
    const heading = known || !context.heading ? [] : [`${SHARED}[${source}] also has: ${context.heading}`];
    left -= (heading[0]?.length ?? -1) + 1;
    // A row may run over its share, so the last ones are left some slack.
    const share = Math.floor(left / (call.rows.length - place + SLACK));
    const line = narrowRow(row, Math.max(least, share), context);
    left -= line.length + 1;
    if (left < 0 && place > 0) break;
    layout.shared.push(...heading);
    layout.lines.push(line);
    layout.isShortened ||= line.endsWith(MORE);
  }
  return layout;
}

/** What a row is shown among. */
interface Context extends Pick<Fit, "isUsual"> {
  sought: readonly string[];
  /** What all of its source's rows have, as JSON, and those of the fields that are there whole. */
  heading?: string;
  shared?: Fields;
}

function contextOf(records: SourceRecord[], sought: string[]): Context {
  const [first, second] = records;
  if (!first || !second) return { sought };
  const counts = new Map<string, number>();
  const keyOf = (name: string, value: string): string => `${name}\n${value}`;
  const timesSaid = (name: string, value: string): number => counts.get(keyOf(name, value)) ?? 0;
  for (const { fields } of records) {
    for (const [name, value] of Object.entries(fields))
      counts.set(keyOf(name, value), timesSaid(name, value) + 1);
  }
  const isUsual = (name: string, value: string): boolean =>
    timesSaid(name, value) > Math.max(2, records.length / 4);
  const same = Object.entries(first.fields).filter((field) => timesSaid(...field) === records.length);
  const wouldEmptyRow = records.some(({ fields }) => Object.keys(fields).length === same.length);
  if (same.length === 0 || wouldEmptyRow) return { sought, isUsual };

  const shown = fitted({ ...first, fields: Object.fromEntries(same) }, SHARED_ROOM, { sought });
  const heading = JSON.stringify(facetsFirst({ ...first, fields: shown }));
  return {
    sought,
    isUsual,
    heading,
    shared: Object.fromEntries(same.filter(([name, value]) => shown[name] === value)),
  };
}

/** About `width` characters, or more if the facets and what was sought need it. */
export function narrowRow(row: ResultRow, width: number, context: Context): string {
  if (!row.record) return narrowLine(shownText(row), Math.max(width, 5 * NARROWEST_ROW));
  const { shared = {} } = context;
  const own = Object.fromEntries(
    Object.entries(row.record.fields).filter(([name]) => !Object.hasOwn(shared, name)),
  );
  const whole = shownText(row, own);
  if (whole.length <= width) return whole;

  const { notShown, ...computed } = row.computed;
  const brief = { record: { ...row.record, file: undefined }, computed };
  const isElsewhere = (text: string): boolean => Object.values(shared).includes(text);
  const facets = Object.fromEntries(
    Object.entries(row.record.facets).filter(([, text]) => !isElsewhere(text)),
  );
  const room = width - shownText(brief, {}).length - MORE.length - 1;
  const fields = fitted({ ...row.record, facets, fields: own }, room, context);
  const isCut = notShown !== undefined || Object.keys(own).some((name) => fields[name] !== own[name]);
  return narrowLine(shownText(brief, fields), width + 12 * NARROWEST_TELLING) + (isCut ? ` ${MORE}` : "");
}

function fitted(record: SourceRecord, room: number, { isUsual, ...context }: Context): Fields {
  const sought = context.sought.map((text) => text.toLowerCase());
  const widestAgent = Math.max(WIDEST_AGENT, Math.floor(room / 4));
  const entries = Object.entries(record.fields).map(([name, value]): [string, string] => [
    name,
    value === record.facets.agent ? excerpt(value, widestAgent, sought) : value,
  ]);
  const widest = Math.max(NARROWEST_TELLING, Math.floor(room / 2));
  return fitFields({ ...record, fields: Object.fromEntries(entries) }, { room, widest, sought, isUsual });
}

/** One that is never closed matches too, or each escaped quote in it would start another search to its end. */
const JSON_STRING = /("[^"\\]*(?:\\.[^"\\]*)*"?)(:?)/g;

/** Shortens a line's longest JSON values until it fits, so that a wide record keeps all of its short fields. */
export function narrowLine(line: string, width: number): string {
  let text = line;
  for (let max = width; text.length > width && max >= NARROWEST_VALUE; max = Math.floor(max * 0.7)) {
    text = text.replace(JSON_STRING, (whole, literal: string, colon: string) => {
      const value = colon === "" && literal.length > max ? parseJson(literal) : undefined;
      return typeof value === "string" ? JSON.stringify(clip(value, max)) : whole;
    });
  }
  return clip(text, width);
}
