// A benign conclusion says what would make it wrong, and code looks for that before it is posted.
import { isDeepStrictEqual } from "node:util";
import { MOST_CHECKS, precedentHolds, type Check, type CheckRun } from "../../domain/checks.js";
import type { ConclusionDraft } from "../../domain/conclusion.js";
import type { View } from "../../domain/team.js";
import { clip, oneLine } from "../../domain/text.js";
import { generalise } from "../../alerts/parameters.js";
import { stepName, type Run } from "../run.js";
import { alertedAmong, alertedAt, quotedRecords } from "../../evidence/alerted-record.js";
import { trustedRecord } from "../../evidence/outsider-text.js";
import { runChecks } from "./run-check.js";

/** A year either way. */
const LONGEST_MINUTES = 365 * 24 * 60;

export interface Tested {
  runs: CheckRun[];
  alertedAt: string | null;
}

/** `required` are added to those of a benign draft. */
export async function testChecks(
  run: Run,
  view: View,
  draft: ConclusionDraft,
  occasion: "draft" | "conclusion",
  required: readonly Check[] = [],
): Promise<Tested> {
  const own = await checksOf(run, draft, view);
  const checks = [...own, ...required.filter((check) => !own.some((each) => isDeepStrictEqual(each, check)))];
  if (checks.length === 0) return { runs: [], alertedAt: null };
  const at = await alertedAt(run.record, view.file);
  const checking = {
    occasion,
    step: stepName(view, `${occasion}-checks`),
    round: view.file.rounds.length,
    alertedAt: at,
    experts: run.investigator.experts,
  };
  const checked = await runChecks(run, view, checks, checking);
  return { runs: checked.map((each) => each.run), alertedAt: new Date(at).toISOString() };
}

/** A conclusion that leans on a precedent and names no checks of its own takes over the precedent's. */
async function checksOf(
  run: Run,
  { verdict, wrongIf = [] }: ConclusionDraft,
  { file }: View,
): Promise<Check[]> {
  if (verdict !== "benign") return [];
  if (wrongIf.length === 0) return precedentHolds(file) ? (file.precedent?.checks ?? []) : [];
  const alerted = alertedAmong(await quotedRecords(run.record, file), file);
  return wrongIf
    .slice(0, MOST_CHECKS)
    .map((check) => generalise(tidy(check), file.alert, alerted && trustedRecord(alerted)));
}

function tidy({ compare = [], ...check }: Check): Check {
  const given = (texts: string[]): string[] => texts.map((text) => text.trim()).filter(Boolean);
  const minutes = (value: number): number => Math.max(-LONGEST_MINUTES, Math.min(LONGEST_MINUTES, value));
  const words = oneLine(check.text).replace(/^(?:(?:this|the) (?:verdict )?is )?wrong if:? /i, "");
  return {
    ...check,
    version: 2,
    text: clip(words.replace(/\.$/, ""), 300),
    source: check.source?.trim() || null,
    terms: given(check.terms),
    exclude: given(check.exclude),
    ...(compare.length > 0 && {
      compare: compare.map(({ field, is, value }) => ({ field: field.trim(), is, value: value.trim() })),
    }),
    fromMinutes: minutes(Math.min(check.fromMinutes, check.toMinutes)),
    toMinutes: minutes(Math.max(check.fromMinutes, check.toMinutes)),
  };
}
