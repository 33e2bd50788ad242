// The built command as three processes, with the Slack, the model and the database that they run against.
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFailed, onTestFinished } from "vitest";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { start } from "../support/command.js";
import { addLines, exec, scratchFolder, writeIncident } from "../support/incident.js";
import { seeded } from "../../src/company/random.js";
import { startModel } from "./model.js";
import { startPostgres } from "./postgres.js";
import { startRelay } from "./relay.js";
import { createTraps } from "./traps.js";
import { until } from "./wait.js";

export const CHANNELS = [IDS.alerts, "C0CLOUD", "C0ENDPOINT", "C0IDENTITY"];
export const WORKERS = ["worker-1", "worker-2"];
export const PROCESSES = ["serve", ...WORKERS];

export type Rig = Awaited<ReturnType<typeof startRig>>;

async function startSlack() {
  // Slack's own waits are 0 s, a minute and five minutes.
  const slack = await startSlackStandIn({ retryDelaysMs: [0, 5_000, 25_000] });
  onTestFinished(() => slack.close());
  const alerts = slack.channels.get(IDS.alerts)!;
  for (const id of CHANNELS) slack.channels.set(id, { ...alerts, id, name: id.slice(2).toLowerCase() });
  return slack;
}

export async function startRig(seed: number) {
  const injected: Record<string, number> = {};
  const diary: string[] = [];
  function count(fault: string) {
    injected[fault] = (injected[fault] ?? 0) + 1;
    diary.push(`${new Date().toISOString()} ${fault}`);
  }
  const traps = createTraps();
  const postgres = await startPostgres();
  const slack = await startSlack();
  const model = await startModel(seeded(`model ${seed}`), traps, count);
  const { processes: logs } = await writeIncident(await scratchFolder());
  // Every alert names this host. So many people use it that it must link none of them.
  const visit = (name: string) =>
    exec("", "db-1", 900, 1, "uptime", { "@timestamp": "2026-03-02T09:00:00Z", user: { name } });
  await addLines(logs, ...["amara", "chen", "elif", "farid", "greta", "hugo"].map(visit));
  // Too long ago to be posted at the start.
  const digest = { at: new Date(Date.now() - 10 * 60_000).toISOString().slice(11, 16) };

  let takenDown = 0;
  /** Those that Slack accepted. */
  const mentions: { name: string; at: number; caseId: number }[] = [];

  async function placeOf(name: string) {
    const cwd = await scratchFolder();
    // `serve` hears of a case first, and would leave the workers idle if it had room.
    const concurrency = name === "serve" ? 1 : 4;
    await writeFile(join(cwd, "casethread.yml"), JSON.stringify({ concurrency, digest }));
    const relay = await startRelay(slack.apiUrl, {
      beforePost: (body) => traps.pass(body.includes("casethread_digest") ? "digest" : "post", name, body),
      onAnswer(method, status, body) {
        if (method === "chat.postMessage" && status !== 429 && body.includes(IDS.onCall)) {
          const { caseId } = JSON.parse(new URLSearchParams(body).get("metadata")!).event_payload;
          mentions.push({ name, at: Date.now(), caseId });
        }
        if (method === "chat.delete" && status === 200) takenDown++;
        if (status === 429) count("Slack 429");
        if (status === 500) count("Slack accept-then-500");
      },
    });
    const env = {
      ...model.env,
      DATABASE_URL: postgres.url,
      SLACK_API_URL: relay,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
      CASETHREAD_ALERT_CHANNELS: CHANNELS.join(","),
      CASETHREAD_ON_CALL: IDS.onCall,
      CASETHREAD_LOGS: logs,
      CASETHREAD_MODEL: `local/${name}`,
      CASETHREAD_MODEL_TIMEOUT_S: "10",
    };
    return { cwd, env };
  }

  const places = new Map(
    await Promise.all(PROCESSES.map(async (name) => [name, await placeOf(name)] as const)),
  );
  const started: (ReturnType<typeof start> & { name: string })[] = [];

  async function launch(name: string) {
    const command = start([name === "serve" ? "serve" : "worker"], places.get(name)!);
    started.push({ ...command, name });
    let hasEnded = false;
    void command.ended.then(() => (hasEnded = true));
    await until(`${name} is ready`, () => {
      if (hasEnded) throw new Error(`${name} did not start:\n${command.output.stderr}`);
      return command.output.stdout !== "";
    });
  }

  const logLines = () =>
    started.flatMap(({ name, output }) => output.stderr.match(/.+/g)?.map((line) => `${name} ${line}`) ?? []);
  onTestFailed(async () => {
    const path = join(tmpdir(), `casethread-faults-${seed}-${process.pid}.log`);
    await writeFile(path, [...diary, ...logLines(), postgres.log()].join("\n"));
    console.error(`The faults, and what the processes and Postgres logged, are in ${path}`);
  });

  // All at once, on an empty database.
  await Promise.all(PROCESSES.map(launch));
  // What was posted before a channel was first read does not count as missed.
  const channelsRead = () => new Set(slack.calls("conversations.history").map(({ args }) => args["channel"]));
  await until("every channel has been read", () => channelsRead().size === CHANNELS.length);
  return {
    postgres,
    slack,
    traps,
    requests: model.requests,
    mentions,
    injected,
    count,
    takenDown: () => takenDown,
    launch,
    /** Resolves when the process has ended. */
    signal: (name: string, signal: NodeJS.Signals) =>
      started.findLast((one) => one.name === name)!.kill(signal),
    /** Of every process, past and present. */
    logLines,
  };
}
