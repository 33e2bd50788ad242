// What people see is derived from the case, so a change to the case says which posts are out of date.
import { isDeepStrictEqual } from "node:util";
import { isSetAside, type CaseFile } from "../domain/case.js";
import { runsOn } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import type { Post } from "../domain/outbox.js";
import type { Round } from "../domain/round.js";
import { actionView } from "./actions.js";
import { cardOf, repeatLineOf } from "./card.js";
import { shownChecklist } from "./checklist.js";
import { foldedLineOf } from "./folded.js";
import { employeeText } from "./people.js";
import { inThread, sectionsOf } from "./sections.js";
import { signalOf } from "./signal.js";
import { isUnderWay, standingOf } from "./standing.js";

/** In the order that the thread shows them, with `messages` in their place. */
export function changedPosts(before: CaseFile, after: CaseFile, messages: readonly Post[] = []): Post[] {
  const ifChanged = (post: Post, shown: (file: CaseFile) => unknown): Post[] =>
    isDeepStrictEqual(shown(before), shown(after)) ? [] : [post];
  const answers = after.questions.flatMap(({ number: question, answer }): Post[] => {
    if (!answer || before.questions[question - 1]?.answer) return [];
    return [
      { kind: "answer", question },
      ...(answer.rowCount > 0 ? [{ kind: "rows", question } as const] : []),
    ];
  });
  // A hunt has no card and no signal.
  if (after.isHunt) return [...messages, ...answers];
  const concluded = after.conclusions.slice(before.conclusions.length);
  const hasSaidYes = [before, after].some(({ employee }) => employee?.answer === "yes");
  return [
    ...messages.filter(({ kind }) => kind === "root"),
    ...ifChanged({ kind: "status" }, card),
    ...after.rounds.flatMap(({ number }) =>
      ifChanged({ kind: "round", round: number }, (file) => round(file, file.rounds[number - 1])),
    ),
    ...before.conclusions.flatMap((each) =>
      ifChanged({ kind: "conclusion", version: each.version }, (file) => conclusion(file, each)),
    ),
    ...concluded.map(({ version, escalate, setBy }): Post => ({
      kind: "conclusion",
      version,
      escalates: escalate && !setBy,
    })),
    ...after.actions.flatMap(({ number }) =>
      ifChanged({ kind: "action", number }, (file) => actionView(file, number)),
    ),
    ...messages.filter(({ kind }) => kind !== "root"),
    ...ifChanged({ kind: "checklist" }, shownChecklist),
    ...ifChanged({ kind: "ticket" }, ({ links }) => links.ticket),
    ...answers,
    ...(after.employee ? ifChanged({ kind: "employee" }, ({ employee }) => employee?.answer) : []),
    ...(hasSaidYes ? ifChanged({ kind: "yes" }, employeeText) : []),
    ...ifChanged({ kind: "reaction" }, (file) => signalOf(file).colour),
    ...concluded.map(({ version }): Post => ({ kind: "report", version })),
  ];
}

/** Whether the lines under the case's repeats are out of date. */
export function changesRepeats(before: CaseFile, after: CaseFile): boolean {
  return before.repeats > 0 && !isDeepStrictEqual(repeatLineOf(before), repeatLineOf(after));
}

/** Model calls are stored between commits, so the cost of answering a reply shows in no comparison. */
function card(file: CaseFile): unknown {
  const weighed = file.replies.filter((reply) => reply.read && !isSetAside(reply));
  const answered = file.questions.filter(({ answer }) => answer !== null).length;
  const replies = file.verdict && [weighed.length, file.replies.slice(-1).some(isSetAside)];
  return [cardOf(file), answered, replies, file.links.ticket];
}

function round(file: CaseFile, shown: Round | undefined): unknown {
  if (!shown) return null;
  return [
    { ...shown, timeline: shown.timeline?.gaps ?? [] },
    shown.review === null && isUnderWay(file, shown),
    file.findings.filter((finding) => finding.round === shown.number),
    file.replies.filter(({ outcome }) => outcome?.round === shown.number),
    shown.number === 1 && runsOn(file, "precedent", 1),
  ];
}

function conclusion(file: CaseFile, shown: Conclusion): unknown {
  const line = foldedLineOf(file, shown);
  if (line) return line;
  const sections = sectionsOf(file, shown).map((section) => ({ ...section, points: inThread(section) }));
  const hasTicket = shown.version === file.version && file.links.ticket !== null;
  return [
    file.folded,
    hasTicket,
    standingOf(file, shown),
    sections.filter(({ points }) => points.length > 0),
  ];
}
