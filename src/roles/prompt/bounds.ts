// How much of each kind of text a prompt may hold, and what goes first when there is too much.
import { cutPage } from "../../evidence/page.js";
import { narrowLine } from "../../evidence/rows.js";

interface Kind {
  /** The most characters in any prompt. Everything that a model writes has one, here or in `MOST`. */
  most?: number;
  /** Its share of a context that is too small, against a result's 1. */
  share: number;
  /** Lines that match are the last to go, those of an earlier pattern last of all. */
  prefer?: RegExp[];
  /**
   * Lines are alike if this captures the same text in them, and the last of those alike go first. Without it,
   * lines go from the middle, which keeps both the first and the latest.
   */
  alike?: RegExp;
}

const ALL = /^()/;
/** An Expert gives its findings most important first. */
const SAME_ANSWER = /^F\d+ \(([^,]*(?:, round \d+)?)/;
/** Such as "(3 older findings not shown)". */
const ASIDE = /^\(\d/;

const KINDS = {
  guidance: { share: 2, alike: ALL },
  alert: { share: 3, alike: ALL },
  experts: { share: 2 },
  data: { share: 1 },
  "blind-spots": { share: 1, prefer: [/ is down: /] },
  parameters: { share: 1, alike: ALL },
  replies: { share: 4, prefer: [/^- R\d+ \(new\)/] },
  journal: { share: 2, prefer: [/^[^:]* \(a person\):/, /^[^:]*, critical:/, /^[^:]*, high:/] },
  result: { share: 1 },
  rows: { share: 2, alike: ALL },
  findings: {
    most: 60_000,
    share: 6,
    alike: SAME_ANSWER,
    prefer: [/^F\d+ \([^)]*(?:Trustworthy|passed)/, /^F\d+ \([^)]*Highly/],
  },
  opening: { most: 8_000, share: 4, alike: ALL },
  calls: { most: 30_000, share: 1 },
  timeline: { most: 20_000, share: 3, prefer: [/^\S+ (?:\(inferred\) )?ALERT /, /^Gap /] },
  questions: { most: 12_000, share: 1 },
  draft: { most: 12_000, share: 6 },
  challenge: { most: 10_000, share: 6, prefer: [/^Directive \d+: /] },
  notes: { most: 8_000, share: 2 },
  earlier: { most: 8_000, share: 1, alike: ALL },
  siblings: { most: 8_000, share: 1, alike: ALL },
  issues: { most: 6_000, share: 2 },
  conclusion: { most: 6_000, share: 1 },
  checks: { most: 6_000, share: 2 },
  retracted: { most: 6_000, share: 2 },
  precedent: { most: 6_000, share: 2, alike: ALL },
  actions: { most: 6_000, share: 1, alike: ALL },
  review: { most: 4_000, share: 2 },
  /** An answer that is sent back for repair, or what a model said between its tool calls. */
  said: { most: 20_000, share: 1 },
  /** Why that answer could not be used. */
  problem: { most: 2_000, share: 1, alike: ALL },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

/** For the views that choose their own lines, by what they know of them. */
export const MOST = {
  /** Characters of the Journal, not counting people's entries. */
  journal: 6_000,
  credibleFindings: 12_000,
  quotedRows: 20_000,
  /** What an Expert is shown of the opening's results. */
  openingRows: 30_000,
  /** Items in each of a draft's lists. */
  draftItems: 20,
  /** Replies that are shown with what the Director said of them. */
  replyOutcomes: 20,
};

/** Lines are shortened down to this before any is left out. */
const NARROWEST_LINE = 400;
/** Less of a line than this says nothing. */
const SHORTEST_PART = 80;

export function isKind(name: string): name is KindName {
  return Object.hasOwn(KINDS, name);
}

export function shareOf(name: KindName): number {
  return KINDS[name].share;
}

/** The text as any prompt may hold it, whatever the model. */
export function bounded(name: KindName, text: string): string {
  const { most = Infinity }: Kind = KINDS[name];
  return cutToFit(name, text, most);
}

/** At most `size` characters of the text, and a line that says what is missing. */
export function cutToFit(name: KindName, text: string, size: number): string {
  if (text.length <= size) return text;
  const short = name === "result" ? cutPage(text, size) : cutLines(text, size, KINDS[name]);
  return short.length < text.length ? short : text;
}

/** Text that was cut to its bound may be cut again for a small context. */
const NOTICE = /\n\(Cut to fit: (?:(\d+) of the lines)?[^\n]*$/;

function cutLines(text: string, size: number, { prefer = [], alike }: Kind): string {
  const [earlierNotice = "", droppedEarlier = "0"] = NOTICE.exec(text) ?? [];
  // An indented line belongs to the one above it, as a quote does to its finding.
  const lines = text.slice(0, text.length - earlierNotice.length).split(/\n(?! )/);
  const width = Math.max(NARROWEST_LINE, fairWidth(lines, size));
  const seen = new Map<string | undefined, number>();
  function depthOf(line: string, index: number): number {
    if (!alike) return Math.min(index, lines.length - 1 - index);
    const key = alike.exec(line)?.[1];
    const depth = seen.get(key) ?? 0;
    seen.set(key, depth + 1);
    return depth;
  }
  const ranked = lines
    .map((line, index) => ({
      line,
      index,
      tier: [ASIDE, ...prefer, ALL].findIndex((pattern) => pattern.test(line)),
      depth: depthOf(line, index),
    }))
    .sort((a, b) => a.tier - b.tier || a.depth - b.depth || b.index - a.index);

  const kept: { index: number; text: string }[] = [];
  let left = size;
  for (const { line, index } of ranked) {
    if (left < Math.min(line.length, SHORTEST_PART)) break;
    const narrow = narrowLine(line, Math.min(width, left));
    kept.push({ index, text: narrow });
    left -= narrow.length + 1;
  }

  const dropped = Number(droppedEarlier) + lines.length - kept.length;
  const missing = dropped > 0 ? `${dropped} of the lines left out, and ` : "";
  const shown = kept.sort((a, b) => a.index - b.index).map((line) => line.text);
  return [...shown, `(Cut to fit: ${missing}… marks shortened text.)`].join("\n");
}

/** The width at which all lines fit, when short ones leave their room to long ones. */
function fairWidth(lines: readonly string[], size: number): number {
  let left = size - lines.length;
  for (const [index, length] of lines
    .map((line) => line.length)
    .sort((a, b) => a - b)
    .entries()) {
    const width = Math.floor(left / (lines.length - index));
    if (length > width) return width;
    left -= length;
  }
  return size;
}
