import { unique } from "../../../domain/text.js";
import type { Condition, Filter } from "../../backend.js";
import { literal, type Query, readParquet } from "../../store/duckdb.js";
import { lookUp, type Probe } from "../../store/index-reader.js";
import type { StoredSource } from "../../store/segment-cache.js";
import { BLOCK_ROWS, type Segment } from "../../store/segment.js";
import { fold, tokensOf, wholeWordPattern } from "../../store/text.js";
import type { Tally } from "../../tally.js";
import { conditionSql } from "./conditions.js";

/** What one query works with. The sources do not change under it. */
export interface Reading {
  sources: StoredSource[];
  query: Query;
  signal: AbortSignal;
}

/** A record's `ref` is its id plus this much for each source before its own in the reading. */
export const SOURCE_SPAN = 1e12;

/** Past this many matches, handing their ids to DuckDB costs more than the index saves. */
const MAX_LISTED_IDS = 500_000;
/** Shorter text is in most tokens. */
const MIN_PROBE_LENGTH = 3;
const LOOKUPS_AT_ONCE = 4;

interface Candidates {
  segment: Segment;
  rows: number[];
}

/**
 * SQL for the matching records, with `ref`, `source`, `ms` and the given columns. Null when it is already
 * known that there are none.
 */
export async function matchesSql(
  { sources, signal }: Reading,
  filter: Filter,
  columns: (tally: Tally) => string[],
): Promise<string | null> {
  const branches: string[] = [];
  for (const [place, { source, tally, segments: all }] of sources.entries()) {
    const inWindow = all.filter((segment) => overlaps(segment, filter));
    const { segments, tests, open } = await narrow(inWindow, filter.conditions, signal);
    if (segments.length === 0) continue;
    const own = [`id + ${place * SOURCE_SPAN} AS ref`, `${literal(source.name)} AS source`, "ms"];
    const where = [
      filter.until === undefined ? "true" : `(ms IS NULL OR ms <= ${filter.until})`,
      ...windowSql(filter, Math.max(...segments.map((segment) => segment.tally.skew))),
      ...tests,
      ...open.map((each) => conditionSql(each, tally)),
    ];
    branches.push(
      `SELECT ${[...own, ...columns(tally)].join(", ")}
       FROM ${readParquet(segments.map(({ dataPath }) => dataPath))} WHERE ${where.join(" AND ")}`,
    );
  }
  return branches.length > 0 ? `(${branches.join(" UNION ALL ")})` : null;
}

/** The plain bounds on `ms` let DuckDB skip row groups, so they stay even where other clocks count. */
function windowSql({ from, to }: Filter, skew: number): string[] {
  const within = (time: string, slack: number): string[] => [
    ...(from === undefined ? [] : [`${time} >= ${from - slack}`]),
    ...(to === undefined ? [] : [`${time} <= ${to + slack}`]),
  ];
  const bounds = within("ms", Math.ceil(skew) + Math.sign(skew));
  if (skew === 0 || bounds.length === 0) return bounds;
  const others = `list_filter(json_extract(clocks, '$.*')::DOUBLE[], lambda t: ${within("floor(t)", 0).join(" AND ")})`;
  return [...bounds, `(${within("ms", 0).join(" AND ")} OR len(${others}) > 0)`];
}

function overlaps({ tally: { first, last, skew } }: Segment, { from, to }: Filter): boolean {
  if (from === undefined && to === undefined) return true;
  if (first === null || last === null) return false;
  return Math.trunc(last + skew) >= (from ?? -Infinity) && Math.trunc(first - skew) <= (to ?? Infinity);
}

/** The segments worth reading, the index's tests of their rows, and the conditions that those do not settle. */
async function narrow(
  segments: Segment[],
  conditions: Condition[],
  signal: AbortSignal,
): Promise<{ segments: Segment[]; tests: string[]; open: Condition[] }> {
  const candidates = await findCandidates(segments, conditions.flatMap(probesOf), signal);
  if (!candidates) return { segments, tests: [], open: conditions };

  const ids = candidates.map(({ segment, rows }) => rows.map((row) => segment.firstId + row).join(","));
  const blocks = candidates.flatMap(({ segment, rows }) =>
    unique(rows.map((row) => segment.firstId + row - (row % BLOCK_ROWS))),
  );
  const allBlocks = candidates.reduce((sum, { segment }) => sum + Math.ceil(segment.rows / BLOCK_ROWS), 0);
  const tests = [
    // Only a list of constants lets DuckDB skip row groups, and a long one is slow to plan.
    ...(blocks.length <= allBlocks / 2 ? [`block IN (${blocks.join(",")})`] : []),
    `id IN (SELECT unnest(string_split('${ids.join(",")}', ','))::BIGINT)`,
  ];
  const open = conditions.filter((each) => each.type !== "text" || !isOneProbe(fold(each.text)));
  return { segments: candidates.map(({ segment }) => segment), tests, open };
}

/** Null when the index cannot help, and the records must be scanned. */
async function findCandidates(
  segments: Segment[],
  probes: Probe[],
  signal: AbortSignal,
): Promise<Candidates[] | null> {
  if (probes.length === 0) return null;
  const found: Candidates[] = [];
  let total = 0;
  for (let start = 0; start < segments.length; start += LOOKUPS_AT_ONCE) {
    signal.throwIfAborted();
    const lookups = segments.slice(start, start + LOOKUPS_AT_ONCE).map(async (segment) => {
      return { segment, rows: await lookUp(segment, probes) };
    });
    // A damaged index costs only time.
    const batch = await Promise.all(lookups).catch(() => null);
    if (!batch) return null;
    total += batch.reduce((sum, { rows }) => sum + rows.length, 0);
    if (total > MAX_LISTED_IDS) return null;
    found.push(...batch.filter(({ rows }) => rows.length > 0));
  }
  return found;
}

/** Text with no separator lies inside one token, so the index answers for it exactly. */
function isOneProbe(text: string): boolean {
  return text.length >= MIN_PROBE_LENGTH && tokensOf(text).length === 1;
}

/** What the index must hold for a record that meets the condition. */
function probesOf(condition: Condition): Probe[] {
  if (condition.type === "equals" && condition.values.length === 1)
    return piecesOf(fold(condition.values.join()));
  if (condition.type !== "text") return [];
  const text = fold(condition.text);
  if (condition.whole && isOneProbe(text)) return [{ text, pattern: new RegExp(wholeWordPattern(text)) }];
  return piecesOf(text);
}

function piecesOf(whole: string): Probe[] {
  return unique(tokensOf(whole)).flatMap((text) => (text.length >= MIN_PROBE_LENGTH ? { text } : []));
}
