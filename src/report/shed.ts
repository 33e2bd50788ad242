export interface Ranked {
  /** Lower is more important. Among equals, the earlier one is. */
  rank: number;
}

/** Draws as many of the items as fit, leaving out the least important. A drawing of none must fit. */
export function shed<Item extends Ranked, Drawing>(
  items: readonly Item[],
  draw: (kept: ReadonlySet<Item>) => Drawing,
  fits: (drawing: Drawing) => boolean,
): Drawing {
  const ranked = items.toSorted((a, b) => a.rank - b.rank);
  const drawFirst = (n: number): Drawing => draw(new Set(ranked.slice(0, n)));

  const whole = drawFirst(ranked.length);
  if (fits(whole)) return whole;

  let fitting = 0;
  let tooMany = ranked.length;
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (fits(drawFirst(middle))) fitting = middle;
    else tooMany = middle;
  }
  return drawFirst(fitting);
}

/** A list's later entries matter less, so that one long list cannot crowd out the start of the next. */
export function rankAt(base: number, index: number): number {
  return base + index / 4;
}
