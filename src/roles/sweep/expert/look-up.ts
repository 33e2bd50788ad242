import type { FindingDraft } from "../../../domain/findings.js";
import { unique } from "../../../domain/text.js";
import { listOf, shorten } from "../wording.js";
import { absence, finding } from "./cite.js";
import { eventSentence, repeated, shortName } from "./describe.js";
import { interestOf, nearness } from "./interest.js";
import type { Hit, Logs, Result } from "./queries.js";
import { recordCount, kindsOf } from "./summaries.js";

/** What these logs hold about each value: a summary, and its most telling record. */
export async function lookUp(
  logs: Logs,
  values: string[],
  near: string | undefined,
): Promise<FindingDraft[]> {
  const results = new Map<string, Result>();
  for (const value of values) results.set(value, await logs.follow({ value, near, limit: 60 }));

  const found = [...results].flatMap(([value, result]) => describeResult(value, result, near ?? null));
  const missing = [...results].filter(([, { hits, whole }]) => whole && hits.length === 0);
  const names = listOf(
    missing.map(([value]) => shorten(value, 130)),
    values.length,
    "or",
  );
  const cited = missing.flatMap(([, { evidence }]) => evidence ?? []);
  const role = cited[0]?.role.replaceAll("_", " ");
  return [...found, ...absence("Look-up", `no ${role} record names ${names}.`, cited)];
}

function describeResult(value: string, { hits, whole }: Result, near: string | null): FindingDraft[] {
  const worth = ({ record }: Hit): number => interestOf(record) + nearness(record, near);
  const ranked = hits.toSorted((a, b) => worth(b) - worth(a));
  const [best] = ranked;
  if (!best) return [];
  const event = finding("Look-up", eventSentence(best.record, null, repeated(best)), [best]);
  const users = unique(ranked.flatMap(({ record }) => record.facets.user ?? []).map(shortName));
  const by = users.some((user) => user !== value) ? `, by ${listOf(users, 3)}` : "";
  const sources = listOf(unique(hits.map(({ record }) => shorten(record.source, 60))), 2);
  const text = `${shorten(value, 130)} is in ${recordCount(hits, whole)} of ${sources}${by}: ${kindsOf(hits, true)}.`;
  return hits.length === 1 ? event : [...finding("Look-up", text, ranked), ...event];
}
