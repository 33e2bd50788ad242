import { matchesAlert, matchScore } from "../alerts/match.js";
import type { CaseFile } from "../domain/case.js";
import { citedIds, type CheckedFinding } from "../domain/findings.js";
import type { CaseRecord } from "../domain/store.js";
import { unique } from "../domain/text.js";
import { instantsOf } from "../domain/time/stamp.js";
import type { SourceRecord } from "../domain/tools.js";

/** The records that verified findings quote. `fresh` are not stored yet. */
export async function quotedRecords(
  record: CaseRecord,
  file: CaseFile,
  fresh: readonly CheckedFinding[] = [],
): Promise<SourceRecord[]> {
  const citations = [...file.findings, ...fresh]
    .filter(({ verified }) => verified)
    .flatMap((finding) => finding.citations.filter(({ basis }) => basis === "primary"));
  if (citations.length === 0) return [];
  const calls = await record.evidence(citedIds([{ citations }]));
  return unique(
    citations.flatMap(({ evidenceId, rows }) => {
      const call = calls.find(({ id }) => id === evidenceId);
      return rows.flatMap((position) => call?.rows[position]?.record ?? []);
    }),
  );
}

/** The one that fits the alert best, or the latest of those. */
export function alertedAmong(
  records: readonly SourceRecord[],
  { alert }: CaseFile,
): SourceRecord | undefined {
  const [best] = records
    .filter((found) => found.at !== null && matchesAlert(alert, found))
    .map((found) => ({ found, at: Date.parse(found.at ?? ""), score: matchScore(alert, found) }))
    .sort((a, b) => b.score - a.score || b.at - a.at);
  return best?.found;
}

/**
 * The moment that checks measure their windows from: the time of the alerted record, since an alert may be
 * stamped long after it. Failing that, the alert's own time, or when it arrived.
 */
export async function alertedAt(
  record: CaseRecord,
  file: CaseFile,
  fresh: readonly CheckedFinding[] = [],
): Promise<number> {
  const at = alertedAmong(await quotedRecords(record, file, fresh), file)?.at;
  if (at) return Date.parse(at);

  const arrived = Date.parse(file.createdAt);
  const [stated] = file.alert.times;
  return (stated && instantsOf(stated, arrived)[0]) ?? arrived;
}
