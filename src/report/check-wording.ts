import type { CaseFile } from "../domain/case.js";
import { runsOn, type CheckRun, type Precedent } from "../domain/checks.js";
import { count } from "../domain/text.js";
import { utcMinute } from "./wording.js";

/** Each check of the version, as it came out when it last ran. */
export function latestRuns(file: CaseFile, version: number): CheckRun[] {
  const posted = runsOn(file, "conclusion", version);
  const rerun = runsOn(file, "recheck", version);
  return rerun.length > 0 ? rerun.slice(-posted.length) : posted;
}

/** When the version's checks run again. Null if they never were to. */
export function recheckPlan({ rechecks }: CaseFile, version: number): string | null {
  const times = rechecks.filter((recheck) => recheck.version === version).map(({ dueAt }) => dueAt);
  if (times.length === 0) return null;
  return `They run again ${count(times.length, "time")}, until ${utcMinute(times.at(-1) ?? "")}.`;
}

/** How the current version's later runs went, for the status card. Null before the first. */
export function recheckStanding(file: CaseFile): string | null {
  const last = runsOn(file, "recheck", file.version).at(-1);
  if (!last) return null;
  const allHeld = latestRuns(file, file.version).every(({ outcome }) => outcome === "held");
  return `${allHeld ? "Its checks still held" : "A check could not run"} at ${utcMinute(last.at)}.`;
}

export function precedentOrigin({ caseId, approvedBy, approvedAt }: Precedent): string {
  return `case ${caseId}, approved by ${approvedBy.name} on ${approvedAt.slice(0, 10)}`;
}

export function allHeldOrNot(runs: readonly CheckRun[]): string {
  const others = runs.filter(({ outcome }) => outcome !== "held").length;
  return others === 0
    ? "All held."
    : `${others} of ${runs.length} did not hold, so the precedent is set aside.`;
}
