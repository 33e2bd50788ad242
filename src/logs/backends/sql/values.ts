// SQL for a row as JSON, and for the value that `flatten` would give one of its fields.
import { listSeparator } from "../../../formats/fields/flatten.js";
import { fold } from "../../store/text.js";
import type { ColumnType, Member } from "./column-types.js";
import { identifier, literal } from "./syntax.js";

/** Trino takes at most 254 arguments, in an array as in a call. */
const LONGEST_ARRAY = 200;

/** A column, or a member of a `row` column however deep, with its dotted name. */
export interface Leaf extends Member {
  sql: string;
}

export function leavesOf(members: Member[], parent?: Leaf): Leaf[] {
  return members.flatMap(({ name, type }) => {
    const leaf = parent
      ? { name: `${parent.name}.${name}`, sql: `${parent.sql}.${identifier(name)}`, type }
      : { name, sql: identifier(name), type };
    return type.kind === "row" ? leavesOf(type.members, leaf) : [leaf];
  });
}

/** It may hold fields that the catalogue does not list. */
export function isOpen({ type }: Leaf): boolean {
  return ["text", "json", "array", "map"].includes(type.kind);
}

/** Athena prints nested values as `{a=1, b=[x]}`, which cannot be read back, so rows are fetched as JSON. */
export function rowJson(columns: Member[]): string {
  return `json_format(${objectOf(columns, "")})`;
}

function objectOf(members: Member[], prefix: string): string {
  const maps: string[] = [];
  for (let start = 0; start < members.length; start += LONGEST_ARRAY) {
    const some = members.slice(start, start + LONGEST_ARRAY);
    const values = some.map(({ name, type }) => asJson(prefix + identifier(name), type));
    maps.push(`MAP(ARRAY[${some.map(({ name }) => literal(name)).join(", ")}], ARRAY[${values.join(", ")}])`);
  }
  return `CAST(${maps.length > 1 ? `map_concat(${maps.join(", ")})` : maps[0]} AS json)`;
}

function asJson(sql: string, type: ColumnType): string {
  if (isPlain(type)) return `CAST(${sql} AS json)`;
  switch (type.kind) {
    case "row":
      return objectOf(type.members, `${sql}.`);
    case "array":
      return `CAST(transform(${sql}, item -> ${asJson("item", type.of)}) AS json)`;
    case "map":
      return `CAST(transform_values(${sql}, (name, item) -> ${asJson("item", type.of)}) AS json)`;
    default:
      return `CAST(${asText(sql, type)} AS json)`;
  }
}

/** The engine casts it to JSON, and writes its values there as `asText` does. */
function isPlain(type: ColumnType): boolean {
  if (type.kind === "row") return type.members.every((member) => isPlain(member.type));
  return "of" in type ? isPlain(type.of) : ["text", "json", "boolean", "integer"].includes(type.kind);
}

export function asText(sql: string, type: ColumnType): string {
  switch (type.kind) {
    case "text":
      return sql;
    case "time":
      return `to_iso8601(${sql})`;
    case "binary":
      return `to_hex(${sql})`;
    case "float":
      // A plain cast writes 443 as 4.43E2.
      return (
        `IF(${sql} = floor(${sql}) AND abs(${sql}) < 1e18, CAST(CAST(${sql} AS bigint) AS varchar), ` +
        `json_extract_scalar(CAST(${sql} AS json), '$'))`
      );
    case "json":
    case "row":
    case "array":
    case "map":
      return `json_format(${asJson(sql, type)})`;
    default:
      return `CAST(${sql} AS varchar)`;
  }
}

/** As `fold` does. */
export function folded(sql: string): string {
  return `replace(lower(${sql}), 'ς', 'σ')`;
}

/** The leaf that is the field, or else the one that may hold it. */
export function leafFor(leaves: Leaf[], field: string): Leaf | undefined {
  const name = fold(field);
  return (
    leaves.find((leaf) => fold(leaf.name) === name) ??
    leaves.findLast((leaf) => isOpen(leaf) && name.startsWith(`${fold(leaf.name)}.`))
  );
}

/** The field's folded value, which is null if the row lacks it. Folding JSON makes its keys match in any case. */
export function fieldValue(leaves: Leaf[], field: string): string {
  const leaf = leafFor(leaves, field);
  if (!leaf) return "CAST(NULL AS varchar)";
  const text = asText(leaf.sql, leaf.type);
  const keys = fold(field).split(".").slice(leaf.name.split(".").length);
  const isJson = keys.length > 0 || (isOpen(leaf) && leaf.type.kind !== "text");
  const value = isJson ? insideJson(folded(text), keys, literal(listSeparator(field))) : text;
  return `nullif(nullif(trim(${folded(value)}), ''), '-')`;
}

/** As in `[{"Name": "Team", "Value": "Blue"}]`, which a record shows as `Team: Blue`. */
const NAME_KEYS = ["name", "key", "parameterkey"];
const VALUE_KEYS = ["value", "parametervalue"];

function scalars(json: string, keys: string[]): string {
  return keys.map((key) => `json_extract_scalar(${json}, '$.${key}')`).join(", ");
}

function insideJson(json: string, keys: string[], separator: string): string {
  const escaped = keys.map((key) => key.replace(/["\\]/g, "\\$&"));
  const [only] = escaped;
  if (only === undefined || keys.length > 1) return walk(json, escaped, separator);
  // The usual case is written out, since a walk takes the engine many times as long to plan.
  const path = literal(`$["${only}"]`);
  const ifNamed = `IF(${literal(only)} IN (${scalars("item", NAME_KEYS)}), coalesce(${scalars("item", VALUE_KEYS)}))`;
  return `coalesce(json_extract_scalar(${json}, ${path}),
    array_join(try_cast(json_extract(${json}, ${path}) AS array(varchar)), ${separator}),
    array_join(transform(${listIn(json, "json")}, item -> ${ifNamed}), ', '))`;
}

/**
 * Follows the keys down through objects, lists, lists of names and values, and JSON inside strings. The state is
 * the text reached and the keys not yet found in it, which may be the start of a key that has dots.
 */
function walk(json: string, keys: string[], separator: string): string {
  const path = `concat('$["', state[2], key, '"]')`;
  const named = `filter(${listIn("state[1]", "json")}, item -> key IN (${scalars("item", NAME_KEYS)}))`;
  const child = `coalesce(json_extract_scalar(state[1], ${path}),
    nullif(json_format(coalesce(json_extract(state[1], ${path}), element_at(${named}, 1))), 'null'))`;
  const step = `transform(ARRAY[${child}],
    child -> IF(child IS NULL, ARRAY[state[1], concat(state[2], key, '.')], ARRAY[child, '']))[1]`;
  const value = `CASE WHEN state[2] <> '' THEN NULL
    WHEN regexp_like(state[1], '^\\{\\s*["}]') THEN coalesce(${scalars("state[1]", VALUE_KEYS)})
    ELSE coalesce(array_join(${listIn("state[1]", "varchar")}, ${separator}), state[1]) END`;
  return `reduce(CAST(ARRAY[${keys.map(literal).join(", ")}] AS array(varchar)), ARRAY[CAST(${json} AS varchar), ''],
    (state, key) -> ${step}, state -> ${value})`;
}

/** Null unless the text is a JSON list of that type. */
export function listIn(text: string, type: "json" | "varchar"): string {
  return `IF(substr(${text}, 1, 1) = '[', try_cast(json_extract(${text}, '$') AS array(${type})))`;
}
