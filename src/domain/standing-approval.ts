// A person's approval, in advance, of one rule's benign verdicts in one channel, and what it may cover.
import { isSevere } from "./alert.js";
import { currentConclusion, isRunning, type CaseFile, type InAdvance } from "./case.js";
import { precedentHolds } from "./checks.js";
import { verdictOf, type Member } from "./incident.js";
import type { Person } from "./journal.js";

/** How many of a rule's benign verdicts people must have approved first. */
export const APPROVALS_NEEDED = 3;
/** Of this many cases that could be covered, one goes to a person. */
export const ONE_IN = 10;

export interface StandingApproval extends InAdvance {
  rule: string;
  channel: string;
  by: Person;
  /** Without a precedent's checks it covers nothing. */
  hasChecks: boolean;
  /** Null while it is in force. */
  endReason: string | null;
}

/** With how many cases it has approved. */
export type Counted = StandingApproval & { covered: number };

/** `approved` counts the rule's benign precedents that stand, and so only people's own approvals that do. */
export interface TrackRecord {
  approved: number;
  hasChecks: boolean;
}

export function isEarned({ approved, hasChecks }: TrackRecord): boolean {
  return approved >= APPROVALS_NEEDED && hasChecks;
}

/** Each is true as soon as it is known, so they apply to a running case too. */
const OBSTACLES: [why: string, isSo: (file: CaseFile) => unknown][] = [
  ["the alert's severity is high or critical", ({ alert }) => isSevere(alert.severity)],
  ["a quantity has grown", ({ alert }) => alert.growth],
  ["the alert was cut", ({ alert }) => alert.cut],
  ["no model investigated it", ({ mode }) => mode === "sweep"],
  ["it was reopened", ({ version }) => version > 1],
  ["a person started or took it", ({ startedBy, owner }) => startedBy ?? owner],
  ["a person replied in it", ({ replies, questions }) => replies.length + questions.length],
  ["it is not benign", ({ state, verdict }) => !isRunning(state) && verdict !== "benign"],
  ["it has another concern", ({ escalate, concerns }) => escalate || concerns],
  ["it was escalated before its conclusion", ({ links }) => links.early],
  ["it asks for a person", (file) => file.needsPerson ?? currentConclusion(file)?.proposal],
  ["a check did not pass", ({ checkRuns }) => checkRuns.some(({ outcome }) => outcome !== "held")],
  ["its incident is not benign", ({ links }) => links.against],
];

/** What in the case itself calls for a person, whatever its rule's past. Null if nothing does. */
export function obstacleIn(file: CaseFile): string | null {
  return OBSTACLES.find(([, isSo]) => isSo(file))?.[0] ?? null;
}

/** Why no standing approval covers the case, as far as it has got. `peers` are of its incident. */
export function whyNotCovered(file: CaseFile, peers: readonly Member[] = []): string | null {
  const { precedent, rounds, state } = file;
  const hasPrecedent = precedent?.revokedAt === null && Date.parse(precedent.expiresAt) > Date.now();
  const mayHold = isRunning(state)
    ? rounds.length === 0 || hasPrecedent
    : hasPrecedent && precedentHolds(file);
  return (
    obstacleIn(file) ??
    (peers.some(isInDoubt) ? "its incident is not known to be benign" : null) ??
    (mayHold ? null : "no precedent with checks stands for it")
  );
}

/** A minor alert that has yet to get its first verdict is not, or a burst of them would block each other. */
function isInDoubt(member: Member): boolean {
  const { state, severity, last } = member;
  if (last === null) return isSevere(severity) || !isRunning(state);
  return verdictOf(member) !== "benign" || last.escalate;
}
