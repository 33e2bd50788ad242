// The words that the report, the thread and the dashboard share.
import type { Alert } from "../domain/alert.js";
import {
  scanTotal,
  usageOf,
  type Approval,
  type Case,
  type CaseFile,
  type CaseState,
  type Reply,
} from "../domain/case.js";
import { runsOn, type CheckRun, type Precedent } from "../domain/checks.js";
import type { Statement } from "../domain/conclusion.js";
import { citedIds, findingLabel, type Finding } from "../domain/findings.js";
import { expertTitle } from "../domain/round.js";
import { count, dollars, oneLine } from "../domain/text.js";
import { timelineLabel, type Timeline, type TimelineEvent } from "../domain/timeline.js";

export const STATE_WORDS: Record<CaseState, string> = {
  queued: "Queued",
  investigating: "Investigating",
  awaiting_approval: "Awaiting approval",
  approved: "Approved",
  rejected: "Rejected",
  stopped: "Stopped",
  failed: "Failed",
};

export const NO_MODEL = "No model was used, only fixed rules.";

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** A case with no thread has told nobody, so it is not said to have been escalated. */
export function escalationOf({
  escalate,
  thread,
}: Pick<Case, "escalate"> & { thread?: object | null }): string | null {
  if (!escalate) return null;
  return thread === null ? "needs attention" : "escalated";
}

const INVITATION = /^Reply (?:with|here|in (?:the|this) thread)\b.*|,? or reply (?:with|here)\b[^.]*/;

/** The steps, without what only invites a reply. */
export function withoutInvitations(steps: readonly string[]): string[] {
  return steps.map((text) => text.replace(INVITATION, "")).filter(Boolean);
}

export function cutAlertNote(alert: Alert): string {
  return `The alert was cut: ${count(alert.cut, "character")} at its end went unread.`;
}

/** A score is rounded down, so that 0.899 is not shown as 0.90 beside the label for less than 0.9. */
function scoreText(score: number): string {
  return (Math.floor(score * 100 + 1e-9) / 100).toFixed(2);
}

export function findingGrade({ score }: Finding): string {
  return score === null ? findingLabel(score) : `${scoreText(score)} ${findingLabel(score)}`;
}

export function timelineGrade({ score }: Timeline): string {
  return `${scoreText(score)} ${timelineLabel(score)}`;
}

/** Follows a corrected time. The logged day is given only if it is another. */
export function correctionMark({ at, loggedAt }: TimelineEvent): string {
  if (loggedAt === undefined) return "";
  const { day, clock } = utcParts(loggedAt);
  return ` (corrected from ${day === utcParts(at).day ? "" : `${day} `}${clock})`;
}

export function finderOf(finding: Finding): string {
  return expertTitle(finding.expert);
}

export function bestFirst(findings: readonly Finding[]): Finding[] {
  const worth = (finding: Finding): number => (finding.verified ? (finding.score ?? 0.5) : -1);
  return findings.toSorted((a, b) => worth(b) - worth(a));
}

export function findingsById(file: CaseFile, ids: readonly string[]): Finding[] {
  return file.findings.filter((finding) => ids.includes(finding.id));
}

export function evidenceBehind(file: CaseFile, statement: Pick<Statement, "findingIds">): string[] {
  return citedIds(findingsById(file, statement.findingIds));
}

/** A dropped finding's claim and the reason for dropping it, neither repeating a quote that failed. */
export function droppedClaim(finding: Finding): { claim: string; reason: string } {
  const failed = finding.citations.filter((citation) => citation.basis === "failed");
  const invented = failed.map((citation) => oneLine(citation.quote)).filter((quote) => quote.length >= 4);
  const withoutInvented = (text: string): string =>
    invented.reduce((rest, quote) => rest.replaceAll(quote, "…"), oneLine(text));

  const reason = finding.problems.join("; ") || "its quotes are not in the logs";
  return { claim: withoutInvented(finding.claim), reason: withoutInvented(reason) };
}

export function replyVerb({ kind }: Reply): string {
  return { reply: "said", edit: "edited a reply", deletion: "deleted a reply" }[kind];
}

export function replyOutcome({ outcome, read }: Reply): string {
  return outcome?.text ?? (read ? "The Director read it." : "Not read yet.");
}

/** Each check of the version, as it came out when it last ran. */
export function latestRuns(file: CaseFile, version: number): CheckRun[] {
  const posted = runsOn(file, "conclusion", version);
  const rerun = runsOn(file, "recheck", version);
  return rerun.length > 0 ? rerun.slice(-posted.length) : posted;
}

export function precedentOrigin({ caseId, approvedBy, approvedAt }: Precedent): string {
  return `case ${caseId}, approved by ${approvedBy.name} on ${approvedAt.slice(0, 10)}`;
}

export function allHeldOrNot(runs: readonly CheckRun[]): string {
  const others = runs.filter(({ outcome }) => outcome !== "held").length;
  return others === 0
    ? "All passed."
    : `${others} of ${runs.length} did not pass, so this alert gets a full investigation.`;
}

/** What servers that bill by the byte have scanned, such as `1.5 GB`. Null when they have scanned nothing. */
export function scannedText({ scans }: CaseFile): string | null {
  if (scans.length === 0) return null;
  const megabytes = Math.ceil(scanTotal(scans, "bytes") / 2 ** 20);
  return megabytes < 1024 ? `${megabytes} MB` : `${(megabytes / 1024).toFixed(1)} GB`;
}

/** Null when no model was called and no scan was billed. */
export function costText(file: CaseFile): string | null {
  if (file.modelCalls.length + file.scans.length === 0) return null;
  const { costUsd } = usageOf(file);
  const unpriced = file.modelCalls.filter((call) => call.costUsd === null);
  const usedTokens = unpriced.some((call) => call.inputTokens + call.outputTokens > 0);
  const isPartial = usedTokens || (unpriced.length > 0 && unpriced.length === file.modelCalls.length);

  if (isPartial) return costUsd < 0.01 ? "cost unknown" : `at least ${dollars(costUsd)}`;
  return dollars(costUsd);
}

/** `2026-03-04` and `09:11:04Z`. */
export function utcParts(iso: string): { day: string; clock: string } {
  const time = new Date(iso);
  if (Number.isNaN(time.getTime())) return { day: "Unknown day", clock: "unknown time" };
  const [day = "", clock = ""] = time.toISOString().split("T");
  return { day, clock: `${clock.slice(0, 8)}Z` };
}

export function utcMinute(iso: string): string {
  const { day, clock } = utcParts(iso);
  return clock.endsWith("Z") ? `${day} ${clock.slice(0, 5)} UTC` : clock;
}

export function approvalText({ decision, version, by, inAdvance, at, withdrawnAt }: Approval): string {
  const how = inAdvance ? " in advance" : "";
  const given = `Version ${version} ${decision}${how} by ${by.name}, ${utcMinute(at)}`;
  return withdrawnAt === null ? `${given}.` : `${given}; no longer stands since ${utcMinute(withdrawnAt)}.`;
}
