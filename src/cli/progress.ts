import type { CaseFile } from "../domain/case.js";
import { callsOfRound } from "../domain/evidence.js";
import { findingLabel } from "../domain/findings.js";
import { expertTitle, type Round } from "../domain/round.js";
import { clip, oneLine } from "../domain/text.js";
import { timelineLabel } from "../domain/timeline.js";
import { callLine } from "../evidence/page.js";

/** All that has happened so far, as lines. A later reading of the case only adds to them. */
export function progressLines(file: CaseFile): string[] {
  const concluding = file.phase === "conclude" ? [`\nConcluding after round ${file.rounds.length}`] : [];
  const notices = file.journal.filter(({ type, priority }) => type === "action" && priority === "high");
  return [
    ...file.rounds.flatMap((round) => roundLines(round, file)),
    ...notices.map(({ text }) => `! ${text}`),
    ...concluding,
  ];
}

function roundLines(
  { number, phase, questions, answers, review, timeline }: Round,
  file: CaseFile,
): string[] {
  const asked = phase === "discovery" ? questions.slice(0, 1) : questions;
  const calls = callsOfRound(file.evidence, number).filter(({ role }) => role !== "director");
  // The Review scores the opening's findings afresh.
  const scored = file.findings.filter(
    ({ round, score, opening }) => round === number && score !== null && !(opening && review === null),
  );
  const said = (who: string, text: string): string =>
    `  ${expertTitle(who).padEnd(9)} ${clip(oneLine(text), 240)}`;

  return [
    `\nRound ${number}, ${phase}`,
    ...asked.map(({ expert, text }) =>
      said("director", phase === "discovery" ? text : `To ${expertTitle(expert)}: ${text}`),
    ),
    ...calls.map((call) => said(call.role, callLine({ ...call, arguments: clip(call.arguments, 90) }))),
    ...answers.flatMap(({ expert, failure }) => (failure === null ? [] : [said(expert, failure)])),
    ...scored.map(({ id, expert, score, claim }) =>
      said(expert, `${id} ${score?.toFixed(2)} ${findingLabel(score)}: ${claim}`),
    ),
    ...(review === null ? [] : [said("critic", review)]),
    ...(timeline
      ? [
          said(
            "timeline",
            `${timeline.score.toFixed(2)} ${timelineLabel(timeline.score)} after round ${number}`,
          ),
        ]
      : []),
  ];
}
