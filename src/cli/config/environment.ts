import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { EXTRA_EVENTS, USUAL_EVENTS } from "../../domain/outbound.js";
import { readText } from "../../toolsets/text-files.js";
import { parseEnvFile } from "./env-file.js";

export type Variables = Record<string, string>;

/** The process's variables over those in `.env`. One that is set to nothing counts as not set. */
export async function loadVariables(folder: string, fromProcess: NodeJS.ProcessEnv): Promise<Variables> {
  const file = join(folder, ".env");
  const known = [...Object.keys(environmentSchema.shape), "https_proxy", "http_proxy", "no_proxy"];
  const all = { ...(existsSync(file) && parseEnvFile(await readText(file), known)), ...fromProcess };
  return Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
}

/** A comma inside a glob's braces does not end the item. */
const list = z
  .string()
  .default("")
  .transform((text) => text.split(/,(?![^{]*\})/).flatMap((item) => item.trim() || []));

const SLACK_ID = /^[UWS][A-Z0-9]{2,}$/;
const ID_ADVICE = "must be Slack user or user-group ids, such as U012AB3CD or S012AB3CD, and not names";
const people = list.refine((ids) => ids.every((id) => SLACK_ID.test(id)), ID_ADVICE);
const channels = list.transform((names) => names.map((name) => name.replace(/^#/, "")));

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "must be an http:// or https:// address", abort: true })
  .refine((url) => !new URL(url).username && !new URL(url).password, "must not hold a user name or password");

function numberBetween(min: number, max: number, advice: string): z.ZodType<number> {
  return z.coerce.number(advice).min(min, advice).max(max, advice);
}

export const contextTokens = numberBetween(8192, 100_000_000, "must be a number of tokens, at least 8192");

const PORT_ADVICE = "must be a whole number from 0 to 65535";

export const environmentSchema = z.object({
  SLACK_BOT_TOKEN: z.string().optional(),
  SLACK_APP_TOKEN: z.string().optional(),
  SLACK_SIGNING_SECRET: z.string().optional(),
  SLACK_API_URL: httpUrl.optional(),
  DATABASE_URL: z
    .string()
    .regex(
      /^postgres(?:ql)?:\/\//,
      "must be a Postgres address, such as postgres://user:password@host/database",
    )
    .optional(),
  PORT: numberBetween(0, 65_535, PORT_ADVICE).refine(Number.isInteger, PORT_ADVICE).default(3000),
  HOST: z.string().default("127.0.0.1"),
  CASETHREAD_PUBLIC_URL: httpUrl
    .refine((url) => new URL(url).href === `${new URL(url).origin}/`, "must be an address with no path")
    .transform((url) => new URL(url).origin)
    .optional(),
  CASETHREAD_API_TOKEN: z
    .string()
    .regex(/^[ -~]+$/, "must be printable ASCII, to fit in an HTTP header")
    .optional(),
  CASETHREAD_DATA_DIR: z.string().default(".casethread"),
  CASETHREAD_ALERT_CHANNELS: channels,
  CASETHREAD_SHARED_CHANNELS: channels,
  CASETHREAD_APPROVERS: people,
  CASETHREAD_INVESTIGATORS: people,
  CASETHREAD_ON_CALL: z
    .string()
    .regex(SLACK_ID, "must be one Slack user or user-group id, such as S012AB3CD")
    .optional(),
  CASETHREAD_LOGS: list,
  CASETHREAD_INDICATORS: list,
  CASETHREAD_MODEL: z.string().optional(),
  CASETHREAD_MODEL_URL: httpUrl.optional(),
  CASETHREAD_MODEL_KEY: z.string().optional(),
  CASETHREAD_MODEL_CONTEXT: contextTokens.optional(),
  CASETHREAD_MODEL_TIMEOUT_S: numberBetween(
    0.001,
    86_400,
    "must be a number of seconds, above 0 and up to 86400",
  ).default(300),
  ANTHROPIC_API_KEY: z.string().optional(),
  ANTHROPIC_BASE_URL: z.string().optional(),
  ANTHROPIC_WORKSPACE_ID: z.string().optional(),
  AWS_REGION: z.string().optional(),
  AWS_DEFAULT_REGION: z.string().optional(),
  AWS_BEARER_TOKEN_BEDROCK: z.string().optional(),
  ANTHROPIC_BEDROCK_BASE_URL: z.string().optional(),
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: z.string().optional(),
  CLOUD_ML_REGION: z.string().optional(),
  ANTHROPIC_VERTEX_PROJECT_ID: z.string().optional(),
  GOOGLE_CLOUD_PROJECT: z.string().optional(),
  ANTHROPIC_VERTEX_BASE_URL: z.string().optional(),
  OPENAI_API_KEY: z.string().optional(),
  OPENAI_BASE_URL: z.string().optional(),
  CASETHREAD_WEBHOOK_URL: httpUrl.optional(),
  CASETHREAD_WEBHOOK_SECRET: z.string().optional(),
  CASETHREAD_WEBHOOK_EVENTS: list.pipe(
    z.array(z.enum([...USUAL_EVENTS, ...EXTRA_EVENTS], `must be one of ${EXTRA_EVENTS.join(", ")}`)),
  ),
  HTTPS_PROXY: z.string().optional(),
  HTTP_PROXY: z.string().optional(),
  NO_PROXY: z.string().optional(),
  NODE_EXTRA_CA_CERTS: z.string().optional(),
  CASETHREAD_REDACTION_KEY: z.string().min(16, "must be at least 16 characters long").optional(),
  CASETHREAD_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["debug", "info", "warn", "error", "silent"]))
    .optional(),
});

export type Environment = z.infer<typeof environmentSchema>;
