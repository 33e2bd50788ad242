import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 180_000;

export async function until(what: string, test: () => unknown) {
  for (const deadline = Date.now() + PATIENCE_MS; !(await test()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
  }
}
