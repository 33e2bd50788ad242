// What a process and its relatives did.
import type { Facets, SourceRecord } from "../../../domain/tools.js";
import type { Topic } from "../topics.js";
import { shorten } from "../wording.js";
import { familyOf, ownFamily } from "./ancestry.js";
import { baseName } from "./describe.js";
import { interestOf, nearness } from "./interest.js";
import { joinTrails, type Link, type Trail } from "./link.js";
import { isRun } from "./nature.js";
import { around, type Hit, type Logs, whereAll } from "./queries.js";

const MAX_CHILDREN = 2;
const NOTHING: Trail = { links: [], tallies: [] };

export async function processTrail(logs: Logs, alerted: SourceRecord): Promise<Trail> {
  const { ancestors, self, children } = await ownFamily(logs, alerted);
  const { parentGuid, parentPid } = (self.at(-1)?.record ?? alerted).facets;
  const siblings = (await familyOf(logs, parentGuid ?? parentPid, alerted)).children;
  const links: Link[] = [
    { topic: "Parent process", strength: 2, hits: turningPoints(ancestors, alerted) },
    { topic: "Child process", strength: 2.5, hits: children },
    { topic: "Same parent", strength: -0.5, hits: siblings },
  ];

  const trails = [{ links, tallies: [] }, await activityOf(logs, "Same process", 3, alerted)];
  for (const { record } of ancestors.slice(-1))
    trails.push(await activityOf(logs, "Parent process", 1.5, record));
  for (const { record } of ranked(children).slice(0, MAX_CHILDREN)) {
    trails.push(await activityOf(logs, "Child process", 2, record));
  }
  return joinTrails(...trails);
}

/** Follows the most striking program that ran just before the alert, outside the alerted process's family. */
export async function suspectTrail(logs: Logs, links: Link[], alerted: SourceRecord): Promise<Trail> {
  const strangers = links.filter(({ topic }) => ["Same session", "Same user", "Nearby"].includes(topic));
  const isSuspect = ({ record }: Hit): boolean =>
    isRun(record.facets) &&
    record.facets.pid !== alerted.facets.pid &&
    (record.at ?? "") <= (alerted.at ?? "") &&
    interestOf(record) > 4 &&
    nearness(record, alerted.at) > 2;
  const [suspect] = ranked(strangers.flatMap(({ hits }) => hits).filter(isSuspect));
  if (!suspect) return NOTHING;
  const { children } = await ownFamily(logs, suspect.record);
  const offspring: Link = { topic: "Nearby", strength: 1, hits: [suspect, ...children] };
  return joinTrails({ links: [offspring], tallies: [] }, await activityOf(logs, "Nearby", 0, suspect.record));
}

/** The parent, and each ancestor after which the user changes. */
function turningPoints(ancestors: Hit[], alerted: SourceRecord): Hit[] {
  return ancestors.filter(({ record }, index) => {
    const next = ancestors[index + 1]?.record;
    return isRun(record.facets) && (!next || next.facets.user !== record.facets.user) && record !== alerted;
  });
}

function ranked(hits: Hit[]): Hit[] {
  return hits.toSorted((a, b) => interestOf(b.record) - interestOf(a.record));
}

async function activityOf(
  logs: Logs,
  topic: Topic,
  strength: number,
  { at, facets }: SourceRecord,
): Promise<Trail> {
  const { pid, host, process, processGuid } = facets;
  const value = pid ?? processGuid;
  if (value === undefined) return NOTHING;
  const near = at ?? undefined;
  const { hits: all, whole } =
    pid === undefined
      ? await logs.follow({ value, near, limit: 80 })
      : await logs.search({ where: whereAll({ pid, host }), ...around(at, 60, 60), near, limit: 200 });
  // A flood of one kind of record can fill the page, and following the GUID gives each kind a turn.
  const crowdedOut =
    whole || processGuid === undefined
      ? []
      : (await logs.follow({ value: processGuid, near, limit: 40 })).hits;
  const isOwn = ({ record }: Hit): boolean => isSameProcess(record.facets, facets);
  const hits = all.filter(isOwn);
  const subject = `${shorten(baseName(process ?? "the process"), 60)}${pid === undefined ? "" : ` (pid ${pid})`}`;
  const deeds = [...hits, ...crowdedOut.filter(isOwn)].filter(
    ({ record }) => !isRun(record.facets) || topic !== "Parent process",
  );
  return { links: [{ topic, strength, hits: deeds }], tallies: [{ topic, subject, hits, whole }] };
}

/** Process ids are reused. */
function isSameProcess(a: Facets, b: Facets): boolean {
  if (a.processGuid !== undefined && b.processGuid !== undefined) return a.processGuid === b.processGuid;
  return a.pid === b.pid;
}
