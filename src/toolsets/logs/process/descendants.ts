import { unique } from "../../../domain/text.js";
import { literals } from "../store/duckdb.js";
import { type Process, started } from "./ancestors.js";
import { CLOCK_SKEW_MS, type Incarnation, incarnationsOf, mayHaveRun } from "./incarnations.js";
import { guidSql, type Machine } from "./machine.js";
import { findStarts, MAX_STARTS, type Sighting } from "./sightings.js";

const MAX_GENERATIONS = 12;
const MAX_PROCESSES = 3000;

export interface Family {
  process: Process;
  /** In the order they started. */
  children: Family[];
}

/** Walks down one generation at a time. `cut` says that there were more than could be followed. */
export async function findDescendants(
  machine: Machine,
  self: Process,
  ancestors: Process[],
  at: number | undefined,
): Promise<{ family: Family; cut: boolean }> {
  const family: Family = { process: self, children: [] };
  const placed = new Set([self, ...ancestors].flatMap(({ steps }) => steps.map(({ start }) => start.ref)));
  const near = at ?? self.steps[0]?.start.at;
  let generation = [family];
  let cut = false;
  for (let depth = 0; generation.length > 0; depth++) {
    const starts = await findStarts(machine, childrenSql(generation.map(({ process }) => process)), near);
    if (starts.length === 0) break;
    if (depth === MAX_GENERATIONS || placed.size > MAX_PROCESSES) return { family, cut: true };
    // Every use of the children's pids is needed, to know when each child's time ended.
    const uses = await findStarts(
      machine,
      `pid IN (${literals(unique(starts.map(({ pid }) => pid ?? "")))})`,
      near,
    );
    cut ||= starts.length === MAX_STARTS || uses.length === MAX_STARTS;
    const all = [...new Map([...starts, ...uses].map((start) => [start.ref, start])).values()];
    generation = adopt(generation, incarnationsOf(all), placed);
  }
  return { family, cut };
}

/** Gives each incarnation to its parent, if that is in the generation, and returns those that found one. */
function adopt(generation: Family[], incarnations: Incarnation[], placed: Set<number>): Family[] {
  const latestFirst = generation.toSorted((a, b) => b.process.from - a.process.from);
  const adopted: Family[] = [];
  for (const incarnation of incarnations.toSorted((a, b) => a.steps[0].start.at - b.steps[0].start.at)) {
    const { start } = incarnation.steps[0];
    if (placed.has(start.ref)) continue;
    const parents = latestFirst.filter(({ process }) => isParent(process, start));
    const parent = parents.find(({ process }) => process.from <= start.at) ?? parents[0];
    if (!parent) continue;
    const child = { process: started(incarnation), children: [] };
    placed.add(start.ref);
    parent.children.push(child);
    adopted.push(child);
  }
  return adopted;
}

function isParent(process: Process, child: Sighting): boolean {
  if (process.guid !== undefined && child.parentGuid !== undefined) return process.guid === child.parentGuid;
  if (process.pid === undefined || process.pid !== child.parentPid) return false;
  const earliest = process.from - (child.isWindows ? CLOCK_SKEW_MS : 0);
  if (child.at < earliest || child.at >= process.until) return false;
  const images = process.steps.length > 0 ? process.steps.map(({ start }) => start.image) : [process.image];
  return mayHaveRun(images, child.parentImage);
}

function childrenSql(parents: Process[]): string {
  const pids = parents.flatMap(({ pid }) => pid ?? []);
  const guids = parents.flatMap(({ guid }) => guid ?? []);
  const from = Math.min(...parents.map((parent) => parent.from)) - CLOCK_SKEW_MS;
  const since = Number.isFinite(from) ? ` AND coalesce(ms >= ${from}, true)` : "";
  const tests = [
    ...(pids.length > 0 ? [`(parentPid IN (${literals(unique(pids))})${since})`] : []),
    ...(guids.length > 0 ? [`${guidSql("parentGuid")} IN (${literals(guids)})`] : []),
  ];
  return `(${tests.join(" OR ") || "false"})`;
}
