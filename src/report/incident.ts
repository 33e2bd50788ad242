// What is said of an incident: its summary, and a line in each member's thread. Code writes all of it.
import { isDeepStrictEqual } from "node:util";
import { isRunning, latestTimeline, type CaseFile } from "../domain/case.js";
import { jointChecklist } from "../domain/checklist.js";
import {
  caseList,
  verdictOf,
  worstVerdict,
  type Incident,
  type JointTimeline,
  type Standing,
} from "../domain/incident.js";
import { isFollower, type Summary } from "../domain/links.js";
import { clip, count, grouped, unique } from "../domain/text.js";
import { RANK } from "../domain/urgency.js";
import { VERDICTS, type Verdict } from "../domain/verdict.js";
import { progressText } from "./checklist.js";
import { STATE_WORDS } from "./wording.js";

const MOST = { values: 4, cases: 6, events: 10, characters: 240 };

type Edition = Omit<Summary, "number">;
type Member = Incident["members"][number];
type Kind = [name: string, test: (member: Member) => boolean];

/** Why the case is in its incident. Null if it is in none. */
export function tieText({ incidentId, links: { tie } }: CaseFile): string | null {
  if (incidentId === null || tie === null) return null;
  const why = "by" in tie ? `${tie.by.name} merged it` : `it shares the ${tie.value.kind} ${tie.value.name}`;
  return `Part of incident ${incidentId}: ${why} with case ${tie.caseId}.`;
}

/** The sentences that a member's thread has about its incident, the most important first. */
export function incidentText(file: CaseFile): string[] {
  const { links, verdict, incidentId } = file;
  return [
    verdict === "benign" &&
      links.against &&
      `This case is benign, but incident ${incidentId} is ${links.against}, and this clears no other case.`,
    tieText(file),
    isFollower(links) && "No model looked at this one. Reply for a full investigation.",
  ].flatMap((text) => text || []);
}

/** The parts of a case that both its incident's summary and its ticket are made from. */
export function toldOf(file: CaseFile): unknown[] {
  const { incidentId, state, version, needsPerson, alert, links } = file;
  return [incidentId, state, version, needsPerson, alert, links.checklist, latestTimeline(file)];
}

/** Whether a change to a member may call for a new summary. */
export function changesIncident(before: CaseFile, after: CaseFile): boolean {
  const shown = (file: CaseFile): unknown[] => {
    const { role, tie, checklist } = file.links;
    return [...toldOf(file), role, tie, checklist || file.summary?.checklist ? file.owner : null];
  };
  return after.incidentId !== null && !isDeepStrictEqual(shown(before), shown(after));
}

/** "version 2 of case 1; version 1 of cases 2–300" */
export function versionsText(covers: Summary["covers"]): string {
  return [...grouped(covers, ({ version }) => version)]
    .map(([version, same]) => `version ${version} of ${caseList(same.map(({ caseId }) => caseId))}`)
    .join("; ");
}

/** Its `verdict` gives the colour. Green tells people not to look, so it is null if there is more to see. */
export function headOf(members: readonly Standing[]): { verdict: Summary["verdict"]; label: string } {
  const verdict = worstVerdict(members);
  const isOpen = members.some(({ state }) => isRunning(state));
  const label = verdict === null ? "no verdict yet" : `${verdict}${isOpen ? " so far" : ""}`;
  return {
    verdict: verdict === "benign" && !members.every(isPlainBenign) ? null : verdict,
    label: `${label}, ${count(members.length, "alert")}`,
  };
}

export function summaryOf({ id, members }: Incident): Edition {
  const { verdict, label } = headOf(members);
  return {
    incidentId: id,
    verdict,
    title: `Incident ${id}: ${label}`,
    lines: [tiesLine(members), ...standingLines(members)].filter(Boolean),
    cases: gravestFirst(members).slice(0, MOST.cases).map(caseLine),
    events: timelineOf(members, MOST.events).events.map(({ at, text, inferred, caseIds }) => ({
      at,
      text: `${clip(text, 140)} (${clip(caseList(caseIds), 30)}${inferred ? ", time inferred" : ""})`,
    })),
    covers: members.flatMap(({ id: caseId, state, version }) =>
      state === "awaiting_approval" ? { caseId, version } : [],
    ),
  };
}

export function endedSummary(incidentId: number, title: string): Edition {
  return { incidentId, verdict: null, title, lines: [], cases: [], events: [], covers: [] };
}

function isPlainBenign(member: Standing): boolean {
  return verdictOf(member) === "benign" && !member.last?.escalate && member.needsPerson === null;
}

/** An approval covers members that the summary has no room for, so those with most to see are the ones shown. */
export function gravestFirst(members: readonly Member[]): Member[] {
  return members.toSorted((a, b) => weightOf(b) - weightOf(a));
}

function weightOf(member: Member): number {
  const { needsPerson, last, links, severity } = member;
  const gravity = ["suspicious", "malicious"].indexOf(verdictOf(member) ?? "") + 1;
  const signs = [
    Number(needsPerson !== null),
    gravity,
    Number(last?.escalate ?? 0),
    Number(!isFollower(links)),
  ];
  return [...signs, RANK[severity]].reduce((weight, sign) => weight * 4 + sign);
}

function tiesLine(members: readonly Member[]): string {
  const ties = members.flatMap(({ links: { tie } }) =>
    tie ? ("by" in tie ? `a merge by ${tie.by.name}` : `the ${tie.value.kind} ${tie.value.name}`) : [],
  );
  const all = unique(ties);
  const more = all.length > MOST.values ? ` and ${all.length - MOST.values} more` : "";
  return all.length > 0 ? `Tied by ${all.slice(0, MOST.values).join(", ")}${more}.` : "";
}

function standingLines(members: readonly Member[]): string[] {
  const endedAs = (verdict: Verdict | null): Kind => [
    verdict ?? "ended with no verdict",
    (member) => !isRunning(member.state) && verdictOf(member) === verdict,
  ];
  const kinds: Kind[] = [
    ...VERDICTS.map(endedAs),
    ["under way", ({ state }) => isRunning(state)],
    endedAs(null),
  ];
  const listed: Kind[] = [
    ["Needs a person", ({ needsPerson, state }) => needsPerson !== null && state !== "approved"],
    ["Escalated", ({ last, state }) => state === "awaiting_approval" && last?.escalate === true],
    ["Checked with no model", ({ links }) => links.role === "follows"],
    ["Approved", ({ state }) => state === "approved"],
  ];
  const counts = kinds.flatMap(([name, test]) => {
    const { length } = members.filter(test);
    return length > 0 ? `${length} ${name}` : [];
  });
  const lists = listed.flatMap(([name, test]) => {
    const ids = members.filter(test).map(({ id }) => id);
    return ids.length > 0 ? clip(`${name}: ${caseList(ids)}.`, MOST.characters) : [];
  });
  const checklist = jointChecklist(members);
  return [`${counts.join(", ")}.`, ...lists, checklist ? `${progressText(checklist)}.` : ""];
}

function caseLine(member: Member): string {
  const { id, title, headline, state } = member;
  const verdict = isRunning(state) ? null : verdictOf(member);
  const standing = verdict ? `${verdict}: ${headline}` : isRunning(state) ? "under way" : STATE_WORDS[state];
  return `Case ${id}, ${clip(title, 80)} · ${clip(standing, 100)}`;
}

/** The investigated alerts and the latest event are kept first, then the rest of those cases' Timelines. */
export function timelineOf(members: readonly Member[], most: number): JointTimeline {
  const all = members.flatMap(({ id, title, events, links }) => {
    const alerted = { at: new Date(links.at).toISOString(), text: title, isAlert: true, inferred: false };
    const own = events.some(({ isAlert }) => isAlert) ? events : [alerted, ...events];
    return own.map((event) => ({ ...event, id, rank: links.role === "own" ? Number(!event.isAlert) : 2 }));
  });
  const once = [...grouped(all, ({ at, text }) => `${at} ${text}`).values()]
    .flatMap((same) => {
      const [best] = same.toSorted((a, b) => a.rank - b.rank);
      return best ? { ...best, caseIds: same.map(({ id }) => id) } : [];
    })
    .sort((a, b) => a.at.localeCompare(b.at));
  const rankOf = (event: (typeof once)[number]): number => (event === once.at(-1) ? -1 : event.rank);
  const kept = new Set(once.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, most));
  return { events: once.filter((event) => kept.has(event)), leftOut: once.length - kept.size };
}
