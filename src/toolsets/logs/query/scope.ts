import { InputError } from "../../../domain/errors.js";
import { queryTime } from "../../../domain/log-queries.js";
import type { Query } from "../store/duckdb.js";
import type { StoredSource } from "../store/shelf.js";
import { nearMatches } from "./near-matches.js";
import { gapsOf } from "./notes.js";

/** What one tool call works with. The sources do not change under it. */
export interface QueryContext {
  sources: StoredSource[];
  query: Query;
  signal: AbortSignal;
}

/** The sources and the time window that a call asked for. */
export interface Scope extends QueryContext {
  from?: number;
  to?: number;
}

const DAY_MS = 86_400_000;

export function scopeOf(
  input: { source?: string; from?: string; to?: string },
  context: QueryContext,
): Scope {
  const sources = namedSources(context.sources, input.source);
  if (sources.every(({ source }) => source.records === 0) && gapsOf(sources).length > 0) {
    throw new InputError(`Nothing could be read, so nothing was searched. ${gapsOf(sources).join(" ")}`);
  }
  const from = optionalTime(input.from);
  const to = input.to === undefined ? undefined : endOf(input.to);
  if (from !== undefined && to !== undefined && from > to) {
    throw new InputError("`from` is later than `to`. Swap them.");
  }
  return { ...context, sources, from, to };
}

/** The name of a setting with several formats, such as `var-log`, stands for all of its sources. */
export function namedSources(sources: StoredSource[], name: string | undefined): StoredSource[] {
  if (name === undefined) return sources;
  const wanted = name.toLowerCase();
  const found = sources.filter(({ source }) => `${source.name}/`.toLowerCase().startsWith(`${wanted}/`));
  if (found.length > 0) return found;
  const names = sources.map(({ source }) => source.name);
  const offered = names.length > 20 ? nearMatches(name, names) : names;
  throw new InputError(`There is no source named ${JSON.stringify(name)}. Try: ${offered.join(", ")}.`);
}

export function optionalTime(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const time = queryTime(text);
  if (Number.isNaN(time)) throw new InputError(`${JSON.stringify(text)} is not an ISO 8601 time.`);
  return time;
}

/** `to` takes in all of the day, minute or second that it names. */
function endOf(text: string): number {
  const start = optionalTime(text) ?? 0;
  const clock = /[T ]\d\d?:\d\d(:\d\d)?([.,]\d)?/i.exec(text);
  if (!clock) return start + DAY_MS - 1;
  if (clock[2]) return start;
  return start + (clock[1] ? 999 : 59_999);
}
