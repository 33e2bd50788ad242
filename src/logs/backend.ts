// What a place that holds logs must answer. The log tools are written once, over this.
import type { Meaning, ScanMeter, SourceRecord, Tool } from "../domain/tools.js";
import type { LogFormat } from "../formats/types.js";

export interface Call {
  signal: AbortSignal;
  meter?: ScanMeter;
}

export interface Names {
  /** The commonest first, with how many records have each if that is known. */
  counts: Map<string, number | null>;
  /** False when some were left out, so that a missing name proves nothing. */
  complete: boolean;
}

/** One kind of record. Times are milliseconds since the epoch. */
export interface SourceInfo {
  name: string;
  /** Other names that select it, perhaps with others: its folder, its index pattern or a former name. */
  aliases: string[];
  format: LogFormat;
  /** Null where counting would mean a scan. */
  records: number | null;
  /** How many a search would count, if not the same: several auditd records make one event. */
  events?: number;
  undated: number;
  skipped: number;
  first: number | null;
  last: number | null;
  hasProcesses: boolean;
  hosts: Names;
  fields: Names;
  /** What could not be read, and what was inferred, each as a sentence. */
  gaps: string[];
  assumptions: string[];
  /** A whole part of it cannot be searched now, so that no answer is complete. */
  partial: boolean;
}

/** Text is compared in any letter case, and is never a pattern. A field is a facet, or a source's own name. */
export type Condition =
  | { type: "all" | "any"; of: Condition[] }
  | { type: "not"; of: Condition }
  /** In any value. `whole` rules out part of a longer word, number or address. */
  | { type: "text"; text: string; whole: boolean }
  /**
   * The whole value is one of these. For a facet, a host's or a user's domain, a program's folder and a GUID's
   * braces may be left out.
   */
  | { type: "equals"; field: string; values: string[] }
  | { type: "has"; field: string }
  | { type: "means"; meaning: Meaning };

export interface Filter {
  /** Names from `sources()`. */
  sources: string[];
  /** Both inclusive, on any of a record's clocks. A server gives a query that has none a window of its own, and says so in a note. */
  from?: number;
  to?: number;
  /** No record whose own time is later matches. Unlike `to`, it keeps undated ones. */
  until?: number;
  conditions: Condition[];
}

export interface Page {
  limit: number;
  offset: number;
}

/** Undated records come last in each. */
export type TimeOrder = "earliest" | "latest" | { near: number };

/** A redacted record. */
export interface LogRecord extends SourceRecord {
  /** The same in every answer, and no other record's. */
  id: string;
}

/**
 * `field` ignores letter case, and its key is null for records without it. `repeat` joins records that differ
 * only in their times and their own ids. `activity` joins those where the same actor did the same thing to the
 * same sort of thing.
 */
export type GroupBy = { field: string } | "source" | "repeat" | "activity";

export interface GroupQuery extends Filter, Page {
  by: GroupBy[];
  /** A group's place in time is its example's. */
  order: TimeOrder | "common" | "rare";
  /** Each source's actions and outcomes take turns, so that a flood of one cannot push another off the page. */
  inTurns?: boolean;
  countDays?: boolean;
  /** Groups with a null key are not items. Their records count in `records`, and in `missing`. */
  skipMissing?: boolean;
}

export interface Group {
  /** One for each of `by`. Those of `repeat` and `activity` are opaque. */
  key: (string | null)[];
  count: number;
  first: number | null;
  last: number | null;
  /** The UTC days that have a record, if asked for. */
  days?: number;
  /** For `activity`: how many of its records are not repeats of each other, if that is known. */
  variants?: number;
  /** Its first record in the query's order of time, or else its earliest. */
  example: LogRecord;
}

export interface Answer<Item> {
  items: Item[];
  /** How many items there are on all pages, and how many records they stand for. Past the end, any. */
  total: number;
  records: number;
  missing?: number;
  /** False when the totals are only a lower bound. Such an answer proves no absence, and `gaps` says why. */
  complete: boolean;
  /** The server did not answer in full, so that finding nothing is an error. */
  failed?: boolean;
  gaps: string[];
  /** Anything else that a reader must know. */
  notes: string[];
}

/** A fault of the query is thrown as `InputError`. Any other error is the source's, and names its cause. */
export interface LogBackend {
  /** Called before every round, so it is cheap when nothing has changed. */
  sources(call: Call): Promise<SourceInfo[]>;
  search(query: Filter & Page & { order: TimeOrder }, call: Call): Promise<Answer<LogRecord>>;
  group(query: GroupQuery, call: Call): Promise<Answer<Group>>;
  nativeQuery?: Tool;
  /** Going through all of its records costs nothing. */
  isLocal?: boolean;
  /** The limit for one tool call, in place of the dispatcher's. */
  timeoutMs?: number;
}
