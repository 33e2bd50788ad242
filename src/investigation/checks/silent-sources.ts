// Which sources are down or have stopped recording, outside any case. Only their names and times leave here.
import { unique } from "../../domain/text.js";
import { MINUTE_MS } from "../../domain/time/stamp.js";
import { untilAborted, withSignal } from "../../domain/timing.js";
import type { Toolset } from "../../domain/tools.js";
import { activityIn, MEMORY, utcSecond, type Count } from "./activity.js";
import { hasStopped } from "./rhythm.js";

/** One look at a toolset may take this long, and serves everybody who asks in that time. */
const LOOK_MS = 2 * MINUTE_MS;

/** `billed` names the toolsets whose queries cost money. They are only opened. */
export function watchSources(
  toolsets: readonly Toolset[],
  billed: readonly string[] = [],
): (waitMs: number) => Promise<string[]> {
  const looks = new Map<Toolset, { at: number; found: Promise<string[]> }>();

  function look(toolset: Toolset): Promise<string[]> {
    const known = looks.get(toolset);
    if (known && Date.now() - known.at < LOOK_MS) return known.found;
    const found = troubleWith(toolset, billed.includes(toolset.name));
    looks.set(toolset, { at: Date.now(), found });
    return found;
  }

  return async (waitMs) => {
    const answers = toolsets.map((toolset) =>
      withSignal([], (signal) => untilAborted(() => look(toolset), signal), waitMs).catch(() => [
        `${toolset.name} could not be checked: it failed, or took over ${waitMs / 1000} s.`,
      ]),
    );
    return unique((await Promise.all(answers)).flat());
  };
}

async function troubleWith(toolset: Toolset, isBilled: boolean): Promise<string[]> {
  const { status, tools, sources = [], loading = [] } = await toolset.open();
  if (loading.length > 0 || status === "empty") return [];
  // The reason may hold an address, so it is left to the operator's command.
  if (status === "down") return [`${toolset.name} is down. "casethread doctor" says why.`];
  const lines = sources.flatMap(({ name, partial }) =>
    partial ? `${name} cannot be searched in full.` : [],
  );
  if (toolset.kind !== "logs" || isBilled) return lines;

  const signal = AbortSignal.timeout(LOOK_MS);
  const count: Count = async (name, args) => {
    const call = tools.find((tool) => tool.name === name)?.prepare(args);
    const result = call && "run" in call ? await call.run(signal) : null;
    if (!result || result.status === "error") throw new Error(`${toolset.name} did not answer.`);
    return result;
  };
  const now = Date.now();
  for (const lately of await activityIn(count, {}, { from: now - 2 * MEMORY, to: now }))
    if (await hasStopped(count, lately, now))
      lines.push(`${lately.source} has recorded nothing since ${utcSecond(lately.to)}.`);
  return lines;
}
