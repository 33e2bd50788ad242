import type { CaseFile } from "../domain/case.js";
import { OUTCOME_WORDS, runsOn, type CheckRun } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import { allHeldOrNot, latestRuns, precedentOrigin, recheckPlan } from "./check-wording.js";
import type { Entry, Section } from "./document.js";
import { evidenceMark } from "./finding-sections.js";
import { prose } from "./markdown-text.js";
import { RANK } from "./ranks.js";

export function wrongIfSection(file: CaseFile, conclusion: Conclusion | undefined): Section {
  if (!conclusion?.wrongIf.length) return { title: null, entries: [] };
  const plan = recheckPlan(file, conclusion.version) ?? "They do not run again.";
  const entries = latestRuns(file, conclusion.version).map(runEntry);
  return {
    title: "This verdict is wrong if",
    entries: [{ rank: RANK.facts, markdown: `Code ran these checks. ${plan}` }, ...entries],
  };
}

export function precedentSection(file: CaseFile): Section {
  const runs = runsOn(file, "precedent", 1);
  if (!file.precedent || runs.length === 0) return { title: null, entries: [] };
  const opening = `The checks of ${prose(precedentOrigin(file.precedent), 200)}, ran first. ${allHeldOrNot(runs)}`;
  return { title: "Precedent", entries: [{ rank: RANK.facts, markdown: opening }, ...runs.map(runEntry)] };
}

function runEntry({ text, outcome, detail, evidenceIds }: CheckRun): Entry {
  const result = `${OUTCOME_WORDS[outcome]}: ${prose(detail, 400)}${evidenceMark(evidenceIds.slice(0, 1))}`;
  return { rank: RANK.nextSteps, markdown: `- Wrong if ${prose(text, 400)}. ${result}` };
}
