import type { Evidence } from "./evidence.js";
import type { ResultRow } from "./tools.js";

/** One line: the record's time and source, what the query computed, then the record's fields as JSON. */
export function rowText({ record, computed }: ResultRow): string {
  const derived = Object.keys(computed).length > 0 ? [`computed=${JSON.stringify(computed)}`] : [];
  if (!record) return derived.join("");
  const when = record.at === null ? [] : [record.at];
  return [...when, `[${record.source}]`, ...derived, JSON.stringify(record.fields)].join(" ");
}

/** The whole result. A denial or an error opens with its code. */
export function resultText(evidence: Pick<Evidence, "code" | "notes" | "rows">): string {
  const code = evidence.code === null ? [] : [evidence.code];
  return [...code, ...evidence.notes, ...evidence.rows.map(rowText)].join("\n");
}
