// The report that closes an incident, or a malicious case that is in none. Code writes all of it.
import { currentConclusion, type CaseFile } from "../domain/case.js";
import { jointChecklist } from "../domain/checklist.js";
import { withoutIds } from "../domain/ids.js";
import { caseList, type Incident } from "../domain/incident.js";
import { isFollower } from "../domain/links.js";
import type { Post } from "../domain/outbox.js";
import { grouped } from "../domain/text.js";
import { requestText } from "./actions.js";
import { markText, ownerText, progressText } from "./checklist.js";
import { writeDocument, type Entry, type Part } from "./document.js";
import { gravestFirst, summaryOf, timelineOf } from "./incident.js";
import { sectionPart } from "./markdown-sections.js";
import { prose } from "./markdown-text.js";
import { RANK } from "./ranks.js";
import { sectionsOf } from "./sections.js";
import { rankAt } from "./shed.js";
import { approvalText, utcMinute, utcParts } from "./wording.js";

const MOST_EVENTS = 60;

/** `files` are all the members, and `first` holds the summary. `incident` is null for a case in none. */
export function finalReport(
  first: CaseFile,
  files: readonly CaseFile[],
  incident: Incident | null,
  closedAt: string,
): Post {
  const name = `${incident ? "Incident" : "Case"} ${first.id}`;
  const checklist = jointChecklist(files);
  const inCases = (ids: number[]): string => (incident ? ` (${caseList(ids)})` : "");
  /** What several cases say alike is said once. */
  const ofAll = (said: (file: CaseFile) => string[]): string[] => {
    const all = files.flatMap((file) => said(file).map((text) => ({ text, id: file.id })));
    return [...grouped(all, ({ text }) => text)].map(
      ([text, same]) => text + inCases(same.map(({ id }) => id)),
    );
  };
  const steps = (checklist?.steps ?? []).map(
    ({ text, mark, caseIds }) => `${text}${inCases(caseIds)} · ${mark ? markText(mark) : "Not done"}`,
  );

  const markdown = writeDocument(`${name}, final report: ${prose(first.alert.title, 160)}`, [
    { title: null, entries: [{ rank: RANK.verdict, markdown: `Closed ${utcMinute(closedAt)}.` }] },
    { title: "What happened", entries: entries(RANK.limits, happenings(files, incident)) },
    timelinePart(first, incident),
    {
      title: "What was done",
      aside: checklist ? prose(`${progressText(checklist)}, ${ownerText(checklist)}`, 300) : undefined,
      entries: entries(RANK.verdict, [...steps, ...ofAll(actionsIn), ...ofAll(answersIn)], 0),
    },
    {
      title: "Approvals",
      entries: entries(
        RANK.verdict,
        ofAll(({ approvals }) => approvals.map(approvalText)),
      ),
    },
  ]);
  const filename = `${name.toLowerCase().replace(" ", "-")}-final-${closedAt.replace(/[-:.]/g, "")}.md`;
  return { kind: "final", filename, title: `${name} final report`, markdown };
}

/** Each line matters `fade` times less than the one before. */
function entries(rank: number, lines: readonly string[], fade = 1): Entry[] {
  return lines.map((line, index) => ({
    rank: rankAt(rank, index * fade),
    markdown: `- ${prose(line, 1500)}`,
  }));
}

function happenings(files: readonly CaseFile[], incident: Incident | null): string[] {
  const byId = new Map(files.map((file) => [file.id, file]));
  const ordered = incident ? gravestFirst(incident.members).flatMap(({ id }) => byId.get(id) ?? []) : files;
  const told = ordered.flatMap((file) => {
    const conclusion = isFollower(file.links) ? undefined : currentConclusion(file);
    if (!conclusion) return [];
    const { verdict, headline, summary } = conclusion;
    return withoutIds(`Case ${file.id}, ${file.alert.title} · ${verdict}: ${headline}. ${summary}`, file);
  });
  return [...(incident ? summaryOf(incident).lines : []), ...told];
}

function timelinePart(first: CaseFile, incident: Incident | null): Part {
  if (!incident) {
    const own = sectionsOf(first, currentConclusion(first)).find(({ name }) => name === "timeline");
    return own ? sectionPart(first, own) : { title: null, entries: [] };
  }
  const { events, leftOut } = timelineOf(incident.members, MOST_EVENTS);
  const lines = events.map(({ at, text, inferred, caseIds }) => {
    const { day, clock } = utcParts(at);
    return `${day} ${clock}${inferred ? " (inferred)" : ""} ${text} (${caseList(caseIds)})`;
  });
  const aside = leftOut > 0 ? `${leftOut} more are in the cases' own reports` : undefined;
  return { title: "Timeline", aside, entries: entries(RANK.facts, lines) };
}

/** What came of each action that was confirmed. */
function answersIn(file: CaseFile): string[] {
  return file.actions.flatMap((action) =>
    action.requests.flatMap((request) =>
      request.state === "open" ? [] : requestText(file, action, request),
    ),
  );
}

/** Only entries in a person's name, since the Director can write any other. */
function actionsIn({ journal }: CaseFile): string[] {
  return journal.flatMap(({ type, author, at, text }) =>
    type === "action" && author ? `${author.name}, ${utcMinute(at)}: ${text}` : [],
  );
}
