import {
  OperationNodeTransformer,
  sql,
  type KyselyPlugin,
  type PrimitiveValueListNode,
  type RawBuilder,
  type ValueNode,
} from "kysely";

const LONE_SURROGATE = /[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]/g;

/** Postgres refuses NUL in `text` and `jsonb`, and half a surrogate pair in `jsonb`. Logs hold both. */
function storable(value: unknown): unknown {
  return typeof value === "string"
    ? value.replaceAll("\0", "\ufffd").replace(LONE_SURROGATE, "\ufffd")
    : value;
}

export function json(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) => storable(inner));
}

export function nullableJson(value: object | null | undefined): string | null {
  return value ? json(value) : null;
}

/** A time column as ISO 8601 UTC, which reads the same inside aggregated JSON and in any session zone. */
export function iso<T extends string | null = string>(column: string): RawBuilder<T> {
  return sql<T>`to_char(${sql.ref(column)} at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

/** A time by the database's clock, which all workers share. */
export function inMilliseconds(delay: number): RawBuilder<Date> {
  return sql<Date>`now() + ${Math.ceil(delay)} * interval '1 millisecond'`;
}

class StorableText extends OperationNodeTransformer {
  protected override transformValue(node: ValueNode): ValueNode {
    return { ...node, value: storable(node.value) };
  }

  protected override transformPrimitiveValueList(node: PrimitiveValueListNode): PrimitiveValueListNode {
    return { ...node, values: node.values.map(storable) };
  }
}

const transformer = new StorableText();

/** Makes every text parameter storable, so that no query has to remember to. */
export const storableText: KyselyPlugin = {
  transformQuery: ({ node }) => transformer.transformNode(node),
  transformResult: ({ result }) => Promise.resolve(result),
};
