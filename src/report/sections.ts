// What a conclusion says, and in which order. The thread, the report and the dashboard only draw it.
import { latestTimeline, type CaseFile, type Reply } from "../domain/case.js";
import { runsOn, type CheckRun } from "../domain/checks.js";
import type { Conclusion, Statement } from "../domain/conclusion.js";
import { expertTitle } from "../domain/round.js";
import { count, unique } from "../domain/text.js";
import { clockText, type Timeline, type TimelineEvent } from "../domain/timeline.js";
import { actionLines } from "./actions.js";
import { incidentText } from "./incident.js";
import { employeeText, factText, openProposal } from "./people.js";
import { MESSAGE_RANK, RANK } from "./ranks.js";
import { rankAt, type Ranked } from "./shed.js";
import {
  allHeldOrNot,
  capitalised,
  latestRuns,
  precedentOrigin,
  timelineGrade,
  utcMinute,
  withoutInvitations,
} from "./wording.js";

/** All of its text is untrusted, except `lead`. */
type Content =
  | ({ kind: "statement"; lead?: string } & Statement)
  | { kind: "event"; event: TimelineEvent }
  | { kind: "check"; run: CheckRun }
  | { kind: "revision"; directive: string; answer: string }
  | { kind: "reply"; reply: Reply };

/** An `isExtra` point is left out of Slack, which shows it elsewhere. */
export type Point = Content & Ranked & { isExtra?: boolean };

export interface Section {
  name: keyof typeof SECTIONS;
  title: string;
  /** Its rank in the conclusion's message. Without one it is a press away, under Details. */
  inMessage?: number;
  /** A few words beside the title. */
  aside?: string;
  points: Point[];
  /** A sentence or two of ours, under the points. */
  note?: string;
}

const SECTIONS = {
  heldBack: { title: "Why this is not called", inMessage: MESSAGE_RANK.heldBack },
  incident: { title: "Incident", inMessage: MESSAGE_RANK.concerns },
  testimony: { title: "Vouched for", inMessage: MESSAGE_RANK.people },
  knownFacts: { title: "Taken into account", inMessage: MESSAGE_RANK.people },
  employee: { title: "The employee", inMessage: MESSAGE_RANK.people },
  director: { title: "The Director's verdict", inMessage: MESSAGE_RANK.people },
  nextSteps: { title: "What to do", inMessage: MESSAGE_RANK.steps },
  concerns: { title: "Other concerns", inMessage: MESSAGE_RANK.concerns },
  caveats: { title: "Caveats", inMessage: MESSAGE_RANK.caveats },
  checks: { title: "This is wrong if", inMessage: MESSAGE_RANK.checks },
  doubt: { title: "Could be wrong", inMessage: MESSAGE_RANK.doubt },
  replies: { title: "Replies", inMessage: MESSAGE_RANK.replies },
  actions: { title: "Actions" },
  facts: { title: "Facts" },
  timeline: { title: "Timeline" },
  notSeen: { title: "Not seen" },
  challenge: { title: "Challenge" },
  precedent: { title: "Precedent" },
};

/** Those that have something to say. With no conclusion, they hold what is known so far. */
export function sectionsOf(file: CaseFile, conclusion: Conclusion | undefined): Section[] {
  const timeline = conclusion?.timeline ?? latestTimeline(file);
  const version = conclusion?.version ?? file.version;
  const isShown = ({ number }: Reply): boolean =>
    conclusion?.testimony?.some(({ reply }) => reply === number) ?? false;
  return [
    {
      ...section("heldBack", sentences(RANK.limits, conclusion?.heldBack)),
      title: `${SECTIONS.heldBack.title} ${conclusion?.proposed ?? "benign"}`,
    },
    section("incident", sentences(RANK.limits, incidentText(file))),
    ...peopleSections(file, conclusion),
    section("nextSteps", steps(file, conclusion?.nextSteps)),
    section(
      "actions",
      sentences(
        RANK.nextSteps,
        file.actions.flatMap((action) => actionLines(file, action)),
      ),
    ),
    section("concerns", statements(RANK.concerns, conclusion?.otherConcerns)),
    section("caveats", sentences(RANK.limits, conclusion?.caveats)),
    section("facts", statements(RANK.facts, conclusion?.facts)),
    checksSection(file, version, conclusion?.wrongIf.length ? latestRuns(file, version) : []),
    timelineSection(timeline),
    notSeenSection(file, conclusion, timeline),
    challengeSection(conclusion),
    repliesSection(file.replies, (reply) => reply.outcome?.version === version && !isShown(reply)),
  ].filter(({ points }) => points.length > 0);
}

function peopleSections(file: CaseFile, conclusion: Conclusion | undefined): Section[] {
  const { testimony = [], knownFacts = [], director } = conclusion ?? {};
  const proposal = openProposal(file, conclusion);
  const proposed = proposal ? [`An approver can ask ${proposal.email} whether it was them.`] : [];
  const own = director ? [`${capitalised(director.verdict)}: ${director.headline}. ${director.summary}`] : [];
  return [
    section(
      "testimony",
      sentences(RANK.limits, testimony.map(({ by, text }) => `${by.name}: “${text}”`).reverse()),
    ),
    section("knownFacts", sentences(RANK.limits, knownFacts.map(factText))),
    section("employee", sentences(RANK.limits, [...proposed, ...employeeText(file)])),
    section("director", sentences(RANK.limits, own)),
  ];
}

/** Those of the conclusion's message. */
export function messageSections(file: CaseFile, conclusion: Conclusion): Section[] {
  const sections = sectionsOf(file, conclusion).filter(({ inMessage }) => inMessage !== undefined);
  return [...sections, section("doubt", mainDoubt(conclusion))];
}

/** What a verdict with no checks may be wrong about. An objection that led to no revision still stands. */
function mainDoubt({ wrongIf, heldBack, setBy, objections, revisions, notSeen }: Conclusion): Point[] {
  if (wrongIf.length + heldBack.length > 0 || setBy) return [];
  return revisions.length === 0 && objections.length > 0
    ? sentences(RANK.objections, objections.slice(0, 1))
    : sentences(RANK.notSeen, notSeen.slice(0, 1), "Not seen");
}

/** How the checks of the precedent came out, which ran before anything else. */
export function precedentSection(file: CaseFile): Section {
  if (!file.precedent) return section("precedent", []);
  const runs = runsOn(file, "precedent", 1);
  const whole = section("precedent", checks(RANK.precedent, runs));
  return { ...whole, aside: precedentOrigin(file.precedent), note: allHeldOrNot(runs) };
}

/** The newest are kept longest. Those that were not answered here are extra. */
export function repliesSection(replies: readonly Reply[], isAnswered: (reply: Reply) => boolean): Section {
  const points = replies.map((reply): Point => {
    const newer = replies.filter(
      (other) => other.number > reply.number && isAnswered(other) >= isAnswered(reply),
    );
    return { kind: "reply", reply, rank: rankAt(RANK.replies, newer.length), isExtra: !isAnswered(reply) };
  });
  return section("replies", points);
}

export function inThread({ points }: Section): Point[] {
  return points.filter(({ isExtra }) => !isExtra);
}

function section(name: Section["name"], points: Point[]): Section {
  return { name, ...SECTIONS[name], points };
}

function sentences(rank: number, texts: readonly string[] = [], lead?: string): Point[] {
  return texts.map((text, index) => ({
    kind: "statement",
    lead,
    text,
    findingIds: [],
    rank: rankAt(rank, index),
  }));
}

/** A case with no thread has nowhere to reply, whoever wrote the step. */
function steps({ thread }: CaseFile, texts: readonly string[] = []): Point[] {
  const possible = thread ? texts : withoutInvitations(texts);
  return possible.flatMap((text) => sentences(RANK.nextSteps, [text]));
}

function statements(rank: number, all: readonly Statement[] = []): Point[] {
  return all.map((statement, index) => ({ kind: "statement", ...statement, rank: rankAt(rank, index / 2) }));
}

function checks(rank: number, runs: readonly CheckRun[]): Point[] {
  return runs.map((run, index) => ({ kind: "check", run, rank: rankAt(rank, index) }));
}

function extra(points: Point[]): Point[] {
  return points.map((point) => ({ ...point, isExtra: true }));
}

function checksSection(file: CaseFile, version: number, runs: CheckRun[]): Section {
  const allHeld = runs.every(({ outcome }) => outcome === "held");
  const toCome = file.rechecks.filter((recheck) => recheck.version === version && recheck.state !== "done");
  const last = toCome.at(-1);
  const plan = last && `They run again ${count(toCome.length, "time")}, until ${utcMinute(last.dueAt)}.`;
  const note = [allHeld && "✓ Automatic checks ruled this out.", plan].filter(Boolean).join(" ");
  return { ...section("checks", checks(RANK.facts, runs)), note };
}

/** The events nearest to the alert are kept longest. */
function timelineSection(timeline: Timeline): Section {
  const alertIndex = Math.max(
    0,
    timeline.events.findIndex((event) => event.isAlert),
  );
  const events = timeline.events.map((event, index): Point => {
    const rank = index === alertIndex ? RANK.facts : rankAt(RANK.timeline, Math.abs(index - alertIndex));
    return { kind: "event", event, rank };
  });
  const summary = sentences(RANK.timeline, events.length > 0 ? [timeline.summary] : [], "In short");
  const gaps = timeline.gaps.flatMap(({ kind, text }, index) =>
    sentences(rankAt(RANK.gaps, index), [text], `Gap (${kind})`),
  );
  const clocks = (timeline.clocks ?? []).map((clock): Point => ({
    kind: "statement",
    text: clockText(clock),
    findingIds: clock.findingIds,
    rank: RANK.facts,
  }));
  const whole = section("timeline", [...extra(summary), ...clocks, ...events, ...extra(gaps)]);
  return events.length > 0 ? { ...whole, aside: timelineGrade(timeline) } : whole;
}

function notSeenSection(file: CaseFile, conclusion: Conclusion | undefined, { gaps }: Timeline): Section {
  const unseen = unique([...(conclusion?.notSeen ?? []), ...gaps.map((gap) => gap.text)]);
  const blind = conclusion?.blindSpots.filter((text) => !unseen.includes(text));
  const points = [unseen, blind, expertFailures(file)].flatMap((texts) => sentences(RANK.notSeen, texts));
  return section("notSeen", points);
}

function expertFailures(file: CaseFile): string[] {
  return file.rounds.flatMap(({ number, answers }) => {
    const lastAnswers = new Map(answers.map((answer) => [answer.expert, answer.failure]));
    return [...lastAnswers].flatMap(([expert, failure]) =>
      failure === null ? [] : [`${expertTitle(expert)} could not answer in round ${number}: ${failure}`],
    );
  });
}

function challengeSection(conclusion: Conclusion | undefined): Section {
  const objections = sentences(RANK.objections, conclusion?.objections, "Objection");
  const revisions = (conclusion?.revisions ?? []).map((revision, index): Point => ({
    kind: "revision",
    ...revision,
    rank: rankAt(RANK.revisions, index * 2),
  }));
  return section("challenge", [...objections, ...revisions]);
}
