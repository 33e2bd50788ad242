// An approved malicious conclusion's steps. Each case keeps its own, so they go with it through a merge or a
// split, and an incident shows its members' as one list.
import type { Person } from "./journal.js";
import { grouped, oneLine, unique } from "./text.js";

export interface Step {
  /** Untrusted. */
  text: string;
  /** Null while the step is left. Closing the case marks those that are left as `not done`. */
  mark: { as: "done" | "skipped" | "not done"; by: Person; at: string; note: string } | null;
}

export interface Checklist {
  version: number;
  approvedBy: Person;
  at: string;
  steps: Step[];
}

/** A case, as far as its checklist goes. */
export interface Holder {
  id: number;
  state: string;
  version: number;
  owner?: Person | null;
  links: { checklist?: Checklist | null };
}

/** What people see, of one case or of an incident. */
export interface JointChecklist {
  owners: string[];
  covers: { caseId: number; version: number }[];
  /** An `id` names one step of one version, however the list is numbered. */
  steps: (Step & { id: string; caseIds: number[] })[];
}

/** The one in force. It ends with its approval, and is then kept only for its ticks. */
export function checklistOf({ state, version, links: { checklist } }: Holder): Checklist | null {
  return state === "approved" && checklist?.version === version ? checklist : null;
}

export function hasStepsLeft(holder: Holder): boolean {
  return checklistOf(holder)?.steps.some(({ mark }) => mark === null) ?? false;
}

/** Steps with the same words are one step. */
export function stepKey({ text }: Pick<Step, "text">): string {
  return oneLine(text).toLowerCase().replace(/\.$/, "");
}

/** In order of approval, so that a later one renumbers nothing. A shared step is left if any case has it left. */
export function jointChecklist(holders: readonly Holder[]): JointChecklist | null {
  const lists = holders
    .flatMap((holder) => {
      const own = checklistOf(holder);
      return own ? { ...own, caseId: holder.id } : [];
    })
    .sort((a, b) => a.at.localeCompare(b.at) || a.caseId - b.caseId);
  if (!lists[0]) return null;

  const all = lists.flatMap(({ caseId, version, steps }) =>
    steps.map((step, index) => ({ ...step, caseId, id: `${caseId}.${version}.${index}` })),
  );
  const steps = [...grouped(all, stepKey).values()].flatMap((same) => {
    const shown = same.find(({ mark }) => !mark) ?? same.find(({ mark }) => mark?.as !== "done") ?? same[0];
    const caseIds = same.map(({ caseId }) => caseId);
    return shown ? { id: shown.id, text: shown.text, mark: shown.mark, caseIds } : [];
  });
  const takers = unique(holders.flatMap(({ owner }) => owner?.name ?? []));
  return {
    owners: takers.length > 0 ? takers : unique(lists.map(({ approvedBy }) => approvedBy.name)),
    covers: lists.map(({ caseId, version }) => ({ caseId, version })),
    steps,
  };
}
