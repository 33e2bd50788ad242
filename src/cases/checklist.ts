// Starting a checklist, and `done`, `undo`, `skip` and `close`. Any thread of an incident acts on its one list.
import { whyNot, type Ticking } from "../domain/acts.js";
import { currentConclusion, type CaseFile } from "../domain/case.js";
import type { CaseEdit, WideChange } from "../domain/change.js";
import { checklistOf, jointChecklist, stepKey, type JointChecklist, type Step } from "../domain/checklist.js";
import type { Member } from "../domain/incident.js";
import { journalNote, type Person } from "../domain/journal.js";
import { clip, count, grouped } from "../domain/text.js";
import { markText, progressText, stepsToTick } from "../report/checklist.js";
import { filesOf, reportIfClosed } from "./closing.js";

const MARKS = { done: "done", skip: "skipped", close: "not done", undo: null } as const;
const LONGEST_NOTE = 300;
const STALE = "That step has changed, or its approval no longer stands, so nothing was done.";

/** For a case that has just been approved. What was done or skipped under the same words stays so. */
export function startChecklist(edit: CaseEdit, approvedBy: Person): void {
  const { file } = edit;
  const conclusion = currentConclusion(file);
  const texts = conclusion ? stepsToTick(file, conclusion) : [];
  const earlier = file.links.checklist?.steps.filter(({ mark }) => mark?.as !== "not done") ?? [];
  const steps = [...grouped(texts, (text) => stepKey({ text }))].map(([words, [text = ""]]) => ({
    text,
    mark: earlier.find((step) => stepKey(step) === words)?.mark ?? null,
  }));
  if (steps.length > 0) edit.link({ checklist: { version: file.version, approvedBy, at: edit.now, steps } });
  reportIfClosed(edit);
}

/** Those with a checklist, and the first, whose thread shows it. */
export function holdersAmong(change: WideChange, members: readonly Member[]): Promise<CaseFile[]> {
  const holders = members.filter(checklistOf);
  const isWanted = (member: Member, place: number): boolean => place === 0 || holders.includes(member);
  return filesOf(change, holders.length > 0 ? members.filter(isWanted) : []);
}

/** Gives the reason if it is refused, and otherwise null. */
export async function tick(
  change: WideChange,
  act: Ticking,
  by: Person,
  accounts: readonly string[],
): Promise<string | null> {
  const { incidentId } = change.file;
  const members = incidentId === null ? null : (await change.incident(incidentId)).members;
  const files = members ? await holdersAmong(change, members) : [change.file];
  const list = jointChecklist(files);
  if (!list) return whyNoChecklist(change.file, act);
  const chosen = choose(list, act);
  if (typeof chosen === "string") return chosen;
  const holders = files.filter(({ id }) => chosen.some(({ caseIds }) => caseIds.includes(id)));
  const [refusal] = holders.flatMap((file) => whyNot(file, act, accounts) ?? []);
  if (refusal) return refusal;

  const as = MARKS[act.name];
  const note = "text" in act ? clip(act.text, LONGEST_NOTE) : "";
  const mark = as && { as, by, at: change.now, note };
  const words = chosen.map(stepKey);
  for (const { id } of holders) await change.other(id, (edit) => markSteps(edit, words, mark, by));

  // The answer to a button is the edit of its message.
  if (act.name !== "close" && typeof act.steps[0] === "string") return null;
  const steps = list.steps.map((step) => (chosen.includes(step) ? { ...step, mark } : step));
  const numbers = chosen.map((step) => list.steps.indexOf(step) + 1);
  const named = chosen.length === 1 ? ` (${clip(chosen[0]?.text ?? "", 200)})` : "";
  const isWaiting = steps.every((step) => step.mark) && members?.some(({ state }) => state !== "approved");
  const rest = isWaiting ? " The incident stays open until all of its cases are approved." : "";
  const did = `${by.name} marked ${stepsText(numbers)}${named} as ${as ?? "to do"}.`;
  change.post({ kind: "notice", text: `${did} ${progressText({ steps })}.${rest}`, isReceipt: true });
  return null;
}

function whyNoChecklist({ id, state }: CaseFile, act: Ticking): string {
  if (act.name !== "close" && typeof act.steps[0] === "string") return STALE;
  if (act.name !== "close")
    return `Case ${id} has no checklist. A malicious verdict that is approved in a thread has one.`;
  if (state === "approved") return `Case ${id} is approved, and has no steps left.`;
  return state === "awaiting_approval"
    ? `Nothing was done: case ${id} awaits approval. Did you mean "approve"?`
    : `Case ${id} has no verdict that stands. Say "verdict <name> <why>" to give one.`;
}

/** The steps that the act changes, or why it changes none. */
function choose({ steps }: JointChecklist, act: Ticking): JointChecklist["steps"] | string {
  const changes = ({ mark }: Step): boolean => (mark === null) !== (act.name === "undo");
  if (act.name === "close") return steps.some(changes) ? steps.filter(changes) : "No steps are left.";

  const places = act.steps.map((step) =>
    typeof step === "number" ? step - 1 : steps.findIndex(({ id }) => id === step),
  );
  const missing = act.steps.find((_, index) => !steps[places[index] ?? -1]);
  if (typeof missing === "string") return STALE;
  if (missing !== undefined)
    return `There is no step ${missing}, so nothing was done. The list has ${count(steps.length, "step")}.`;
  const named = steps.filter((_, place) => places.includes(place));
  if (named.some(changes)) return named.filter(changes);
  const mark = named[0]?.mark;
  return mark ? `That is marked already. ${markText(mark)}. "undo" takes that back.` : "That is still to do.";
}

function markSteps(edit: CaseEdit, words: readonly string[], mark: Step["mark"], by: Person): void {
  const own = checklistOf(edit.file);
  if (!own) return;
  const steps = own.steps.map((step) =>
    words.includes(stepKey(step)) && !(mark && step.mark) ? { ...step, mark } : step,
  );
  const numbers = steps.flatMap((step, index) => (step.mark === own.steps[index]?.mark ? [] : index + 1));
  if (numbers.length === 0) return;
  edit.link({ checklist: { ...own, steps } });
  // The queue goes by when a case last changed.
  edit.update({});
  // The Director takes an entry for its author's word, so a step's own words, which a model wrote, stay out.
  const text = `Marked ${stepsText(numbers)} of version ${own.version} as ${mark?.as ?? "to do"}.`;
  edit.addJournal([journalNote("decision", "medium", `${text} ${mark?.note ?? ""}`.trim())], by);
  reportIfClosed(edit);
}

function stepsText(numbers: readonly number[]): string {
  return `${numbers.length === 1 ? "step" : "steps"} ${numbers.join(", ")}`;
}
