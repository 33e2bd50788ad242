// The alert, the Journal, the findings and the Timeline as roles read them. Each view is bounded, so a prompt
// stops growing however long the case runs.
import { latestTimeline, type CaseFile } from "../../domain/case.js";
import type { ConclusionDraft } from "../../domain/conclusion.js";
import { findingLabel, isBlindSpot, isCredible, type Finding } from "../../domain/findings.js";
import { PRIORITIES, type JournalEntry } from "../../domain/journal.js";
import { count, oneLine, unique } from "../../domain/text.js";
import { clockText, timelineLabel } from "../../domain/timeline.js";
import { withoutInjected } from "../../evidence/injection.js";
import { MOST } from "./bounds.js";
import { dataSection, fence, keepWithin, section, TITLES } from "./layout.js";

/** Follows a finding's other traits. */
export function outsiderWarning({ citations }: Finding): string {
  return citations.some(({ outsider }) => outsider) ? "; quotes text that an outsider can write" : "";
}

export function alertSection({ alert }: CaseFile): string {
  const cut = alert.cut > 0 ? `\nThe last ${count(alert.cut, "character")} were cut off.` : "";
  return section(TITLES.alert, fence("alert", alert.text) + cut);
}

/** Past its budget the view drops old low-priority entries first, and never a person's. */
export function journalSection({ journal }: CaseFile): string {
  const byRoles = journal.filter((entry) => entry.author === null);
  const kept = new Set(
    keepWithin(byRoles, MOST.journal, {
      size: (entry) => entryLine(entry).length,
      rank: (entry, index) => PRIORITIES.indexOf(entry.priority) * journal.length + index,
    }),
  );
  const lines = journal.filter((entry) => entry.author !== null || kept.has(entry)).map(entryLine);
  const dropped = byRoles.length - kept.size;
  const notice =
    dropped > 0 ? [`(${count(dropped, "older entry", "older entries")} of lower priority not shown)`] : [];
  return dataSection("Journal", "journal", [...notice, ...lines]);
}

function entryLine({ round, author, type, priority, text, citations, followUps }: JournalEntry): string {
  const who = author ? `${author.name} (a person)` : `${type}, ${priority}`;
  const cited = citations.length > 0 ? ` [${citations.join(", ")}]` : "";
  const next = followUps.length > 0 ? ` Follow up: ${followUps.join("; ")}` : "";
  return oneLine(`Round ${round}, ${who}: ${text}${cited}${next}`);
}

export function openingSection({ findings }: CaseFile): string {
  const lines = findings
    .filter((finding) => finding.opening && finding.verified && !isBlindSpot(finding))
    .map((finding) => {
      const { id, expert, claim } = finding;
      return `${id} (${expert}${outsiderWarning(finding)}) ${withoutInjected(claim, findings)}`;
    });
  return dataSection(
    "The opening: findings that code made by following the alert's values",
    "opening",
    lines,
  );
}

/** Claims only: no quotes, and nothing that failed the citation check or the Review. */
export function findingsSection(title: string, findings: readonly Finding[]): string {
  const credible = findings
    .filter(isCredible)
    .map((finding) => ({ ...finding, claim: withoutInjected(finding.claim, findings) }));
  const latest = credible.at(-1)?.round;
  const kept = keepWithin(credible, MOST.credibleFindings, {
    size: (finding) => findingLine(finding).length,
    rank: (finding, index) => Number(finding.round === latest) + (finding.score ?? 0) + index / 1e6,
  });
  const dropped = credible.length - kept.length;
  const notice = dropped > 0 ? [`(${count(dropped, "older finding")} with lower scores not shown)`] : [];
  return dataSection(title, "findings", [...notice, ...kept.map(findingLine)]) || section(title, "None.");
}

function findingLine(finding: Finding): string {
  const { id, expert, round, score, kind, claim, citations, control } = finding;
  const times = unique(
    citations.flatMap((citation) => citation.times.map((time) => `${time.slice(0, 19)}Z`)),
  ).sort();
  const shownTimes = times.length > 4 ? `${times[0]} to ${times.at(-1)}` : times.join(", ");
  const quotesRecord = citations.some((citation) => citation.basis === "primary");
  const unnamed = unique(citations.flatMap(({ action }) => action ?? [])).filter(
    (name) => !claim.includes(name),
  );
  const traits = [
    `${expert === "critic" ? "missed point" : expert}, round ${round}`,
    `${score?.toFixed(2)} ${findingLabel(score)}`,
    kind === "absence" ? "absence" : !quotesRecord && "computed, quotes no record",
    control?.proven && "the source was recording",
    unnamed.length > 0 && `events: ${unnamed.join(", ")}`,
    shownTimes && `logged ${shownTimes}`,
  ];
  return `${id} (${traits.filter(Boolean).join("; ")}${outsiderWarning(finding)}) ${claim}`;
}

export function timelineSection(title: string, file: CaseFile): string {
  if (!file.rounds.some((round) => round.timeline !== null)) return "";
  const { summary, score, events, gaps, clocks = [] } = latestTimeline(file);
  const safe = (text: string): string => withoutInjected(text, file.findings);
  return dataSection(title, "timeline", [
    `${score.toFixed(2)} ${timelineLabel(score)}. ${safe(summary)}`,
    ...clocks.map((clock) => `${clockText(clock)} [${clock.findingIds.join(", ")}]`),
    ...events.map((event) => {
      const marks = `${event.inferred ? " (inferred)" : ""}${event.isAlert ? " ALERT" : ""}`;
      const logged = event.loggedAt ? ` (corrected from ${event.loggedAt})` : "";
      return `${event.at.slice(0, 19)}Z${marks} ${safe(event.text)}${logged} [${event.findingIds.join(", ")}]`;
    }),
    ...gaps.map((gap) => `Gap (${gap.kind}): ${safe(gap.text)}`),
  ]);
}

export function draftSection(title: string, draft: ConclusionDraft): string {
  const json = JSON.stringify(draft, (_name, value: unknown) =>
    Array.isArray(value) && value.length > MOST.draftItems
      ? [value.slice(0, MOST.draftItems), `(${value.length - MOST.draftItems} more left out)`].flat()
      : value,
  );
  return dataSection(title, "draft", [json]);
}

export function reviewSection({ rounds, findings }: CaseFile): string {
  const round = rounds.findLast(({ review }) => review !== null);
  if (!round) return "";
  const failures = round.answers.flatMap(({ failure }) => failure ?? []);
  return dataSection(`Review of round ${round.number}`, "review", [
    withoutInjected(round.review ?? "", findings),
    ...failures,
  ]);
}
