import { expertTitle } from "../domain/round.js";
import type { CaseRecord } from "../domain/store.js";
import type { ExpertDefinition, RosterEntry } from "../domain/team.js";
import { unique } from "../domain/text.js";
import type { Toolset, ToolsetState } from "../domain/tools.js";
import { resultReader } from "../evidence/case-tools.js";
import type { Grant } from "../evidence/dispatcher.js";

export interface Sources {
  roster: RosterEntry[];
  blindSpots: string[];
  /** The names of the logs that are still being loaded. */
  loading: string[];
}

/** The longest that every model API takes. */
const MAX_TOOL_NAME = 64;

export const NO_DATA = "no data is connected.";

type Opened = Pick<Toolset, "name" | "kind"> & ToolsetState;

/** Who has data now. An Expert with none is not called, and is a blind spot. */
export async function openSources(experts: readonly ExpertDefinition[]): Promise<Sources> {
  const toolsets = unique(experts.flatMap((expert) => expert.toolsets));
  const opened = new Map<Toolset, Opened>();
  await Promise.all(
    toolsets.map(async (toolset) => {
      opened.set(toolset, { name: toolset.name, kind: toolset.kind, ...(await toolset.open()) });
    }),
  );

  const entries = experts.map(({ name, brief, toolsets: own }) => {
    const ready = own
      .flatMap((toolset) => opened.get(toolset) ?? [])
      .filter(({ status }) => status === "ready");
    return { name, brief, toolsets: withPrefixes(ready) };
  });
  const states = toolsets.flatMap((toolset) => opened.get(toolset) ?? []);
  const idle = entries.filter((entry) => entry.toolsets.length === 0).map((entry) => expertTitle(entry.name));

  return {
    roster: entries.filter((entry) => entry.toolsets.length > 0),
    loading: unique(states.flatMap(({ loading = [] }) => loading)),
    blindSpots: unique([
      ...states
        .filter(({ status, loading = [] }) => status === "down" && loading.length === 0)
        .map(({ name, summary }) => `Could not check ${name}, which is down: ${summary}`),
      ...states.flatMap(({ gaps }) => gaps),
      ...(idle.length > 0 ? [`Could not check ${idle.join(", ")}: ${NO_DATA}`] : []),
    ]),
  };
}

function withPrefixes(toolsets: readonly Opened[]): RosterEntry["toolsets"] {
  const taken = new Set(["get_tool_result"]);
  return toolsets.map((toolset) => {
    const prefix = freePrefix(toolset, taken);
    for (const tool of toolset.tools) taken.add(prefix + tool.name);
    return { ...toolset, prefix };
  });
}

/** None if that will do. Otherwise the toolset's name, cut to fit and numbered if need be. */
function freePrefix({ name, tools }: Opened, taken: ReadonlySet<string>): string {
  const room = MAX_TOOL_NAME - Math.max(...tools.map((tool) => tool.name.length));
  const clashes = (prefix: string): boolean => tools.some((tool) => taken.has(prefix + tool.name));
  let prefix = "";
  for (let nth = 1; clashes(prefix); nth++) {
    const ending = nth === 1 ? "_" : `${nth}_`;
    prefix = name.slice(0, room - ending.length) + ending;
  }
  return prefix;
}

export function expertGrants(record: CaseRecord, expert: RosterEntry): Grant[] {
  const own = expert.toolsets.flatMap(({ name, prefix, tools }) =>
    tools.map((tool) => ({ toolset: name, tool: { ...tool, name: prefix + tool.name } })),
  );
  return [...own, resultReader(record, expert.name)];
}
