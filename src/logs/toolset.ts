import type { z } from "zod";
import { connectionTrouble, reasonOf } from "../domain/connection.js";
import * as queries from "../domain/log-queries.js";
import { clip } from "../domain/text.js";
import { isLayout } from "../formats/types.js";
import {
  defineTool,
  type SourceOutline,
  type Tool,
  type ToolResult,
  type Toolset,
  type ToolsetState,
} from "../domain/tools.js";
import { answer } from "../toolsets/answer.js";
import { backendAsOf } from "./as-of.js";
import type { LogBackend, Names, SourceInfo } from "./backend.js";
import { coverageOf, gapsOf } from "./query/notes.js";
import type { QueryContext } from "./query/scope.js";
import { countBy } from "./tools/count-by.js";
import { describeSources } from "./tools/describe-sources.js";
import { firstSeen } from "./tools/first-seen.js";
import { followEntity } from "./tools/follow-entity.js";
import { processTree } from "./tools/process-tree.js";
import { searchLogs } from "./tools/search-logs.js";

const MOST_NAMES = 40;

/** The log tools over a back end. They see the sources that it had at the latest `open`. */
export function logToolset(name: string, backend: LogBackend): Toolset {
  const { timeoutMs, nativeQuery } = backend;
  let sources: SourceInfo[] = [];

  function tool<Input>(
    query: { name: string; description: string; input: z.ZodType<Input> },
    run: (input: Input, context: QueryContext) => Promise<ToolResult> | ToolResult,
  ): Tool {
    return defineTool({
      ...query,
      redacted: true,
      timeoutMs,
      run: (input, signal, meter) =>
        answer(signal, async () => run(input, { backend, sources, call: { signal, meter } })),
    });
  }

  const tools = [
    tool(queries.describeSources, describeSources),
    tool(queries.searchLogs, searchLogs),
    tool(queries.followEntity, followEntity),
    tool(queries.processTree, processTree),
    tool(queries.firstSeen, firstSeen),
    tool(queries.countBy, countBy),
    ...(nativeQuery ? [nativeQuery] : []),
  ];

  async function open(): Promise<ToolsetState> {
    const signal = timeoutMs === undefined ? new AbortController().signal : AbortSignal.timeout(timeoutMs);
    try {
      sources = await backend.sources({ signal });
      return stateOf(sources, tools);
    } catch (error) {
      const summary = `The logs could not be read: ${reasonOf(error)}`;
      return { status: "down", summary, fix: connectionTrouble(error)?.fix, gaps: [summary], tools: [] };
    }
  }

  function asOf(moment: number): Toolset {
    const past = logToolset(name, backendAsOf(backend, moment));
    return { ...past, open: async () => ({ ...(await past.open()), now: moment }) };
  }

  // Whoever made the back end closes it.
  return { name, kind: "logs", open, asOf, close: () => Promise.resolve() };
}

function stateOf(sources: SourceInfo[], tools: Tool[]): ToolsetState {
  const gaps = gapsOf(sources);
  if (sources.some(({ records }) => records !== 0))
    return { status: "ready", summary: coverageOf(sources), gaps, tools, sources: sources.map(outlineOf) };
  if (gaps.length > 0)
    return { status: "down", summary: `No log could be read. ${gaps[0]}`, gaps, tools: [] };
  const summary = sources.length > 0 ? coverageOf(sources) : "No log source is of this kind.";
  return { status: "empty", summary, gaps, tools: [] };
}

function outlineOf({ name, format, fields, hosts, partial }: SourceInfo): SourceOutline {
  const commonest = ({ counts }: Names): string[] =>
    [...counts.keys()].slice(0, MOST_NAMES).map((each) => clip(each, 80));
  return { name, isKnown: !isLayout(format), partial, fields: commonest(fields), hosts: commonest(hosts) };
}
