// Everything that the alerted record is joined to: by process, session, key, target, address, user or time.
import { unique } from "../../../domain/text.js";
import type { Facets, SourceRecord } from "../../../domain/tools.js";
import { extractEntities } from "../../../evidence/entities/index.js";
import type { Topic } from "../topics.js";
import { shorten } from "../wording.js";
import { familyOf, ownFamily } from "./ancestry.js";
import { baseName, shortName } from "./describe.js";
import { whereAll } from "./history.js";
import { interestOf, nearness } from "./interest.js";
import { around, type Hit, type Logs } from "./queries.js";

const PAGE = 80;
const MAX_RELATIVES = 4;
const MAX_TARGETS = 3;
/** Everything on a machine runs under these, so they join nothing. */
const SHARED_USERS = /^(?:root|system|(?:nt authority\\).*|(?:local|network) service|.*\$|unset|-)$/i;
const SHARED_SESSIONS = /^(?:0x3e[457]|4294967295|unset)$/i;
const SHARED_ADDRESSES = /^(?:127\.|0\.0\.0\.0|::1?$)|[g-z]/i;

export interface Link {
  topic: Topic;
  /** What the records share, as the subject of a sentence. Null when it is not worth summing up. */
  subject: string | null;
  hits: Hit[];
  /** These are all such records, so their counts are totals. */
  whole: boolean;
}

/** In order of strength. A record that several links reach is told under the first. */
export async function linksOf(logs: Logs, alerted: SourceRecord): Promise<Link[]> {
  return [
    ...(await processLinks(logs, alerted)),
    ...(await origins(logs, alerted)),
    ...(await identityLinks(logs, alerted)),
    ...(await targetLinks(logs, alerted)),
    ...(await nearby(logs, alerted)),
  ];
}

async function processLinks(logs: Logs, alerted: SourceRecord): Promise<Link[]> {
  if (alerted.facets.pid === undefined && alerted.facets.processGuid === undefined) return [];
  const { ancestors, self, children } = await ownFamily(logs, alerted);
  const { parentGuid, parentPid } = (self.at(-1)?.record ?? alerted).facets;
  const cousins = (await familyOf(logs, parentGuid ?? parentPid, alerted)).children;
  const siblings = cousins.filter(({ record }) => nearness(record, alerted.at) > 1);

  const links = [await activityOf(logs, "Same process", alerted)];
  links.push({ topic: "Child process", subject: null, hits: children, whole: false });
  for (const { record } of mostInteresting(children))
    links.push(await activityOf(logs, "Child process", record));
  links.push({ topic: "Same parent", subject: null, hits: siblings, whole: false });
  for (const { record } of ancestors.slice(-2)) links.push(await activityOf(logs, "Parent process", record));
  return links;
}

function mostInteresting(hits: Hit[]): Hit[] {
  const ranked = hits.toSorted((a, b) => interestOf(b.record) - interestOf(a.record));
  return [...new Map(ranked.map((hit) => [hit.record.facets.pid, hit])).values()].slice(0, MAX_RELATIVES);
}

async function activityOf(logs: Logs, topic: Topic, { at, facets }: SourceRecord): Promise<Link> {
  const { pid, host, process, processGuid } = facets;
  const subject = `${shorten(baseName(process ?? "the process"), 60)}${pid === undefined ? "" : ` (pid ${pid})`}`;
  const value = pid ?? processGuid;
  if (value === undefined) return { topic, subject, hits: [], whole: false };
  const near = at ?? undefined;
  const { hits, whole } =
    pid === undefined
      ? await logs.follow({ value, near, limit: PAGE })
      : await logs.search({ where: whereAll({ pid, host }), ...around(at, 60, 60), near, limit: 200 });
  return { topic, subject, hits: hits.filter(({ record }) => isSameProcess(record.facets, facets)), whole };
}

/** Process ids are reused. */
function isSameProcess(a: Facets, b: Facets): boolean {
  if (a.processGuid !== undefined && b.processGuid !== undefined) return a.processGuid === b.processGuid;
  return a.pid === b.pid;
}

/** The records that name the key or the session without using it: where it was issued, or what it belongs to. */
async function origins(logs: Logs, { at, facets }: SourceRecord): Promise<Link[]> {
  const { credential, session, user } = facets;
  const sessionName = user?.includes("assumed-role/") ? baseName(user) : undefined;
  const links: Link[] = [];
  for (const value of unique([credential, sessionName])) {
    if (value === undefined || value.length < 8) continue;
    const { hits } = await logs.follow({ value, near: at ?? undefined, limit: PAGE });
    const byOthers = hits.filter(({ record }) => {
      return record.facets.user !== user && (session === undefined || record.facets.session !== session);
    });
    links.push({ topic: "Origin", subject: null, hits: byOthers, whole: false });
  }
  return links;
}

async function identityLinks(logs: Logs, { at, facets }: SourceRecord): Promise<Link[]> {
  const { session, credential, address, user, host } = facets;
  const links: Link[] = [];
  const add = async (
    topic: Topic,
    subject: string,
    where: Record<string, string | undefined>,
  ): Promise<void> => {
    const filter = { where: whereAll(where), ...around(at, 24 * 60, 24 * 60) };
    const counted = await logs.countBy({ field: "action", ...filter, limit: PAGE });
    const closest = await logs.search({ ...filter, near: at ?? undefined, limit: PAGE });
    links.push({ topic, subject: null, hits: closest.hits, whole: false });
    links.push({ topic, subject, hits: counted.hits, whole: counted.whole });
  };
  if (session !== undefined && !SHARED_SESSIONS.test(session))
    await add("Same session", "the session", { session, host });
  if (address !== undefined && !SHARED_ADDRESSES.test(address))
    await add("Same address", address, { address });
  if (credential !== undefined) await add("Same key", shorten(credential, 60), { credential });
  if (user !== undefined && !SHARED_USERS.test(user)) await add("Same user", shortName(user), { user });
  return links;
}

async function targetLinks(logs: Logs, { at, facets, fields }: SourceRecord): Promise<Link[]> {
  const asked = Object.entries(fields).filter(
    ([name]) => /^request/i.test(name) && !/^request.?id$/i.test(name),
  );
  const ids = asked.flatMap(([, value]) => extractEntities(value)).filter(({ kind }) => kind === "resource");
  const values = unique([facets.target ?? "", ...ids.map(({ value }) => value)]);
  const links: Link[] = [];
  for (const value of values.filter(({ length }) => length >= 5 && length <= 500).slice(0, MAX_TARGETS)) {
    const { hits } = await logs.follow({ value, near: at ?? undefined, limit: 40 });
    links.push({ topic: "Same target", subject: null, hits, whole: false });
  }
  return links;
}

/** A busy host logs thousands of records a minute, so this first asks which kinds there are. */
async function nearby(logs: Logs, { at, facets: { host } }: SourceRecord): Promise<Link[]> {
  if (host === undefined || at === null) return [];
  const span = around(at, 10, 10);
  const kinds = (await logs.countBy({ field: "action", where: whereAll({ host }), ...span, limit: 60 })).hits;
  const worthwhile = kinds.filter(({ record }) => interestOf(record) >= 3);
  const busiest = worthwhile.filter(({ computed }) => Number(computed.count) > 1);
  const hits = kinds.filter(({ computed }) => Number(computed.count) === 1);
  for (const { computed } of busiest
    .sort((a, b) => interestOf(b.record) - interestOf(a.record))
    .slice(0, 5)) {
    const where = whereAll({ host, action: `${computed.value}` });
    hits.push(...(await logs.search({ where, ...span, near: at, limit: 25 })).hits);
  }
  return [{ topic: "Nearby", subject: null, hits, whole: false }];
}
