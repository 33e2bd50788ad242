/** A measured value, and the most or the least that it may be. */
export type Check = {
  name: string;
  value: number;
  /** The figures that the value comes from. */
  detail: string;
} & ({ most: number } | { least: number });

export function isMet(check: Check): boolean {
  return "most" in check ? check.value <= check.most : check.value >= check.least;
}

export function report(check: Check): Check {
  const { name, value, detail } = check;
  const target = "most" in check ? `at most ${check.most.toFixed(2)}` : `at least ${check.least.toFixed(2)}`;
  console.log(
    `  ${isMet(check) ? "ok  " : "MISS"} ${name.padEnd(48)} ${value.toFixed(2)} (${target})  ${detail}`,
  );
  return check;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function timed<Result>(work: () => Promise<Result>): Promise<{ ms: number; result: Result }> {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}
