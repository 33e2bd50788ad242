import type { Fields, SourceRecord } from "../domain/tools.js";

/** A shorter value, such as `-` or `curl`, is as likely to be in another field for its own reasons. */
const SHORTEST_COPY = 8;

/** The record's fields, less those that an outsider can write and any copy of them in a raw line. */
export function trustedFields({ fields, outsider = [] }: SourceRecord): Fields {
  if (outsider.length === 0) return fields;
  const written = outsider
    .flatMap((name) => fields[name]?.replace(/^…|…$/g, "") ?? [])
    .filter((value) => value.length >= SHORTEST_COPY)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const own = Object.entries(fields).filter(([name]) => !outsider.includes(name));
  return Object.fromEntries(own.map(([name, value]) => [name, withoutCopies(value, written)]));
}

function withoutCopies(value: string, written: readonly string[]): string {
  // A lone name is a field in its own right: AWS gives a service's name as its user agent and as its role.
  if (!/[\s"]/.test(value)) return value;
  const kept = written.reduce((rest, text) => rest.replaceAll(text, "…"), value);
  if (!kept.endsWith("…")) return kept;
  // A long line that was shortened for the page may end in the start of a copy.
  const starts = written.map((text) => kept.lastIndexOf(text.slice(0, SHORTEST_COPY)));
  const cutAt = starts.find(
    (start, index) => start >= 0 && written[index]?.startsWith(kept.slice(start, -1)),
  );
  return cutAt === undefined ? kept : `${kept.slice(0, cutAt)}…`;
}
