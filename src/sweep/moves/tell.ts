// Chooses what of a trail to tell, so that each record adds something, and words it.
import { shortHost } from "../../alerts/match.js";
import { loginOf } from "../../domain/subject.js";
import type { SourceRecord } from "../../domain/tools.js";
import { TOPICS } from "../topics.js";
import { clock, listOf, shorten } from "../wording.js";
import { finding, type Found } from "./cite.js";
import { actorOf, baseName, describe, eventSentence } from "./describe.js";
import { recordDetails, fullDetailsOf, withDetails } from "./details.js";
import type { Trail } from "./explore.js";
import type { Link } from "./links.js";
import { hasFailed, isOutgoing, isRun, isSignIn } from "./nature.js";
import { bestFirst, type Hit, repeatsOf, secondsAfter } from "./queries.js";

const MAX_FINDINGS = 14;
/** The first records get a finding each, and so a place in the Timeline. Later ones join one where they can. */
const OWN_FINDINGS = 9;
const MAX_CHARACTERS = 4600;
const MAX_CLAIM = 680;
const MIN_WORTH = 0.2;
/** The more has been said, the more a record must be worth. */
const RISING_BAR = 0.16;
/** Only the best of a long trail can be told, and each choice weighs all the rest again. */
const MAX_CANDIDATES = 400;

interface Told {
  links: Link[];
  text: string;
  weight: number;
}

export function alertedFinding(hit: Hit): Found[] {
  const { record } = hit;
  const event = eventSentence(record, null);
  const others = Object.entries(record.clocks ?? {}).map(
    ([field, at]) => `${shorten(field, 60)} says ${clock(at, record.at)}`,
  );
  const clocks = others.length > 0 ? ` Its clocks disagree: ${listOf(others, 3)}.` : "";
  const text = shorten(withDetails(event, fullDetailsOf(hit, event)), MAX_CLAIM);
  return finding("Alerted activity", text + clocks, [hit]);
}

/** `given` are the findings that come before these, and count against the same limits. */
export function tell({ links, summaries }: Trail, alerted: SourceRecord | null, given: Found[]): Found[] {
  const sums = bestFirst(summaries, ({ weight }) => weight).slice(0, 5);
  const fixed = [...given, ...sums.map(({ found }) => found)].map(({ claim }) => claim);
  const deeds = new Set(sums.flatMap(({ tells }) => tells.map(({ record }) => deedOf(record))));
  if (alerted) deeds.add(deedOf(alerted));
  const told: Told[] = [];
  const sources = new Set<string>();
  // What the alerted process or session did is told as that, however else it was found. The verdict rests on it.
  const tied = new Map(
    links.flatMap((own) => (TOPICS[own.topic].tied ? [[deedOf(own.hit.record), own]] : [])),
  );
  let said = fixed.join("\n").toLowerCase();
  let left = bestFirst(links, ({ weight }) => weight)
    .slice(0, MAX_CANDIDATES)
    .map((link) => ({ link, deed: deedOf(link.hit.record), names: namesIn(link.hit), damper: 1 }));

  const worthOf = ({ link, names, damper }: (typeof left)[number]): number => {
    if (link.note !== undefined || link.topic.endsWith("sign-in")) return link.weight;
    const fresh = names.filter((name) => !said.includes(name)).length;
    const novelty = fresh === 0 ? 0.4 : Math.min(1, 0.7 + 0.15 * fresh);
    return link.weight * damper * novelty * (sources.has(link.hit.record.source) ? 1 : 1.15);
  };
  for (;;) {
    left = left.filter(({ link, deed }) => !deeds.has(deed) || link.note !== undefined);
    const [next, ...rest] = bestFirst(left, worthOf);
    if (!next || worthOf(next) < MIN_WORTH + (RISING_BAR * said.length) / MAX_CHARACTERS) break;
    left = rest;
    const room = MAX_CHARACTERS - said.length;
    if (room < 60) break;
    if (next.link.note !== undefined && said.includes(next.link.note.toLowerCase())) continue;
    const { topic, via } = (next.link.note === undefined && tied.get(next.deed)) || next.link;
    const added = place({ ...next.link, topic, via }, told, alerted, {
      room,
      findings: fixed.length + told.length,
    });
    if (added === null) continue;
    said += `\n${added.toLowerCase()}`;
    deeds.add(next.deed);
    sources.add(next.link.hit.record.source);
    for (const other of left) other.damper *= overlap(next.link, other.link);
  }

  const events = told.flatMap(({ links: own, text, weight }) => {
    const hits = own.map(({ hit }) => hit);
    const topic = own[0]?.topic === "Alerted activity" ? "Same event" : (own[0]?.topic ?? "Linked");
    return finding(topic, text, hits).map((found) => ({ found, weight }));
  });
  return bestFirst([...sums, ...events], ({ weight }) => weight).map(({ found }) => found);
}

/** Adds the record to the findings, and gives the words that it took. Null if there is no room. */
function place(
  link: Link,
  told: Told[],
  alerted: SourceRecord | null,
  { room, findings }: { room: number; findings: number },
): string | null {
  const { record } = link.hit;
  const times = repeatsOf(link.hit) > 1 ? ` ×${repeatsOf(link.hit)}` : "";

  for (const group of findings < OWN_FINDINGS || link.note !== undefined ? [] : told) {
    const [head] = group.links;
    if (head?.topic !== link.topic || head.via !== link.via || group.links.length >= 9) continue;
    const when = record.at === null ? "" : `${clock(record.at, alerted?.at ?? null).replace(" UTC", "")} `;
    const whole = describe(record, head.hit.record.facets);
    const actor = `${actorOf(head.hit.record)} `;
    const clause = `${when}${whole.startsWith(actor) ? whole.slice(actor.length) : whole}${times}`;
    const extra = recordDetails(link.hit, group.text + clause, 2);
    const text = ` ${group.links.length === 1 ? "Also " : ""}${clause}${extra.length > 0 ? ` (${extra.join(", ")})` : ""}.`;
    if (text.length > room || group.text.length + text.length > MAX_CLAIM) continue;
    group.links.push(link);
    group.text += text;
    return text;
  }

  const anchor = alerted && (link.topic.endsWith("process") ? alerted : { ...alerted, facets: {} });
  const event = eventSentence(record, anchor, times);
  const { credential } = record.facets;
  const key = isSignIn(record) && credential !== undefined ? [`key ${shorten(credential, 80)}`] : [];
  const sentence = shorten(
    withDetails(event, [...key, ...recordDetails(link.hit, event, 3)]),
    MAX_CLAIM - 150,
  );
  const { via = "" } = link;
  const isPlain = link.topic === "Same host" || sentence.toLowerCase().includes(via.toLowerCase());
  const text = `${sentence} ${link.note ?? (isPlain ? "" : `Linked by ${shorten(via, 100)}.`)}`.trim();
  if (findings >= MAX_FINDINGS || text.length > room) return null;
  told.push({ links: [link], text, weight: link.weight });
  return `${link.topic}: ${text}`;
}

/** What the record would add to a reader's knowledge. */
function namesIn({ record, isRow }: Hit): string[] {
  const { host, user, action, target, address, destination, process, command } = record.facets;
  const deed = isRun(record) ? [command?.slice(0, 60), process] : [action, target?.slice(0, 100)];
  const names = [shortHost(host), loginOf(user ?? ""), address, destination, baseName(process ?? "")];
  const text = action === undefined || isRow ? Object.values(record.fields) : [];
  return [...names, ...deed, ...text].flatMap((name) => (name ? name.toLowerCase() : []));
}

/** Each record told makes others of its kind less welcome. */
function overlap({ hit: { record: a }, via }: Link, { hit: { record: b }, via: other }: Link): number {
  if (isRun(a) && isRun(b)) return a.facets.process === b.facets.process ? 0.85 : 0.975;
  if (a.facets.action !== b.facets.action || a.source !== b.source) return via === other ? 0.985 : 1;
  // One person doing the same to many things in a row is a fact in itself.
  const { process, destination, user } = a.facets;
  const isBurst = user && !process && !destination && Math.abs(secondsAfter(a, b.at)) < 3600;
  return via === other && !isBurst ? 0.72 : 0.88;
}

/** The same for two logs' records of one deed, and for the same deed done again. */
function deedOf(record: SourceRecord): string {
  const { action, target, destination, user, process, command, address, host } = record.facets;
  const [who, program] = [loginOf(user ?? ""), baseName(process ?? "")];
  const key = (...parts: unknown[]): string => JSON.stringify([shortHost(host), ...parts]).toLowerCase();
  if (isRun(record)) return key(command ?? process);
  if (isSignIn(record)) return key(who, address, hasFailed(record), record.fields.ClientName);
  if (isOutgoing(record)) return key(program, destination);
  if (destination !== undefined) return JSON.stringify([address, destination, target, hasFailed(record)]);
  if (action === undefined) return key(record.fields);
  return key(program || who, action, target, hasFailed(record), address);
}
