// An escalation before the conclusion, and the link to a ticket.
import type { CaseFile } from "../../domain/case.js";
import { earlyClaim } from "../../report/changed-calls.js";
import { buttonRow, evidenceButton } from "./actions.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, item, type Item } from "./layout.js";
import { mentionOf } from "./mention.js";
import { inline } from "./spans.js";

export function escalationMessage(file: CaseFile, onCall: string | null): Message {
  const round = file.findings.find(({ id }) => id === file.links.early?.findingId)?.round ?? 1;
  const items = [
    item("line", ESSENTIAL, `Case ${file.id}: `, inline(file.alert.title, 200)),
    item("line", ESSENTIAL, inline(earlyClaim(file), 600)),
    item("small", ESSENTIAL, "Escalated before the conclusion. The investigation goes on."),
  ];
  return fitMessage({
    about: file,
    header: { text: `${EMOJI.red.character} Harm may be under way` },
    mention: mentionOf(onCall),
    groups: [{ items }],
    controls: [buttonRow([evidenceButton(file.id, { kind: "round", round })])],
    whenShortened: "Shortened to fit. Evidence has the rows.",
  });
}

export function ticketLine({ links: { ticket } }: CaseFile): Item[] {
  return ticket ? [item("line", ESSENTIAL, "Ticket: ", { text: ticket.text, url: ticket.href })] : [];
}

export function ticketMessage(file: CaseFile): Message {
  const [line = item("line", ESSENTIAL, "This case no longer has a ticket.")] = ticketLine(file);
  return fitMessage({ groups: [{ items: [line] }] });
}
