// How many approvals incidents and standing approvals would have left. docs/replay.md has the assumptions.
import { growthOf } from "../alerts/growth.js";
import { placementOf } from "../cases/incidents/rules.js";
import { alertValues, officeKeys, activityTime } from "../cases/incidents/values.js";
import type { Alert } from "../domain/alert.js";
import { FAMILIAR_MS, HABIT_MS, RECENT_CASES, surpriseIn, type Past } from "../domain/familiarity.js";
import { verdictAgainst, type Member } from "../domain/incident.js";
import { keyOf, NO_LINKS, type Links } from "../domain/links.js";
import { isEarned, ONE_IN } from "../domain/standing-approval.js";
import { grouped, unique } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import { accuses, type Verdict } from "../domain/verdict.js";

export interface Replayed {
  alert: Alert;
  sentAt: number;
  verdict: Verdict | null;
  label: Verdict | null;
  isCoverable: boolean;
}

export interface WorkloadSettings {
  incidentWindowMs: number;
  precedentDays: number;
}

/** `cases` are in time order. */
export function workloadOf(
  cases: readonly Replayed[],
  { incidentWindowMs, precedentDays }: WorkloadSettings,
): { approvalsLeft: number; inAdvance: Replayed[] } {
  const members = linked(cases, incidentWindowMs);
  const groupOf = ({ id, incidentId }: Member): number => incidentId ?? id;
  const groups = grouped(members, groupOf);
  const rules = new Map<string, { approved: Replayed[]; isGiven: boolean }>();
  const cleared = new Map<string, Links[]>();
  const [left, inAdvance] = [new Set<number>(), new Array<Replayed>()];
  let coverable = 0;

  for (const member of members) {
    const { own } = member;
    const rule = rules.get(own.alert.rule) ?? { approved: [], isGiven: false };
    const standing = rule.approved.filter(({ sentAt }) => own.sentAt - sentAt < precedentDays * DAY_MS);
    const fits = ({ alert, isCoverable }: Replayed): boolean =>
      isCoverable && growthOf(alert.quantities, own.alert.quantities) === null;
    const against = verdictAgainst(own.verdict, groups.get(groupOf(member)) ?? []);
    const recent = cleared.get(member.rule) ?? [];
    const isUsual = own.isCoverable && !against && !surpriseIn(member.links, recent);
    if (own.verdict === "benign") cleared.set(member.rule, [...recent, member.links].slice(-RECENT_CASES));
    if (rule.isGiven && isUsual && standing.some(fits) && ++coverable % ONE_IN !== 0) {
      inAdvance.push(own);
      continue;
    }
    left.add(groupOf(member));
    const label = own.label ?? own.verdict;
    if (label && (accuses(label) || label !== own.verdict)) rules.delete(own.alert.rule);
    else if (label === "benign") {
      const approved = [...standing, own];
      const record = { approved: approved.length, hasChecks: approved.some((each) => each.isCoverable) };
      rules.set(own.alert.rule, { approved, isGiven: rule.isGiven || isEarned(record) });
    }
  }
  return { approvalsLeft: left.size, inAdvance };
}

/** Each case with its incident, by its alert's values, which count as rare unless alerts often name them. */
function linked(cases: readonly Replayed[], windowMs: number): (Member & { own: Replayed })[] {
  const members: (Member & { own: Replayed })[] = [];
  const naming = new Map<string, Member[]>();
  for (const own of cases) {
    const { alert, sentAt, verdict } = own;
    const [values, at] = [windowMs === 0 ? [] : alertValues(alert), activityTime(alert, sentAt)];
    const keys = values.map(keyOf);
    const me: Member & { own: Replayed } = {
      own,
      id: members.length + 1,
      incidentId: null,
      rule: alert.rule,
      severity: alert.severity,
      state: "awaiting_approval",
      version: 1,
      mode: "team",
      thread: null,
      needsPerson: null,
      links: { ...NO_LINKS, at, values, rare: keys, common: officeKeys(alert) },
      last: verdict && { verdict, escalate: false, at: "" },
    };
    const earlier = (key: string): Member[] => naming.get(key) ?? [];
    const past = Object.fromEntries(keys.map((key) => [key, pastOf(earlier(key), at, windowMs)]));
    me.links.familiar = keys.filter((key) => past[key]?.isFamiliar);
    const near = keys.flatMap(earlier).filter(({ links }) => Math.abs(at - links.at) <= windowMs);
    const incidents = new Set(near.flatMap(({ incidentId }) => incidentId ?? []));
    const around = {
      cases: unique([...near, ...members.filter(({ incidentId }) => incidents.has(incidentId ?? 0))]),
      past,
    };
    const { joins } = placementOf(me, around, [], windowMs);
    if (joins[0]) {
      const incidentId = Math.min(...joins.map(({ id }) => id));
      for (const member of [me, ...joins.flatMap((group) => group.members)]) member.incidentId = incidentId;
      me.links.tie = joins[0].tie;
    }
    members.push(me);
    for (const key of keys) naming.set(key, [...earlier(key), me]);
  }
  return members;
}

function pastOf(naming: readonly Member[], at: number, windowMs: number): Past {
  const within = (ms: number): Member[] =>
    naming.filter(({ links }) => at - links.at >= windowMs && at - links.at <= ms);
  const isBenign = ({ last }: Member): boolean => last?.verdict === "benign";
  const recent = within(HABIT_MS).filter(({ last }) => !(last && accuses(last.verdict)));
  return {
    days: unique(recent.map(({ links }) => Math.floor(links.at / DAY_MS))).length,
    benign: recent.filter(isBenign).length,
    isFamiliar: within(FAMILIAR_MS).some(isBenign),
  };
}
