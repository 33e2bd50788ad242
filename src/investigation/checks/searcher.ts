import { CHECKS } from "../../domain/checks.js";
import type { Evidence } from "../../domain/evidence.js";
import type { RosterEntry } from "../../domain/team.js";
import { toolAccess, type Dispatch } from "../../evidence/dispatcher.js";

export type OpenToolset = RosterEntry["toolsets"][number];

/** Where code's own calls are stored. The same call under the same step is made once. */
export interface Occasion {
  step: string;
  round: number;
}

export interface Search {
  (tool: string, args: object): Promise<Evidence>;
  /** The present, if the logs are searched as of a past moment. */
  now?: number;
}

/** Code's calls go through the dispatcher like any role's. */
export function searcher(dispatch: Dispatch, occasion: Occasion, { name, tools, now }: OpenToolset): Search {
  const caller = { ...occasion, role: CHECKS, grants: tools.map((tool) => ({ toolset: name, tool })) };
  const search: Search = (tool, args) => toolAccess(dispatch, caller).call(name, tool, args);
  search.now = now;
  return search;
}

export function between(from: number, to: number): { from: string; to: string } {
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
}
