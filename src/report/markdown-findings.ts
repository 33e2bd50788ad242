import type { CaseFile } from "../domain/case.js";
import type { Conclusion } from "../domain/conclusion.js";
import { citedIds, isBlindSpot, isCredible, type CheckedCitation, type Finding } from "../domain/findings.js";
import { count } from "../domain/text.js";
import type { Part } from "./document.js";
import { code, evidenceMark, prose } from "./markdown-text.js";
import { RANK } from "./ranks.js";
import { rankAt } from "./shed.js";
import { bestFirst, droppedClaim, finderOf, findingGrade } from "./wording.js";

const QUOTES_PER_FINDING = 3;

/** Those that the conclusion rests on come first among equals, and so are the last to be left out. */
export function crediblePart(file: CaseFile, conclusion: Conclusion | undefined): Part {
  const statements = conclusion ? [...conclusion.facts, ...conclusion.otherConcerns] : [];
  const reliedOn = new Set([...statements.flatMap((s) => s.findingIds), ...(conclusion?.explainedBy ?? [])]);
  const credible = file.findings.filter(isCredible);
  const ordered = bestFirst([
    ...credible.filter((finding) => reliedOn.has(finding.id)),
    ...credible.filter((finding) => !reliedOn.has(finding.id)),
  ]);

  const entries = ordered.map((finding, index) => {
    const quotes = quoteLines(file, finding);
    const mark = evidenceMark(citedIds([finding]));
    const line = (claim: string): string =>
      [`- ${heading(finding)} ${prose(claim, 700)}${mark}`, ...quotes].join("\n");
    return {
      rank: rankAt(RANK.findings, index),
      markdown: line(finding.claim),
      says: finding.claim,
      again: line,
    };
  });
  return { title: "Findings", entries };
}

function heading(finding: Finding): string {
  return `${finding.id} (${prose(finderOf(finding), 40)}, ${findingGrade(finding)}):`;
}

function quoteLines(file: CaseFile, finding: Finding): string[] {
  const shown = finding.citations.slice(0, QUOTES_PER_FINDING);
  const proof = finding.control
    ? [`  - Checked that the source was recording: ${prose(finding.control.text, 240)}`]
    : [];
  return [...new Set(shown.map((citation) => `  - ${quoteLine(file, citation)}`)), ...proof];
}

function quoteLine(file: CaseFile, { evidenceId, quote, basis, action }: CheckedCitation): string {
  const id = prose(evidenceId, 20);
  const event = action === undefined || quote.includes(action) ? "" : `, ${prose(action, 80)}`;
  if (basis === "primary") return `${id}${event}: ${code(quote, 200)}`;

  const call = file.evidence.find((evidence) => evidence.id === evidenceId);
  const query = call ? code(`${call.tool} ${call.arguments}`, 240) : "a query";
  if (basis === "derived") return `${id}: ${code(quote, 200)}, computed by ${query}`;
  return `${id}: ${count(call?.rowCount ?? 0, "row")} from ${query}`;
}

export function weakPart(file: CaseFile): Part {
  const weak = bestFirst(file.findings.filter((finding) => finding.verified && !isCredible(finding)));
  const entries = weak.map((finding, index) => {
    const cited = `${prose(finding.claim, 300)}${evidenceMark(citedIds([finding]))}`;
    const why = isBlindSpot(finding) ? `Could not confirm: ${finding.control?.text}` : finding.reason;
    return {
      rank: rankAt(RANK.weak, index),
      markdown: `- ${heading(finding)} ${cited} ${prose(why, 240)}`.trimEnd(),
      says: finding.claim,
    };
  });
  return { title: "Weak or unreviewed findings, not relied on", entries };
}

export function droppedPart(file: CaseFile): Part {
  const dropped = file.findings.filter((finding) => !finding.verified);
  const entries = dropped.map((finding, index) => {
    const { claim, reason } = droppedClaim(finding);
    const who = `${finding.id}, ${prose(finderOf(finding), 40)}`;
    return {
      rank: rankAt(RANK.dropped, index * 2),
      markdown: `- Dropped (${who}): ${prose(claim, 160)} Why: ${prose(reason, 200)}`,
    };
  });
  return { title: "Dropped claims", entries };
}
