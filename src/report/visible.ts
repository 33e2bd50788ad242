import { clip, QUOTATION } from "../domain/text.js";

const LINE_BREAK = /\r\n?|[\v\f\u0085\u2028\u2029]/g;
/** The two joiners stay, since Persian, Indic scripts and emoji need them. */
const INVISIBLE = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}]/gu;
const NEEDLESS_JOINERS = /(?<=^|[ -~\n\t])[\u200c\u200d]+/g;
const LONGEST_WORD = 80;
const SENTENCE = new RegExp(`(?=\\S)(?:${QUOTATION}|.)+?(?:(?<!\\be\\.g|\\bi\\.e)[.!?](?= )|$)`, "g");

/** Without terminal escapes, bidi overrides and other characters that hide or reorder text. */
export function visible(text: string): string {
  return text.replace(LINE_BREAK, "\n").replace(INVISIBLE, "").replace(NEEDLESS_JOINERS, "");
}

/** Cuts between words where it can: half an address reads as another address. */
export function shorten(text: string, max: number): string {
  if (text.length <= max) return text;
  const space = text.lastIndexOf(" ", max - 1);
  const isNear = space > max / 2 && space > max - LONGEST_WORD;
  return clip(text, isNear ? space + 1 : max);
}

export function wordsIn(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Of a text on one line. A quotation is never split. */
export function sentencesIn(text: string): string[] {
  return text.match(SENTENCE) ?? [];
}

/** As many whole sentences as fit in so many words. Only a first sentence that is too long is cut inside. */
export function leading(text: string, mostWords: number): string {
  let kept = "";
  for (const sentence of sentencesIn(text)) {
    const words = wordsIn(`${kept} ${sentence}`);
    if (words.length > mostWords) return kept || `${words.slice(0, mostWords).join(" ")}…`;
    kept = words.join(" ");
  }
  return kept;
}
