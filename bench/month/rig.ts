// The real intake, engine, incident job and acts in this process, one job at a time, on a new database.
import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import pg from "pg";
import { createAccess } from "../../src/cases/access.js";
import { judgeGiver, refreshAndUncover } from "../../src/cases/in-advance.js";
import type { CaseServices } from "../../src/cases/services.js";
import { loadSettings } from "../../src/cli/config/settings.js";
import { actServices } from "../../src/cli/wiring/acts.js";
import type { Closers } from "../../src/cli/wiring/closers.js";
import { openDatabase, redactorFor } from "../../src/cli/wiring/database.js";
import { createInvestigator } from "../../src/cli/wiring/investigator.js";
import { silentLogger as logger } from "../../src/domain/logger.js";
import { investigate } from "../../src/investigation/loop.js";
import type { Investigator } from "../../src/investigation/run.js";
import type { LogBackend } from "../../src/logs/backend.js";
import { logToolset } from "../../src/logs/toolset.js";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { connectSlack } from "../../src/slack/index.js";
import { createStore } from "../../src/store/index.js";
import type { Db } from "../../src/store/tables.js";
import { scriptedTeam, shortOpening } from "./team.js";

export interface Rig {
  db: Db;
  services: CaseServices;
  /** Runs the jobs that are due, and gives the cases that then await approval. */
  settle(): Promise<{ id: number; version: number }[]>;
}

export async function openRig(
  folder: string,
  serverUrl: string,
  logs: LogBackend,
  closers: Closers,
): Promise<Rig> {
  const [admin, name] = [new pg.Client(serverUrl), `bench_${randomUUID().replaceAll("-", "")}`];
  await admin.connect();
  await admin.query(`create database ${name}`);
  closers.add(() => admin.query(`drop database ${name} with (force)`).then(() => admin.end()));
  const standIn = await startSlackStandIn();
  closers.add(() => standIn.close());
  const env = {
    DATABASE_URL: new URL(name + new URL(serverUrl).search, serverUrl).href,
    SLACK_API_URL: standIn.apiUrl,
    SLACK_BOT_TOKEN: standIn.botToken,
    SLACK_APP_TOKEN: standIn.appToken,
    CASETHREAD_ALERT_CHANNELS: IDS.alerts,
  };
  const settings = await loadSettings({ folder, env });
  if (!settings.slack) throw new Error("Slack's settings were not read.");
  const database = await openDatabase({ settings, logger, closers }, "command");
  const [{ db }, redactor] = [database, await redactorFor(settings, database)];
  const { chat } = await connectSlack(settings.slack, logger);
  const [store, access] = [createStore(db), createAccess(chat, settings.access)];
  const experts = [{ name: "endpoint", brief: "", toolsets: [logToolset("endpoint_logs", logs)] }];
  const investigator: Investigator = {
    ...(await createInvestigator(settings, experts, redactor)),
    modelTeam: () => scriptedTeam,
    opening: shortOpening,
    recheckMinutes: [60],
    judgeGiver: (standing) => judgeGiver(access, chat, standing),
  };
  const services: CaseServices = {
    ...(await actServices(settings, db, store)),
    ...store,
    chat,
    access,
    redactor,
    incidentWindowMs: investigator.incidentWindowMs,
    groupWindowMs: settings.groupMinutes * 60_000,
    alertChannels: [IDS.alerts],
    askEmployee: null,
    mode: "team",
    mayRetry: false,
  };

  async function settle(): ReturnType<Rig["settle"]> {
    const { rows } = await sql<{ job: string; id: number; version: number }>`
      select 'run' as job, id, version from cases where state in ('queued', 'investigating')
      union all select 'run', case_id, version from rechecks where not done and due_at <= now()
      union all select 'refresh', id, version from cases
        where incident_due < now() + interval '1 minute' and incident_id is not null
      union all select 'decide', id, version from cases where state = 'awaiting_approval'`.execute(db);
    const due = rows.find(({ job }) => job !== "decide");
    if (!due) return rows;
    await (due.job === "run"
      ? investigate(investigator, await store.claim(due.id), new AbortController().signal)
      : store.writer.changeWide(due.id, (change) => refreshAndUncover(change, null)));
    return settle();
  }
  return { db, services, settle };
}
