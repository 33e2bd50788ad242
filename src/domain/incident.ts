// An incident is nothing but its members, so all that is said of it is worked out from them.
import type { Alert } from "./alert.js";
import { isRunning, type Case, type CaseFile } from "./case.js";
import type { Past } from "./familiarity.js";
import type { Links, Value } from "./links.js";
import type { TimelineEvent } from "./timeline.js";
import type { Verdict } from "./verdict.js";

/** A case, as far as the rules of incidents need it. */
export interface Member
  extends
    Pick<Case, "id" | "incidentId" | "state" | "version" | "mode" | "thread" | "needsPerson">,
    Pick<Alert, "rule" | "severity"> {
  links: Links;
  /** Its last conclusion, which may no longer stand. */
  last: { verdict: Verdict; escalate: boolean; at: string } | null;
}

/** As much of a member as says how its incident stands. */
export type Standing = Pick<Member, "state" | "needsPerson" | "last">;

export interface Incident {
  id: number;
  /** The case whose thread holds the summary comes first, and then the oldest. */
  members: (Member & {
    title: string;
    headline: string | null;
    /** Its Timeline. Of a follower, only the alerted activity. */
    events: Pick<TimelineEvent, "at" | "text" | "isAlert" | "inferred">[];
  })[];
}

/** The members' Timelines as one. */
export interface JointTimeline {
  events: (Incident["members"][number]["events"][number] & { caseIds: number[] })[];
  leftOut: number;
}

/** What a Director is shown of another member. */
export interface Sibling {
  id: number;
  title: string;
  verdict: Verdict | null;
  findings: string[];
}

/** What a case is linked against. */
export interface Surroundings {
  /** Cases of its audience that name one of its values, with the investigated members of their incidents. */
  cases: Member[];
  /** By a value's key. */
  past: Record<string, Past>;
  /** How many cases of its rule have lately come to be in incidents. */
  sameRule: number;
}

const WORST_FIRST: readonly Verdict[] = ["malicious", "suspicious", "inconclusive", "benign"];

export function memberOf(file: CaseFile): Member {
  const { id, incidentId, state, version, mode, thread, needsPerson, links, alert } = file;
  const { rule, severity } = alert;
  const last = file.conclusions.at(-1) ?? null;
  return { id, incidentId, state, version, mode, thread, needsPerson, rule, severity, links, last };
}

/** While a case is looked at again, its verdict still counts for the incident, unless that was benign. */
export function verdictOf({ state, last }: Standing): Verdict | null {
  if (state === "awaiting_approval" || state === "approved") return last?.verdict ?? null;
  return isRunning(state) && last && last.verdict !== "benign" ? last.verdict : null;
}

export function worstVerdict(members: readonly Standing[]): Verdict | null {
  return WORST_FIRST.find((verdict) => members.some((member) => verdictOf(member) === verdict)) ?? null;
}

/** For `Links.against`. */
export function verdictAgainst(own: Verdict | null, members: readonly Member[]): Verdict | null {
  const worst = own === "benign" ? worstVerdict(members) : null;
  return worst === "benign" ? null : worst;
}

/**
 * `web-1.prod` is `web-1` and `web-1.prod.example.com`, but not `web-1.test`.
 * People of `acme.com` are those of `acme.local`.
 */
export function isSameValue(a: Value, b: Value): boolean {
  const holds = (outer?: string, inner?: string): boolean => !inner || `.${outer}.`.includes(`.${inner}.`);
  const [one, other] = [a, b].map(({ kind, realm }) => (kind === "account" ? realm?.split(".")[0] : realm));
  return a.kind === b.kind && a.name === b.name && (holds(a.realm, other) || holds(b.realm, one));
}

/** "cases 1-4, 7" */
export function caseList(ids: readonly number[]): string {
  const all = new Set(ids);
  const runs = [...all]
    .filter((id) => !all.has(id - 1))
    .sort((a, b) => a - b)
    .map((first) => {
      let last = first;
      while (all.has(last + 1)) last++;
      return last === first ? `${first}` : `${first}${last === first + 1 ? ", " : "–"}${last}`;
    });
  return `${all.size === 1 ? "case" : "cases"} ${runs.join(", ")}`;
}
