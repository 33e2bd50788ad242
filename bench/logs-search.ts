// Each search is timed straight after `grep -F` for the same text, with both files in the page cache.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Sample } from "./logs-data.js";
import type { BenchLibrary } from "./logs-library.js";
import { type Check, median, report, timed } from "./report.js";

const HALF_HOUR_MS = 1_800_000;

interface Race {
  name: string;
  tool: string;
  entity: "user" | "address" | "eventId";
  windowed?: boolean;
}

const RACES: Race[] = [
  { name: "follow_entity, an address", tool: "follow_entity", entity: "address" },
  { name: "follow_entity, a user", tool: "follow_entity", entity: "user" },
  { name: "search_logs, an address", tool: "search_logs", entity: "address" },
  { name: "search_logs, an event id", tool: "search_logs", entity: "eventId" },
  { name: "search_logs, an address within an hour", tool: "search_logs", entity: "address", windowed: true },
  { name: "search_logs, a user within an hour", tool: "search_logs", entity: "user", windowed: true },
];

export async function raceGrep(library: BenchLibrary, path: string, samples: Sample[]): Promise<Check[]> {
  const checks: Check[] = [];
  for (const race of RACES) {
    const laps = [];
    for (const sample of samples) laps.push(await lap(library, path, race, sample));
    const ours = median(laps.map(({ ourMs }) => ourMs));
    const theirs = median(laps.map(({ grepMs }) => grepMs));
    const found = median(laps.map(({ records }) => records));
    const detail = `${ours.toFixed(1)} ms against ${theirs.toFixed(1)} ms; ${found} found`;
    checks.push(report({ name: race.name, value: ours / theirs, most: race.windowed ? 0.2 : 1, detail }));
  }
  return checks;
}

async function lap(
  library: BenchLibrary,
  path: string,
  { name, tool, entity, windowed }: Race,
  sample: Sample,
): Promise<{ ourMs: number; grepMs: number; records: number }> {
  const text = sample[entity];
  const window = { from: isoSecond(sample.at - HALF_HOUR_MS), to: isoSecond(sample.at + HALF_HOUR_MS) };
  const args = {
    ...(tool === "follow_entity" ? { value: text } : { terms: [text] }),
    ...(windowed && window),
  };
  const grep = await timed(() => grepLines(text, path));
  const ours = await timed(() => library.call(tool, args));

  const expected = grep.result.filter((line) => {
    const time = /"eventTime":"([^"]+)"/.exec(line)?.[1] ?? "";
    return !windowed || (time >= window.from && time <= window.to);
  });
  const records = Number.parseInt(ours.result.notes[0]?.replaceAll(",", "") ?? "", 10);
  if (records !== expected.length) throw new Error(`${name}: found ${records}, and grep ${expected.length}.`);
  return { ourMs: ours.ms, grepMs: grep.ms, records };
}

/** The C locale is grep's fastest. */
async function grepLines(text: string, path: string): Promise<string[]> {
  const command = ["LC_ALL=C", "grep", "-F", "--", text, path];
  const { stdout } = await promisify(execFile)("env", command, { maxBuffer: 2 ** 28 });
  return stdout.trimEnd().split("\n");
}

function isoSecond(at: number): string {
  return `${new Date(at).toISOString().slice(0, 19)}Z`;
}
