// Reads Slack's mrkdwn into rich text, so that one renderer draws both.
import type { RichInline, RichPart } from "../../slack/rich-text.js";
import { withEmoji } from "./emoji.js";

type Style = NonNullable<RichInline["style"]>;

const TOKEN = /<([^<>\n]+)>/g;
// The bound on a styled run keeps the search linear.
const MARKUP = /`([^`\n]+)`|<([^<>\n]+)>|(?<![\p{L}\p{N}])([*_~])(?!\s)([^\n]{1,600}?)\3(?![\p{L}\p{N}])/gu;
const STYLES: Record<string, Style> = { "*": { bold: true }, _: { italic: true }, "~": { strike: true } };
const QUOTE = /^(?:&gt;|>) ?/;

export function decode(text: string): string {
  return text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

function token(body: string, style: Style): RichInline {
  const [target = "", ...labelParts] = body.split("|");
  const label = decode(labelParts.join("|"));
  const name = target.slice(1);
  if (target.startsWith("@")) return { type: "user", user_id: name, style };
  if (target.startsWith("#")) return { type: "channel", channel_id: name, style };
  if (target.startsWith("!subteam^")) return { type: "usergroup", usergroup_id: target.slice(9), style };
  if (target.startsWith("!") && (name === "here" || name === "channel" || name === "everyone")) {
    return { type: "broadcast", range: name, style };
  }
  if (/^(https?|mailto):/i.test(target)) return { type: "link", url: decode(target), text: label, style };
  return { type: "text", text: label || decode(`<${body}>`), style };
}

/** Text in which only `<…>` tokens mean anything, as in code. */
export function literal(text: string, style: Style = {}): RichInline[] {
  const parts = text.split(TOKEN);
  return parts.map((part, index) =>
    index % 2 ? token(part, style) : { type: "text", text: decode(part), style },
  );
}

function inlines(text: string, style: Style): RichInline[] {
  const found: RichInline[][] = [];
  const plain = (part: string): RichInline[] => [{ type: "text", text: withEmoji(decode(part)), style }];
  let at = 0;
  for (const match of text.matchAll(MARKUP)) {
    const [whole, code, body, mark = "", inner = ""] = match;
    found.push(plain(text.slice(at, match.index)));
    if (code !== undefined) found.push(literal(code, { ...style, code: true }));
    else if (body !== undefined) found.push([token(body, style)]);
    else found.push(inlines(inner, { ...style, ...STYLES[mark] }));
    at = match.index + whole.length;
  }
  return [...found.flat(), ...plain(text.slice(at))];
}

function paragraphs(text: string): RichPart[] {
  const runs: { isQuote: boolean; lines: string[] }[] = [];
  for (const line of text.split("\n")) {
    const isQuote = QUOTE.test(line);
    if (runs.at(-1)?.isQuote !== isQuote) runs.push({ isQuote, lines: [] });
    runs.at(-1)?.lines.push(line.replace(QUOTE, ""));
  }
  return runs.map(({ isQuote, lines }) => ({
    type: isQuote ? "rich_text_quote" : "rich_text_section",
    elements: inlines(lines.join("\n"), {}),
  }));
}

export function parseMrkdwn(text: string): RichPart[] {
  return text.split(/```([^]+?)```/).flatMap((part, index): RichPart[] => {
    const trimmed = part.replace(/^\n|\n$/g, "");
    if (index % 2) return [{ type: "rich_text_preformatted", elements: literal(trimmed) }];
    return trimmed ? paragraphs(trimmed) : [];
  });
}
