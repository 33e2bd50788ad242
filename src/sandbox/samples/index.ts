// The sample incidents, in one week of the fake company's logs.
import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { logFiles, threatList } from "../../company/files.js";
import { nightlyJobs } from "../../company/routine/jobs.js";
import { workingWeek } from "../../company/routine/staff.js";
import { createWorld, type World } from "../../company/world.js";
import { codeOf } from "../../domain/errors.js";
import type { SampleAlert } from "../types.js";
import { exposedCredential } from "./exposed-credential.js";
import { kernelModule } from "./kernel-module.js";
import { leakedKey } from "./leaked-key.js";
import { takeover, takeoverAlerts, THIEF } from "./takeover.js";

export { SAMPLE_SECRET } from "./exposed-credential.js";

/** The same every time, so the alerts match the files that any process wrote. */
function stageIncidents(): { world: World; alerts: SampleAlert[]; intruder: string } {
  const world = createWorld("sandbox", ["cloudtrail", "endpoint", "okta", "syslog"]);
  const intruder = world.company.newAddress();
  const alerts = [
    leakedKey(world, intruder),
    kernelModule(world),
    exposedCredential(world),
    takeoverAlerts(world.company),
  ];
  return { world, alerts, intruder };
}

export const SAMPLES = stageIncidents().alerts;

/** Writes the samples' logs and threat list into the folder, and gives their paths. */
export async function writeSampleData(dir: string): Promise<{ logs: string[]; indicators: string[] }> {
  const { world, intruder } = stageIncidents();
  workingWeek(world);
  nightlyJobs(world);
  takeover(world);

  await mkdir(dir, { recursive: true });
  const logs = await Promise.all(logFiles(world).map(({ name, text }) => keep(join(dir, name), text)));
  return { logs, indicators: [await keep(join(dir, "known-bad.csv"), threatList(world, [intruder, THIEF]))] };
}

/** A file that is already right is left alone, so that it is not ingested again. */
async function keep(path: string, text: string): Promise<string> {
  const present = await readFile(path, "utf8").catch((error: unknown) => {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  });
  if (present !== text) {
    const partial = `${path}.${randomUUID()}.tmp`;
    await writeFile(partial, text);
    await rename(partial, path);
  }
  return path;
}
