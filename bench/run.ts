import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { benchLogs } from "./logs.js";
import type { Check } from "./report.js";

const USAGE = "Usage: npm run bench -- [--records 1000000] [--large 10000000]   (--large 0 skips that load)";

function readSizes(): { records: number; large: number } {
  const options = { records: { type: "string" }, large: { type: "string" } } as const;
  const sizes = z.object({
    records: z.coerce.number().int().min(10_000).default(1_000_000),
    large: z.coerce.number().int().min(0).default(10_000_000),
  });
  try {
    return sizes.parse(parseArgs({ options }).values);
  } catch {
    console.error(USAGE);
    process.exit(2);
  }
}

const sizes = readSizes();
const folder = mkdtempSync(join(tmpdir(), "casethread-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} x ${cpus()[0]?.model}, ${memory} GB, Node ${process.version}\n`);
const checks: Check[] = await benchLogs({ ...sizes, folder });
const missed = checks.filter(({ value, most }) => !(value <= most));
console.log(
  missed.length > 0 ? `\nMissed: ${missed.map(({ name }) => name).join("; ")}.` : "\nEvery target is met.",
);
process.exitCode = missed.length > 0 ? 1 : 0;
