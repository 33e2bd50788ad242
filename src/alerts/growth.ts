// When a quantity has grown so much that the alert is news.
import type { Quantity } from "../domain/alert.js";
import { clip, grouped } from "../domain/text.js";

const MUCH = 10;
/** An edit may add how long it has waited or how sure it is, so these count only if they were there. */
const NEED_A_START = ["second", "%"];
/** A bare `Count:` may only be how often the sender has fired, so a small one is measured as this. */
const LEAST_BARE_COUNT = 100;

interface Growth {
  /** Such as "from 2 MB to 900 GB". */
  text: string;
  /** What to measure against from now on. Only what grew is raised, so that the rest can still add up. */
  quantities: Quantity[];
}

/** Null unless a quantity is at least ten times what it was. One that was not given counts as 1. */
export function growthOf(before: readonly Quantity[], after: readonly Quantity[]): Growth | null {
  const grown = pairsOf(before, after).filter(({ from, to }) => {
    const start = from?.value ?? (NEED_A_START.includes(to.unit) ? NaN : 1);
    return to.value / Math.max(start, to.unit === "count" ? LEAST_BARE_COUNT : 0) >= MUCH;
  });
  if (grown.length === 0) return null;

  const phrases = grown.map(({ from, to }) => `${from ? `from ${from.text} ` : ""}to ${to.text}`);
  // Where several are measured against one, the largest comes first and is to be kept.
  const raised = new Map(grown.toReversed().map(({ from, to }) => [from, to]));
  const added = grown.flatMap(({ from, to }) => (from ? [] : to));
  return {
    text: clip(phrases.join(", and "), 300),
    quantities: [...before.map((quantity) => raised.get(quantity) ?? quantity), ...added],
  };
}

/** Those of one unit are paired by their place, or by their rank if some have come or gone. */
function pairsOf(
  before: readonly Quantity[],
  after: readonly Quantity[],
): { from: Quantity | undefined; to: Quantity }[] {
  const earlier = grouped(before, ({ unit }) => unit);
  return [...grouped(after, ({ unit }) => unit)].flatMap(([unit, now]) => {
    const known = earlier.get(unit) ?? [];
    if (known.length !== now.length) for (const list of [known, now]) list.sort((a, b) => b.value - a.value);
    return now.map((to, nth) => ({ from: known[nth] ?? known[0], to }));
  });
}
