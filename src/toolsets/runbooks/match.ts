import type { Alert } from "../../domain/alert.js";
import { unique } from "../../domain/text.js";
import type { Runbook } from "./runbook.js";

/** Words that a title has whatever its subject. */
const FILLER = new Set(
  `a an and are as at by for from how in is of on or the to was what when with alert detected guide handle
  handling incident investigate investigating investigation playbook possible potential procedure respond
  responding response runbook suspicious triage`
    .split(/\s+/)
    .map(stem),
);

/** The runbooks that match, best first. A `match` phrase outranks any title. */
export function rankRunbooks(runbooks: Runbook[], alert: Alert): Runbook[] {
  const words = wordsOf(`${alert.title}\n${alert.text}`);
  const hasPhrase = phraseFinder(words);
  const stems = new Set(words.map(stem));

  const scored = runbooks.map((runbook) => {
    // A longer phrase says more about the alert.
    const byPhrase = runbook.phrases?.filter(hasPhrase).flatMap(wordsOf).length ?? 0;
    return { runbook, byPhrase, byTitle: runbook.phrases ? 0 : titleScore(runbook.title, stems) };
  });
  return scored
    .filter(({ byPhrase, byTitle }) => byPhrase + byTitle > 0)
    .sort((a, b) => b.byPhrase - a.byPhrase || b.byTitle - a.byTitle)
    .map(({ runbook }) => runbook);
}

/** Finds whole words in order, however they are joined: `access key` is in `CreateAccessKey`. */
function phraseFinder(words: string[]): (phrase: string) => boolean {
  const text = words.join("");
  const boundaries = new Set([0]);
  let position = 0;
  for (const word of words) boundaries.add((position += word.length));

  return (phrase) => {
    const joined = wordsOf(phrase).join("");
    for (let at = text.indexOf(joined); at >= 0; at = text.indexOf(joined, at + 1)) {
      if (boundaries.has(at) && boundaries.has(at + joined.length)) return true;
    }
    return false;
  };
}

/** Zero unless the alert has more than half of the title's words. */
function titleScore(title: string, stems: Set<string>): number {
  const words = unique(wordsOf(title).map(stem)).filter((word) => !FILLER.has(word));
  const found = words.filter((word) => stems.has(word)).length;
  return found * 2 > words.length ? (found * found) / words.length : 0;
}

/** Scripts that are written without spaces are taken a character at a time. */
function wordsOf(text: string): string[] {
  const spaced = text
    .normalize("NFKC")
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll})/gu, " ")
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Enough for `keys` to meet `key`, and `created` to meet `create`. */
function stem(word: string): string {
  return word.length > 3 ? word.replace(/(?:ing|ed|es|e|(?<!s)s)$/, "") : word;
}
