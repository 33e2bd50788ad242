import type { KnownBlock, PlainTextElement, RichTextBlockElement, RichTextSection } from "@slack/types";
import { unlinked } from "./defang.js";
import type { Group, Item, Layout } from "./layout.js";
import { richElements, textOf, toSpan, type Span } from "./spans.js";

export function plainText(text: string): PlainTextElement {
  return { type: "plain_text", text, emoji: false };
}

export function drawBlocks({ header, mention, groups, controls = [] }: Layout): KnownBlock[] {
  const blocks: KnownBlock[] = [];
  if (header) blocks.push({ type: "header", text: plainText(header.text) });
  if (mention) blocks.push({ type: "section", text: { type: "mrkdwn", text: mention, verbatim: true } });
  return [...blocks, ...groups.flatMap(groupBlocks), ...controls];
}

/** The same message for notifications, screen readers, and when Slack refuses the blocks. */
export function drawText({ header, mention, groups }: Layout): string {
  const lines = ({ form, lines }: Run): string[] =>
    lines.map(
      (spans, n) => `${form === "step" ? `${n + 1}. ` : form === "bullet" ? "• " : ""}${textOf(spans)}`,
    );
  // This text holds no addresses, so a line that is only a link would lead nowhere.
  const hasWords = ({ spans }: Item): boolean => spans.some((span) => span.url === undefined);
  const paragraphs = groups.map((group) =>
    runsOf(withTitle(group).filter(hasWords)).flatMap(lines).join("\n"),
  );
  const parts = [...(header ? [header.text] : []), ...paragraphs].map(escaped);
  if (mention) parts.splice(1, 0, mention);
  return parts.join("\n");
}

export function escaped(text: string): string {
  return unlinked(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function withTitle({ title, items }: Group): Item[] {
  return title ? [{ form: "line", rank: 0, spans: title.map(toSpan) }, ...items] : items;
}

function groupBlocks(group: Group): KnownBlock[] {
  const blocks: KnownBlock[] = group.ruled ? [{ type: "divider" }] : [];
  for (const run of runsOf(withTitle(group))) {
    const last = blocks.at(-1);
    if (run.form === "small") blocks.push(...run.lines.map(smallPrint));
    else if (last?.type === "rich_text") last.elements.push(...richRun(run));
    else blocks.push({ type: "rich_text", elements: richRun(run) });
  }
  return [...blocks, ...(group.controls ?? [])];
}

interface Run {
  form: Item["form"];
  lines: Span[][];
}

function runsOf(items: Item[]): Run[] {
  const runs: Run[] = [];
  for (const { form, spans } of items) {
    const last = runs.at(-1);
    if (last?.form !== form) runs.push({ form, lines: [[...spans]] });
    else if (form === "sentence") last.lines[0]?.push({ text: " " }, ...spans);
    else last.lines.push(spans);
  }
  return runs;
}

function smallPrint(spans: Span[]): KnownBlock {
  return { type: "context", elements: [plainText(textOf(spans))] };
}

function richRun({ form, lines }: Run): RichTextBlockElement[] {
  const section = (spans: Span[]): RichTextSection => ({
    type: "rich_text_section",
    elements: richElements(spans),
  });
  switch (form) {
    case "bullet":
    case "step":
      return [
        {
          type: "rich_text_list",
          style: form === "step" ? "ordered" : "bullet",
          elements: lines.map(section),
        },
      ];
    case "quote":
      return lines.map((spans) => ({ type: "rich_text_quote", elements: richElements(spans) }));
    case "code":
      return lines.map((spans) => ({
        type: "rich_text_preformatted",
        elements: [{ type: "text", text: textOf(spans) }],
      }));
    default:
      return lines.map(section);
  }
}
