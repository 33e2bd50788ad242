// A process's ancestors and children, and what it did.
import type { Facets, SourceRecord } from "../../domain/tools.js";
import { shorten } from "../wording.js";
import { finding, type Found } from "./cite.js";
import { baseName, commandOf, parentOf, accountLabel } from "./describe.js";
import { isRun } from "./nature.js";
import { around, type Hit, whereAll } from "./queries.js";

export const MAX_ANCESTORS = 6;

export interface Family {
  /** Oldest first. */
  ancestors: Hit[];
  self: Hit[];
  children: Hit[];
}

export async function familyOf({ logs, record: { at, facets } }: Hit): Promise<Family> {
  const process = facets.processGuid ?? facets.pid ?? "";
  const { hits } = await logs.tree({ process, host: facets.host, at: at ?? undefined });
  const related = (relation: string): Hit[] => hits.filter(({ computed }) => computed.relation === relation);
  return { ancestors: related("ancestor"), self: related("self"), children: related("child") };
}

/** The chain of processes that led to this one. The alerted one's command has been told already. */
export function ancestry(own: Hit, { ancestors, self }: Family, isAlerted: boolean): Found[] {
  const start = isRun(own.record) ? own : (self.at(-1) ?? own);
  const chain = [...ancestors.slice(-MAX_ANCESTORS), start];
  const [oldest = start] = chain;
  const root = parentOf(oldest.record);
  const addsCommand = start !== own && start.record.facets.command !== undefined;
  if (chain.length === 1 && root === undefined && !addsCommand) return [];

  const steps = chain.map((hit, index) =>
    step(
      hit.record.facets,
      chain[index - 1]?.record.facets,
      hit === own && isAlerted,
      chain[index + 1]?.record,
    ),
  );
  const text = [...(root === undefined ? [] : [root]), ...steps].join(" → ");
  const parentFirst = [...chain.slice(0, -1).reverse(), start];
  if (isAlerted) return finding("Ancestry", `the process chain is ${text}.`, parentFirst);
  const { host = "its host" } = own.record.facets;
  return finding("Linked", `a process chain on ${shorten(host, 80)} is ${text}.`, parentFirst);
}

function step(facets: Facets, parent: Facets | undefined, briefly: boolean, child?: SourceRecord): string {
  const { process, user } = facets;
  // If its start was not logged, its child's record may still give its command.
  const full =
    ((facets.command ?? process) === process && child && parentOf(child)) || commandOf(facets, 110, true);
  const name = briefly && process !== undefined ? shorten(baseName(process), 60) : full;
  return user !== undefined && user !== parent?.user ? `${name} as ${accountLabel(user)}` : name;
}

/** Its own records for an hour either side. */
export async function activityOf({ logs, record: own }: Hit): Promise<Hit[]> {
  const { pid, host, processGuid } = own.facets;
  const scope = { ...around(own.at, 60, 60), near: own.at ?? undefined };
  const byPid =
    pid === undefined ? null : await logs.search({ where: whereAll({ pid, host }), ...scope, limit: 60 });
  // Some sensors give the pid only at the start. And following an id gives each kind in a flood a turn.
  const isEnough = byPid?.whole && byPid.hits.some(({ record }) => !isRun(record));
  const byId =
    isEnough || processGuid === undefined
      ? null
      : await logs.follow({ value: processGuid, ...scope, limit: 40 });
  const isHere = ({ record }: Hit): boolean => namesHostOf(own, record) || namesHostOf(record, own);
  const hits = [...(byPid?.hits ?? []), ...(byId?.hits.filter(isHere) ?? [])];
  return hits.filter(({ record }) => isSameProcess(record, own));
}

/** Process ids are reused, and each sensor makes up its own GUIDs. */
function isSameProcess(
  { facets: a, source }: SourceRecord,
  { facets: b, source: other }: SourceRecord,
): boolean {
  if (a.processGuid !== undefined && a.processGuid === b.processGuid) return true;
  if (a.processGuid !== undefined && b.processGuid !== undefined && source === other) return false;
  return a.pid !== undefined && a.pid === b.pid;
}

/** A sensor may give the host's name in some records, and only its own id, which they all have, in the rest. */
function namesHostOf({ fields, facets }: SourceRecord, { facets: { host } }: SourceRecord): boolean {
  return host === undefined || host === facets.host || Object.values(fields).includes(host);
}
