import { type CaseFile, latestTimeline } from "../domain/case.js";
import { CHECKS } from "../domain/checks.js";
import { type Finding, isCredible } from "../domain/findings.js";
import type { TimelineDraft } from "../domain/team.js";
import { count } from "../domain/text.js";
import type { Gap } from "../domain/timeline.js";
import { failedCalls } from "./conclusion.js";
import { bodyOf, findingsOn, firstSentence, findingTime, topicOf } from "./topics.js";

type Event = TimelineDraft["events"][number];

/** How the sweep opens a claim about one event, as against one that sums up many. */
const EVENT_OPENING = /^at [\d: -]{8,19} UTC, /;

/** One event for each credible finding, at the logged time of what it quotes. Earlier events are kept. */
export function timeline(file: CaseFile): TimelineDraft {
  const kept = latestTimeline(file).events.map(({ inferred: _inferred, ...event }): Event => event);
  const placed = new Set(kept.flatMap(({ findingIds }) => findingIds));
  const added = file.findings
    .filter((finding) => isCredible(finding) && finding.kind === "positive" && !placed.has(finding.id))
    .flatMap((finding) => eventOf(file, finding));
  const events = [...kept, ...added].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));

  const gaps = gapsOf(file, events);
  const anchored = events.some(({ isAlert }) => isAlert);
  const byRule = file.findings
    .filter(isCredible)
    .every((finding) => finding.expert === CHECKS || topicOf(finding, file) !== null);
  return { events, gaps, score: scoreOf(events, anchored && byRule, gaps), summary: summaryOf(events) };
}

function eventOf(file: CaseFile, finding: Finding): Event[] {
  const at = findingTime(finding);
  if (at === undefined) return [];
  const findingIds = [finding.id];
  if (topicOf(finding, file) === null) return [{ at, text: finding.claim, findingIds, isAlert: false }];
  const body = bodyOf(finding);
  if (!EVENT_OPENING.test(body)) return [];
  const isAlert = findingsOn(file, "Alerted activity")[0] === finding;
  return [{ at, text: firstSentence(body.replace(EVENT_OPENING, "")), findingIds, isAlert }];
}

/** Below 0.5 unless the alerted record is in it and rules wrote it all, so that it cannot open the gate. */
function scoreOf(events: Event[], sound: boolean, gaps: Gap[]): number {
  if (events.length === 0) return 0;
  if (!sound) return 0.4;
  return gaps.length === 0 ? 0.75 : 0.6;
}

function summaryOf(events: Event[]): string {
  if (events.length === 0) return "No logged event could be placed.";
  return `${count(events.length, "logged event")} in order of time. Order alone does not show cause.`;
}

function gapsOf(file: CaseFile, events: Event[]): Gap[] {
  const gaps: Gap[] = [];
  if (!events.some(({ isAlert }) => isAlert)) {
    gaps.push({ kind: "evidential", text: "No event here was matched to the alert." });
  }
  if (failedCalls(file).length > 0) {
    gaps.push({ kind: "evidential", text: "Some queries failed, so events may be missing." });
  }
  if (events.length > 1 && events.at(-1)?.isAlert) {
    gaps.push({ kind: "temporal", text: "Nothing after the alerted activity has been placed." });
  }
  return gaps;
}
