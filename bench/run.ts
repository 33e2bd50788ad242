import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { benchLogs } from "./logs.js";
import { benchLoadSpeed } from "./logs-speed.js";
import { benchMonth } from "./month/index.js";
import { isMet } from "./report.js";
import { benchStorm, startPostgres, STORM_PARTS } from "./storm/index.js";
import { benchTrino } from "./trino.js";

const PARTS = [...STORM_PARTS, "month", "load", "logs", "trino"];
const USAGE = `Usage: npm run bench -- [PART...] [--database URL] [--trino URL] [--cases 2000] [--alerts 300] [--pace 1] [--days 30] [--seed month] [--records 1000000] [--large 10000000]
Parts: ${PARTS.join(", ")}. By default all run. --pace is Slack's posts a second. --large 0 skips the large load. trino needs --trino "$(.ci/trino start)".`;

const optionsSchema = z.object({
  parts: z.array(z.enum(PARTS)).transform((parts) => (parts.length > 0 ? parts : PARTS)),
  database: z.url().optional(),
  trino: z.url().optional(),
  cases: z.coerce.number().int().min(10).multipleOf(10).default(2000),
  alerts: z.coerce.number().int().min(30).max(1000).default(300),
  pace: z.coerce.number().int().min(1).default(1),
  days: z.coerce.number().int().min(1).max(30).default(30),
  seed: z.string().default("month"),
  records: z.coerce.number().int().min(10_000).default(1_000_000),
  large: z.coerce.number().int().min(0).default(10_000_000),
});

function readOptions(): z.infer<typeof optionsSchema> {
  const text = { type: "string" } as const;
  try {
    const options = {
      database: text,
      trino: text,
      cases: text,
      alerts: text,
      pace: text,
      days: text,
      seed: text,
      records: text,
      large: text,
    };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return optionsSchema.parse({ ...values, parts: positionals });
  } catch {
    console.error(USAGE);
    process.exit(2);
  }
}

const { parts, database, trino, cases, alerts, pace, days, seed, ...sizes } = readOptions();
const folder = mkdtempSync(join(tmpdir(), "casethread-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus().length} x ${cpus()[0]?.model}, ${memory} GB, Node ${process.version}\n`);
const checks = [
  ...(await benchStorm({ folder, parts, cases, database, alerts, pace })),
  ...(parts.includes("month") ? await benchMonth(folder, database ?? startPostgres(), days, seed) : []),
  ...(parts.includes("load") ? await benchLoadSpeed(folder) : []),
  ...(parts.includes("logs") ? await benchLogs({ ...sizes, folder }) : []),
  ...(parts.includes("trino") && trino ? await benchTrino(trino, sizes.records) : []),
];
if (parts.includes("trino") && !trino) console.log("\nTrino was not measured. Give --trino URL.");
const missed = checks.filter((check) => !isMet(check));
console.log(
  missed.length > 0 ? `\nMissed: ${missed.map(({ name }) => name).join("; ")}.` : "\nEvery target is met.",
);
process.exitCode = missed.length > 0 ? 1 : 0;
