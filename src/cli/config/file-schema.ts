// The shape of casethread.yml. Unknown keys are errors, since a misspelt limit would otherwise be no limit.
import { z } from "zod";
import { ownMappingsSchema } from "../../formats/mappings/patterns.js";
import { timeSettings } from "../../formats/types.js";
import { gitSettings } from "../../toolsets/git/index.js";
import { intelSettings } from "../../toolsets/intel/index.js";
import { mcpSettings } from "../../toolsets/mcp/index.js";
import { openSearchSettings } from "../../logs/backends/opensearch/index.js";
import { isS3 } from "../../logs/s3/address.js";
import { splunkSettings } from "../../logs/backends/splunk/settings.js";
import { trinoSettings } from "../../logs/backends/trino/index.js";
import { athenaSettings } from "../../logs/backends/athena/index.js";
import { actionSettings } from "./actions.js";
import { digestSettings } from "./digest.js";
import { jiraSettings, pagerDutySettings } from "./outbound.js";
import { checkProviders, provider } from "./providers.js";

/** Short enough to prefix a tool's name, which model APIs limit to 64 characters. */
const name = z
  .string()
  .regex(
    /^[a-z][a-z0-9_-]{0,23}$/,
    "a name is up to 24 lower-case letters, digits, _ or -, and starts with a letter",
  );
const text = z.string().trim().min(1);
const positive = z.number().positive();
const whole = z.int().positive();
const usd = z.number().nonnegative();

/** One item may be written without a list around it. */
function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value): unknown => (Array.isArray(value) ? value : [value]), z.array(item));
}

const roleLimits = z.strictObject({
  model: text.optional(),
  effort: text.optional(),
  maxOutputTokens: whole.optional(),
  maxToolCalls: whole.optional(),
  maxTokens: whole.optional(),
});
const role = roleLimits.extend({
  phases: z.partialRecord(z.enum(["discovery", "trace", "conclude"]), roleLimits).default({}),
});

const price = z.strictObject({
  input: usd,
  output: usd,
  cacheRead: usd.optional(),
  cacheWrite: usd.optional(),
});

const experts = listOf(name).optional();
const logSource = z.preprocess(
  (value) => (typeof value === "string" ? { path: value } : value),
  timeSettings
    .extend({ path: text, name: text.optional(), experts, days: whole.max(36_500).optional() })
    .refine(({ path, days }) => days === undefined || isS3(path), {
      path: ["days"],
      error: "is only for a path in S3",
    }),
);

const toolset = z.discriminatedUnion("type", [
  intelSettings.extend({ type: z.literal("intel"), experts }),
  gitSettings.extend({ type: z.literal("git"), experts }),
  mcpSettings.extend({ type: z.literal("mcp"), experts }),
  splunkSettings.extend({ type: z.literal("splunk"), experts }),
  openSearchSettings.extend({ type: z.literal("opensearch"), experts }),
  trinoSettings.extend({ type: z.literal("trino"), experts }),
  athenaSettings.extend({ type: z.literal("athena"), experts }),
]);

/** `true` is the defaults, and `false` is off even in the sandbox. */
const askEmployee = z.preprocess(
  (value) => (value === true ? {} : value === false ? null : value),
  z
    .strictObject({
      minutes: positive.max(10_080).default(30),
      domain: z.string().toLowerCase().regex(z.regexes.domain, "is a domain, such as example.com").optional(),
    })
    .nullable(),
);

export const fileSchema = z.strictObject({
  models: z
    .strictObject({
      top: text.optional(),
      mid: text.optional(),
      cheap: text.optional(),
      fallback: text.optional(),
      providers: z.record(name, provider).superRefine(checkProviders).default({}),
      prices: z.record(z.string(), price).default({}),
    })
    .prefault({}),
  roles: z.partialRecord(z.enum(["director", "expert", "critic"]), role).default({}),
  budgets: z
    .strictObject({
      rounds: whole.default(6),
      tokens: whole.default(2_000_000),
      usd: positive.default(3),
      minutes: positive.default(20),
      questions: z.int().nonnegative().default(20),
      questionsUsd: positive.default(2),
      dailyUsd: positive.default(100),
      reopens: z.int().nonnegative().default(3),
    })
    .prefault({}),
  groupMinutes: z.number().nonnegative().default(30),
  incidentMinutes: z.number().nonnegative().max(10_080).default(120),
  recheckMinutes: listOf(positive.max(525_600)).default([15, 60, 360]),
  /** Whether the team starts from the opening. The sweep always does. */
  opening: z.boolean().default(true),
  precedentDays: z.number().nonnegative().max(3650).default(30),
  askEmployee: askEmployee.optional(),
  digest: digestSettings.optional(),
  pagerduty: pagerDutySettings.optional(),
  jira: jiraSettings.optional(),
  actions: z.record(name, actionSettings).default({}),
  outsiderFields: listOf(text).default([]),
  retentionDays: positive.optional(),
  concurrency: whole.max(200).default(4),
  experts: z
    .record(name, z.strictObject({ brief: text.optional(), toolsets: listOf(name).default([]) }))
    .default({}),
  logs: listOf(logSource).default([]),
  mappings: ownMappingsSchema.default([]),
  toolsets: z.record(name, toolset).default({}),
  runbooks: listOf(text).default([]),
  organisation: text.optional(),
});

export type ConfigFile = z.infer<typeof fileSchema>;
export type ToolsetSetting = z.infer<typeof toolset>;
