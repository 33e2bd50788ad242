// What the status card and a repeat's line say. They draw nothing else, so comparing these shows when to edit them.
import { currentConclusion, isRunning, type CaseFile } from "../domain/case.js";
import { count } from "../domain/text.js";
import { ownProgress } from "./checklist.js";
import { incidentText } from "./incident.js";
import { signalOf, type Colour } from "./signal.js";
import { recheckStanding, standingOf } from "./standing.js";
import { NO_MODEL, STATE_WORDS, approvalText, capitalised, costText, cutAlertNote } from "./wording.js";

interface Card {
  colour: Colour;
  stage: string;
  facts: string[];
  /** `text` is untrusted. */
  lines: { lead?: string; text: string; isUrgent?: boolean }[];
  notes: string[];
}

const HINTS: Record<CaseFile["state"], string> = {
  queued: 'Reply to steer, "stop" to halt.',
  investigating: 'Reply to steer, "stop" to halt.',
  awaiting_approval: "Approve ✅ or reject ❌ the conclusion, or reply.",
  approved: 'Reply "reopen" to look again.',
  rejected: "Reply with what is wrong, or set the verdict: verdict <name> <why>.",
  stopped: 'The findings so far are kept. Reply "reopen" to go on.',
  failed: 'Reply "reopen" to try again.',
};

export function cardOf(file: CaseFile): Card {
  const { state, rounds, version, repeats, alert } = file;
  const { colour, waitsFor } = signalOf(file);
  const conclusion = currentConclusion(file);
  const decision = file.approvals.at(-1);
  const lines = [
    { text: conclusion && standingOf(file, conclusion).title },
    { lead: "Leaning: ", text: !conclusion && isRunning(state) && file.leaning },
    { lead: "Needs a person: ", text: waitsFor === "person" && file.needsPerson, isUrgent: true },
    { lead: "Taken by ", text: file.owner?.name },
    { text: incidentText(file).join(" ") },
    { text: file.endReason },
    { text: decision && approvalText(decision) },
    { text: ownProgress(file) },
    { text: recheckStanding(file) },
  ];
  return {
    colour,
    stage: state === "investigating" ? capitalised(file.phase) : STATE_WORDS[state],
    facts: [
      rounds.length > 0 && `round ${rounds.at(-1)?.number}`,
      version > 1 && `version ${version}`,
      repeats > 0 && count(repeats, "repeat"),
      costText(file),
    ].flatMap((fact) => fact || []),
    lines: lines.flatMap(({ text, ...line }) => (text ? { ...line, text } : [])),
    notes: [
      (conclusion ?? file).mode === "sweep" && NO_MODEL,
      alert.cut > 0 && cutAlertNote(alert),
      file.thread && HINTS[state],
    ].flatMap((note) => note || []),
  };
}

export function repeatLineOf(file: CaseFile): { colour: Colour; text: string } {
  const { colour, label } = signalOf(file);
  const conclusion = colour === "white" ? undefined : currentConclusion(file);
  return { colour, text: conclusion ? standingOf(file, conclusion).title : label };
}
