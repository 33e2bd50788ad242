import type { Button } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import type { JointChecklist } from "../../domain/checklist.js";
import { caseList } from "../../domain/incident.js";
import { markText, ownerText, progressText, shownChecklist } from "../../report/checklist.js";
import { versionsText } from "../../report/incident.js";
import { button, buttonRow } from "./actions.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, item } from "./layout.js";
import { textMessage } from "./simple.js";
import { inline } from "./spans.js";

/** Slack wants a different id for each button of a row, so the step's number follows. */
export const STEP_ACTION = "casethread_step_";

const MOST_BUTTONS = 12;
/** The characters that all of the steps' words share. */
const ROOM = 3_600;
const BOXES = { done: "☑", skipped: "–", "not done": "☒" };
const HOW = 'Press, or reply "done 2", "undo 2" or "skip 2 <why>". An approver can "close" with steps left.';

export function checklistMessage(file: CaseFile): Message {
  const list = shownChecklist(file);
  if (!list) {
    return textMessage(
      (file.incidentId ?? file.id) === file.id
        ? "This checklist has ended. If a malicious verdict is approved again, its steps will be here."
        : `The steps are now in the checklist of incident ${file.incidentId}, in its first thread.`,
    );
  }
  const { steps, covers } = list;
  const most = Math.max(80, Math.floor(ROOM / steps.length));
  const lines = steps.map(({ text, mark, caseIds }, index) =>
    // If Slack has no room for them all, the steps that are left come into view as others are done.
    item(
      "line",
      mark ? 2 : 1,
      `${mark ? BOXES[mark.as] : "☐"} ${index + 1}. `,
      inline(text, most),
      covers.length > 1 ? ` (${caseList(caseIds)})` : "",
      ...(mark ? [" · ", inline(markText(mark), most)] : []),
    ),
  );
  const about = inline(`For ${versionsText(covers)}, ${ownerText(list)}.`, 400);
  return fitMessage({
    about: file,
    header: { text: `Checklist: ${progressText(list)}` },
    groups: [{ items: lines }, { items: [item("small", ESSENTIAL, about), item("small", ESSENTIAL, HOW)] }],
    controls: [buttonRow(buttons(file.id, list))],
    whenShortened: "Shortened to fit. Each conclusion has its steps in full.",
  });
}

function buttons(caseId: number, { steps }: JointChecklist): Button[] {
  const shown = steps.toSorted((a, b) => Number(!b.mark) - Number(!a.mark)).slice(0, MOST_BUTTONS);
  return steps.flatMap((step, index) => {
    const word = step.mark ? "Undo" : "Done";
    const value = `${word.toLowerCase()} ${caseId} ${step.id}`;
    return shown.includes(step) ? button(`${word} ${index + 1}`, `${STEP_ACTION}${index + 1}`, value) : [];
  });
}
