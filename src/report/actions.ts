// Where an action stands, and the words for it. Its targets and answers are untrusted text.
import type { Action, ActionRequest } from "../domain/actions.js";
import type { Case, CaseFile } from "../domain/case.js";
import { utcMinute } from "./wording.js";

type Standing = Pick<Case, "state" | "version">;

const STATE_WORDS: Record<ActionRequest["state"], string> = {
  open: "Proposed",
  confirmed: "Being sent",
  done: "Done",
  failed: "Failed",
  unclear: "Unclear",
};
const MAY_HAVE_LANDED = "It may have taken effect, so check at the service. It will not be sent again.";

/** A proposal falls with its conclusion. What was done can be undone whatever becomes of the case. */
export function stands({ state, version }: Standing, action: Action, { isUndo }: ActionRequest): boolean {
  return isUndo || (action.version === version && state !== "rejected");
}

/** The request that an approver can confirm now. */
export function openRequest(file: Standing, action: Action): ActionRequest | undefined {
  const last = action.requests.at(-1);
  return last?.state === "open" && stands(file, action, last) ? last : undefined;
}

export function actionName({ title, targets }: Pick<Action, "title" | "targets">, isUndo = false): string {
  return `${isUndo ? "the undo of " : ""}“${title}” for ${targets.map(({ value }) => value).join(", ")}`;
}

/** Who, what, when and the answer. */
export function requestText(file: Standing, action: Action, request: ActionRequest): string {
  const { state, confirmations, answer, approvers, isUndo } = request;
  const hasFallen = state === "open" && !stands(file, action, request);
  const who = confirmations.map(({ by, at }) => `${by.name} at ${utcMinute(at)}`).join(" and ");
  return [
    `${hasFallen ? "No longer proposed" : STATE_WORDS[state]}: ${actionName(action, isUndo)}.`,
    state === "unclear" && MAY_HAVE_LANDED,
    who && `Confirmed by ${who}.`,
    state === "open" &&
      !hasFallen &&
      approvers > 1 &&
      `It needs ${who ? "one more approver" : "two approvers"}.`,
    answer && `Answer at ${utcMinute(answer.at)}: ${answer.text}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** A line for each request, less an undo or a second try that nobody has asked for. */
export function actionLines(file: Standing, action: Action): string[] {
  return action.requests
    .filter(({ confirmations }, place) => place === 0 || confirmations.length > 0)
    .map((request) => requestText(file, action, request));
}

/** All that the action's message shows. */
export function actionView(file: CaseFile, number: number): unknown {
  const action = file.actions[number - 1];
  return action && [action, openRequest(file, action) !== undefined];
}
