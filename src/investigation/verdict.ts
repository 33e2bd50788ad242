// Turns what the Director wrote into the conclusion that code stands behind.
import { isSevere } from "../domain/alert.js";
import { latestTimeline, type CaseFile } from "../domain/case.js";
import { checkText, retractedBy, runsOn, type CheckRun } from "../domain/checks.js";
import type { Conclusion, ConclusionDraft, Statement, Written } from "../domain/conclusion.js";
import { denialOf, standingFacts } from "../domain/people.js";
import type { CaseRecord } from "../domain/store.js";
import type { View } from "../domain/team.js";
import { testimonyIn } from "../domain/testimony.js";
import { clip, count, oneLine, plainId, unique } from "../domain/text.js";
import { accuses } from "../domain/verdict.js";
import { quotedRecords } from "../evidence/alerted-record.js";
import { isBorneOut, reasonsAgainstAccusation } from "./accusation.js";
import type { Tested } from "./checks/wrong-if.js";
import { reasonsAgainstBenign } from "./gate.js";
import { modelTrouble } from "./model-trouble.js";
import { proposalOf } from "./people.js";
import {
  citedEvidence,
  credibleAmong,
  isUnsupported,
  unsupportedIndicators,
  withoutInventions,
} from "./support.js";

export async function settleConclusion(
  record: CaseRecord,
  written: Written,
  view: View,
  { runs, alertedAt }: Tested,
): Promise<Omit<Conclusion, "ping">> {
  const { file } = view;
  const draft = tidy(written.conclusion, file);
  const heldBack = await reasonsAgainst(draft, record, written, view, runs);
  const isHeldBack = heldBack.length > 0;
  const gated = isHeldBack ? holdBack(draft, file) : draft;
  const { verdict } = gated;
  const otherConcerns = [...gated.otherConcerns, ...injections(gated, file)];
  const retraction = retractedBy(file, file.version - 1).map(
    ({ text }) => `Version ${file.version - 1} said benign, and was retracted because ${text}.`,
  );
  const asking = written.conclusion.askEmployee && view.askEmployee;

  return {
    ...gated,
    otherConcerns,
    knownFacts: standingFacts(file),
    testimony: testimonyIn(file, namedIn(written.conclusion)),
    ...(asking && { proposal: proposalOf(await quotedRecords(record, file), file, asking.domain) }),
    wrongIf: verdict === "benign" ? runs.map(({ check }) => check) : [],
    alertedAt,
    version: file.version,
    mode: file.mode,
    at: new Date().toISOString(),
    setBy: null,
    heldBack,
    ...(isHeldBack && { proposed: draft.verdict }),
    caveats: [
      ...retraction,
      ...(verdict === "benign" ? unique(droppedChecks(file, runs)) : []),
      ...caveats(written, gated, view),
    ].filter((caveat) => !heldBack.includes(caveat)),
    blindSpots: [file.alert.timeGap ?? [], view.blindSpots].flat(),
    objections: sentences(written.challenge.objections),
    revisions: written.challenge.directives.map((directive, index) => ({
      directive: sentence(directive),
      answer: sentence(written.answers[index] ?? "") || "Not answered.",
    })),
    timeline: latestTimeline(file),
    escalate:
      verdict === "malicious" ||
      (accuses(draft.verdict) && isSevere(file.alert.severity)) ||
      otherConcerns.length > 0 ||
      denialOf(file) !== null ||
      retraction.length > 0,
  };
}

/** An accusation that was held back is still too serious to leave, if the alert is. */
export function personNeeded({ proposed }: Pick<Conclusion, "proposed">, { alert }: CaseFile): string | null {
  return proposed && accuses(proposed) && isSevere(alert.severity)
    ? `The Director suspected an attack but could not show one, and the alert's severity is ${alert.severity}.`
    : null;
}

async function reasonsAgainst(
  conclusion: ConclusionDraft,
  record: CaseRecord,
  written: Written,
  view: View,
  checks: readonly CheckRun[],
): Promise<string[]> {
  const { file } = view;
  // The sweep accuses by rule, and invents nothing.
  if (accuses(conclusion.verdict) && file.mode === "team")
    return reasonsAgainstAccusation(written.conclusion.facts, file);
  if (conclusion.verdict !== "benign") return [];
  const evidence = await citedEvidence(record, file);
  const [reviewed, named] = [written.failure === null, namedIn(written.conclusion)];
  return reasonsAgainstBenign({ conclusion, view, evidence, reviewed, named, checks });
}

function namedIn({ explainedBy, facts }: ConclusionDraft): string[] {
  return [...explainedBy, ...facts.flatMap(({ findingIds }) => findingIds)].map(plainId);
}

/** Text that addresses the investigator is a concern whatever the Director made of it. */
function injections({ otherConcerns }: ConclusionDraft, { findings }: CaseFile): Statement[] {
  const raised = new Set(otherConcerns.flatMap(({ findingIds }) => findingIds));
  const flagged = findings.filter(({ id, injection }) => injection && !raised.has(id));
  return unique(flagged.map(({ claim }) => claim)).map((text) => ({
    text,
    findingIds: flagged.filter(({ claim }) => claim === text).map(({ id }) => id),
  }));
}

/** The Director may mend a check that it wrote badly, but people are told that one failed. */
function droppedChecks(file: CaseFile, kept: readonly CheckRun[]): string[] {
  return runsOn(file, "draft", file.version)
    .filter((run) => run.outcome !== "held")
    .filter((run) => run.outcome === "failed" || !kept.some(({ text }) => text === run.text))
    .map((run) => `The Director changed or dropped a check that did not pass. ${checkText(run)}`);
}

function holdBack(draft: ConclusionDraft, file: CaseFile): ConclusionDraft {
  const lead = `The Director proposed ${draft.verdict}, but could not prove it.`;
  const held: ConclusionDraft = {
    ...draft,
    verdict: "inconclusive",
    headline: `not shown to be ${draft.verdict}`,
    summary: `${lead} Its view: ${draft.summary}`,
    // Its own steps were written for another verdict.
    nextSteps: [`Check the alerted activity by hand${file.thread ? ", or reply with where to look" : ""}.`],
  };
  if (draft.verdict === "benign") return held;

  // A story of an attack is alarming even as a quotation, so none of it is repeated.
  const sound = (all: Statement[]): Statement[] => all.filter((each) => isBorneOut(each, file));
  return {
    ...held,
    summary: lead,
    facts: sound(draft.facts),
    otherConcerns: sound(draft.otherConcerns),
    notSeen: [],
  };
}

function tidy(draft: ConclusionDraft, file: CaseFile): ConclusionDraft {
  const checked = (text: string): string => withoutInventions(text, file);
  return {
    verdict: draft.verdict,
    headline:
      accuses(draft.verdict) && file.mode === "team" && isUnsupported(draft.headline, file)
        ? "see the details"
        : clip(checked(draft.headline), 100),
    summary: clip(checked(draft.summary), 1500),
    facts: supported(draft.facts, file),
    explainedBy: credibleAmong(draft.explainedBy, file).map(({ id }) => id),
    otherConcerns: supported(draft.otherConcerns, file),
    notSeen: sentences(draft.notSeen.map(checked)),
    nextSteps: draft.nextSteps.map(checked).map(sentence).filter(Boolean),
  };
}

function supported(statements: readonly Statement[], file: CaseFile): Statement[] {
  return statements
    .map(({ text, findingIds }) => ({
      text: sentence(text),
      findingIds: credibleAmong(findingIds, file).map(({ id }) => id),
    }))
    .filter(({ text, findingIds }) => text !== "" && findingIds.length > 0 && !isUnsupported(text, file));
}

function sentence(text: string): string {
  return clip(oneLine(text), 900);
}

function sentences(texts: readonly string[]): string[] {
  return texts.map(sentence).filter(Boolean).slice(0, 10);
}

function caveats(written: Written, kept: ConclusionDraft, { file, budget }: View): string[] {
  const statements = (draft: ConclusionDraft): number => draft.facts.length + draft.otherConcerns.length;
  // A statement that only repeats somebody's word is shown as their testimony.
  const words = testimonyIn(file, namedIn(written.conclusion)).map(({ reply }) => `R${reply}`);
  const retold = written.conclusion.facts.filter(
    ({ findingIds }) => findingIds.length > 0 && findingIds.every((id) => words.includes(plainId(id))),
  );
  const dropped = statements(written.conclusion) - retold.length - statements(kept);
  const unsupported = unsupportedIndicators(
    [kept.headline, kept.summary, ...kept.nextSteps].join("\n"),
    file,
  );

  return unique([
    budget.exhausted,
    ...modelTrouble(file),
    written.failure !== null && `${written.failure} The draft stands as it was.`,
    dropped > 0 && `Left out ${count(dropped, "statement")} that had no evidence.`,
    unsupported.length > 0 && `There is no evidence about ${unsupported.join(", ")}.`,
    accuses(kept.verdict) && kept.facts.length === 0 && "No evidence supports this verdict.",
  ]).filter((caveat) => typeof caveat === "string");
}
