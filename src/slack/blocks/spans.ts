// The only ways for text to enter a message. Spans become rich text or plain text, which Slack never parses.
import type { RichTextElement } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { sourceText, withoutIds } from "../../domain/ids.js";
import { oneLine, QUOTATION } from "../../domain/text.js";
import { ownNames } from "../../report/own-names.js";
import { leading, shorten, visible } from "../../report/visible.js";
import { defang, isQuotationOf, withoutMentions } from "./defang.js";

const QUOTED = new RegExp(`(${QUOTATION})`);

export interface Span {
  text: string;
  style?: "bold" | "italic" | "code" | "strike";
  /** Some of its text was left out. */
  cut?: boolean;
  /** Makes it a link. Only ever an address that Slack gave us. */
  url?: string;
  /** What `text` was before it was defanged, and its limits. It is never drawn. */
  untrusted?: { text: string; max: number; mostWords?: number };
}

/** A bare string is our own wording. Anything else goes through `inline`, `brief`, `multiline` or `exact`. */
export type Phrase = Span | string;

/** Untrusted text on one line, defanged, in at most `max` characters. */
export function inline(text: string, max: number): Span {
  return defanged({ text: oneLine(visible(text)), max });
}

/** As `inline`, but only the sentences that fit in so many words. */
export function brief(text: string, mostWords: number, max: number): Span {
  return defanged({ text: oneLine(visible(text)), max, mostWords });
}

export function multiline(text: string, max: number): Span {
  return defanged({ text: visible(text).trim(), max });
}

/** For a query, a quote or a row that someone may copy. It is not defanged, so draw it as code. */
export function exact(text: string, max: number): Span {
  const { text: safe, cut } = defanged({ text: visible(text).trim(), max }, withoutMentions);
  return { text: safe, cut };
}

export function bold(phrase: Phrase): Span {
  return { ...toSpan(phrase), style: "bold" };
}

export function italic(phrase: Phrase): Span {
  return { ...toSpan(phrase), style: "italic" };
}

export function mono(phrase: Phrase): Span {
  return { ...toSpan(phrase), style: "code" };
}

export function struck(phrase: Phrase): Span {
  return { ...toSpan(phrase), style: "strike" };
}

export function toSpan(phrase: Phrase): Span {
  return typeof phrase === "string" ? { text: phrase } : phrase;
}

export function textOf(spans: readonly Span[]): string {
  return spans.map((span) => span.text).join("");
}

/** Neighbours of one style are joined, since every element counts towards the size of the message. */
export function richElements(spans: readonly Span[]): RichTextElement[] {
  const joined: Span[] = [];
  for (const span of spans.filter(({ text }) => text !== "")) {
    const last = joined.at(-1);
    if (last && last.style === span.style && last.url === span.url) last.text += span.text;
    else joined.push({ ...span });
  }
  return joined.map(({ text, style, url }) => {
    const styled = style === undefined ? { text } : { text, style: { [style]: true } };
    return url === undefined ? { type: "text", ...styled } : { type: "link", url, ...styled };
  });
}

/**
 * Redoes untrusted spans with what the case knows: ids become words, and our own names are not defanged. With
 * `keepsQuotes`, nor is a quotation that the alert or a log really holds, which is then set as code.
 */
export function inLightOf(file: CaseFile): (span: Span, keepsQuotes: boolean) => Span[] {
  const [isOurs, sources] = [ownNames(file), sourceText(file)];
  const makeSafe = (text: string): string => defang(text, isOurs);
  return (span, keepsQuotes) => {
    if (!span.untrusted) return [span];
    const inWords = { ...span.untrusted, text: withoutIds(span.untrusted.text, file) };
    const { text, cut, untrusted } = defanged(inWords, makeSafe);
    const redone = { ...span, text, cut: span.cut === true || cut };
    const parts = keepsQuotes ? untrusted.text.split(QUOTED) : [];
    const isKept = (part: string, index: number): boolean =>
      index % 2 === 1 && makeSafe(part) !== part && isQuotationOf(sources, part);
    if (!parts.some(isKept)) return [redone];
    return parts.map((part, index) =>
      isKept(part, index)
        ? mono({ ...redone, text: withoutMentions(part.slice(1, -1)) })
        : { ...redone, text: makeSafe(part) },
    );
  };
}

/** The cut comes before `makeSafe`, because cutting can make a domain out of something that was none. */
function defanged(
  whole: NonNullable<Span["untrusted"]>,
  makeSafe: (text: string) => string = defang,
): Required<Pick<Span, "text" | "cut" | "untrusted">> {
  const { max, mostWords } = whole;
  const text = mostWords === undefined ? whole.text : leading(whole.text.slice(0, 2 * max), mostWords);
  for (let room = max; ;) {
    const short = shorten(text, room);
    const safe = makeSafe(short);
    if (safe.length <= max)
      return { text: safe, cut: short !== whole.text, untrusted: { ...whole, text: short } };
    room = Math.floor((Math.min(room, text.length) * max) / safe.length);
  }
}
