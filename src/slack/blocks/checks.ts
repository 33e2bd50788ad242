// Checks and precedents, as the thread shows them.
import type { CaseFile } from "../../domain/case.js";
import { OUTCOME_WORDS, retractedBy, runsOn, type CheckRun, type Precedent } from "../../domain/checks.js";
import type { Conclusion } from "../../domain/conclusion.js";
import { count } from "../../domain/text.js";
import { allHeldOrNot, precedentOrigin, recheckPlan } from "../../report/check-wording.js";
import { rankAt } from "../../report/shed.js";
import { buttonRow, evidenceButton } from "./actions.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group } from "./layout.js";
import { mentionOf } from "./mention.js";
import { SIGNALS } from "./signal.js";
import { bold, evidenceMark, inline, italic, mono, type Phrase } from "./spans.js";

const PRECEDENTS_PER_LIST = 20;

export function wrongIfGroup(file: CaseFile, { version, wrongIf }: Conclusion, rank: number): Group {
  const runs = wrongIf.length > 0 ? runsOn(file, "conclusion", version) : [];
  const lines = runs.map(({ text, evidenceIds }) => [
    inline(text, 300),
    ...evidenceMark(evidenceIds.slice(0, 1)),
  ]);
  const note = `Code checked these, and none is so. ${recheckPlan(file, version) ?? ""}`.trim();
  return {
    title: [bold("This is wrong if")],
    items: runs.length > 0 ? [...bullets(rank, lines), item("line", rank, italic(note))] : [],
  };
}

export function precedentGroup(file: CaseFile, rank: number): Group {
  const runs = runsOn(file, "precedent", 1);
  if (!file.precedent || runs.length === 0) return { items: [] };
  return {
    title: [bold("Precedent"), " · ", inline(precedentOrigin(file.precedent), 160)],
    items: [...bullets(rank, runs.map(runLine)), item("line", rank, italic(allHeldOrNot(runs)))],
  };
}

function runLine({ outcome, text, detail, evidenceIds }: CheckRun): Phrase[] {
  const grade = outcome === "held" ? italic(OUTCOME_WORDS[outcome]) : mono(OUTCOME_WORDS[outcome]);
  const found = outcome === "held" ? [] : [" ", inline(detail, 400)];
  return [grade, " · wrong if ", inline(text, 300), ".", ...found, ...evidenceMark(evidenceIds.slice(0, 1))];
}

export function retractionMessage(file: CaseFile, version: number, onCall: string | null): Message {
  const approval = file.approvals.findLast(
    (given) => given.version === version && given.decision === "approved",
  );
  const voided = approval ? [" The approval by ", inline(approval.by.name, 80), " no longer stands."] : [];
  return fitMessage({
    header: { text: `${SIGNALS.suspicious.character} Retracted: version ${version} may not be benign` },
    mention: mentionOf(onCall),
    groups: [
      { items: [item("line", ESSENTIAL, "One of its checks failed on newer logs.", ...voided)] },
      { items: bullets(1, retractedBy(file, version).map(runLine)) },
      { items: [item("small", ESSENTIAL, `Case ${file.id} is being investigated again.`)] },
    ],
    controls: [buttonRow([evidenceButton(file.id, { kind: "conclusion", version })])],
    whenShortened: "Shortened to fit. Evidence has the rows.",
  });
}

export function precedentListMessage(precedents: readonly Precedent[]): Message {
  const items = precedents.map((precedent, index) => {
    const { caseId, rule, headline, checks, approvedBy, expiresAt } = precedent;
    const facts = `${count(checks.length, "check")} · approved by ${approvedBy.name} · until ${expiresAt.slice(0, 10)}`;
    const what = inline(`${rule}: ${headline}`, 200).text;
    return item("line", rankAt(1, index), bold(`Case ${caseId}`), ` ${what}\n`, italic(inline(facts, 160)));
  });
  const advice =
    items.length > 0
      ? "An approver can end one with /investigate revoke <case number>."
      : "There are no precedents in the channels that you can read.";
  return fitMessage({
    groups: [
      { title: [bold("Precedents")], items, most: PRECEDENTS_PER_LIST },
      { items: [item("small", ESSENTIAL, advice)] },
    ],
    whenShortened: "Shortened to fit.",
  });
}
