import { FixedOffsetZone } from "luxon";
import { DAY_MS, instantsOf, MINUTE_MS, offsetIn, parseInstant, parseStamp } from "../domain/time/stamp.js";
import type { Fields } from "../domain/tools.js";
import { ordered, parseZone } from "../formats/time/clock.js";
import { surveyDateOrder } from "../formats/time/survey.js";
import type { TimeSettings } from "../formats/types.js";
import { columnsFor } from "./columns.js";
import type { Row } from "./rows.js";

/** `span` is how exactly it is written. */
export interface Time {
  at: number;
  span: number;
  hasZone: boolean;
}

/** Gives the time, or else what is wrong with it. */
export type TimeReader = (text: string) => Time | string;

/** Whether day or month comes first is learnt from the rows, unless it is set. */
export async function timeReader(rows: Row[], { zone, dateOrder }: TimeSettings): Promise<TimeReader> {
  const local = zone === undefined ? FixedOffsetZone.utcInstance : parseZone(zone);
  const order =
    dateOrder ??
    (await surveyDateOrder(async function* () {
      for (const { cells } of rows) yield `${timeIn(cells) ?? Object.values(cells).join("\n")}\n`;
    }));

  return (text) => {
    const instant = parseInstant(text);
    if (instant !== undefined) return { at: instant, span: 1, hasZone: true };
    const written = parseStamp(withoutSerial(text));
    const stamp = written?.unordered && order ? ordered(written, order) : written;
    if (stamp?.unordered) return `"${text}" could be day first or month first. Give --date-order.`;
    const [offset, ...others] = stamp?.offsets ?? [];
    if (others.length > 0 && zone === undefined)
      return `the zone of "${text}" has several meanings. Give --zone.`;
    // With no year, it is of the past twelve months.
    const [wall] = stamp ? instantsOf({ ...stamp, offsets: [] }, Date.now() - 182 * DAY_MS) : [];
    if (!stamp || wall === undefined) return `"${text}" is not a date and time.`;
    const minutes = offset === undefined || others.length > 0 ? offsetIn(local, wall) : offset;
    return { at: wall - minutes * MINUTE_MS, span: stamp.span, hasZone: (offset ?? zone) !== undefined };
  };
}

/** A date and a clock may each have a column. */
export function timeIn(cells: Fields): string | undefined {
  const [first, second] = columnsFor(Object.keys(cells), "time").map((name) => cells[name]);
  return second && /^\d\d?:\d\d(?!.*\d[/.-]\d+[/.-]\d)/.test(first ?? "") ? `${second} ${first}` : first;
}

/** A spreadsheet may save a time as the days since 30 December 1899. */
function withoutSerial(text: string): string {
  if (!/^[45]\d{4}[.,]\d+$/.test(text)) return text;
  const seconds = Math.round(Number(text.replace(",", ".")) * 86_400);
  return new Date(Date.UTC(1899, 11, 30, 0, 0, seconds)).toISOString().slice(0, 19);
}
