import type { KnownBlock } from "@slack/types";
import { shed } from "../../report/shed.js";
import { drawBlocks, drawText } from "./draw.js";
import { ESSENTIAL, isBlank, item, type Group, type Item, type Layout } from "./layout.js";
import { LIMITS } from "./limits.js";
import { italic } from "./spans.js";

export interface Message {
  /** Escaped, and complete enough to stand in for the blocks. */
  text: string;
  blocks: KnownBlock[];
}

export function fitMessage(layout: Layout): Message {
  return {
    text: fit(layout, drawText, (text) => text.length <= LIMITS.messageText),
    blocks: fit(layout, drawBlocks, (blocks) => within(blocks, LIMITS.messageBlocks, LIMITS.messageJson)),
  };
}

export function fitView(layout: Layout): KnownBlock[] {
  return fit(layout, drawBlocks, (blocks) => within(blocks, LIMITS.viewBlocks, LIMITS.viewJson));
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
  return shed(groups.flatMap(candidates), (kept) => draw(keeping({ ...layout, groups }, kept)), fits);
}

function candidates({ items, most }: Group): Item[] {
  return most === undefined ? items : items.toSorted((a, b) => a.rank - b.rank).slice(0, most);
}

function keeping(layout: Layout, kept: ReadonlySet<Item>): Layout {
  const all = layout.groups.flatMap((group) => group.items);
  const isShortened = all.some((each) => !kept.has(each) || each.spans.some((span) => span.cut));
  const groups = layout.groups.flatMap((group) => groupKeeping(group, kept));
  if (isShortened || layout.header?.cut)
    groups.push({ items: [item("small", ESSENTIAL, layout.whenShortened)] });
  return { ...layout, groups };
}

function groupKeeping(group: Group, kept: ReadonlySet<Item>): Group[] {
  const items = group.items.filter((each) => kept.has(each));
  if (items.length === 0) return [];
  const missing = group.items.length - items.length;
  const more = missing > 0 && group.title ? [item("line", ESSENTIAL, italic(`and ${missing} more`))] : [];
  return [{ ...group, items: [...items, ...more] }];
}
