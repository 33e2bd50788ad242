import { mentions } from "../domain/indicators/mentions.js";
import { loginOf } from "../domain/subject.js";
import { FACETS, type Facets, type Fields, type SourceRecord } from "../domain/tools.js";

/** A shorter value, such as `-` or `curl`, is as likely to be in another field for its own reasons. */
const SHORTEST_COPY = 8;
/** A field that holds the whole event as text is known by its name, or by holding this many other fields. */
const RAW_NAME = /(?:^|\.)_?(?:raw_?|full_)?(?:line|message|msg|raw|original|text|log)$/i;
const FIELDS_IN_RAW = 4;

/** All of a ticket is an outsider's text if someone whom the alert names can edit it. */
export function underAlert(record: SourceRecord, alert: string): SourceRecord {
  const isOwn = record.editors?.some((name) => /\p{L}/u.test(name) && mentions(alert, loginOf(name)));
  return isOwn ? { ...record, outsider: Object.keys(record.fields) } : record;
}

/** The record with only its trusted fields, and the facets that those bear out. */
export function trustedRecord(record: SourceRecord): SourceRecord {
  const fields = trustedFields(record);
  const trusted = Object.values(fields);
  const written = (record.outsider ?? []).flatMap((name) => record.fields[name] ?? []);
  const facets: Facets = {};
  for (const facet of FACETS) {
    const value = record.facets[facet];
    if (value === undefined) continue;
    // These are put in our own words, and so are in no field.
    const isReworded = facet === "action" || facet === "pid" || facet === "parentPid";
    const isTrusted = isReworded
      ? trusted.includes(value) || !written.includes(value)
      : trusted.includes(value) || (!written.includes(value) && trusted.some((text) => text.includes(value)));
    if (isTrusted) facets[facet] = value;
  }
  return { ...record, fields, facets, outsider: [] };
}

/** The record's fields, less those that an outsider can write and any copy of them in a raw line. */
export function trustedFields({ fields, outsider = [] }: SourceRecord): Fields {
  if (outsider.length === 0) return fields;
  const written = outsider
    .flatMap((name) => fields[name] ?? [])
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

/** Where a copy or the line was shortened, nobody can tell where the copy ends, so the rest is not trusted. */
function withoutCopies(line: string, written: readonly string[]): string {
  const [value = "", ...afterCuts] = line.split("…");
  const cutCopies = written.filter((text) => text.includes("…")).flatMap((text) => text.split("…"));
  const starts = [
    ...cutCopies.filter((part) => part.length >= SHORTEST_COPY).map((part) => value.indexOf(part)),
    ...written.map((text) => {
      const start = afterCuts.length > 0 ? value.lastIndexOf(text.slice(0, SHORTEST_COPY)) : -1;
      return start >= 0 && text.startsWith(value.slice(start)) ? start : -1;
    }),
  ].filter((start) => start >= 0);
  const known = value.slice(0, Math.min(value.length, ...starts));
  return written.reduce((rest, text) => rest.replaceAll(text, "…"), known) + (known === line ? "" : "…");
}
