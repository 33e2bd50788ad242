// Whether the parts of a case still hold: a version of the conclusion, a round, the checks.
import { isRunning, openRound, type CaseFile } from "../domain/case.js";
import { runsOn } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import type { Round } from "../domain/round.js";
import { count } from "../domain/text.js";
import { stepsToTick } from "./checklist.js";
import { signalOf, verdictLabel, type Colour } from "./signal.js";
import { approvalText, latestRuns, utcMinute } from "./wording.js";

export interface Standing {
  /** White once the version is rejected or replaced. */
  colour: Colour;
  /** The verdict and the headline. */
  title: string;
  /** Why the version no longer stands. Null while it does. */
  warning: string | null;
  /** Who decided, and when. */
  decisions: string[];
  canBeDecided: boolean;
  /** What approving does. Null unless it can be decided. */
  approving: string | null;
  /** Why a person must look. */
  needsPerson: string | null;
}

export function standingOf(file: CaseFile, conclusion: Conclusion): Standing {
  const { version, headline } = conclusion;
  const isCurrent = version === file.version;
  const label = verdictLabel(file, conclusion);
  const rejected = file.state === "rejected" ? "A person rejected this verdict." : null;
  const canBeDecided = isCurrent && file.state === "awaiting_approval";
  const { colour, waitsFor } = signalOf(file);
  return {
    colour: isCurrent ? colour : "white",
    title: headline.trim() === "" ? label : `${label}: ${headline}`,
    warning: isCurrent ? rejected : `This is version ${version}, which no longer stands.`,
    decisions: file.approvals.filter((approval) => approval.version === version).map(approvalText),
    canBeDecided,
    approving: canBeDecided ? approvingText(file, conclusion) : null,
    needsPerson: isCurrent && waitsFor === "person" ? file.needsPerson : null,
  };
}

function approvingText(file: CaseFile, conclusion: Conclusion): string {
  const { onApproval, wrongIf, nextSteps } = conclusion;
  const staysOpen = stepsToTick(file, conclusion).length > 0;
  const days = wrongIf.length > 0 ? (onApproval?.precedentDays ?? 0) : 0;
  const effects = [
    staysOpen ? "starts a checklist" : "closes the case",
    onApproval?.callsWebhook && "calls your webhook",
    days > 0 && `reuses these checks on this rule's alerts for ${count(days, "day")}`,
  ].flatMap((effect) => effect || []);
  const next = staysOpen ? " The case closes once that is done." : " The steps are left to you.";
  const does = new Intl.ListFormat("en-GB").format(effects);
  return `Approving (or ✅) ${does}.${nextSteps.length > 0 ? next : ""}`;
}

/** False for a round that is closed, or that a stop, a failure or a later version cut short. */
export function isUnderWay(file: CaseFile, round: Round): boolean {
  return isRunning(file.state) && openRound(file)?.number === round.number;
}

/** How the current version's checks went when they ran again. Null until they have. */
export function recheckStanding(file: CaseFile): string | null {
  const last = runsOn(file, "recheck", file.version).at(-1);
  if (!last) return null;
  const allHeld = latestRuns(file, file.version).every(({ outcome }) => outcome === "held");
  return `${allHeld ? "Its checks passed again" : "A check could not run"} at ${utcMinute(last.at)}.`;
}
