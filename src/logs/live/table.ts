// What is known of one table: its sources, and how to ask it for some of them.
import { DAY_MS } from "../../domain/time/stamp.js";
import { grouped, unique } from "../../domain/text.js";
import { formatOf } from "../../formats/types.js";
import type { Filter, Names, SourceInfo, TimeOrder } from "../backend.js";
import { Pushdown } from "./pushdown.js";
import { type Fetched, read, type Reader } from "./records.js";
import type { Table } from "./server.js";
import { endOfTime, type Survey } from "./survey.js";

/** A log may write a record's part, so that there could be any number. */
const MAX_KINDS = 50;
const KEPT_OF_KIND = 3;

export class KnownTable {
  readonly pushdown: Pushdown;
  /** The first is the commonest, and its source also holds the records of any kind that the sample missed. */
  readonly kinds: string[];

  private constructor(
    /** Replaced as the server's list is read again. */
    public table: Table,
    readonly survey: Omit<Survey, "rows">,
    readonly sample: Fetched[],
    readonly surveyedAt: number,
    private readonly reader: Reader,
  ) {
    this.pushdown = new Pushdown(table, sample, reader);
    this.kinds = [...counted(sample.map(({ kind }) => kind)).keys()].slice(0, MAX_KINDS);
  }

  /** A kind that an earlier sample had keeps its source. */
  static async of(
    table: Table,
    { rows, ...survey }: Survey,
    reader: Reader,
    earlier?: KnownTable,
  ): Promise<KnownTable> {
    const sample: Fetched[] = [];
    for (const row of rows) sample.push(await read(reader, row));
    const seen = new Set(sample.map(({ kind }) => kind));
    for (const [kind, own] of grouped(survey.isWhole ? [] : (earlier?.sample ?? []), (each) => each.kind))
      if (!seen.has(kind)) sample.push(...own.slice(0, KEPT_OF_KIND));
    return new KnownTable(table, survey, sample, Date.now(), reader);
  }

  /** The kind whose source holds the record. */
  homeOf({ kind }: Fetched): string {
    return this.kinds.includes(kind) ? kind : (this.kinds[0] ?? kind);
  }

  get last(): number | null {
    return this.table.last ?? this.survey.last;
  }

  /** Only a sample of the whole table tells one kind's last record from another's. */
  lastOf(kind: string): number | null {
    const isApart = this.kinds.length > 1 && this.survey.isWhole;
    return isApart
      ? Math.max(...this.sample.flatMap((each) => (this.homeOf(each) === kind ? (each.row.at ?? []) : [])))
      : this.last;
  }

  /** Any row that a query finds may be newer than the survey. */
  saw(at: number | null): void {
    if (at !== null && at > (this.survey.last ?? 0)) this.survey.last = at;
  }

  /** It is open towards the present whatever is cached, so that the newest records are always searched. */
  windowFor(
    { from, to, until = Infinity }: Filter,
    order?: TimeOrder,
  ): { from: number; to: number; leavesOut: boolean } {
    const end = Math.min(until, to ?? Math.max(endOfTime(), this.last ?? 0, from ?? 0));
    if (from !== undefined) return { from, to: end, leavesOut: false };

    const span = this.reader.settings.defaultDays * DAY_MS;
    const first = this.table.first ?? this.survey.first ?? 0;
    const near = typeof order === "object" ? Math.max(order.near, first) : Infinity;
    const anchor = Math.min(this.last ?? Infinity, Date.now(), end, near);
    const start = Math.max(0, Math.floor(anchor - span));
    const isEarly = to === undefined && anchor + span < Math.min(this.last ?? 0, Date.now(), until);
    const leavesOut = isEarly || !this.survey.knowsFirst || first < start;
    return { from: start, to: isEarly ? Math.ceil(anchor + span) : end, leavesOut };
  }

  sourceOf(kind: string): Omit<SourceInfo, "name" | "aliases"> {
    const { table, survey } = this;
    const own = this.sample.filter((each) => this.homeOf(each) === kind);
    const isShared = this.kinds.length > 1;
    const times = own.flatMap(({ row }) => row.at ?? []);
    const isApart = isShared && survey.isWhole;
    const names = (seen: string[], complete: boolean): Names => ({
      counts: new Map([...counted(seen)].map(([name, count]) => [name, survey.isWhole ? count : null])),
      complete,
    });

    const fields = names(
      own.flatMap((each) => Object.keys(each.fields)),
      table.fields !== null && table.openFields.length === 0,
    );
    for (const name of table.fields ?? []) if (!fields.counts.has(name)) fields.counts.set(name, null);
    const sampled = new Date(this.surveyedAt).toISOString();
    const given = unique(Object.values(this.reader.settings.fields ?? {}).flat());
    const unknown = fields.complete ? given.filter((name) => !this.pushdown.has(name)) : [];
    return {
      format: formatOf(kind),
      records: (isShared ? undefined : table.records) ?? (survey.isWhole ? own.length : null),
      undated: 0,
      skipped: 0,
      first: isApart ? Math.min(...times) : (table.first ?? survey.first),
      last: this.lastOf(kind),
      hasProcesses: own.some(({ meaning }) => meaning === "process start"),
      hosts: names(
        own.flatMap(({ facets }) => facets.host ?? []),
        survey.isWhole,
      ),
      fields,
      gaps: unique([
        ...table.gaps,
        ...survey.gaps,
        ...(unknown.length > 0
          ? [`The fields setting names what ${table.name} lacks: ${unknown.join(", ")}.`]
          : []),
      ]),
      assumptions: [
        `Its kinds, hosts and times are as sampled at ${sampled}. Newer records are searched too.`,
        ...(survey.knowsFirst ? [] : ["It may hold records from before its first time."]),
        ...(isShared && !isApart ? [`Its first and last times are those of all of ${table.name}.`] : []),
      ],
      partial: false,
    };
  }
}

/** The commonest first. */
function counted(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}
