// An action's message: its exact target and request, what has come of it, and the one thing to do next.
import type { Button } from "@slack/types";
import type { Action, ActionRequest } from "../../domain/actions.js";
import type { CaseFile } from "../../domain/case.js";
import { clip, unique } from "../../domain/text.js";
import { actionLines, openRequest } from "../../report/actions.js";
import { ACTIONS, button, buttonRow } from "./actions.js";
import { plainText } from "./draw.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, item } from "./layout.js";
import { LIMITS } from "./limits.js";
import { bold, exact, inline } from "./spans.js";

const LONGEST_DIALOG = 300;
const MOST_LINES = 3;

export function actionMessage(file: CaseFile, action: Action): Message {
  const open = openRequest(file, action);
  const aliases = unique(action.targets.flatMap((target) => target.aliases)).join(", ");
  const shown = open ?? action.requests.findLast(({ state }) => state !== "open") ?? action.requests[0];
  const items = [
    item("line", ESSENTIAL, bold("Action: "), bold(inline(action.title, 100))),
    ...actionLines(file, action)
      .slice(-MOST_LINES)
      .map((line) => item("line", 1, inline(line, 900))),
    item("line", ESSENTIAL, inline(aliases && `Its records name ${aliases}.`, 300)),
    item("line", ESSENTIAL, shown?.isUndo ? "The undo:" : ""),
    item("code", ESSENTIAL, exact(shown ? requestShown(action, shown) : "", LIMITS.textObject)),
    item("small", ESSENTIAL, open && !open.isUndo ? "Approving the verdict does not run it." : ""),
  ];
  return fitMessage({
    about: file,
    groups: [{ items }],
    controls: open ? [buttonRow([confirmButton(file.id, action, open)])] : [],
    whenShortened: "Details has the rest.",
  });
}

function requestShown({ targets }: Action, { text }: ActionRequest): string {
  return [...targets.map(({ parameter, value }) => `${parameter}: ${value}`), text].join("\n");
}

function confirmButton(caseId: number, action: Action, request: ActionRequest): Button {
  const place = action.requests.length - 1;
  const label = request.isUndo ? "Undo" : place > 0 ? "Try again" : "Run";
  const whole = requestShown(action, request);
  const text =
    whole.length <= LONGEST_DIALOG ? whole : "The target and the request are as the message shows.";
  const second = request.confirmations.length > 0 ? " (second approver)" : "";
  return {
    ...button(label + second, ACTIONS.confirmAction, `${caseId}:${action.number}:${place}`),
    style: "danger",
    confirm: {
      title: plainText(clip(`${request.isUndo ? "Undo: " : ""}${action.title}?`, 100)),
      text: plainText(text),
      confirm: plainText("Confirm"),
      deny: plainText("Cancel"),
      style: "danger",
    },
  };
}
