// Picks the few linked records that tell the story, one finding each.
import type { FindingDraft } from "../../../domain/findings.js";
import { count } from "../../../domain/text.js";
import type { SourceRecord } from "../../../domain/tools.js";
import type { Topic } from "../topics.js";
import { finding } from "./cite.js";
import { baseName, describe, eventSentence, hasFailed, isRun } from "./describe.js";
import { detailsOf } from "./details.js";
import { interestOf, isSignIn, nearness } from "./interest.js";
import type { Link } from "./links.js";
import { type Hit, repeatsOf } from "./queries.js";

const MAX_EVENTS = 9;
const MIN_WORTH = 4;
const LINK_POINTS: Partial<Record<Topic, number>> = {
  ...{ Origin: 3, "Same process": 3, "Child process": 3, "Parent process": 2, "Same parent": 1.5 },
  ...{
    "Same target": 2,
    "Same session": 2,
    "Same address": 1.5,
    "Same key": 1,
    "Same user": 0.5,
    Nearby: -1,
  },
};

interface Candidate {
  topic: Topic;
  hit: Hit;
  worth: number;
}

/** `told` are the records that earlier findings describe. */
export function keyEvents(links: Link[], alerted: SourceRecord, told: SourceRecord[]): FindingDraft[] {
  const seen = new Set(told.map(deedOf));
  const best = new Map<string, Candidate>();
  for (const { topic, hits } of links) {
    for (const hit of hits) {
      const key = deedOf(hit.record);
      const worth = worthOf(topic, hit, alerted);
      if (!seen.has(key) && worth > (best.get(key)?.worth ?? 0)) best.set(key, { topic, hit, worth });
    }
  }
  return choose([...best.values()])
    .sort((a, b) => (a.hit.record.at ?? "").localeCompare(b.hit.record.at ?? ""))
    .flatMap(({ topic, hit }) => finding(topic, sentence(hit, alerted), [hit]));
}

/** The same for two logs' records of one deed, and for the same deed done again. */
function deedOf({ facets }: SourceRecord): string {
  const { action, target, destination, user, process, command, address, host } = facets;
  const doer = [host, baseName(user ?? "")];
  const what = isRun(facets)
    ? [command ?? process]
    : [action, target, destination, address, hasFailed(facets)];
  return JSON.stringify([...doer, ...what]).toLowerCase();
}

function worthOf(topic: Topic, { record }: Hit, alerted: SourceRecord): number {
  // Failures matter most for whether they ended in success.
  const brokeIn =
    hasFailed(alerted.facets) && isSignIn(record) && !hasFailed(record.facets) && topic !== "Nearby";
  const moreOfTheSame = record.facets.action === alerted.facets.action && hasFailed(record.facets);
  const surprise = (brokeIn ? 4 : 0) - (moreOfTheSame ? 3 : 0);
  return interestOf(record) + nearness(record, alerted.at) + (LINK_POINTS[topic] ?? 0) + surprise;
}

/** Best first, with each choice making others of its kind less welcome. */
function choose(candidates: Candidate[]): Candidate[] {
  const chosen: Candidate[] = [];
  const adjusted = (candidate: Candidate): number =>
    chosen.reduce((worth, other) => worth - overlap(candidate, other), candidate.worth);
  let left = candidates;
  while (chosen.length < MAX_EVENTS) {
    const [next] = left.toSorted((a, b) => adjusted(b) - adjusted(a));
    if (!next || adjusted(next) < MIN_WORTH) break;
    chosen.push(next);
    left = left.filter((candidate) => candidate !== next);
  }
  return chosen;
}

function overlap(a: Candidate, b: Candidate): number {
  const [one, other] = [a.hit.record.facets, b.hit.record.facets];
  const sameTopic = a.topic === b.topic ? 0.3 : 0;
  if (one.action !== other.action) return sameTopic;
  return sameTopic + (isRun(one) || one.process !== other.process ? 0.4 : 2);
}

function sentence(hit: Hit, alerted: SourceRecord): string {
  const repeats = hit.computed.repeats === undefined ? 1 : repeatsOf(hit);
  const event = eventSentence(hit.record, alerted, repeats > 1 ? `, ${count(repeats, "time")}` : "");
  const said = `${describe(hit.record)} ${alerted.facets.agent}`;
  const details = isRun(hit.record.facets) ? [] : detailsOf(hit.record, said, 3);
  return details.length > 0 ? `${event} With ${details.join(", ")}.` : event;
}
