// An action's way from its proposal to its answer. Only `confirmAction` queues a call.
import { isDeepStrictEqual } from "node:util";
import { opened, type Action, type ActionRequest, type ActionRule } from "../domain/actions.js";
import type { RequestRef, Result } from "../domain/actions.js";
import type { CaseFile } from "../domain/case.js";
import type { CaseChange, CaseEdit } from "../domain/change.js";
import { journalNote, type Person } from "../domain/journal.js";
import { isProtected } from "../domain/targets.js";
import { actionName, openRequest, requestText, stands } from "../report/actions.js";

export type Proposed = Omit<Action, "number" | "version">;

/** What the case or its incident has in hand is left out. Gives a sentence for each that another case has. */
export async function propose(change: CaseChange, proposals: readonly Proposed[]): Promise<string[]> {
  const others = proposals.length > 0 ? await change.actionsInIncident() : [];
  return proposals.flatMap((proposal) => {
    const holder = [change.file, ...others].find((each) =>
      each.actions.some((action) => isSame(action, proposal) && isInHand(each, action)),
    );
    if (holder) return holder === change.file ? [] : `Case ${holder.id} already has ${actionName(proposal)}.`;
    const { actions, version } = change.file;
    change.update({ actions: [...actions, { ...proposal, number: actions.length + 1, version }] });
    return [];
  });
}

/** What could still be confirmed, with nobody's confirmation, for the next version to propose. */
export function openProposals(file: CaseFile): Proposed[] {
  return file.actions.flatMap((action) => {
    const request = openRequest(file, action);
    return request && !request.isUndo ? { ...action, requests: [opened(request)] } : [];
  });
}

function isSame(one: Proposed, other: Proposed): boolean {
  const keyOf = ({ name, targets }: Proposed): string[] => [name, ...targets.map(({ value }) => value)];
  return isDeepStrictEqual(keyOf(one), keyOf(other));
}

/** It can be confirmed, or may have taken effect and has not been undone. */
function isInHand(file: Pick<CaseFile, "state" | "version">, action: Action): boolean {
  const sent = action.requests.findLast(({ state }) => state !== "open" && state !== "failed");
  return sent ? !(sent.isUndo && sent.state === "done") : openRequest(file, action) !== undefined;
}

/** The request with its definition, if the case and the settings now allow it. Otherwise why not. */
export function allowed<Rule extends ActionRule>(
  file: CaseFile,
  ref: RequestRef,
  rules: readonly Rule[],
): { action: Action; request: ActionRequest; rule: Rule } | string {
  const action = file.actions[ref.action - 1];
  const request = action?.requests[ref.request];
  if (!action || !request) return `Case ${file.id} has no such action.`;
  if (!stands(file, action, request))
    return `Version ${action.version}, which proposed it, no longer stands.`;
  const rule = rules.find(({ name }) => name === action.name);
  if (!rule || rule.offer(action.targets, request.isUndo)?.digest !== request.digest)
    return `actions.${action.name} has changed in casethread.yml since this was proposed.`;
  const isBarred = action.targets.some((target) => {
    const parameter = rule.parameters[target.parameter];
    return !parameter || isProtected(parameter, target, rule.protected);
  });
  return isBarred ? "Its target is protected." : { action, request, rule };
}

/** Gives the reason if it is refused, and otherwise null. */
export function confirmAction(
  edit: CaseEdit,
  by: Person,
  ref: RequestRef,
  rules: readonly ActionRule[] = [],
): string | null {
  const { file, now } = edit;
  const found = allowed(file, ref, rules);
  if (typeof found === "string") return `Nothing was sent. ${found}`;
  const { action, request } = found;
  if (request.state !== "open")
    return `That has already been confirmed. ${requestText(file, action, request)}`;
  if (request.confirmations.some((earlier) => earlier.by.id === by.id))
    return "You have already confirmed this. It needs another approver too.";

  const confirmations = [...request.confirmations, { by, at: now }];
  const isEnough = confirmations.length >= request.approvers;
  put(
    edit,
    action,
    action.requests.with(ref.request, { ...request, confirmations, state: isEnough ? "confirmed" : "open" }),
  );
  const what = actionName(action, request.isUndo);
  edit.addJournal([journalNote("action", "high", `Confirmed ${what}.`)], by);
  if (isEnough) {
    const payload = { type: "action.send", action: ref.action, request: ref.request } as const;
    edit.calls.push({
      kind: "action",
      caseId: file.id,
      key: `action-${file.id}-${ref.action}-${ref.request}`,
      payload,
    });
  } else edit.post({ kind: "notice", text: `${by.name} confirmed ${what}. It needs one more approver.` });
  return null;
}

/** `text` has been redacted. It offers another try after a failure, and otherwise the undo. */
export function recordAnswer(
  edit: CaseEdit,
  ref: RequestRef,
  { result, text }: { result: Result; text: string },
  rules: readonly ActionRule[],
): void {
  const action = edit.file.actions[ref.action - 1];
  const request = action?.requests[ref.request];
  // A worker that was given up for dead may still bring the answer.
  const isLate = request?.state === "unclear" && result !== "unclear";
  if (!action || !request || (request.state !== "confirmed" && !isLate)) return;

  const ended = { ...request, state: result, answer: { text, at: edit.now } };
  const undo = rules.find(({ name }) => name === action.name)?.offer(action.targets, true);
  const next = result === "failed" ? request : request.isUndo ? undefined : undo;
  put(edit, action, [
    ...action.requests.with(ref.request, ended),
    ...(next && !isLate ? [opened(next)] : []),
  ]);
  const told = requestText(edit.file, action, ended);
  edit.addJournal([journalNote("action", result === "done" ? "high" : "critical", told)]);
  edit.post({ kind: "notice", text: told, isReceipt: true });
}

function put(edit: CaseEdit, action: Action, requests: ActionRequest[]): void {
  edit.update({ actions: edit.file.actions.with(action.number - 1, { ...action, requests }) });
}
