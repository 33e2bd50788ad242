// How many records each source has in a stretch of time. One call answers for all of them.
import { BY_SOURCE, countBy } from "../../domain/log-queries.js";
import { DAY_MS } from "../../domain/time/stamp.js";
import type { Facets, ResultRow } from "../../domain/tools.js";
import { between } from "./searcher.js";

/** A source that recorded something this recently is expected to go on doing so. */
export const MEMORY = 7 * DAY_MS;

export type Count = (tool: string, args: object) => Promise<{ rows: ResultRow[] }>;

export interface Stretch {
  from: number;
  to: number;
}

/** From a first record to a last. Both are NaN if the records have no times. */
export interface Activity extends Stretch {
  count: number;
  source: string;
  /** Those of the first record. */
  facets: Facets;
}

export interface Selection {
  source?: string;
  terms?: string[];
  where?: { field: string; equals: string }[];
}

/** One for each source, or for each value of another field. */
export async function activityIn(
  search: Count,
  selection: Selection,
  stretch: Stretch | null,
  field = BY_SOURCE,
): Promise<Activity[]> {
  const window = stretch && between(stretch.from, stretch.to);
  const { rows } = await search(countBy.name, { field, ...selection, ...window, limit: 200 });
  return rows.flatMap(({ record, computed: { first, last, count } }) => {
    if (!record) return [];
    const [from, to] = [Date.parse(String(first)), Date.parse(String(last))];
    return [{ source: record.source, facets: record.facets, count: Number(count), from, to }];
  });
}

export function utcSecond(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

export function listed(names: readonly string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}
