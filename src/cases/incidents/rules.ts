// Which cases belong together, and how much of an investigation a newcomer gets. All of it is pure.
import { holding } from "../../alerts/fact-names.js";
import { isRunning } from "../../domain/case.js";
import { isHabitual } from "../../domain/familiarity.js";
import {
  isSameValue,
  verdictOf,
  worstVerdict,
  type Member,
  type Surroundings,
} from "../../domain/incident.js";
import { parseNetworks } from "../../domain/indicators/networks.js";
import { keyOf, type Doubt, type Links, type Value } from "../../domain/links.js";
import type { Fact } from "../../domain/people.js";
import { grouped } from "../../domain/text.js";
import { RANK } from "../../domain/urgency.js";
import { accuses } from "../../domain/verdict.js";
import { withValues } from "./values.js";

/** So many members get a full investigation whatever their rule. */
export const FIRST_FEW = 3;
/** An incident takes no more members this many windows after its first, so that a steady drip pings again. */
const LONGEST_LIFE = 12;
const STRENGTH: Record<Value["kind"], number> = {
  credential: 2,
  hash: 2,
  address: 2,
  domain: 2,
  account: 1,
  host: 0,
};
/** What a case's ties to two established groups must add up to, for it to make them one. */
const TO_BRIDGE = 3;

/** An incident, or a case that is in none, and the strongest value that ties the new case to it. */
export interface Group {
  id: number;
  members: Member[];
  tie: { caseId: number; value: Value };
}

export interface Placement {
  /** The groups that become one incident with the case, apart from its own. */
  joins: Group[];
  /** Those that it shares a value with, and that only a person may join to it. */
  leaves: Group[];
  /** Until the logs have settled this, these values tie nothing. */
  doubt: Doubt | null;
}

export function placementOf(
  me: Member,
  { cases, past }: Pick<Surroundings, "cases" | "past">,
  facts: readonly Pick<Fact, "names">[],
  windowMs: number,
): Placement {
  const networks = facts.flatMap(({ names }) => names).filter((name) => parseNetworks(name) !== null);
  const values = me.links.values.filter(
    (value) =>
      !me.links.common.includes(keyOf(value)) &&
      !isHabitual(value, past[keyOf(value)]) &&
      !networks.some(holding(value.name)),
  );
  const others = cases.filter(({ id, links }) => id !== me.id && links.audience === me.links.audience);
  // Once an intruder has spread, the logs show their address everywhere. So the first judgement stands.
  const rare = new Set([me, ...others].flatMap(({ links }) => links.rare));
  const byGroup = grouped(others, groupOf);
  const all = [...byGroup].map(([id, members]) => ({
    id,
    members,
    ties: tiesTo(members, me, values, windowMs),
  }));

  const unjudged = all.flatMap(({ ties }) => ties.filter(({ value }) => !rare.has(keyOf(value))));
  const groups = all.flatMap(({ id, members, ties }): Group[] => {
    const [best] = ties.filter(({ value }) => rare.has(keyOf(value)));
    return best && id !== groupOf(me)
      ? [{ id, members, tie: { caseId: best.caseId, value: best.value } }]
      : [];
  });
  const doubt = {
    values: withValues(
      [],
      unjudged.map(({ value }) => value),
    ),
    before: Math.min(me.links.at, ...unjudged.map(({ at }) => at)),
  };
  return { ...choose(me, byGroup.get(groupOf(me)) ?? [], groups), doubt: unjudged.length > 0 ? doubt : null };
}

function groupOf({ id, incidentId }: Member): number {
  return incidentId ?? id;
}

/** Strongest first. Harmless alerts lead on to everybody, so they tie nothing to a group that has other members. */
function tiesTo(
  members: readonly Member[],
  me: Member,
  values: readonly Value[],
  windowMs: number,
): (Group["tie"] & { at: number })[] {
  const apart = ({ links }: Member): number => Math.abs(links.at - me.links.at);
  if (members.some((member) => member.id === groupOf(member) && apart(member) > LONGEST_LIFE * windowMs))
    return [];
  const uncleared = members.filter((member) => verdictOf(member) !== "benign");
  const holders = (value: Value, among: readonly Member[]): Member[] =>
    among.filter(({ links }) => links.values.some((own) => isSameValue(own, value)));
  return values
    .filter((value) => uncleared.length === 0 || holders(value, uncleared).length > 0)
    .flatMap((value) => {
      const near = holders(value, members).find((member) => apart(member) <= windowMs);
      return near ? { caseId: near.id, value, at: near.links.at } : [];
    })
    .sort((a, b) => STRENGTH[b.value.kind] - STRENGTH[a.value.kind]);
}

/** One weak tie to each of two intrusions is more likely chance, or bait, than a sign that they are one. */
function choose(me: Member, siblings: readonly Member[], groups: Group[]): Omit<Placement, "doubt"> {
  const strength = ({ tie }: Group): number => STRENGTH[tie.value.kind];
  const isEstablished = ({ members }: Group): boolean =>
    members.some(({ incidentId }) => incidentId !== null) || accuses(worstVerdict(members) ?? "benign");
  const together = [me, ...siblings];
  const { tie } = me.links;
  let held = me.incidentId === null ? null : tie && "value" in tie ? STRENGTH[tie.value.kind] : 0;

  const placement: Omit<Placement, "doubt"> = { joins: [], leaves: [] };
  for (const group of groups.toSorted((a, b) => strength(b) - strength(a) || a.id - b.id)) {
    if (isSplit(together, group.members) || isSplit(group.members, together)) continue;
    const isJoined = !isEstablished(group) || held === null || held + strength(group) >= TO_BRIDGE;
    placement[isJoined ? "joins" : "leaves"].push(group);
    if (isJoined) together.push(...group.members);
    if (isEstablished(group)) held ??= strength(group);
  }
  return placement;
}

function isSplit(some: readonly Member[], others: readonly Member[]): boolean {
  return some.some(({ links }) => others.some(({ id }) => links.apartFrom.includes(id)));
}

/** Only an incident that is known not to be benign spares a newcomer its own investigation. */
export function roleOf(me: Member, siblings: readonly Member[]): Exclude<Links["role"], "undecided"> {
  const investigated = siblings.filter(
    (member) => member.links.role === "own" && (isRunning(member.state) || verdictOf(member) !== null),
  );
  const isKnownKind = investigated.some(
    ({ rule, severity }) => rule === me.rule && RANK[severity] >= RANK[me.severity],
  );
  if (me.id === me.incidentId || investigated.length < FIRST_FEW || !isKnownKind) return "own";
  const verdict = worstVerdict(investigated);
  return verdict === null ? "waits" : verdict === "benign" ? "own" : "follows";
}

/** Whether an escalation is worse than all that the members have pinged about and people have not overruled. */
export function isWorse(alarm: Links["pinged"][number], members: readonly Member[]): boolean {
  const isOverruled = (member: Member): boolean =>
    member.state === "rejected" || (verdictOf(member) === "benign" && !member.last?.escalate);
  const earlier = members.flatMap((member) => (isOverruled(member) ? [] : member.links.pinged));
  const gravity = ({ verdict }: typeof alarm): number => ["suspicious", "malicious"].indexOf(verdict);
  return (
    earlier.every((ping) => gravity(ping) < gravity(alarm)) ||
    earlier.every((ping) => RANK[ping.severity] < RANK[alarm.severity])
  );
}
