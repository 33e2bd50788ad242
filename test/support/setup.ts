import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadSettings } from "../../src/cli/config/settings.js";
import { createClosers } from "../../src/cli/wiring/closers.js";
import { silentLogger } from "../../src/domain/logger.js";
import { scratchFolder, writeIncident } from "./incident.js";
import type { Protocol } from "./model-server.js";
import { startScriptedTeam, type Script } from "./scripted-team.js";

export interface Setup {
  /** Null for no model. */
  script?: Script | null;
  protocol?: Protocol;
  /** What the chat server holds. Casethread is not told of it. */
  serverContext?: number;
  /**
   * The content of casethread.yml. Unless it says otherwise, `opening` is off, since scripts name findings by
   * number, and so are incidents, since most tests' alerts name one host.
   */
  config?: object;
  env?: Record<string, string>;
  /** Gives the Cloud Expert data too. */
  cloud?: boolean;
}

/** Settings as the commands would load them, from these variables alone, with the incident's logs. */
export async function setUp({ script = {}, protocol, serverContext, config = {}, env, cloud }: Setup) {
  const folder = await scratchFolder();
  const logs = await writeIncident(folder);
  await writeFile(
    join(folder, "casethread.yml"),
    JSON.stringify({ opening: false, incidentMinutes: 0, ...config }),
  );
  const team = await startScriptedTeam(script ?? {}, protocol, serverContext);
  const variables = {
    CASETHREAD_LOGS: [logs.processes, ...(cloud ? [logs.cloudtrail] : [])].join(","),
    ...(script && team.env),
    ...env,
  };
  const settings = await loadSettings({ folder, env: variables });
  const closers = createClosers();
  onTestFinished(() => closers.closeAll());
  return { context: { settings, logger: silentLogger, closers }, team, folder, logs };
}
