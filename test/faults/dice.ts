import { createHash } from "node:crypto";

export type Dice = ReturnType<typeof createDice>;

/** Each purpose has its own sequence, so that one's timing cannot shift another's choices. */
export function createDice(seed: number, purpose: string) {
  let rolls = 0;
  const below = (limit: number) =>
    createHash("sha256").update(`${seed}/${purpose}/${rolls++}`).digest().readUInt32BE() % limit;

  function shuffled<T>(items: readonly T[]) {
    const left = [...items];
    return items.map(() => left.splice(below(left.length), 1)[0]!);
  }

  return {
    below,
    shuffled,
    pick: <T>(items: readonly T[]) => items[below(items.length)]!,
    /** Deals every card before any comes again, so that a short run still meets them all. */
    deck<T>(cards: readonly T[]) {
      let hand: T[] = [];
      return () => (hand.length > 0 ? hand : (hand = shuffled(cards))).pop()!;
    },
  };
}
