import type { CaseFile } from "../../domain/case.js";
import { retractedBy } from "../../domain/checks.js";
import { buttonRow, evidenceButton } from "./actions.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item } from "./layout.js";
import { mentionOf } from "./mention.js";
import { runLine } from "./sections.js";
import { inline } from "./spans.js";

export function retractionMessage(file: CaseFile, version: number, onCall: string | null): Message {
  const approval = file.approvals.findLast(
    (given) => given.version === version && given.decision === "approved",
  );
  const lead = approval?.inAdvance ? " The advance approval by " : " The approval by ";
  const voided = approval ? [lead, inline(approval.by.name, 80), " no longer stands."] : [];
  const failed = retractedBy(file, version).map((run) => runLine(run));
  return fitMessage({
    about: file,
    header: { text: `${EMOJI.orange.character} Retracted: version ${version} may not be benign` },
    mention: mentionOf(onCall),
    groups: [
      { items: [item("line", ESSENTIAL, "One of its checks failed on newer logs.", ...voided)] },
      { items: bullets(1, failed) },
      { items: [item("small", ESSENTIAL, `Case ${file.id} is being investigated again.`)] },
    ],
    controls: [buttonRow([evidenceButton(file.id, { kind: "conclusion", version })])],
    whenShortened: "Shortened to fit. Evidence has the rows.",
  });
}
