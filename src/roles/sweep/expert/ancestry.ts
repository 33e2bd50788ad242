import type { FindingDraft } from "../../../domain/findings.js";
import type { Facets, SourceRecord } from "../../../domain/tools.js";
import { clock, quoted, shorten } from "../wording.js";
import { finding } from "./cite.js";
import { baseName, commandOf, isRun, shortName } from "./describe.js";
import type { Hit, Logs } from "./queries.js";

const MAX_ANCESTORS = 8;

export interface Family {
  /** Oldest first. */
  ancestors: Hit[];
  self: Hit[];
  children: Hit[];
}

export async function familyOf(
  logs: Logs,
  process: string | undefined,
  record: SourceRecord,
): Promise<Family> {
  const query = { host: record.facets.host, at: record.at ?? undefined };
  const hits = process === undefined ? [] : (await logs.tree({ process, ...query })).hits;
  const related = (relation: string): Hit[] => hits.filter(({ computed }) => computed.relation === relation);
  return { ancestors: related("ancestor"), self: related("self"), children: related("child") };
}

export function ownFamily(logs: Logs, record: SourceRecord): Promise<Family> {
  return familyOf(logs, record.facets.processGuid ?? record.facets.pid, record);
}

/** The chain of processes that led to the alerted one. */
export function ancestry(alerted: Hit, { ancestors, self }: Family): FindingDraft[] {
  const start = isRun(alerted.record.facets) ? alerted : (self.at(-1) ?? alerted);
  const chain = [...ancestors.slice(-MAX_ANCESTORS), start];
  const [oldest = start] = chain;
  const root = parentOf(oldest.record);
  if (chain.length === 1 && root === undefined && start === alerted) return [];

  const links = chain.map(({ record }, index) => {
    const isLast = index === chain.length - 1;
    const isNamed = isLast && start === alerted;
    return link(record.facets, chain[index - 1]?.record.facets, isNamed);
  });
  const text = [...(root === undefined ? [] : [root]), ...links].join(" → ");
  const { at } = oldest.record;
  const opening = at === null || oldest === alerted ? "" : `at ${clock(at, alerted.record.at)}, `;
  const verb = opening === "" ? "the process chain is" : "the process chain began:";
  return finding("Ancestry", `${opening}${verb} ${text}.`, [oldest, ...chain.toReversed().slice(1), start]);
}

function link(facets: Facets, parent: Facets | undefined, briefly: boolean): string {
  const name =
    briefly && facets.process !== undefined ? shorten(baseName(facets.process), 60) : commandOf(facets, 130);
  const changesUser = facets.user !== undefined && facets.user !== parent?.user;
  return changesUser ? `${name} as ${shortName(facets.user ?? "")}` : name;
}

/** The parent as its child's record names it, for when the parent's own start was not logged. */
function parentOf({ fields, facets }: SourceRecord): string | undefined {
  const command = Object.entries(fields).find(([name]) =>
    /parent.?(?:command.?line|cmdline)$|pcmdline$/i.test(name),
  );
  if (command) return quoted(command[1], 130);
  return facets.parentProcess === undefined ? undefined : shorten(facets.parentProcess, 130);
}
