// What the Critic and the Director write must rest on credible findings.
import type { CaseFile } from "../domain/case.js";
import type { Evidence } from "../domain/evidence.js";
import type { CaseRecord } from "../domain/store.js";
import { citedIds, isCredible, type Finding } from "../domain/findings.js";
import { oneLine, plainId, unique } from "../domain/text.js";
import { indicatorsIn } from "../domain/indicators/find.js";
import { mentions } from "../domain/indicators/mentions.js";

const LATER = "(?:future|from now on|going forward|next time|later (?:alert|case))";
const WILL = String.raw`\b(?:I|we|Casethread)(?:['’]ll| will| shall| won['’]t)`;
const PROMISE = new RegExp(
  [
    String.raw`${WILL}(?: \w+)? (?:remember|make a note|(?:keep|bear) .{1,60} in mind)\b`,
    String.raw`\b(?:(?:will be|has been) remembered|my memory)\b|^${LATER}.{0,80} will be treated\b`,
    String.raw`(?:${WILL}|(?:^|\bI(?:['’]ve| have) )(?:noted|saved|recorded))\b.{0,120}\b${LATER}`,
    String.raw`\b${LATER}.{0,20}${WILL}`,
  ].join("|"),
  "i",
);
const ONLY_PEOPLE_TEACH = 'Nothing is kept for later cases unless an approver says "remember <fact>".';

/** On one line. No model can keep anything for later, so a sentence that says it will is replaced. */
export function withoutPromises(text: string): string {
  const sentences = oneLine(text).split(/(?<=[.!?]) /);
  const kept = sentences.filter((sentence) => !PROMISE.test(sentence));
  return [...kept, ...(kept.length < sentences.length ? [ONLY_PEOPLE_TEACH] : [])].join(" ");
}

export function credibleAmong(ids: readonly string[], file: CaseFile): Finding[] {
  return unique(ids.map(plainId)).flatMap((id) =>
    file.findings.filter((finding) => finding.id === id && isCredible(finding)),
  );
}

/** The calls that credible findings cite. */
export function citedEvidence(record: CaseRecord, { findings }: CaseFile): Promise<Evidence[]> {
  return record.evidence(citedIds(findings.filter(isCredible)));
}

/** The addresses, hashes and domains in the text that neither the alert nor a credible finding holds. */
export function unsupportedIndicators(text: string, file: CaseFile): string[] {
  const indicators = indicatorsIn(text);
  if (indicators.length === 0) return [];
  const known = knownText(file);
  return indicators.filter((indicator) => !mentions(known, indicator));
}

/** Whether the text names something that nothing supports, or repeats a quote that failed the citation check. */
export function isUnsupported(text: string, file: CaseFile): boolean {
  return withoutInventions(text, file) !== oneLine(text) || unsupportedIndicators(text, file).length > 0;
}

/** The text on one line, less promises, and any quote that failed its check and that nothing bears out. */
export function withoutInventions(text: string, { alert, findings, replies }: CaseFile): string {
  const citations = findings.flatMap((finding) => finding.citations);
  const failed = citations.filter(({ basis }) => basis === "failed").map(({ quote }) => oneLine(quote));
  if (failed.length === 0) return withoutPromises(text);

  const quoted = citations.filter(({ basis }) => basis !== "failed").map(({ quote }) => quote);
  const real = oneLine([alert.text, ...replies.map((reply) => reply.text), ...quoted].join("\n"));
  // A single word is more likely a name that was cited from the wrong call than an invention.
  return failed
    .filter((quote) => quote.length >= 8 && quote.includes(" ") && !real.includes(quote))
    .reduce((kept, quote) => kept.replaceAll(quote, "[unverified quote]"), withoutPromises(text));
}

export function knownText({ alert, findings, replies, knownFacts }: CaseFile): string {
  const found = findings
    .filter((finding) => isCredible(finding) && !finding.injection)
    .flatMap(({ claim, citations }) => [claim, ...citations.map(({ quote }) => quote)]);
  return [...[alert, ...replies, ...knownFacts].map(({ text }) => text), ...found].join("\n");
}
