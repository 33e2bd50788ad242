// Proves that a finding's quotes are real. Whether they support its claim is the Critic's job.
import { shownText } from "../domain/evidence-text.js";
import type { Evidence } from "../domain/evidence.js";
import type { CheckedCitation, CheckedFinding, Citation, FindingDraft } from "../domain/findings.js";
import type { CaseRecord } from "../domain/store.js";
import { plainId, unique } from "../domain/text.js";
import { CASE_TOOLSET } from "./dispatcher.js";
import { indicatorsIn } from "../domain/indicators/find.js";
import { mentions } from "../domain/indicators/mentions.js";
import { trustedFields, trustedRecord, underAlert } from "./outsider-text.js";
import { originOf, REREAD } from "./page.js";
import { holdsPhrase, locateQuote, quotedPhrases } from "./quotes.js";

/** A name, and not a sentence that some source keeps in its place. */
const ACTION_NAME = /^[\w.:/()-]{1,60}(?: [\w.:/()-]{1,20}){0,5}$/;

const MOST_SUBJECT_ROWS = 5;

/** The calls of one case, by the id that a citation gives. */
export type CitedCalls = ReadonlyMap<string, Evidence>;

export async function checkFindings<Draft extends FindingDraft>(
  record: CaseRecord,
  alert: string,
  drafts: readonly Draft[],
): Promise<(Omit<Draft, "citations"> & CheckedFinding)[]> {
  const calls = await loadCited(record, drafts);
  return drafts.map((draft) => ({ ...draft, ...checkFinding(draft, calls, alert) }));
}

/** A second reading of a result stands for the query that it read. */
async function loadCited(record: CaseRecord, drafts: readonly FindingDraft[]): Promise<CitedCalls> {
  const ids = unique(drafts.flatMap((draft) => draft.citations.map(idOf)));
  const calls = new Map<string, Evidence>();
  for (const call of await record.evidence(ids)) {
    const isRereading = call.toolset === CASE_TOOLSET && call.tool === REREAD && call.status === "ok";
    const original = isRereading ? originOf(call).evidenceId : null;
    const [source] = original === null ? [call] : await record.evidence([original]);
    calls.set(call.id, source ?? call);
  }
  return calls;
}

function idOf({ evidenceId }: Citation): string {
  return plainId(evidenceId);
}

export function checkFinding(draft: FindingDraft, calls: CitedCalls, alert: string): CheckedFinding {
  const checks = draft.citations.map((citation) => {
    const call = calls.get(idOf(citation));
    return checkCitation(citation, call && citation.partial ? { ...call, truncated: true } : call, alert);
  });
  const problems = checks.flatMap((check) => check.problem ?? []);

  if (checks.length === 0) problems.push("no evidence cited");
  else if (problems.length === 0) problems.push(...supportProblems(draft, checks, alert));

  const citations = checks.map((check) => check.citation);
  return {
    claim: draft.claim,
    kind: draft.kind,
    citations,
    verified: problems.length === 0,
    problems: unique(problems),
  };
}

interface Check {
  citation: CheckedCitation;
  call?: Evidence;
  problem?: string;
}

function checkCitation(citation: Citation, call: Evidence | undefined, alert: string): Check {
  const base = { evidenceId: call?.id ?? idOf(citation), quote: citation.quote, rows: [], times: [] };
  const failed = (problem: string): Check => ({ citation: { ...base, basis: "failed" }, problem });

  if (!call) return failed(`${base.evidenceId || "the citation"} is not evidence of this case`);
  if (call.status === "error" || call.status === "denied") return failed(`${call.id} did not succeed`);
  if (call.toolset === CASE_TOOLSET) return failed(`${call.id} is not a query of a source`);
  if (citation.quote.trim() === "") {
    if (call.truncated) return failed(`${call.id} was cut short, so it shows no absence`);
    return { citation: { ...base, quote: "", basis: "absence" }, call };
  }

  const place = locateQuote(citation.quote, call);
  if ("problem" in place) return failed(place.problem);
  const times = unique(place.rows.flatMap((position) => call.rows[position]?.record?.at ?? []));
  const outsider = place.basis === "primary" && isOutsiders(citation.quote, call, place.rows, alert);
  const about = { ...actionOf(call, place.rows), ...subjectsOf(call, place.rows) };
  return { citation: { ...base, ...place, times, ...about, ...(outsider && { outsider }) }, call };
}

/** Traffic is passed over, since its "user" may be a stranger who sent us mail. */
function subjectsOf({ rows }: Evidence, positions: readonly number[]): { subjects?: string[] } {
  const names = positions.slice(0, MOST_SUBJECT_ROWS).flatMap((position) => {
    const record = rows[position]?.record;
    if (!record || (record.facets.destination !== undefined && record.meaning === undefined)) return [];
    const { user = "", host = "" } = trustedRecord(record).facets;
    return [user, host].filter((name) => name.length < 200 && /\.\p{L}/u.test(name));
  });
  return names.length > 0 ? { subjects: unique(names) } : {};
}

function actionOf({ rows }: Evidence, positions: readonly number[]): { action?: string } {
  const [action, ...others] = unique(positions.map((position) => rows[position]?.record?.facets.action));
  return action !== undefined && others.length === 0 && ACTION_NAME.test(action) ? { action } : {};
}

/** No row holds the quote once what an outsider could have written is taken out. */
function isOutsiders(quote: string, call: Evidence, positions: readonly number[], alert: string): boolean {
  const records = positions
    .flatMap((position) => call.rows[position]?.record ?? [])
    .map((record) => underAlert(record, alert));
  if (records.some(({ outsider }) => outsider === undefined)) return false;
  const rows = records.map((record) => ({
    record: { ...record, fields: trustedFields(record) },
    computed: {},
  }));
  const place = locateQuote(quote, { ...call, rows, notes: [] });
  return "problem" in place || place.basis !== "primary";
}

function supportProblems({ claim, kind }: FindingDraft, checks: readonly Check[], alert: string): string[] {
  if (kind === "positive" && checks.every(({ citation }) => citation.basis === "absence"))
    return ["no quote given"];
  if (kind === "absence" && checks.every(({ call }) => call?.truncated)) {
    return ["the cited results were cut short, so they show no absence"];
  }

  const indicators = indicatorsIn(claim).filter((indicator) => !mentions(alert, indicator));
  const phrases = quotedPhrases(claim).filter((phrase) => !holdsPhrase(alert, phrase));
  if (indicators.length + phrases.length === 0) return [];

  // What was searched for is evidence only of not having been found.
  const calls = checks.flatMap(({ call }) => call ?? []);
  const searchedFor = kind === "absence" ? calls.map((call) => call.arguments) : [];
  const rows = calls.flatMap((call) => call.rows);
  // The action is the log reader's own name for the event, which a claim may put in quotation marks.
  const known = [
    ...searchedFor,
    ...rows.map((row) => shownText(row)),
    ...rows.map(({ record }) => record?.facets.action),
  ].join("\n");
  return [
    ...indicators
      .filter((indicator) => !mentions(known, indicator))
      .map((name) => `${name} is not in the cited evidence`),
    ...(phrases.every((phrase) => holdsPhrase(known, phrase))
      ? []
      : ["the claim quotes words that are not in the cited evidence"]),
  ];
}
