// The questions that every log toolset answers, whether over files or on a cluster. The sweep relies on the
// `computed` keys named here; a toolset may add others.
import { z } from "zod";
import { parseJson } from "./json.js";
import { periodOf } from "./time/window.js";
import { MEANINGS } from "./tools.js";

const time = z.string().trim().refine(periodOf, "Give an ISO 8601 time");
const value = z.string().trim().min(1).max(2000);

const scope = {
  source: value.optional().describe("Only this source"),
  from: time.optional().describe("ISO 8601; UTC unless it has an offset"),
  to: time.optional().describe("Inclusive"),
};

const substring = z
  .boolean()
  .default(false)
  .describe("Also match inside longer words and numbers, as `Create` in CreateUser");

const filter = {
  terms: z
    .array(value)
    .max(10)
    .optional()
    .describe("Whole words, phrases or values that a record must all contain, in any letter case"),
  exclude: z.array(value).max(10).optional().describe("Those that it must not contain"),
  substring,
  where: z
    .array(z.strictObject({ field: value, equals: z.union([value, z.number().transform(String)]) }))
    .max(10)
    .optional()
    .describe(
      "Exact matches on a field, or on host, user, action, address, process, pid, session or credential. " +
        `The field \`meaning\` finds any vendor's ${MEANINGS.map((meaning) => `"${meaning}"`).join(", ")}`,
    ),
};

const paging = {
  limit: z.int().min(1).max(200).default(20),
  offset: z.int().min(0).default(0),
};

/** Rows: one per source, computed `source`, `format`, `records`, `first`, `last`, `hosts`, `fields`. */
export const describeSources = {
  name: "describe_sources",
  description: "List the log sources: format, time range, counts by host, and field names.",
  input: z.strictObject({ source: scope.source }),
};

/** Rows: records in time order. One that stands for several has computed `repeats` and `lastAt`. */
export const searchLogs = {
  name: "search_logs",
  description:
    "Find records, in time order. Terms match whole values (443 is not in 4433) unless `substring` is set. " +
    "Records that differ only in their times and record ids are collapsed into one.",
  input: z.strictObject({
    ...filter,
    ...scope,
    near: time.optional().describe("Return the matches closest to this time instead of the earliest"),
    fields: z.array(value).max(30).optional().describe("Show only these fields"),
    collapse: z.boolean().default(true),
    ...paging,
  }),
};

/** Rows: each kind of activity's first record, or that closest to `near`, in time order, with computed `repeats` and `lastAt`. */
export const followEntity = {
  name: "follow_entity",
  description:
    "Follow one address, user, host, key, file, hash or id across all sources. " +
    "Gives one example of each kind of activity (who did what to which sort of thing), with counts, in time order.",
  input: z.strictObject({
    value,
    substring,
    ...scope,
    near: time.optional().describe("Prefer the activity closest to this time"),
    ...paging,
  }),
};

/** Rows: records, oldest ancestor first, with computed `relation` (ancestor, self, child) and `depth`. */
export const processTree = {
  name: "process_tree",
  description:
    "Show a process with its ancestors and descendants. Give the time, since process ids are reused.",
  input: z.strictObject({
    process: z
      .union([value, z.number().transform(String)])
      .describe("A process id (decimal or 0x hex) or GUID"),
    host: value.optional(),
    at: time.optional().describe("A time when the process was running"),
  }),
};

/** Rows: the first record in each source, with computed `count`, `first`, `last`, `days`, `sourceRecords`, `sourceFirst`. */
export const firstSeen = {
  name: "first_seen",
  description:
    "When a value, or a combination of values, was first and last seen and how often, in each source.",
  input: z.strictObject({ values: z.array(value).min(1).max(5), substring, ...scope }),
};

/** As the `field` of `count_by`, for code's own calls: a row for each source. */
export const BY_SOURCE = "(source)";

/** Rows: a little of the first record with each value, with computed `value`, `count`, `first`, `last`. */
export const countBy = {
  name: "count_by",
  description: "Count matching records by the values of one field, to see what is common and what is rare.",
  input: z.strictObject({
    field: value.describe("A field, or host, user, action, address, process, session, credential or agent"),
    ...filter,
    ...scope,
    order: z.enum(["common", "rare"]).default("common"),
    ...paging,
  }),
};

/** Whether a result's note says that its page reaches the last row. */
export function isLastPage(note: string): boolean {
  const [, last, total] = /^Rows [\d,]+ to ([\d,]+) of ([\d,]+)\.$/.exec(note) ?? [];
  return last !== undefined && last.replaceAll(",", "") === total?.replaceAll(",", "");
}

const texts = z.array(z.coerce.string()).catch([]);
const asked = z.object({
  terms: texts,
  values: texts,
  value: z.string().catch(""),
  where: z.array(z.object({ equals: z.coerce.string() })).catch([]),
  fields: texts,
});

/** The values that a call of any tool looked for, and the fields that it named. `args` is JSON text. */
export function askedFor(args: string): { sought: string[]; fields: string[] } {
  const { terms, values, value, where, fields } = asked.catch(asked.parse({})).parse(parseJson(args));
  return {
    sought: [...terms, ...values, value, ...where.map(({ equals }) => equals)].filter(Boolean),
    fields,
  };
}
