// The one line that stands for a case under a standing approval or in a large incident.
import { currentApproval, type CaseFile } from "../domain/case.js";
import type { Conclusion } from "../domain/conclusion.js";
import { incidentText } from "./incident.js";
import { standingOf, type Standing } from "./standing.js";

export interface FoldedLine extends Pick<Standing, "colour" | "title" | "canBeDecided"> {
  /** Untrusted. */
  notes: string[];
}

/** Null for a case whose conclusion is shown as usual. The text is untrusted. */
function whyFolded(file: CaseFile): string | null {
  const { folded } = file;
  if (folded === "standing approval") return `Approved in advance by ${currentApproval(file)?.by.name}.`;
  return folded === "incident" ? incidentText(file).join(" ") || "Part of an incident." : null;
}

/** The line draws nothing else, so comparing these shows when to edit it. */
export function foldedLineOf(file: CaseFile, conclusion: Conclusion): FoldedLine | null {
  const why = whyFolded(file);
  if (why === null) return null;
  // One approval covers hundreds of an incident's members, and must not cost an edit for each.
  const isUnchanged = file.folded === "incident" && file.state === "approved";
  const shown: CaseFile = isUnchanged ? { ...file, state: "awaiting_approval" } : file;
  const { colour, title, canBeDecided, warning, needsPerson } = standingOf(shown, conclusion);
  const notes = [why, warning, needsPerson && "✋ Needs a person."].flatMap((note) => note || []);
  return { colour, title, canBeDecided, notes };
}
