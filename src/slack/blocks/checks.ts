// Checks and precedents, as the thread shows them.
import type { CaseFile } from "../../domain/case.js";
import { retractedBy, type Precedent } from "../../domain/checks.js";
import type { Counted } from "../../domain/standing-approval.js";
import { count } from "../../domain/text.js";
import { rankAt } from "../../report/shed.js";
import { utcMinute } from "../../report/wording.js";
import { buttonRow, evidenceButton } from "./actions.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item } from "./layout.js";
import { mentionOf } from "./mention.js";
import { runLine } from "./sections.js";
import { bold, inline, italic } from "./spans.js";

const PRECEDENTS_PER_LIST = 20;

export function retractionMessage(file: CaseFile, version: number, onCall: string | null): Message {
  const approval = file.approvals.findLast(
    (given) => given.version === version && given.decision === "approved",
  );
  const lead = approval?.inAdvance ? " The advance approval by " : " The approval by ";
  const voided = approval ? [lead, inline(approval.by.name, 80), " no longer stands."] : [];
  return fitMessage({
    about: file,
    header: { text: `${EMOJI.orange.character} Retracted: version ${version} may not be benign` },
    mention: mentionOf(onCall),
    groups: [
      { items: [item("line", ESSENTIAL, "One of its checks failed on newer logs.", ...voided)] },
      {
        items: bullets(
          1,
          retractedBy(file, version).map((run) => runLine(run)),
        ),
      },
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

export function standingListMessage(all: readonly Counted[]): Message {
  const items = all.map(({ caseId, rule, by, expiresAt, covered, hasChecks, endReason }, index) => {
    const idle = hasChecks ? "" : ", but idle until a person approves new checks";
    const term = endReason === null ? `until ${utcMinute(expiresAt)}${idle}` : `ended: ${endReason}`;
    const facts = inline(`by ${by.name} · ${count(covered, "case")} approved · ${term}`, 240);
    return item(
      "line",
      rankAt(1, index),
      bold(`Case ${caseId}`),
      ` ${inline(rule, 120).text}\n`,
      italic(facts),
    );
  });
  const advice =
    items.length > 0
      ? "An approver can end one with /investigate preapprove <case number> off."
      : "There are no standing approvals in the channels that you can read.";
  return fitMessage({
    groups: [{ title: [bold("Standing approvals")], items }, { items: [item("small", ESSENTIAL, advice)] }],
    whenShortened: "Shortened to fit.",
  });
}
