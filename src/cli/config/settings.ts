import type { AccessSettings } from "../../cases/access.js";
import { InputError } from "../../domain/errors.js";
import type { NetworkSettings } from "../../network/settings.js";
import type { SlackSettings } from "../../slack/settings.js";
import type { WebhookSettings } from "../../actions/webhook.js";
import { cloudVariables } from "./clouds.js";
import { environmentSchema, loadVariables, type Environment, type Variables } from "./environment.js";
import { chooseExperts, type ExpertSetting } from "./experts.js";
import type { ConfigFile } from "./file-schema.js";
import { absoluteLogPath, absolutePath, loadConfigFile } from "./file.js";
import { chooseModels, type ModelChoices } from "./models.js";
import { networkSettings } from "./network.js";
import { parseSettings } from "./problems.js";

export interface Settings extends Omit<
  ConfigFile,
  "models" | "roles" | "experts" | "runbooks" | "organisation"
> {
  dataDir: string;
  databaseUrl: string | null;
  host: string;
  port: number;
  /** Where people reach the listener, with no slash at the end. */
  publicUrl: string | null;
  /** What links lead to, once the listener is known. */
  dashboardUrl?: string | null;
  apiToken: string | null;
  logLevel: Environment["CASETHREAD_LOG_LEVEL"];
  redactionKey: string | null;
  network: NetworkSettings;
  slack: SlackSettings | null;
  access: AccessSettings;
  webhook: WebhookSettings | null;
  models: ModelChoices | null;
  /** To be put in the process's environment, for the clouds' SDKs. */
  cloudVariables: Variables;
  experts: ExpertSetting[];
  /** Lists for the Threat Expert, besides any `intel` toolsets. */
  indicators: string[];
  guidance: { runbooks: string[]; organisation: string | null };
}

export interface Place {
  /** Where `.env` and `casethread.yml` are looked for, and what relative paths start from. */
  folder: string;
  env: NodeJS.ProcessEnv;
  /** From `--config`. */
  configPath?: string;
}

/** Throws an `InputError` that names the setting. */
export async function loadSettings({ folder, env: fromProcess, configPath }: Place): Promise<Settings> {
  const variables = await loadVariables(folder, fromProcess);
  const env = parseSettings(environmentSchema, variables);
  const file = await loadConfigFile(folder, configPath, variables);
  const absolute = (path: string): string => absolutePath(folder, path);
  const { roles: _roles, runbooks, organisation = null, ...asWritten } = file;

  return {
    ...asWritten,
    dataDir: absolute(env.CASETHREAD_DATA_DIR),
    databaseUrl: env.DATABASE_URL ?? null,
    host: env.HOST,
    port: env.PORT,
    publicUrl: env.CASETHREAD_PUBLIC_URL ?? null,
    apiToken: env.CASETHREAD_API_TOKEN ?? null,
    logLevel: env.CASETHREAD_LOG_LEVEL,
    redactionKey: env.CASETHREAD_REDACTION_KEY ?? null,
    network: await networkSettings(folder, variables, fromProcess),
    slack: slackSettings(env, file),
    access: {
      alertChannels: env.CASETHREAD_ALERT_CHANNELS,
      sharedChannels: env.CASETHREAD_SHARED_CHANNELS,
      approvers: env.CASETHREAD_APPROVERS,
      investigators: env.CASETHREAD_INVESTIGATORS,
    },
    webhook: webhookSettings(env),
    models: chooseModels(env, file),
    cloudVariables: cloudVariables(variables),
    experts: chooseExperts(file),
    logs: [...file.logs, ...env.CASETHREAD_LOGS.map((path) => ({ path: absoluteLogPath(folder, path) }))],
    indicators: env.CASETHREAD_INDICATORS.map(absolute),
    guidance: { runbooks, organisation },
  };
}

/** With no Slack setting and no database server, `serve` starts the sandbox. */
export function defaultsToSandbox({ slack, databaseUrl }: Settings): boolean {
  return slack === null && databaseUrl === null;
}

/** Has threads and calls link to CASETHREAD_PUBLIC_URL or else to the listener, if that is an address to browse to. */
export function withDashboardLink(settings: Settings, listener: string): Settings {
  const isAnywhere = /^http:\/\/(?:0\.0\.0\.0|\[::\]):|:0$/.test(listener);
  const publicUrl = settings.publicUrl ?? (isAnywhere ? null : listener);
  const slack = settings.slack && { ...settings.slack, publicUrl };
  return { ...settings, slack, dashboardUrl: publicUrl };
}

function slackSettings(env: Environment, { jira }: ConfigFile): SlackSettings | null {
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = env;
  if (!botToken) {
    const stray = (["SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET", "SLACK_API_URL"] as const).find(
      (name) => env[name],
    );
    if (stray)
      throw new InputError(
        `${stray} is set, but SLACK_BOT_TOKEN is not. Set both, or neither for the sandbox.`,
      );
    return null;
  }
  const common = {
    botToken,
    apiUrl: env.SLACK_API_URL ?? null,
    onCall: env.CASETHREAD_ON_CALL ?? null,
    hasJira: jira !== undefined,
  };
  if (appToken) return { ...common, transport: { mode: "socket", appToken } };
  if (signingSecret) return { ...common, transport: { mode: "http", signingSecret } };
  throw new InputError(
    "SLACK_BOT_TOKEN also needs SLACK_APP_TOKEN (for Socket Mode) or SLACK_SIGNING_SECRET (for HTTP).",
  );
}

function webhookSettings(env: Environment): WebhookSettings | null {
  const { CASETHREAD_WEBHOOK_URL: url, CASETHREAD_WEBHOOK_SECRET: secret } = env;
  if (url && secret) return { url, secret, events: env.CASETHREAD_WEBHOOK_EVENTS };
  if (url || secret)
    throw new InputError("CASETHREAD_WEBHOOK_URL and CASETHREAD_WEBHOOK_SECRET must be set together.");
  return null;
}
