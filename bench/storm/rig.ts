// The built product in processes of its own, on a new database, against the Slack stand-in and the bench's model.
import { fork, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { z } from "zod";
import { IDS, startSlackStandIn, type SlackStandIn } from "../../src/sandbox/slack/index.js";
import type { BenchModel } from "./model.js";

export interface Stage {
  folder: string;
  serverUrl: string;
  logs: string;
  model: BenchModel;
}

export interface Started {
  child: ChildProcess;
  /** The address that it printed, if any. */
  url: string;
}

export interface Rig {
  slack: SlackStandIn;
  /** Runs a script with the rig's settings, and waits for its first line. */
  launch(script: string, ...args: string[]): Promise<Started>;
  casethread(command: "serve" | "worker"): Promise<Started>;
  /** The first column of each row. */
  numbers(query: string): Promise<number[]>;
  /** Waits until there are this many conclusions, no case runs, and every post is delivered. */
  concluded(total: number): Promise<void>;
}

const LONGEST_WAIT_MS = 30 * 60_000;

export function alertOn(host: number, term: string): string {
  return `[Medium] Sign-in at an unusual hour\nHost: web-${host}\nSource IP: ${term}`;
}

export async function withRig<T>(
  { folder, serverUrl, logs, model }: Stage,
  { config, http = false }: { config: object; http?: boolean },
  work: (rig: Rig) => Promise<T>,
): Promise<T> {
  const admin = new pg.Client(serverUrl);
  await admin.connect();
  const name = `bench_${randomUUID().replaceAll("-", "")}`;
  await admin.query(`create database ${name}`);
  const database = new URL(name, serverUrl).href;
  const client = new pg.Client(database);
  await client.connect();

  const slack = await startSlackStandIn({ ackTimeoutMs: 30_000 });
  await writeFile(join(folder, "casethread.yml"), JSON.stringify({ incidentMinutes: 0, ...config }));
  const env = {
    PORT: "0",
    DATABASE_URL: database,
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    ...(http ? { SLACK_SIGNING_SECRET: slack.signingSecret } : { SLACK_APP_TOKEN: slack.appToken }),
    CASETHREAD_ALERT_CHANNELS: IDS.alerts,
    CASETHREAD_ON_CALL: IDS.onCall,
    CASETHREAD_LOGS: logs,
    CASETHREAD_MODEL: "local/bench",
    CASETHREAD_MODEL_URL: model.url,
    CASETHREAD_REDACTION_KEY: "one key, so that the log cache is shared",
    CASETHREAD_LOG_LEVEL: "warn",
  };

  const children: ChildProcess[] = [];
  const killAll = (): void => children.forEach((child) => child.kill("SIGKILL"));
  process.prependListener("exit", killAll);

  async function launch(script: string, ...args: string[]): Promise<Started> {
    const execArgv = ["--expose-gc", "--import", new URL("probe.js", import.meta.url).href];
    const child = fork(script, args, {
      cwd: folder,
      env,
      execArgv,
      stdio: ["ignore", "pipe", "inherit", "ipc"],
    });
    children.push(child);
    const line = await new Promise<string>((printed, failed) => {
      child.stdout?.once("data", (chunk) => printed(String(chunk)));
      child.once("exit", () => failed(new Error(`${script} ended before it was ready.`)));
    });
    return { child, url: /http:\S+/.exec(line)?.[0] ?? "" };
  }

  async function numbers(text: string): Promise<number[]> {
    const { rows } = await client.query({ text, rowMode: "array" });
    return z
      .array(z.tuple([z.coerce.number()]))
      .parse(rows)
      .flat();
  }

  async function concluded(total: number): Promise<void> {
    const isDone = `select (select count(*) from conclusions) >= ${total}
      and not exists (select from cases where state in ('queued', 'investigating')
        or incident_due < now() + interval '1 minute')
      and not exists (select from outbox where state = 'pending')
      and not exists (select from inbox where state = 'pending')`;
    for (const deadline = Date.now() + LONGEST_WAIT_MS; (await numbers(isDone))[0] !== 1; await sleep(250)) {
      if (Date.now() > deadline) throw new Error(`${total} cases were not concluded in time.`);
    }
    const { rows: strays } = await client.query(`
      select task || ': ' || outcome as what from model_calls where outcome <> 'ok'
      union select 'a finding: ' || problems::text from findings where not verified
      union select 'a sweep' from cases where mode <> 'team' and links ->> 'role' is distinct from 'follows'`);
    if (strays.length > 0) throw new Error(`The cases did not run as scripted: ${JSON.stringify(strays)}`);
  }

  try {
    return await work({
      slack,
      launch,
      numbers,
      concluded,
      casethread: (command) => launch(resolve("dist/cli/main.js"), command),
    });
  } finally {
    const running = children.filter((child) => child.exitCode === null);
    await Promise.all(running.map((child) => (child.kill("SIGTERM"), once(child, "exit"))));
    process.off("exit", killAll);
    await Promise.all([slack.close(), client.end()]);
    await admin.query(`drop database ${name} with (force)`).finally(() => admin.end());
  }
}
