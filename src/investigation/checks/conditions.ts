// A check's comparisons. The log tools have no filter for them, so code applies them to the records found.
import type { Comparison } from "../../domain/checks.js";
import { mentions } from "../../domain/indicators/mentions.js";
import { parseSize } from "../../domain/sizes.js";
import { FACETS, type SourceRecord } from "../../domain/tools.js";
import { trustedRecord } from "../../evidence/outsider-text.js";

/** A facet's value and a field's of that name, with what is nested under it. */
export function valuesOf({ fields, facets }: SourceRecord, name: string): string[] {
  const wanted = name.toLowerCase();
  return [
    ...FACETS.flatMap((facet) => (facet.toLowerCase() === wanted ? (facets[facet] ?? []) : [])),
    ...Object.entries(fields)
      .filter(([field]) => `${field.toLowerCase()}.`.startsWith(`${wanted}.`))
      .map(([, value]) => value),
  ];
}

/** `unknown`: it would fail only by a size that an outsider wrote. */
export function meets(
  record: SourceRecord,
  { field, is, value }: Comparison,
  expect: "some" | "none",
): boolean | "unknown" {
  const trusted = valuesOf(trustedRecord(record), field);
  // An outsider's text may give an attack away, but cannot be what explains it.
  const values = expect === "some" ? trusted : valuesOf(record, field);
  if (is === "contains") return values.some((text) => mentions(text, value));
  const limit = parseSize(value) ?? NaN;
  const sizes = values.flatMap((text) => parseSize(text) ?? []);
  if (sizes.some((size) => (is === "above" ? size > limit : size < limit))) return true;
  return values.length > trusted.length ? "unknown" : false;
}
