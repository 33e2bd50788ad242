// Proves a live log source through the tools that Experts use. It only reads.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../domain/errors.js";
import type { HealthCheck } from "../../domain/health.js";
import { countBy, describeSources, searchLogs } from "../../domain/log-queries.js";
import { clip, count, oneLine } from "../../domain/text.js";
import { withSignal } from "../../domain/timing.js";
import type { SourceRecord, Tool, ToolResult } from "../../domain/tools.js";

/** Each costs four queries, which some servers bill. */
const MAX_SOURCES = 12;
const PLAIN_VALUE = /^[\w@./:\\-]{3,100}$/;
const FIX =
  "Check the time field, the account's rights and the toolset's settings against docs/log-servers.md.";

export async function proveSources(name: string, tools: Tool[]): Promise<HealthCheck[]> {
  const { rows } = await call(tools, describeSources.name, {});
  const checks: HealthCheck[] = [];
  for (const { computed } of rows.slice(0, MAX_SOURCES)) {
    const source = String(computed.source);
    checks.push({ name: `${name}, source ${source}`, ...(await prove(tools, source, computed.last)) });
  }
  if (rows.length <= MAX_SOURCES) return checks;
  const detail = `${count(rows.length - MAX_SOURCES, "more source")} not tried.`;
  return [
    ...checks,
    { name, status: "warning", detail, fix: "To try them, narrow the toolset for one run." },
  ];
}

async function prove(tools: Tool[], source: string, last: unknown): Promise<Omit<HealthCheck, "name">> {
  let step = "take a recent record";
  async function ask(tool: string, args: object): Promise<ToolResult> {
    const result = await call(tools, tool, { source, ...args });
    if (result.status !== "ok") throw new Error(result.notes.join(" "));
    return result;
  }

  try {
    const listing = { collapse: false, fields: ["*"] };
    const near = new Date(Math.min(Date.parse(String(last)) || Infinity, Date.now())).toISOString();
    const record = (await ask(searchLogs.name, { ...listing, near, limit: 1 })).rows[0]?.record;
    if (!record?.at) throw new Error("It has no time.");

    const instant = { from: record.at, to: record.at };
    const findAgain = async (filter: object): Promise<void> => {
      const { rows } = await ask(searchLogs.name, { ...listing, ...instant, ...filter, limit: 200 });
      const isCrowded = rows.length === 200 && rows.every((row) => row.record?.at === record.at);
      if (!isCrowded && !rows.some((row) => isSame(row.record, record)))
        throw new Error("Only other records came back.");
    };
    step = `find the record of ${record.at} by its time`;
    await findAgain({});

    const [field, value] = plainValueOf(record) ?? [];
    if (field === undefined) {
      const detail = `Found the record of ${record.at} again by time. It has no plain value to search for.`;
      return { status: "warning", detail, fix: "Add a mapping for these records: see docs/mappings.md." };
    }
    step = `find the record of ${record.at} by the text of its ${field}`;
    await findAgain({ terms: [value] });
    step = `count the record of ${record.at} by its ${field}`;
    const where = [{ field, equals: value }];
    const { rows } = await ask(countBy.name, { field, where, ...instant });
    const counted = rows.find(
      ({ computed }) => String(computed.value).toLowerCase() === value?.toLowerCase(),
    );
    if (!counted) throw new Error("Its value was not among those counted.");

    const facets = Object.entries(record.facets).map(
      ([facet, own]) => `${facet} ${JSON.stringify(clip(own, 60))}`,
    );
    const detail =
      `Found the record of ${record.at} again by time and by ${field}, and counted it (${counted.computed.count}). ` +
      (facets.length > 0 ? `Facets: ${facets.join(", ")}.` : "It has no facets.");
    if (facets.length > 0) return { status: "ok", detail };
    return { status: "warning", detail, fix: "Set fields, or add a mapping: see docs/mappings.md." };
  } catch (error) {
    return {
      status: "failed",
      detail: `Could not ${step}. ${clip(oneLine(messageOf(error)), 600)}`,
      fix: FIX,
    };
  }
}

/** A facet if it can be, since that proves the mapping too. The server knows neither our wording nor our markers. */
function plainValueOf({ facets, fields, at }: SourceRecord): [name: string, value: string] | undefined {
  const own = Object.entries(fields).filter(([name]) => !name.startsWith("_"));
  const isPlain = ([, value]: [string, string]): boolean =>
    PLAIN_VALUE.test(value) && /[a-z]|\..*\./i.test(value) && !value.startsWith(at?.slice(0, 4) ?? "");
  return [...Object.entries(facets), ...own].find(isPlain);
}

function isSame(found: SourceRecord | null, record: SourceRecord): boolean {
  return found?.at === record.at && isDeepStrictEqual(found.facets, record.facets);
}

function call(tools: Tool[], name: string, args: object): Promise<ToolResult> {
  const tool = tools.find((each) => each.name === name);
  const prepared = tool?.prepare(args) ?? { problem: `There is no ${name} tool.` };
  if ("problem" in prepared) throw new Error(prepared.problem);
  return withSignal([], (signal) => prepared.run(signal), tool?.timeoutMs);
}
