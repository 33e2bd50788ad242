// What the Critic and the Director write must rest on credible findings.
import type { CaseFile } from "../domain/case.js";
import { isCredible, type Finding } from "../domain/findings.js";
import { oneLine, unique } from "../domain/text.js";
import { indicatorsIn, mentions } from "../evidence/entities/index.js";

export function credibleAmong(ids: readonly string[], file: CaseFile): Finding[] {
  return unique(ids).flatMap((id) =>
    file.findings.filter((finding) => finding.id === id && isCredible(finding)),
  );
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
  const repeatsInvention = file.findings
    .flatMap((finding) => finding.citations)
    .filter(({ basis, quote }) => basis === "failed" && quote.trim().length >= 8)
    .map(({ quote }) => oneLine(quote))
    .some((quote) => oneLine(text).includes(quote) && !oneLine(knownText(file)).includes(quote));
  return repeatsInvention || unsupportedIndicators(text, file).length > 0;
}

function knownText({ alert, findings, replies }: CaseFile): string {
  const found = findings
    .filter(isCredible)
    .flatMap(({ claim, citations }) => [claim, ...citations.map((c) => c.quote)]);
  return [alert.text, ...replies.map((reply) => reply.text), ...found].join("\n");
}
