import { FixedOffsetZone, IANAZone, type Zone } from "luxon";
import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import type { Report } from "../report.js";
import type { TimeSettings } from "../types.js";
import {
  MINUTE_MS,
  offsetIn,
  parseInstant,
  parseStamp,
  type Stamp,
  wallTime,
} from "../../domain/time/stamp.js";
import { type Reread, surveyDateOrder, surveyFirstYear, yearStep } from "./survey.js";

const QUARTER_HOUR_MS = 15 * MINUTE_MS;
const GUESSED_YEAR = "the latest year that puts no record after the file's last change";
const DATE_ORDERS = { dmy: "day first", mdy: "month first" };

/** What the clock has learnt about a file, kept between readings. */
export const clockStateSchema = z.object({
  order: z.enum(["dmy", "mdy"]).optional(),
  year: z.number().optional(),
  month: z.number().optional(),
});
type ClockState = z.infer<typeof clockStateSchema>;

export interface ClockContext {
  settings: TimeSettings;
  report: Report;
  modifiedAt: number;
  reread: Reread;
}

function setting(name: string, flag: string): string {
  return `\`${name}\` under the log source in casethread.yml, or ${flag}`;
}

export function isYearGuess(assumption: string): boolean {
  return assumption.includes(GUESSED_YEAR);
}

/** Turns one file's written times into instants. It never uses the machine's zone. */
export class Clock {
  /** The latest value that could be read either day first or month first. */
  ambiguous: string | undefined;
  /** Set by a reading that failed because the rest of the file has to be looked at first. */
  survey: (() => Promise<void>) | undefined;
  private readonly zone: Zone | undefined;
  private readonly zoneAssumption: string;
  private orderSurveyed = false;
  private lastOffset = { quarter: NaN, minutes: 0 };

  constructor(
    private readonly context: ClockContext,
    readonly state: ClockState = {},
  ) {
    const { zone } = context.settings;
    this.zone = zone === undefined ? undefined : parseZone(zone);
    this.zoneAssumption = this.zone
      ? `Times without a zone are read as ${zone}, as set.`
      : `Times without a zone are read as UTC. To change that, set ${setting("zone", "--zone")}.`;
  }

  get hasZone(): boolean {
    return this.zone !== undefined;
  }

  /** Whether a date was left unread that more of the file might settle. */
  get unsettled(): boolean {
    return this.orderSurveyed && this.state.order === undefined;
  }

  /** `offset` is for a field whose zone is known although it is not written, in minutes east of UTC. */
  read(text: string, offset?: number, order?: TimeSettings["dateOrder"]): number | undefined {
    const instant = parseInstant(text);
    if (instant !== undefined) return instant;
    const written = parseStamp(text);
    if (!written) return undefined;
    const stamp = written.unordered && order ? ordered(written, order) : written;
    // A zone name with several meanings counts as none.
    if (stamp.offsets.length !== 1) stamp.offsets = offset === undefined ? [] : [offset];
    const { settings } = this.context;
    const needsOrder = stamp.unordered && !settings.dateOrder && !this.state.order && !this.orderSurveyed;
    const needsYear = stamp.year === undefined && this.state.year === undefined;
    if (!needsOrder && !needsYear) return this.resolve(stamp);
    this.survey ??= needsOrder ? () => this.learnOrder() : () => this.learnYear(stamp);
    return undefined;
  }

  reportAmbiguous(place: string, value: string): void {
    this.context.report.gap(
      `The date "${value}" (${place}) is ambiguous: it could be day first or month first, ` +
        `and nothing in the file settles it. Records with such dates have no time. ` +
        `Set ${setting("dateOrder", "--date-order")}, to dmy or mdy.`,
    );
  }

  private async learnOrder(): Promise<void> {
    this.orderSurveyed = true;
    const order = await surveyDateOrder(this.context.reread);
    if (!order) return;
    this.state.order = order;
    this.context.report.assume(`Dates are read ${DATE_ORDERS[order]}, going by other dates in the file.`);
  }

  private async learnYear(first: Stamp): Promise<void> {
    const { settings, report, reread, modifiedAt } = this.context;
    this.state.year = settings.year ?? (await surveyFirstYear(reread, modifiedAt, first));
    const rule =
      settings.year === undefined
        ? `${GUESSED_YEAR}. To change that, set ${setting("year", "--year")}`
        : "as set";
    report.assume(`Times have no year. The first is taken to be in ${this.state.year}, ${rule}.`);
  }

  private resolve(written: Stamp): number | undefined {
    const stamp = written.unordered ? this.inOrder(written) : written;
    const wall = stamp && wallTime(stamp, stamp.year ?? this.yearFor(stamp.month));
    if (wall === undefined) return undefined;
    return wall - (written.offsets[0] ?? this.localOffset(wall)) * MINUTE_MS;
  }

  private inOrder(stamp: Stamp): Stamp | undefined {
    const order = this.context.settings.dateOrder ?? this.state.order;
    if (order) return ordered(stamp, order);
    this.ambiguous = stamp.text;
    return undefined;
  }

  private yearFor(month: number): number {
    const year = (this.state.year ?? 0) + yearStep(this.state.month ?? month, month);
    this.state.year = year;
    this.state.month = month;
    return year;
  }

  private localOffset(wall: number): number {
    this.context.report.assume(this.zoneAssumption);
    if (!this.zone) return 0;
    const quarter = Math.floor(wall / QUARTER_HOUR_MS);
    if (quarter !== this.lastOffset.quarter)
      this.lastOffset = { quarter, minutes: offsetIn(this.zone, wall) };
    return this.lastOffset.minutes;
  }
}

export function ordered(stamp: Stamp, order: "dmy" | "mdy"): Stamp {
  return { ...stamp, unordered: false, ...(order === "dmy" && { month: stamp.day, day: stamp.month }) };
}

export function parseZone(name: string): Zone {
  const specifier = name.replace(/^(?:GMT|Z$|(?=[+-]))/i, "UTC").replace(/(\d\d)(\d\d)$/, "$1:$2");
  const fixed: Zone | null = FixedOffsetZone.parseSpecifier(specifier);
  if (fixed) return fixed;
  if (IANAZone.isValidZone(name)) return IANAZone.create(name);
  throw new InputError(
    `Unknown time zone "${name}". Use a name such as Europe/Berlin, or an offset such as +02:00.`,
  );
}
