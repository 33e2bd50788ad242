import type { Check, CheckRun } from "../../domain/checks.js";
import { isAnswered, type Evidence } from "../../domain/evidence.js";
import { mentions } from "../../domain/indicators/mentions.js";
import { countBy, isLastPage, searchLogs } from "../../domain/log-queries.js";
import { expertTitle } from "../../domain/round.js";
import { parseSize } from "../../domain/sizes.js";
import type { ExpertDefinition, View } from "../../domain/team.js";
import { clip, count, oneLine, unique } from "../../domain/text.js";
import { MINUTE_MS } from "../../domain/time/stamp.js";
import type { Fields, SourceRecord } from "../../domain/tools.js";
import { SOURCE_FAILED, type Dispatch } from "../../evidence/dispatcher.js";
import { trustedFields, underAlert } from "../../evidence/outsider-text.js";
import { bindCheck } from "./binding.js";
import { meets, valuesOf } from "./conditions.js";
import { runControl } from "./control.js";
import { describe, hitsIn, type Hit } from "./own-findings.js";
import { between, searcher, type Occasion, type OpenToolset, type Search } from "./searcher.js";

const ROWS = 20;
/** A check reads all the records that it compares, and all that it excludes, in case one only claims to be excluded. */
const PAGE_ROWS = 200;
const MOST_PAGES = 10;

export interface Checking extends Occasion {
  occasion: CheckRun["occasion"];
  alertedAt: number;
  experts?: readonly ExpertDefinition[];
}

export interface Checked {
  run: CheckRun;
  /** The records that it found. */
  hits: Hit[];
}

/** With no hits and no `unknown`, the source was recording and holds no such record. */
interface Answer {
  hits: Hit[];
  unknown?: string;
  /** How it is known that there is no such record. */
  why?: string;
  evidenceIds: string[];
  /** This toolset does not know the source, a field or the subject, which another of the Expert's may. */
  isMisdirected?: boolean;
}

/** One at a time, so that two checks which need the same control share it. */
export async function runChecks(
  dispatch: Dispatch,
  view: View,
  checks: readonly Check[],
  checking: Checking,
): Promise<Checked[]> {
  const { file } = view;
  const checked: Checked[] = [];
  for (const check of checks) {
    const { bound, missing } = await bindCheck(dispatch, view, check, checking);
    const answer =
      missing.length > 0
        ? notKnown(`This alert has no value for ${unique(missing).join(", ")}.`)
        : await askExpertsLogs(dispatch, view, bound, checking);
    const run = {
      check,
      text: clip(oneLine(bound.text), 400),
      occasion: checking.occasion,
      version: file.version,
      turn: file.turn,
      ...outcomeOf(bound, answer),
      evidenceIds: unique(answer.evidenceIds),
      at: new Date().toISOString(),
    };
    checked.push({ run, hits: answer.hits });
  }
  return checked;
}

function outcomeOf(
  { expect, compare = [] }: Check,
  { hits, unknown, why = "" }: Answer,
): Pick<CheckRun, "outcome" | "detail"> {
  const [first] = hits;
  const compared = compare.map(
    ({ field, is, value }) => `${field} ${is === "contains" ? is : `is ${is}`} ${value}`,
  );
  const having = compared.length > 0 ? ` where ${clip(oneLine(compared.join(" and ")), 200)}` : "";
  if (first) {
    const others = hits.length > 1 ? `, and ${count(hits.length - 1, "other row")}` : "";
    return {
      outcome: expect === "some" ? "held" : "failed",
      detail: `Found ${describe(first.record)}${others}${having && `,${having}`}.`,
    };
  }
  if (unknown !== undefined) return { outcome: "not_run", detail: clip(oneLine(unknown), 400) };
  return {
    outcome: expect === "none" ? "held" : "failed",
    detail: `No such record${having}. ${why}`,
  };
}

function notKnown(unknown: string, ...calls: Evidence[]): Answer {
  return { hits: [], unknown, evidenceIds: calls.map(({ id }) => id) };
}

async function askExpertsLogs(
  dispatch: Dispatch,
  view: View,
  check: Check,
  checking: Checking,
): Promise<Answer> {
  const { terms, where, compare: comparisons = [] } = check;
  if (terms.length + where.length + comparisons.length === 0)
    return notKnown("It names nothing to search for.");
  const unsized = comparisons.find(({ is, value }) => is !== "contains" && parseSize(value) === undefined);
  if (unsized) return notKnown(`The limit for ${unsized.field} is not a number.`);
  const toolsets = await logsFor(check, view, checking);
  if (toolsets.length === 0)
    return notKnown(`${expertTitle(check.expert)} has no logs that can be searched now.`);

  const answers: Answer[] = [];
  for (const toolset of toolsets) {
    answers.push(await ask(searcher(dispatch, checking, toolset), check, view, checking.alertedAt));
  }
  const usable = answers.filter(({ isMisdirected }) => !isMisdirected);
  return {
    why: answers.flatMap(({ why }) => why ?? []).join(" "),
    hits: answers.flatMap(({ hits }) => hits),
    unknown: (usable.length > 0 ? usable : answers).find(({ unknown }) => unknown !== undefined)?.unknown,
    evidenceIds: answers.flatMap(({ evidenceIds }) => evidenceIds),
  };
}

async function logsFor(check: Check, { roster }: View, { experts = [] }: Checking): Promise<OpenToolset[]> {
  const isOwn = ({ name }: { name: string }): boolean => name === check.expert;
  const current = roster.find(isOwn)?.toolsets.filter(({ kind }) => kind === "logs") ?? [];
  const released = check.version === undefined ? experts.find(isOwn)?.releasedLogs : undefined;
  if (!released) return current;
  const { name, kind } = released;
  const files = { name, kind, prefix: "", ...(await released.open()) };
  return [
    ...(files.status === "ready" ? [files] : []),
    ...current.filter((toolset) => toolset.name !== name),
  ];
}

async function ask(search: Search, check: Check, { file }: View, alertedAt: number): Promise<Answer> {
  const { source, exclude, where, expect, compare = [] } = check;
  const contained = compare.flatMap(({ is, value }) => (is === "contains" ? [value] : []));
  const terms = [...check.terms, ...contained];
  const window = between(alertedAt + check.fromMinutes * MINUTE_MS, alertedAt + check.toMinutes * MINUTE_MS);
  const query = {
    source,
    terms,
    exclude,
    ...(check.version === undefined && { substring: true }),
    where,
    ...window,
    near: new Date(alertedAt).toISOString(),
    // A shortened record might lack the field that is compared.
    ...(compare.length > 0 && { fields: ["*"] }),
    limit: ROWS,
  };
  const call = await search(searchLogs.name, query);
  if (!isAnswered(call)) {
    return { ...notKnown(call.notes.join(" "), call), isMisdirected: call.code !== SOURCE_FAILED };
  }

  const read = (page: Evidence): Hit[] =>
    hitsIn(page).map((hit) => ({ ...hit, record: underAlert(hit.record, file.alert.text) }));
  const results = ({ record }: Hit): ReturnType<typeof meets>[] =>
    compare.map((each) => meets(record, each, expect));
  // An outsider's text can neither supply the expected record nor excuse an unexpected one.
  const sought = [...terms, ...where.map(({ equals }) => equals)];
  const isHit = (hit: Hit): boolean =>
    results(hit).every((result) => result === true) &&
    (expect === "none" || !sought.some((text) => onlyOutsiderSays(check, hit.record, text)));
  const isExcused = (record: SourceRecord): boolean =>
    exclude.some((term) => holds(check, trustedFields(record), term));

  const calls = [call];
  let found = read(call);
  let partial = call.truncated ? call : undefined;
  if (compare.length > 0 && partial && found.length === ROWS && !found.some(isHit)) {
    const { pages, cutAt } = await allPages(search, query, (page) => read(page).some(isHit));
    calls.push(...pages);
    [found, partial] = [pages.flatMap(read), cutAt];
  }
  for (const term of expect === "none" && !found.some(isHit) ? exclude : []) {
    const { pages, cutAt } = await allPages(search, { ...query, terms: [...terms, term], exclude: [] });
    calls.push(...pages);
    partial ??= cutAt;
    found.push(
      ...pages
        .flatMap(read)
        .filter(({ record }) => onlyOutsiderSays(check, record, term) && !isExcused(record)),
    );
  }
  const hits = found.filter(isHit);
  const evidenceIds = calls.map(({ id }) => id);
  if (hits.length > 0) return { hits, evidenceIds };
  if (partial) return notKnown("The search was cut short, so it may have missed something.", ...calls);
  if (found.length > 0 && compare.length === 0) {
    return { hits, evidenceIds, why: "Only text that an outsider can write matches it." };
  }
  if (found.some((hit) => !results(hit).includes(false))) {
    const why = "Only text that an outsider can write decides it.";
    return expect === "some" ? { hits, evidenceIds, why } : notKnown(why, ...calls);
  }
  // A comparison with a field that is not there would rule out every record.
  for (const { field, is } of found.length > 0 ? compare : []) {
    const values = found.flatMap(({ record }) => valuesOf(record, field));
    if (is === "contains" ? values.length > 0 : values.some((value) => parseSize(value) !== undefined))
      continue;
    if (is !== "contains") return notKnown(`None of the records has a number in ${field}.`, ...calls);
    const elsewhere = await search(countBy.name, { field, source, ...window, limit: 1 });
    if (elsewhere.rows.length === 0)
      return notKnown(`No record has a field named ${field}.`, ...calls, elsewhere);
  }

  const control = await runControl(search, { call, claim: "", alert: file.alert, alertedAt });
  return {
    hits,
    evidenceIds: [...evidenceIds, ...control.evidenceIds],
    ...(control.proven
      ? { why: control.text }
      : { unknown: control.text, isMisdirected: control.neverRecorded }),
  };
}

/** `cutAt` is the call at which it became clear that there are more records than these. */
async function allPages(
  search: Search,
  query: object,
  isEnough?: (page: Evidence) => boolean,
): Promise<{ pages: Evidence[]; cutAt?: Evidence }> {
  const pages: Evidence[] = [];
  // Pages overlap by a row, so that the last is never empty.
  for (let offset = 0; ; offset += PAGE_ROWS - 1) {
    const page = await search(searchLogs.name, { ...query, limit: PAGE_ROWS, offset });
    pages.push(page);
    if (!isAnswered(page)) return { pages, cutAt: page };
    if (!page.truncated || isEnough?.(page)) return { pages };
    if (page.rowCount < PAGE_ROWS)
      return offset > 0 && page.notes.some(isLastPage) ? { pages } : { pages, cutAt: page };
    if (pages.length === MOST_PAGES) return { pages, cutAt: page };
  }
}

function onlyOutsiderSays(check: Check, record: SourceRecord, text: string): boolean {
  return holds(check, record.fields, text) && !holds(check, trustedFields(record), text);
}

/** As the check's own search matches, so that 10.0.0.15 does not vouch for an outsider's 10.0.0.1. */
function holds({ version }: Check, fields: Fields, text: string): boolean {
  const values = Object.values(fields).join("\n");
  return version === undefined ? values.toLowerCase().includes(text.toLowerCase()) : mentions(values, text);
}
