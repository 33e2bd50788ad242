import type { CaseFile } from "../../domain/case.js";
import type { Summary } from "../../domain/links.js";
import { count, unique } from "../../domain/text.js";
import { versionsText } from "../../report/incident.js";
import { COLOURS } from "../../report/signal.js";
import { utcParts } from "../../report/wording.js";
import { ACTIONS, button, buttonRow } from "./actions.js";
import { EMOJI } from "./emoji.js";
import { fitMessage, type Message } from "./fit.js";
import { bullets, ESSENTIAL, item, type Item } from "./layout.js";
import { LIMITS } from "./limits.js";
import { bold, inline } from "./spans.js";

/** A line that leads from a member's thread to the summary. */
export function summaryLink({ incidentId }: CaseFile, url?: string | null): Item[] {
  return url ? [item("line", ESSENTIAL, { text: `Open incident ${incidentId}`, url })] : [];
}

export function summaryMessage(file: CaseFile, summary: Summary): Message {
  const { number, verdict, title, lines, cases, events, covers } = summary;
  const days = unique(events.map(({ at }) => utcParts(at).day));
  const timeline = events.map(({ at, text }) => {
    const { day, clock } = utcParts(at);
    return [bold(days.length > 1 ? `${day} ${clock}` : clock), " ", inline(text, 200)];
  });
  const approve = button(`Approve ${count(covers.length, "case")}`, ACTIONS.approveIncident, String(number));
  const entries = cases.map((line) => [inline(line, 220)]);
  const approving = `Approving (or ✅) covers ${versionsText(covers)}. Each keeps its own verdict.`;
  return fitMessage({
    about: file,
    header: inline(`${EMOJI[verdict ? COLOURS[verdict] : "white"].character} ${title}`, LIMITS.header),
    groups: [
      { items: lines.map((line) => item("line", ESSENTIAL, inline(line, 400))) },
      { title: [bold("Cases")], items: bullets(1, entries) },
      {
        title: [bold("Timeline"), days.length === 1 ? ` · ${days.join()}` : ""],
        items: bullets(2, timeline),
      },
      { items: covers.length > 0 ? [item("small", ESSENTIAL, inline(approving, 2000))] : [] },
    ],
    controls: covers.length > 0 ? [buttonRow([{ ...approve, style: "primary" }])] : [],
    whenShortened: "Each case's thread has the rest.",
  });
}
