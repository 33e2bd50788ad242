// Import this file only with `import()`, so that production never loads the sandbox.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RequestHandler, Router } from "express";
import type { ActionSettings } from "../../actions/definition.js";
import { InputError } from "../../domain/errors.js";
import { loopbackOnly, sandboxRouter } from "../../sandbox/index.js";
import { SAMPLES, writeSampleData } from "../../sandbox/samples/index.js";
import { IDS, startSlackStandIn } from "../../sandbox/slack/index.js";
import { modelsIn } from "../config/models.js";
import type { Settings } from "../config/settings.js";
import type { Context } from "./database.js";

const LOOPBACK = ["127.0.0.1", "localhost", "::1"];

/** It has no address and no server, so there is nothing that it could call. */
const PRETEND: ActionSettings = {
  title: "Pretend to suspend the Okta user",
  parameters: { user: { kind: "account", pattern: String.raw`.+@example\.com`, fields: [] } },
  protected: [],
  approvers: 1,
  request: { tool: "pretend_to_suspend", arguments: { user: "{user}" } },
  undo: { tool: "pretend_to_unsuspend", arguments: { user: "{user}" } },
  headers: {},
  variables: {},
};

export interface Sandbox {
  /** The user's, pointed at the stand-in and with the sample data added. */
  settings: Settings;
  page: Router;
  /** Goes before every route, because the sandbox has no sign-in. */
  fence: RequestHandler;
  /** Posts a sample alert, so that a newcomer has something to watch. */
  postSample(): Promise<void>;
}

export function checkSandboxHost({ host }: Settings): void {
  if (LOOPBACK.includes(host)) return;
  throw new InputError(
    `The sandbox has no sign-in, so it listens only on this machine, but HOST is ${host}. ` +
      "Unset HOST, or set DATABASE_URL or the Slack tokens to run the real thing.",
  );
}

/** What a sandbox's server and its workers share. */
export async function sandboxSettings(settings: Settings): Promise<Settings> {
  const { logs, indicators } = await writeSampleData(join(settings.dataDir, "sandbox", "company"));
  // Version 0.1.0 wrote other samples. Its cases can be reopened, and then need them.
  const earlier = (...names: string[]): string[] =>
    names.map((name) => join(settings.dataDir, "sandbox", "samples", name)).filter(existsSync);
  logs.push(...earlier("cloudtrail.json", "endpoint.jsonl", "sign-ins.jsonl"));
  indicators.push(...earlier("known-bad.txt"));
  return {
    ...settings,
    logs: [...settings.logs, ...logs.map((path) => ({ path }))],
    indicators: [...settings.indicators, ...indicators],
    askEmployee:
      settings.askEmployee === null ? null : { minutes: 30, domain: "example.com", ...settings.askEmployee },
    // Nothing that happens in the sandbox may wake a person or touch a real ticket or account.
    webhook: null,
    pagerduty: undefined,
    jira: undefined,
    actions: { suspend_user: PRETEND },
  };
}

export async function startSandbox({ settings, logger, closers }: Context): Promise<Sandbox> {
  const withSamples = await sandboxSettings(settings);
  const slack = await startSlackStandIn({
    stateFile: join(settings.dataDir, "sandbox", "slack.json"),
    logger,
  });
  closers.add(() => slack.close());

  const models = modelsIn(settings.models).map(({ name }) => name);
  const note =
    models.length > 0
      ? `The team is using ${models.join(", ")}.`
      : "No model is set, so the sweep investigates by fixed rules. Set CASETHREAD_MODEL for the full team.";
  const { botToken, appToken, apiUrl } = slack;

  return {
    settings: {
      ...withSamples,
      slack: { botToken, apiUrl, transport: { mode: "socket", appToken }, onCall: IDS.onCall },
      access: { alertChannels: [IDS.alerts], sharedChannels: [], approvers: [], investigators: [] },
      // It answers to no other name than its own.
      publicUrl: null,
    },
    page: sandboxRouter({ slack, samples: SAMPLES, note }),
    fence: loopbackOnly,
    async postSample() {
      const posted = slack
        .messages()
        .filter((message) => message.thread_ts === undefined || message.thread_ts === message.ts);
      const single = SAMPLES.filter(({ later }) => !later);
      const sample = single[posted.length % single.length];
      if (sample) await slack.postAlert(sample.message);
    },
  };
}
