// What a log server's adapter provides. It knows the server's language and fields, and nothing of mappings,
// facets or redaction: `liveBackend` adds those, and makes a `LogBackend` of it.
import type { Fields } from "../../domain/tools.js";
import type { Call } from "../backend.js";

/** A table, a family of indices, or an index's source type. */
export interface Table {
  name: string;
  /** Dotted, as its rows spell them. Null for a server that has no catalogue. */
  fields: string[] | null;
  /** The fields that may hold more below them than the catalogue says, such as JSON in a string. */
  openFields: string[];
  /** Fields that rows have, but that no test can look into. What is below one goes with it. */
  unsearchable?: string[];
  /** Fields that the server or a shipper numbers rows with, which do not keep repeats apart. */
  ids?: string[];
  /** Given only where the server knows them without a scan. */
  records?: number;
  first?: number;
  last?: number;
  gaps: string[];
}

/**
 * Text is compared in any letter case, and is never a pattern. A field that a row lacks equals nothing, and so
 * passes a `not`. `all` of nothing is true, and `any` of nothing false. A server that cannot be exact gives more
 * rows, never fewer.
 */
export type Test =
  | { type: "all" | "any"; of: Test[] }
  | { type: "not"; of: Test }
  /** In any value. `whole` rules out part of a longer word, number or address. */
  | { type: "text"; text: string; whole: boolean }
  | { type: "equals"; field: string; values: string[] }
  /** The value is these pieces in order, with anything between them. `["", ""]` is any value at all. */
  | { type: "like"; field: string; pieces: string[] };

/** Every query is bounded in time. Both ends are inclusive, in milliseconds since the epoch. */
export interface Selection {
  table: string;
  from: number;
  to: number;
  tests: Test[];
  limit: number;
}

export interface RowQuery extends Selection {
  /**
   * Ties fall the same way each time. `any` is for a sample, and lets the server stop early. Its `records` may count
   * only what it gives.
   */
  order: "earliest" | "latest" | "any" | { near: number };
}

export interface TallyQuery extends Selection {
  /** Rows that lack a field are counted too, under null. With no field there is one group. */
  by: string[];
  order: "common" | "rare";
  countDays?: boolean;
}

/** Flattened, and not yet redacted. */
export interface Row {
  at: number | null;
  fields: Fields;
  /** Fields that flattening made and that no test can name, such as those of JSON in a string. */
  hidden?: string[];
  /** The server's own, if it has one. */
  id?: string;
  /** Where the server keeps it. These are shown as fields, but are not searched or compared. */
  origin?: Fields;
}

export interface RowTally {
  key: (string | null)[];
  count: number;
  first: number | null;
  last: number | null;
  days?: number;
  earliest: Row;
}

export interface Found<Item> {
  items: Item[];
  /** How many rows matched in all. */
  records: number;
  /** Why the server's answer may lack rows that match, apart from the limit. Each is a sentence. */
  gaps: string[];
  /** As `gaps`, where the server is sound and the adapter could not ask for everything. */
  limits?: string[];
  /** For a tally: the rows that are under null although they have the field. */
  uncounted?: number;
  notes: string[];
}

/** A call that is aborted cancels its work on the server. Errors name their cause. */
export interface LogServer {
  /** How long a table's sample is kept, where taking one costs money. */
  sampleLifeMs?: number;
  /** Throws `InputError`, with the near matches, for a setting that names what the server does not have. */
  tables(call: Call): Promise<Table[]>;
  rows(query: RowQuery, call: Call): Promise<Found<Row>>;
  tally(query: TallyQuery, call: Call): Promise<Found<RowTally>>;
}
