import type { KnownBlock } from "@slack/types";
import { shed } from "../../report/shed.js";
import { shorten, wordsIn } from "../../report/visible.js";
import { drawBlocks, drawText, escaped } from "./draw.js";
import { ESSENTIAL, isBlank, item, type Group, type Item, type Layout } from "./layout.js";
import { LIMITS } from "./limits.js";
import { inLightOf, italic, textOf } from "./spans.js";

/** What the top-level text leaves for one item, after a header and the lines around it. */
const ITEM_BYTES = LIMITS.messageTextBytes - 1_000;

export interface Message {
  /** Escaped, and complete enough to stand in for the blocks. */
  text: string;
  blocks: KnownBlock[];
}

export function fitMessage(layout: Layout): Message {
  const plain = informed(layout, false);
  const groups = plain.groups.map((group) => ({ ...group, items: group.items.map(withinBytes) }));
  return {
    text: fit({ ...plain, groups }, drawText, (text) => Buffer.byteLength(text) <= LIMITS.messageTextBytes),
    blocks: fit(informed(layout, true), drawBlocks, (blocks) =>
      within(blocks, LIMITS.messageBlocks, LIMITS.messageJson),
    ),
  };
}

/** Only rich text can set a quotation as code, so elsewhere its indicators are defanged. */
function informed(layout: Layout, isRich: boolean): Layout {
  if (!layout.about) return layout;
  const redo = inLightOf(layout.about);
  const redone = (each: Item): Item => ({
    ...each,
    spans: each.spans.flatMap((span) => redo(span, isRich && each.form !== "small")),
  });
  const groups = layout.groups.map((group) => ({ ...group, items: group.items.map(redone) }));
  return { ...layout, header: layout.header && redo(layout.header, false)[0], groups };
}

/** One item can be a message's whole substance, so it is cut to fit. Cutting before escaping keeps entities whole. */
function withinBytes(whole: Item): Item {
  const full = textOf(whole.spans);
  // Escaping is slow, and at worst turns one character into the five bytes of `&amp;`.
  if (full.length * 5 <= ITEM_BYTES) return whole;
  for (let room = full.length; ;) {
    const text = shorten(full, room);
    const bytes = Buffer.byteLength(escaped(text));
    if (bytes <= ITEM_BYTES) return text === full ? whole : { ...whole, spans: [{ text, cut: true }] };
    room = Math.floor((room * ITEM_BYTES) / bytes);
  }
}

export function fitView(layout: Layout): KnownBlock[] {
  return fit(informed(layout, true), drawBlocks, (blocks) =>
    within(blocks, LIMITS.viewBlocks, LIMITS.viewJson),
  );
}

function within(blocks: KnownBlock[], most: number, characters: number): boolean {
  return blocks.length <= most && JSON.stringify(blocks).length <= characters;
}

function fit<Drawing>(
  layout: Layout,
  draw: (layout: Layout) => Drawing,
  fits: (drawing: Drawing) => boolean,
): Drawing {
  const groups = layout.groups.map((group) => ({ ...group, items: group.items.filter((i) => !isBlank(i)) }));
  const fitting = shed(
    groups.flatMap(candidates),
    (kept) => keeping({ ...layout, groups }, kept),
    (shown) => isWithinWords(shown) && fits(draw(shown)),
  );
  return draw(fitting);
}

function isWithinWords({ mostWords, groups, ...rest }: Layout): boolean {
  const counted = groups.map((group) => ({
    ...group,
    items: group.items.filter(({ form }) => form !== "step"),
  }));
  return mostWords === undefined || wordsIn(drawText({ ...rest, groups: counted })).length <= mostWords;
}

function candidates({ items, most }: Group): Item[] {
  return most === undefined ? items : items.toSorted((a, b) => a.rank - b.rank).slice(0, most);
}

function keeping(layout: Layout, kept: ReadonlySet<Item>): Layout {
  const all = layout.groups.flatMap((group) => group.items);
  const isShortened = all.some((each) => !kept.has(each) || each.spans.some((span) => span.cut));
  const groups = layout.groups.flatMap((group) => groupKeeping(group, kept));
  if (isShortened || layout.header?.cut)
    groups.push({ items: [item("small", ESSENTIAL, layout.whenShortened ?? "Shortened to fit.")] });
  return { ...layout, groups };
}

function groupKeeping(group: Group, kept: ReadonlySet<Item>): Group[] {
  const items = group.items.filter((each) => kept.has(each));
  if (items.length === 0) return [];
  const missing = group.items.filter((each) => !kept.has(each) && each.form !== "small").length;
  const more = missing > 0 && group.title ? [item("line", ESSENTIAL, italic(`and ${missing} more`))] : [];
  return [{ ...group, items: [...items, ...more] }];
}
