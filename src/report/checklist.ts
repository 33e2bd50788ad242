// What is said of a checklist.
import type { CaseFile } from "../domain/case.js";
import { jointChecklist, type JointChecklist, type Step } from "../domain/checklist.js";
import type { Conclusion } from "../domain/conclusion.js";
import { withoutIds } from "../domain/ids.js";
import { isFollower } from "../domain/links.js";
import { count } from "../domain/text.js";
import { capitalised, utcMinute, withoutInvitations } from "./wording.js";

/** The steps that approving the conclusion makes a checklist of. Only a thread has a place to tick them. */
export function stepsToTick(file: CaseFile, { verdict, nextSteps }: Conclusion): string[] {
  if (verdict !== "malicious" || !file.thread || isFollower(file.links)) return [];
  return withoutInvitations(nextSteps).map((text) => withoutIds(text, file));
}

/** The one that the case's thread shows. An incident's is only in its first thread. */
export function shownChecklist(file: CaseFile): JointChecklist | null {
  const isFirst = (file.incidentId ?? file.id) === file.id;
  return file.summary?.checklist ?? (isFirst ? jointChecklist([file]) : null);
}

/** "2 of 7 steps done, 1 skipped" */
export function progressText({ steps }: { steps: readonly Step[] }): string {
  const marked = (as: string): number => steps.filter(({ mark }) => mark?.as === as).length;
  const others = ["skipped", "not done"].flatMap((as) => (marked(as) > 0 ? `${marked(as)} ${as}` : []));
  return [`${marked("done")} of ${count(steps.length, "step")} done`, ...others].join(", ");
}

export function ownerText({ owners }: Pick<JointChecklist, "owners">): string {
  return `owned by ${owners.join(", ")}`;
}

/** Null for a case with no checklist. */
export function ownProgress(file: CaseFile): string | null {
  const own = jointChecklist([file]);
  if (!own) return null;
  const lead = own.steps.some(({ mark }) => !mark) ? "Still open: " : "";
  const where = shownChecklist(file) ? "" : " The checklist is in the incident's first thread.";
  return `${lead}${progressText(own)}, ${ownerText(own)}.${where}`;
}

/** "Skipped by Maya, 2026-03-04 09:30 UTC: the host is gone" */
export function markText({ as, by, at, note }: NonNullable<Step["mark"]>): string {
  const what = as === "not done" ? "Not done. Closed" : capitalised(as);
  return `${what} by ${by.name}, ${utcMinute(at)}${note && `: ${note}`}`;
}
