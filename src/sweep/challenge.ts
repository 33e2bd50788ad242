// What rules can hold against any draft, the sweep's or a model's.
import type { CaseFile } from "../domain/case.js";
import type { Challenge, ConclusionDraft } from "../domain/conclusion.js";
import { isCredible } from "../domain/findings.js";
import { failedCalls, signsIn } from "./conclusion.js";
import { listOf } from "./wording.js";

const DROP_UNSOUND = "Drop every statement that does not rest on a credible finding.";
const ADD_ALARMING = "Say what the threat-list matches and exposed credentials mean for the verdict.";
const NAME_FAILURES = "Say which queries failed.";

const ANSWERS = new Map([
  [DROP_UNSOUND, "Only credible findings are used."],
  [ADD_ALARMING, "They are given as facts or as other concerns."],
  [NAME_FAILURES, "They are listed as not seen."],
]);

export function challenge(file: CaseFile, draft: ConclusionDraft): Challenge {
  const { tiedMatches, otherMatches, exposed } = signsIn(file);
  const statements = [...draft.facts, ...draft.otherConcerns];
  const used = new Set([...statements.flatMap(({ findingIds }) => findingIds), ...draft.explainedBy]);
  const credible = new Set(file.findings.filter(isCredible).map(({ id }) => id));
  const unsound = [...used].filter((id) => !credible.has(id));
  const leftOut = [...tiedMatches, ...otherMatches, ...exposed]
    .map(({ id }) => id)
    .filter((id) => !used.has(id));
  const failed = failedCalls(file);

  const checks = [
    { ids: unsound, objection: "It rests on findings that are not credible", directive: DROP_UNSOUND },
    { ids: leftOut, objection: "It leaves out alarming findings", directive: ADD_ALARMING },
    { ids: failed, objection: "Queries failed, so something may have been missed", directive: NAME_FAILURES },
  ].filter(({ ids }) => ids.length > 0);
  return {
    objections: [
      ...checks.map(({ ids, objection }) => `${objection}: ${listOf(ids, 5)}.`),
      standingDoubt(draft, tiedMatches.length > 0),
    ],
    directives: checks.map(({ directive }) => directive),
  };
}

function standingDoubt({ verdict }: ConclusionDraft, listed: boolean): string {
  if (verdict === "suspicious" && listed) return "A list entry can be stale, and an address can be shared.";
  if (verdict === "inconclusive")
    return "Activity that shares no name or id with the alert was not looked for.";
  return "No model weighed this verdict against other explanations.";
}

export function answerDirective(directive: string): string {
  return ANSWERS.get(directive) ?? "Not acted on: that takes a model's judgement.";
}
