import { createHash } from "node:crypto";

/** The same seed always gives the same sequence. */
export interface Random {
  /** From `min` up to, but not including, `max`. */
  int(min: number, max: number): number;
  pick<T>(items: readonly T[]): T;
  hex(length: number): string;
  uuid(): string;
}

export function seeded(seed: string): Random {
  let draws = 0;
  const hex = (length: number): string =>
    createHash("sha256").update(`${seed}:${draws++}`).digest("hex").slice(0, length);
  const int = (min: number, max: number): number => min + (Number.parseInt(hex(12), 16) % (max - min));
  return {
    int,
    hex,
    uuid: () => [hex(8), hex(4), `4${hex(3)}`, `a${hex(3)}`, hex(12)].join("-"),
    pick(items) {
      const item = items[int(0, items.length)];
      if (item === undefined) throw new Error("There is nothing to pick from.");
      return item;
    },
  };
}

export interface LogEntry {
  at: number;
  record: object;
}
