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

export type Search = (tool: string, args: object) => Promise<Evidence>;

/** Code's calls go through the dispatcher like any role's. */
export function searcher(dispatch: Dispatch, occasion: Occasion, { name, tools }: OpenToolset): Search {
  const caller = { ...occasion, role: CHECKS, grants: tools.map((tool) => ({ toolset: name, tool })) };
  return (tool, args) => toolAccess(dispatch, caller).call(name, tool, args);
}

export function isAnswered({ status }: Evidence): boolean {
  return status === "ok" || status === "empty";
}

export function between(from: number, to: number): { from: string; to: string } {
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString() };
}
