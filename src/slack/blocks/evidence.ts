import type { ModalView } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { CHECKS, retractedBy, runsOn, type CheckRun } from "../../domain/checks.js";
import { rowText } from "../../domain/evidence-text.js";
import { callsOfRound, type Evidence } from "../../domain/evidence.js";
import { citedIds, type CheckedCitation, type Finding } from "../../domain/findings.js";
import { expertTitle } from "../../domain/round.js";
import { count, unique } from "../../domain/text.js";
import type { ResultRow } from "../../domain/tools.js";
import { rankAt } from "../../report/shed.js";
import { bestFirst, droppedClaim, findingGrade, findingsById } from "../../report/wording.js";
import type { EvidenceTarget } from "./actions.js";
import { ESSENTIAL, item, type Group, type Item } from "./layout.js";
import { LIMITS } from "./limits.js";
import { modal } from "./modals.js";
import { bold, exact, inline, italic, mono, type Phrase } from "./spans.js";

const RANK = { cited: 1, quotes: 1, rows: 2, uncited: 3 };
const ROWS_PER_CALL = 3;
const ROW_CHARACTERS = 1200;

/** The calls behind a round or a conclusion: the cited ones, then a round's other calls by its Experts. */
export function evidenceIdsFor(file: CaseFile, target: EvidenceTarget): string[] {
  const known = new Set(file.evidence.map(({ id }) => id));
  const cited = citedIds(findingsFor(file, target)).filter((id) => known.has(id));
  const made = target.kind === "round" ? callsOfRound(file.evidence, target.round) : [];
  const others = made.filter(({ role }) => role !== "director" && role !== "critic");
  const checked = checksFor(file, target).flatMap(({ evidenceIds }) => evidenceIds.slice(0, 1));
  const failed =
    target.kind === "conclusion"
      ? retractedBy(file, target.version).flatMap(({ evidenceIds }) => evidenceIds)
      : [];
  return unique([...failed, ...cited, ...checked, ...others.map(({ id }) => id)]);
}

export function evidenceModal(file: CaseFile, evidence: Evidence[], target: EvidenceTarget): ModalView {
  const ofCode = file.findings.filter(({ expert }) => expert === CHECKS && target.kind === "conclusion");
  const findings = [...findingsFor(file, target), ...ofCode];
  const calls = evidenceIdsFor(file, target).flatMap((id) => evidence.filter((call) => call.id === id));
  const subject = target.kind === "round" ? `round ${target.round}` : `version ${target.version}`;
  const note =
    calls.length === 0
      ? "There are no queries to show."
      : `${count(calls.length, "query", "queries")}. Queries, quotes and rows are not defanged.`;

  return modal("Evidence", {
    about: file,
    groups: [
      { items: [item("small", ESSENTIAL, `Case ${file.id}, ${subject}. ${note}`)] },
      ...calls.map((call) => callGroup(call, findings)),
    ],
    whenShortened: `Shortened to fit. "casethread show ${file.id} --json" prints every query and result.`,
  });
}

function checksFor(file: CaseFile, target: EvidenceTarget): CheckRun[] {
  return target.kind === "conclusion" ? runsOn(file, "conclusion", target.version) : [];
}

function findingsFor(file: CaseFile, target: EvidenceTarget): Finding[] {
  if (target.kind === "round") return bestFirst(file.findings.filter(({ round }) => round === target.round));
  const conclusion = file.conclusions.find(({ version }) => version === target.version);
  if (!conclusion) return [];
  const statements = [...conclusion.facts, ...conclusion.otherConcerns, ...conclusion.timeline.events];
  return bestFirst(
    findingsById(file, [...conclusion.explainedBy, ...statements.flatMap((s) => s.findingIds)]),
  );
}

function callGroup(call: Evidence, findings: Finding[]): Group {
  const isOfCall = ({ evidenceId }: CheckedCitation): boolean => evidenceId === call.id;
  const citing = findings.filter((finding) => finding.citations.some(isOfCall));
  const citations = citing.flatMap((finding) => finding.citations.filter(isOfCall));
  const rank = citations.length > 0 ? RANK.cited : RANK.uncited;
  const explains = call.status === "error" || call.status === "denied" || call.truncated;
  const items = [
    item("line", rank, ...callHeading(call)),
    ...citing.map(findingItem),
    item("code", rank, exact(call.arguments, LIMITS.textObject)),
    ...(explains ? [item("line", rank, italic(inline(call.notes.join(" "), 400)))] : []),
    ...quoteItems(citations),
    ...rowItems(call, citations),
  ];
  return { ruled: true, items };
}

/** In full, since a round shows only the start of its best findings. */
function findingItem(finding: Finding, index: number): Item {
  const { claim, reason } = finding.verified ? finding : droppedClaim(finding);
  const why = inline([reason, finding.control?.text ?? ""].join(" "), 800);
  const phrases = [italic(findingGrade(finding)), " · ", inline(claim, 1000), " ", italic(why)];
  return item("bullet", rankAt(RANK.cited, index), ...phrases);
}

function callHeading(call: Evidence): Phrase[] {
  const hasResult = call.status === "ok" || call.status === "empty";
  const rows = `${count(call.rowCount, "row")}${call.truncated ? ", cut short" : ""}`;
  const outcome = hasResult ? rows : `${call.status}${call.code === null ? "" : ` (${call.code})`}`;
  const details = [expertTitle(call.role), outcome].join(" · ");
  return [bold(`${call.id} · `), bold(inline(call.tool, 100)), " · ", inline(details, 140)];
}

function quoteItems(citations: CheckedCitation[]): Item[] {
  const real = citations.filter(({ basis }) => basis === "primary" || basis === "derived");
  const distinct = [...new Map(real.map((citation) => [citation.quote, citation])).values()];
  const items = distinct.map(({ quote, basis, outsider }, index) => {
    const caution = outsider ? " (text that an outsider can write)" : "";
    const origin = italic(basis === "derived" ? " (computed by the query, not in a record)" : caution);
    return item("quote", rankAt(RANK.quotes, index), bold("Quoted: "), mono(exact(quote, 1000)), origin);
  });
  const failed = citations.filter(({ basis }) => basis === "failed").length;
  const warning = italic(`Left out ${count(failed, "quote")} that this result does not bear out.`);
  return failed === 0 ? items : [...items, item("line", RANK.quotes, warning)];
}

function rowItems(call: Evidence, citations: CheckedCitation[]): Item[] {
  const positions = unique([
    ...citations.flatMap(({ rows }) => rows.slice(0, 1)),
    ...citations.flatMap(({ rows }) => rows),
  ]);
  const rows = positions.slice(0, ROWS_PER_CALL).flatMap((position) => call.rows[position] ?? []);
  const quotes = citations.map(({ quote }) => quote);
  const items = rows.map((row, index) =>
    item("code", rankAt(RANK.rows, index), exact(rowLines(row, quotes), ROW_CHARACTERS)),
  );
  const more = positions.length - ROWS_PER_CALL;
  if (more > 0) items.push(item("line", RANK.uncited, italic(`and ${count(more, "more quoted row")}`)));
  return items;
}

/** A field to a line, the quoted ones first, so that they survive when a wide record is cut. */
function rowLines(row: ResultRow, quotes: string[]): string {
  if (!row.record) return rowText(row);
  const isQuoted = ([, value]: [string, string]): boolean =>
    quotes.some(
      (quote) => quote !== "" && (value.includes(quote) || (value.length > 3 && quote.includes(value))),
    );
  const fields = Object.entries(row.record.fields);
  const ordered = [...fields.filter(isQuoted), ...fields.filter((field) => !isQuoted(field))];
  return [
    `${row.record.at ?? "no time"} [${row.record.source}]`,
    ...Object.entries(row.computed).map(([name, value]) => `(computed) ${name}: ${value}`),
    ...ordered.map(([name, value]) => `${name}: ${value}`),
  ].join("\n");
}
