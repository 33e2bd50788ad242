// The only ways for text to enter a message. Spans become rich text or plain text, which Slack never parses.
import type { RichTextElement } from "@slack/types";
import { oneLine } from "../../domain/text.js";
import { shorten, visible } from "../../report/visible.js";
import { defang, disarm } from "./defang.js";

export interface Span {
  text: string;
  style?: "bold" | "italic" | "code" | "strike";
  /** Some of its text was left out. */
  cut?: boolean;
  /** Makes it a link. Only ever an address that Slack gave us. */
  url?: string;
}

/** A bare string is our own wording. Anything else goes through `inline`, `multiline` or `exact`. */
export type Phrase = Span | string;

/** Untrusted text on one line, defanged, in at most `max` characters. */
export function inline(text: string, max: number): Span {
  return within(oneLine(visible(text)), max, defang);
}

export function multiline(text: string, max: number): Span {
  return within(visible(text).trim(), max, defang);
}

/** For a query that someone may copy and run: its names and addresses are not defanged. */
export function exact(text: string, max: number): Span {
  return within(visible(text).trim(), max, disarm);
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

export function evidenceMark(ids: string[]): Span[] {
  return ids.length === 0 ? [] : [{ text: ` [${inline(ids.join(", "), 60).text}]` }];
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

/** The cut comes before `makeSafe`, because cutting can make a domain out of something that was none. */
function within(text: string, max: number, makeSafe: (text: string) => string): Span {
  let room = max;
  for (;;) {
    const safe = makeSafe(shorten(text, room));
    if (safe.length <= max) return { text: safe, cut: text.length > room };
    room = Math.floor((Math.min(room, text.length) * max) / safe.length);
  }
}
