// Gives a check the values of this case's alert, and of the record that raised it.
import { bind, parametersOf, recordParameters } from "../../alerts/parameters.js";
import type { Check } from "../../domain/checks.js";
import { citedIds } from "../../domain/findings.js";
import { searchLogs } from "../../domain/log-queries.js";
import type { View } from "../../domain/team.js";
import type { SourceRecord } from "../../domain/tools.js";
import { alertedAmong, quotedRecords } from "../../evidence/alerted-record.js";
import type { Dispatch } from "../../evidence/dispatcher.js";
import { trustedRecord } from "../../evidence/outsider-text.js";
import { hitsIn } from "./own-findings.js";
import { searcher, type Occasion } from "./searcher.js";

export async function bindCheck(
  dispatch: Dispatch,
  { file, roster }: View,
  check: Check,
  occasion: Occasion & { alertedAt: number },
): Promise<ReturnType<typeof bind>> {
  const bindTo = (record?: SourceRecord): ReturnType<typeof bind> =>
    bind(check, { ...parametersOf(file.alert), ...recordParameters(record && trustedRecord(record)) });
  if (!/\{\{\s*record\./i.test(JSON.stringify(check))) return bindTo();

  // A recheck keeps to the record of its conclusion, whatever has been found since.
  const quoted = await quotedRecords(dispatch.record, file);
  const alerted = alertedAmong(
    quoted.filter(({ at }) => Date.parse(at ?? "") === occasion.alertedAt),
    file,
  );
  const asQuoted = bindTo(alerted);
  if (!alerted || asQuoted.missing.length === 0) return asQuoted;

  // The finding may quote a shortened copy.
  const { source, at, facets, fields } = alerted;
  const isSame = (whole: SourceRecord): boolean =>
    whole.facets.action === facets.action &&
    Object.entries(fields).every(([name, value]) => value.includes("…") || whole.fields[name] === value);
  const toolsets = roster.flatMap((expert) => expert.toolsets).filter(({ kind }) => kind === "logs");
  const citing = new Set(citedIds(file.findings));
  const cited = new Set(file.evidence.filter(({ id }) => citing.has(id)).map(({ toolset }) => toolset));
  for (const toolset of toolsets.filter(({ name }) => cited.has(name))) {
    const query = { source, from: at, to: at, fields: ["*"], limit: 50 };
    const call = await searcher(dispatch, occasion, toolset)(searchLogs.name, query);
    const [whole, ...alike] = hitsIn(call).filter(({ record }) => isSame(record));
    if (whole && alike.length === 0) return bindTo(whole.record);
  }
  return asQuoted;
}
