import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { writeLogs } from "../logs-data.js";
import type { Check } from "../report.js";
import { benchMemory, benchPrompts, benchRepeats } from "./cost.js";
import { benchIntrusion, benchUrgency, INTRUDER, type Storm } from "./delivery.js";
import { startModel } from "./model.js";
import type { Stage } from "./rig.js";
import type { Plan } from "./script.js";
import { benchAcknowledgement, benchLatency, benchWorkers } from "./speed.js";

export const STORM_PARTS = [
  "latency",
  "ack",
  "repeats",
  "prompts",
  "workers",
  "memory",
  "urgency",
  "intrusion",
] as const;
type Part = (typeof STORM_PARTS)[number];

const RECORDS = 50_000;

interface Options extends Storm {
  folder: string;
  parts: readonly string[];
  cases: number;
  /** A Postgres server on which databases may be made. By default a throwaway one is started. */
  database: string | undefined;
}

export async function benchStorm({ folder, parts, cases, database, ...storm }: Options): Promise<Check[]> {
  const wanted = STORM_PARTS.filter((part) => parts.includes(part));
  if (wanted.length === 0) return [];

  const logs = join(folder, "storm.jsonl");
  const terms = (await writeLogs(logs, RECORDS)).map(({ user }) => user);
  const usual: Plan = { latencyMs: 500, rounds: 2, turns: 1, searches: 1, rows: 5, terms, verdict: "benign" };
  const model = await startModel(usual);
  const stage: Stage = { folder, logs, model, serverUrl: database ?? startPostgres() };

  const runs: Record<Part, [Partial<Plan>, () => Promise<Check[]>]> = {
    latency: [{}, () => benchLatency(stage)],
    ack: [{}, () => benchAcknowledgement(stage)],
    repeats: [{ latencyMs: 50 }, () => benchRepeats(stage)],
    prompts: [{ latencyMs: 0, rounds: 40, turns: 3, searches: 3, rows: 10 }, () => benchPrompts(stage)],
    workers: [{}, () => benchWorkers(stage)],
    memory: [{ latencyMs: 0, rounds: 1 }, () => benchMemory(stage, cases)],
    urgency: [{}, () => benchUrgency(stage, storm)],
    intrusion: [{ terms: [INTRUDER], verdict: "malicious" }, () => benchIntrusion(stage, storm)],
  };

  console.log("Investigations, on a Postgres server and against a loopback model:");
  const checks: Check[] = [];
  for (const part of wanted) {
    const [changes, run] = runs[part];
    model.plan = { ...usual, ...changes };
    checks.push(...(await run()));
  }
  model.close();
  return checks;
}

export function startPostgres(): string {
  process.on("exit", () => execFileSync("bash", [".ci/postgres", "stop"]));
  return execFileSync("bash", [".ci/postgres", "start"], { encoding: "utf8", stdio: "pipe" }).trim();
}
