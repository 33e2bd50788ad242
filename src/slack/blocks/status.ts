import type { CaseFile } from "../../domain/case.js";
import { cardOf } from "../../report/card.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { summaryLink } from "./incident.js";
import { ESSENTIAL, item, type Item } from "./layout.js";
import { ticketLine } from "./outbound.js";
import { bold, inline } from "./spans.js";

export function statusCard(file: CaseFile, publicUrl?: string | null, summaryUrl?: string | null): Message {
  const link = { text: "Open in the dashboard", url: `${publicUrl}/dashboard/cases/${file.id}` };
  const dashboard = publicUrl ? [item("line", ESSENTIAL, link)] : [];
  return card(file, [], [...summaryLink(file, summaryUrl), ...ticketLine(file), ...dashboard]);
}

/** The card with the alert's title, for where the alert is not in view. */
export function statusMessage(file: CaseFile): Message {
  return card(file, [item("quote", 1, inline(file.alert.title, 200))]);
}

function card(file: CaseFile, subject: Item[], links: Item[] = []): Message {
  const { colour, stage, facts, lines, notes } = cardOf(file);
  const title = bold(`${EMOJI[colour].character} Case ${file.id} · ${stage}`);
  const items = [
    item("line", ESSENTIAL, title, ...facts.map((fact) => ` · ${fact}`)),
    ...subject,
    ...lines.map(({ lead = "", text, isUrgent }) =>
      item("line", 1, isUrgent ? bold(lead) : lead, inline(text, 500)),
    ),
    ...links,
    item("small", ESSENTIAL, notes.join(" ")),
  ];
  return fitMessage({ about: file, groups: [{ items }] });
}
