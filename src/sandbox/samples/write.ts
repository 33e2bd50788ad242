import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf } from "../../domain/errors.js";
import { cloudTrail } from "./cloud.js";
import { LISTED_ADDRESS } from "./company.js";
import { endpointLog } from "./endpoint.js";
import type { LogEntry } from "./random.js";
import { signInLog } from "./sign-ins.js";

const INDICATORS = [
  "# A made-up threat list for the sample incidents: one indicator a line.",
  "203.0.113.9",
  LISTED_ADDRESS,
  "203.0.113.140",
  "203.0.113.201",
  "login-update.example.net",
  "cdn-telemetry.example.org",
];

/** Writes the samples' logs and threat list into the folder, and gives their paths. */
export async function writeSampleData(dir: string): Promise<{ logs: string[]; indicators: string[] }> {
  await mkdir(dir, { recursive: true });
  const logs = await Promise.all([
    keep(join(dir, "cloudtrail.json"), JSON.stringify({ Records: inOrder(cloudTrail()) })),
    keep(join(dir, "endpoint.jsonl"), jsonLines(endpointLog())),
    keep(join(dir, "sign-ins.jsonl"), jsonLines(signInLog())),
  ]);
  return { logs, indicators: [await keep(join(dir, "known-bad.txt"), INDICATORS.join("\n"))] };
}

function inOrder(entries: LogEntry[]): object[] {
  return entries.toSorted((a, b) => a.at - b.at).map(({ record }) => record);
}

function jsonLines(entries: LogEntry[]): string {
  return inOrder(entries)
    .map((record) => JSON.stringify(record))
    .join("\n");
}

/** A file that is already right is left alone, so that it is not ingested again. */
async function keep(path: string, text: string): Promise<string> {
  const content = `${text}\n`;
  const present = await readFile(path, "utf8").catch((error: unknown) => {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  });
  if (present !== content) {
    const partial = `${path}.${randomUUID()}.tmp`;
    await writeFile(partial, content);
    await rename(partial, path);
  }
  return path;
}
