import type { Fields, SourceRecord } from "../domain/tools.js";

/** A shorter value, such as `-` or `curl`, is as likely to be in another field for its own reasons. */
const SHORTEST_COPY = 8;
/** A field that holds the whole event as text is known by its name, or by holding this many other fields. */
const RAW_NAME = /(?:^|\.)_?(?:raw_?|full_)?(?:line|message|msg|raw|original|text|log)$/i;
const FIELDS_IN_RAW = 4;

/** The record's fields, less those that an outsider can write and any copy of them in a raw line. */
export function trustedFields({ fields, outsider = [] }: SourceRecord): Fields {
  if (outsider.length === 0) return fields;
  const written = outsider
    .flatMap((name) => fields[name]?.replace(/^…|…$/g, "") ?? [])
    .filter((value) => value.length >= SHORTEST_COPY)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const own = Object.entries(fields).filter(([name]) => !outsider.includes(name));
  // Elsewhere the same words are a field's own: a program's description is often its file name too.
  const isRaw = (name: string, value: string): boolean =>
    RAW_NAME.test(name) ||
    own.filter(([, other]) => other.length >= SHORTEST_COPY && other !== value && value.includes(other))
      .length >= FIELDS_IN_RAW;
  return Object.fromEntries(
    own.map(([name, value]) => [name, isRaw(name, value) ? withoutCopies(value, written) : value]),
  );
}

function withoutCopies(value: string, written: readonly string[]): string {
  const kept = written.reduce((rest, text) => rest.replaceAll(text, "…"), value);
  if (!kept.endsWith("…")) return kept;
  // A long line that was shortened for the page may end in the start of a copy.
  const starts = written.map((text) => kept.lastIndexOf(text.slice(0, SHORTEST_COPY)));
  const cutAt = starts.find(
    (start, index) => start >= 0 && written[index]?.startsWith(kept.slice(start, -1)),
  );
  return cutAt === undefined ? kept : `${kept.slice(0, cutAt)}…`;
}
