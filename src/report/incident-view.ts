// An incident's page is made from the members that the viewer may see, as if there were no others.
import { isSameValue, verdictOf, type Incident, type JointTimeline } from "../domain/incident.js";
import { keyOf, type Summary } from "../domain/links.js";
import { grouped, unique } from "../domain/text.js";
import type { Verdict } from "../domain/verdict.js";
import { gravestFirst, summaryOf, timelineOf } from "./incident.js";
import { signalOf, type Signal } from "./signal.js";

const MOST_EVENTS = 60;

type Member = Pick<
  Incident["members"][number],
  "id" | "title" | "headline" | "state" | "version" | "severity"
>;

export interface IncidentView extends Pick<Summary, "title" | "verdict" | "lines" | "covers"> {
  id: number;
  members: (Member & { verdict: Verdict | null; signal: Signal })[];
  ties: { kind: string; name: string; caseIds: number[] }[];
  timeline: JointTimeline;
}

export function viewOf(incident: Incident): IncidentView {
  const { title, verdict, lines, covers } = summaryOf(incident);
  const members = gravestFirst(incident.members).map((member) => {
    const { id, headline, state, version, severity } = member;
    const own = { verdict: verdictOf(member), escalate: member.last?.escalate ?? false, concerns: 0 };
    const signal = signalOf({ ...member, ...own });
    return { id, title: member.title, headline, state, version, severity, verdict: own.verdict, signal };
  });
  const timeline = timelineOf(incident.members, MOST_EVENTS);
  return { id: incident.id, title, verdict, lines, covers, members, ties: tiesOf(incident), timeline };
}

/** The rare values that members share, and people's merges. The widest come first. */
function tiesOf({ members }: Incident): IncidentView["ties"] {
  const rare = new Set(members.flatMap(({ links }) => links.rare));
  const named = members.flatMap(({ id, links }) => links.values.map((value) => ({ id, value })));
  const shared = [...grouped(named, ({ value }) => keyOf(value))].flatMap(([key, same]) => {
    const tying = (same.find(({ value }) => value.realm) ?? same[0])?.value;
    if (!tying || !rare.has(key)) return [];
    const caseIds = same.flatMap(({ id, value }) => (isSameValue(value, tying) ? id : []));
    return { kind: tying.kind, name: tying.name, caseIds };
  });
  const ids = new Set(members.map(({ id }) => id));
  const merges = members.flatMap(({ id, links: { tie } }) =>
    tie && "by" in tie && ids.has(tie.caseId) ? { name: tie.by.name, caseIds: [id, tie.caseId] } : [],
  );
  const merged = [...grouped(merges, ({ name }) => name)].map(([name, same]) => ({
    kind: "merged by",
    name,
    caseIds: unique(same.flatMap(({ caseIds }) => caseIds)),
  }));
  return [...shared, ...merged]
    .filter(({ caseIds }) => caseIds.length > 1)
    .sort((a, b) => b.caseIds.length - a.caseIds.length);
}
