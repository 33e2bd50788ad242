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
}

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
    blindSpots: unique([
      ...states
        .filter(({ status }) => status === "down")
        .map(({ name, summary }) => `${name} is down: ${summary}`),
      ...states.flatMap(({ gaps }) => gaps),
      ...(idle.length > 0 ? [`No data for these Experts: ${idle.join(", ")}.`] : []),
    ]),
  };
}

function withPrefixes(toolsets: readonly Opened[]): RosterEntry["toolsets"] {
  const taken = new Set(["get_tool_result"]);
  return toolsets.map((toolset) => {
    const prefix = toolset.tools.some((tool) => taken.has(tool.name)) ? `${toolset.name}_` : "";
    for (const tool of toolset.tools) taken.add(prefix + tool.name);
    return { ...toolset, prefix };
  });
}

export function expertGrants(record: CaseRecord, expert: RosterEntry): Grant[] {
  const own = expert.toolsets.flatMap(({ name, prefix, tools }) =>
    tools.map((tool) => ({ toolset: name, tool: { ...tool, name: prefix + tool.name } })),
  );
  return [...own, resultReader(record, expert.name)];
}
