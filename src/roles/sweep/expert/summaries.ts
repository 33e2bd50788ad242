// Sums up many linked records in a sentence.
import type { FindingDraft } from "../../../domain/findings.js";
import { count, unique } from "../../../domain/text.js";
import type { SourceRecord } from "../../../domain/tools.js";
import { listOf, shorten } from "../wording.js";
import { finding } from "./cite.js";
import { actionName, baseName, isRun } from "./describe.js";
import { tally, whereAll } from "./history.js";
import { interestOf } from "./interest.js";
import type { Link } from "./links.js";
import { around, type Hit, type Logs, repeatsOf } from "./queries.js";

const MAX_KINDS = 7;
const MAX_OBJECTS = 3;

/** One finding for each link that shows kinds of activity which the links before it did not. */
export function summaries(links: Link[], alerted: SourceRecord): FindingDraft[] {
  const told = new Set<string>();
  return links.flatMap(({ topic, subject, hits, whole }) => {
    if (subject === null) return [];
    const isProcess = topic.endsWith(" process");
    const news = hits.filter(({ record }) => {
      const isOwnStart = isProcess && isRun(record.facets);
      return !isOwnStart && !told.has(kindOf(record, isProcess)) && interestOf(record) >= 0;
    });
    if (!news.some(({ record }) => kindOf(record, isProcess) !== kindOf(alerted, isProcess))) return [];
    for (const { record } of hits) told.add(kindOf(record, isProcess));
    const text = `${subject} has ${activityOf(hits, whole)}${isProcess ? "" : " within a day of the alert"}`;
    return finding(topic, `${text}: ${kindsOf(hits, isProcess)}.`, ranked(hits));
  });
}

function kindOf({ facets }: SourceRecord, byProcess: boolean): string {
  return `${facets.action} ${byProcess ? facets.pid : ""}`;
}

export function activityOf(hits: Hit[], whole: boolean): string {
  const total = hits.reduce((sum, hit) => sum + repeatsOf(hit), 0);
  return `${whole ? "" : "at least "}${count(total, "record")}`;
}

function ranked(hits: Hit[]): Hit[] {
  return hits.toSorted((a, b) => interestOf(b.record) - interestOf(a.record) || repeatsOf(b) - repeatsOf(a));
}

/** "GetObject ×24, CreateUser and 3 more", the most interesting first. */
export function kindsOf(hits: Hit[], withObjects: boolean): string {
  const groups = new Map<string, Hit[]>();
  for (const hit of ranked(hits)) {
    const name = actionName(hit.record.facets.action ?? hit.record.facets.process ?? "other records");
    groups.set(name, [...(groups.get(name) ?? []), hit]);
  }
  const kinds = [...groups].map(([name, group]) => {
    const times = group.reduce((sum, hit) => sum + repeatsOf(hit), 0);
    const objects = withObjects ? objectsOf(group) : [];
    const shown = objects.length > 0 ? ` (${listOf(objects, MAX_OBJECTS)})` : "";
    return `${name}${times > 1 ? ` ×${times}` : ""}${shown}`;
  });
  return listOf(kinds, MAX_KINDS);
}

function objectsOf(group: Hit[]): string[] {
  const objects = group
    .filter(({ record }) => interestOf(record) >= 0)
    .flatMap(({ record: { facets } }) => {
      const object = facets.destination ?? facets.target ?? (isRun(facets) ? facets.process : undefined);
      return object === undefined ? [] : [shorten(baseName(object), 60)];
    });
  return unique(objects.filter((object) => object !== "…"));
}

/** Which accounts the alerted address used or tried. */
export async function accountsAtAddress(logs: Logs, { at, facets }: SourceRecord): Promise<FindingDraft[]> {
  const { address } = facets;
  if (address === undefined) return [];
  const filter = { where: whereAll({ address }), ...around(at, 24 * 60, 24 * 60) };
  const { hits, whole } = await logs.countBy({ field: "user", ...filter, limit: 100 });
  if (hits.length < 2) return [];
  const accounts = `${whole ? "" : "at least "}${count(hits.length, "account")}`;
  return finding(
    "Same address",
    `${shorten(address, 80)} used or tried ${accounts}: ${tally(hits, at, 5)}.`,
    hits,
  );
}
