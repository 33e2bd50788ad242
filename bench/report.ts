/** A measured value, and the most that it may be. */
export interface Check {
  name: string;
  value: number;
  most: number;
  /** The figures that the value comes from. */
  detail: string;
}

export function report(check: Check): Check {
  const { name, value, most, detail } = check;
  const verdict = value <= most ? "ok  " : "MISS";
  console.log(`  ${verdict} ${name.padEnd(48)} ${value.toFixed(2)} (at most ${most.toFixed(2)})  ${detail}`);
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
