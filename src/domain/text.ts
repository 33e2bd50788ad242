/** A pattern for words in double quotes or backticks, with those marks. */
export const QUOTATION = '“[^“”]{1,600}”|"[^"]{1,600}"|`[^`]{1,600}`';

/** Cuts text to at most `max` UTF-16 units, marking the cut and never splitting a surrogate pair. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, Math.max(0, max - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** `count(2, "record")` is "2 records". */
export function count(n: number, singular: string, plural = `${singular}s`): string {
  return `${n.toLocaleString("en-US")} ${n === 1 ? singular : plural}`;
}

/** "$1,204.50". Less than the last decimal place is "under $0.01". */
export function dollars(usd: number, decimals = 2): string {
  const least = 1 / 10 ** decimals;
  if (usd > 0 && usd < least) return `under ${dollars(least, decimals)}`;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return `$${usd.toLocaleString("en-US", digits)}`;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function grouped<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const own = groups.get(key) ?? [];
    own.push(item);
    groups.set(key, own);
  }
  return groups;
}

/** A finding's or a call's id as a model may write it: `[e3]` is `E3`. */
export function plainId(written: string): string {
  return clip(written.replace(/[[\]\s]/g, "").toUpperCase(), 20);
}

/** Without a terminal's colour codes, which can stand in the middle of a name or a secret. */
export function withoutColour(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.includes("\x1b") ? text.replace(/\x1b\[[\d;]{0,20}m/g, "") : text;
}
