import { PostgresQueryCompiler, sql, type RawBuilder } from "kysely";
import type { Tables } from "./tables.js";

const LONE_SURROGATE = /[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/g;

/** Postgres refuses NUL in `text` and `jsonb`, and half a surrogate pair in `jsonb`. Logs hold both. */
function storable(value: unknown): unknown {
  return typeof value === "string"
    ? value.replaceAll("\0", "\ufffd").replace(LONE_SURROGATE, "\ufffd")
    : value;
}

export function json(value: unknown): string {
  // Both are written as escapes, and the slow way is needed only if one is there.
  const text = JSON.stringify(value);
  return /\\u(?:0000|d[89a-f])/.test(text)
    ? JSON.stringify(value, (_key, inner: unknown) => storable(inner))
    : text;
}

export function nullableJson(value: object | null | undefined): string | null {
  return value ? json(value) : null;
}

/** For a part of `save`'s statement, whose `saved` gives the case. Its text does not depend on the number of rows. */
export function insertRows(table: keyof Tables, rows: readonly object[]): RawBuilder<unknown> {
  const columns = sql.raw(
    Object.keys(rows[0] ?? {})
      .sort()
      .join(),
  );
  return sql`insert into ${sql.table(table)} (case_id, ${columns})
    select (select id from saved), ${columns}
    from json_populate_recordset(null::${sql.table(table)}, ${json(rows)}::json) where exists (select from saved)`;
}

/** A time column as ISO 8601 UTC, which reads the same inside aggregated JSON and in any session zone. */
export function iso<T extends string | null = string>(column: string): RawBuilder<T> {
  return sql<T>`to_char(${sql.ref(column)} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

/** A time by the database's clock, which all workers share. */
export function inMilliseconds(delay: number): RawBuilder<Date> {
  return sql<Date>`now() + ${Math.ceil(delay)} * interval '1 millisecond'`;
}

/** Makes every text parameter storable, so that no query has to remember to. */
export class StorableCompiler extends PostgresQueryCompiler {
  protected override addParameter(parameter: unknown): void {
    super.addParameter(storable(parameter));
  }
}

/** How long ago a time column was, in milliseconds. */
export function ageMs(column: string): RawBuilder<number> {
  return sql<number>`(extract(epoch from now() - ${sql.ref(column)}) * 1000)::float8`;
}
