import { z } from "zod";
import type { Filter } from "../query/filter.js";
import { BY_TIME, byDistance, matchesSql } from "../query/scan.js";
import { integer } from "../store/columns.js";
import { guidSql, type Machine } from "./machine.js";

/** The most process starts that one step of a walk looks at. */
export const MAX_STARTS = 2000;

const optional = z
  .string()
  .nullable()
  .transform((value) => value ?? undefined);

const sightingRow = z.object({
  ref: integer,
  source: z.string(),
  /** Undated records come after all others. */
  at: integer,
  signature: z.string(),
  pid: optional,
  guid: optional,
  image: optional,
  parentPid: optional,
  parentGuid: optional,
  parentImage: optional,
});

/** What one record says about a process. */
export type Sighting = z.output<typeof sightingRow> & { isWindows: boolean };

const COLUMNS = `${BY_TIME} AS "at", signature::VARCHAR AS signature, pid, process AS image,
  parentPid, parentProcess AS parentImage,
  ${realGuidSql("processGuid")} AS guid, ${realGuidSql("parentGuid")} AS parentGuid`;

/** The machine's records for which the SQL is true, the nearest to a time first, or else the latest. */
export async function findSightings(
  { scope, condition }: Machine,
  wanted: Partial<Filter>,
  near: number | undefined,
  limit: number,
): Promise<Sighting[]> {
  const filter = { needles: [], hints: [], ...wanted, conditions: [condition, ...(wanted.conditions ?? [])] };
  const matches = await matchesSql(scope, filter, COLUMNS);
  if (matches === null) return [];
  const order = near === undefined ? "ms DESC NULLS LAST" : byDistance(near);
  const rows = await scope.query(
    `SELECT * FROM ${matches} ORDER BY ${order}, ref LIMIT ${limit}`,
    sightingRow,
  );
  const windows = scope.sources.filter(({ source }) => source.format === "windows");
  return rows.map((row) => ({ ...row, isWindows: windows.some(({ source }) => source.name === row.source) }));
}

export function findStarts(
  machine: Machine,
  condition: string,
  near: number | undefined,
): Promise<Sighting[]> {
  return findSightings(machine, { conditions: ["starts", "pid IS NOT NULL", condition] }, near, MAX_STARTS);
}

/** Sysmon writes a GUID of zeros for a process that it does not know. */
function realGuidSql(column: string): string {
  return `nullif(${guidSql(column)}, '00000000-0000-0000-0000-000000000000')`;
}
