import type { CaseFile, Reply } from "../../domain/case.js";
import { precedentHolds } from "../../domain/checks.js";
import type { Conclusion, Statement } from "../../domain/conclusion.js";
import { unique } from "../../domain/text.js";
import type { Timeline } from "../../domain/timeline.js";
import { rankAt } from "../../report/shed.js";
import {
  NO_MODEL,
  cutAlertNote,
  evidenceBehind,
  timelineGrade,
  utcParts,
  verdictLine,
} from "../../report/wording.js";
import { buttonRow, decisionButtons, evidenceButton } from "./actions.js";
import { wrongIfGroup } from "./checks.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group } from "./layout.js";
import { LIMITS } from "./limits.js";
import { mentionOf } from "./mention.js";
import { repliesGroup } from "./replies.js";
import { verdictSignal } from "./signal.js";
import { bold, evidenceMark, inline, italic, type Phrase } from "./spans.js";

const RANK = {
  limits: 1,
  concerns: 1,
  nextSteps: 2,
  replies: 2,
  facts: 2,
  notSeen: 2.5,
  timeline: 3,
  challenge: 3.5,
};

export function conclusionMessage(file: CaseFile, conclusion: Conclusion, onCall: string | null): Message {
  const { version, verdict, escalate, setBy } = conclusion;
  const evidence = evidenceButton(file.id, { kind: "conclusion", version });
  const cited = ({ text, findingIds }: Statement): Phrase[] => [
    inline(text, 400),
    ...evidenceMark(evidenceBehind(file, { findingIds })),
  ];

  return fitMessage({
    header: inline(`${verdictSignal(verdict, escalate).character} ${verdictLine(conclusion)}`, LIMITS.header),
    mention: conclusion.ping ? mentionOf(onCall) : undefined,
    groups: [
      opening(file, conclusion),
      list("Why this is not called benign", RANK.limits, conclusion.heldBack.map(sentence)),
      list("Caveats", RANK.limits, conclusion.caveats.map(sentence)),
      list("⚠️ Other concerns", RANK.concerns, conclusion.otherConcerns.map(cited)),
      list("Facts", RANK.facts, conclusion.facts.map(cited)),
      wrongIfGroup(file, conclusion, RANK.facts),
      timelineGroup(conclusion.timeline),
      notSeenGroup(conclusion),
      challengeGroup(conclusion),
      repliesGroup(repliesFor(file, version), RANK.replies),
      list("Next steps", RANK.nextSteps, conclusion.nextSteps.map(sentence)),
      { items: [item("small", ESSENTIAL, ...howToDecide(conclusion))] },
    ],
    controls: [buttonRow(setBy ? [evidence] : [...decisionButtons(file.id, version), evidence])],
    whenShortened: "Shortened to fit. The report in this thread has more.",
  });
}

/** Those that this version answers, and those that one of its rounds took up. */
function repliesFor(file: CaseFile, version: number): Reply[] {
  const rounds = file.rounds.filter((round) => round.version === version).map((round) => round.number);
  return file.replies.filter(({ outcome }) => {
    if (outcome === null) return false;
    return outcome.version === version || (outcome.round !== null && rounds.includes(outcome.round));
  });
}

function opening(file: CaseFile, conclusion: Conclusion): Group {
  const identity = `Case ${file.id} · version ${conclusion.version}`;
  const notes = [
    ...(conclusion.escalate ? ["escalated"] : []),
    ...(conclusion.mode === "sweep" && !conclusion.setBy ? [NO_MODEL] : []),
    ...(file.precedent && precedentHolds(file) ? [`precedent: case ${file.precedent.caseId}`] : []),
    ...(file.alert.cut > 0 ? [cutAlertNote(file.alert)] : []),
  ];
  return {
    items: [
      item("line", ESSENTIAL, inline(conclusion.summary, 1200)),
      item("small", ESSENTIAL, [identity, ...notes].join(" · ")),
    ],
  };
}

function sentence(text: string): Phrase[] {
  return [inline(text, 300)];
}

function list(title: string, rank: number, entries: Phrase[][]): Group {
  return { title: [bold(title)], items: bullets(rank, entries), most: 6 };
}

/** The events nearest to the alert are kept longest. */
function timelineGroup(timeline: Timeline): Group {
  const days = unique(timeline.events.map((event) => utcParts(event.at).day));
  const alertIndex = Math.max(
    0,
    timeline.events.findIndex((event) => event.isAlert),
  );
  const items = timeline.events.map((event, index) => {
    const { day, clock } = utcParts(event.at);
    const when = `${event.inferred ? "about " : ""}${days.length > 1 ? `${day} ` : ""}${clock}`;
    const rank = index === alertIndex ? RANK.facts : rankAt(RANK.timeline, Math.abs(index - alertIndex));
    return item(
      "bullet",
      rank,
      bold(when),
      " ",
      event.isAlert ? bold("🚨 Alert: ") : "",
      inline(event.text, 240),
    );
  });
  const details = [...(days.length === 1 ? days : []), timelineGrade(timeline)];
  return { title: [bold("Timeline"), ` · ${details.join(" · ")}`], items, most: 8 };
}

function notSeenGroup({ notSeen, timeline, blindSpots }: Conclusion): Group {
  const unseen = unique([...notSeen, ...timeline.gaps.map((gap) => gap.text)]);
  const blind = blindSpots.filter((text) => !unseen.includes(text));
  const items = [
    ...bullets(RANK.notSeen, unseen.map(sentence)),
    ...bullets(
      RANK.notSeen,
      blind.map((text) => ["Blind spot: ", inline(text, 240)]),
    ),
  ];
  return { title: [bold("Not seen")], items, most: 7 };
}

/** The answered directives say more than the objections behind them, which are in the report. */
function challengeGroup({ objections, revisions }: Conclusion): Group {
  const answered = revisions.map(({ directive, answer }) => [
    italic(inline(directive, 200)),
    " → ",
    inline(answer, 280),
  ]);
  return {
    ...list("Challenged", RANK.challenge, answered.length > 0 ? answered : objections.map(sentence)),
    most: 3,
  };
}

function howToDecide({ setBy }: Conclusion): Phrase[] {
  if (setBy) return ["Verdict set by ", inline(setBy.name, 80), ", so it needs no approval."];
  return ["React with a check mark ✅ to approve, a cross ❌ to reject. Reply to ask or to steer."];
}
