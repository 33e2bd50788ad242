import type { CaseFile } from "../domain/case.js";
import { checkText } from "../domain/checks.js";
import type { Statement } from "../domain/conclusion.js";
import type { Entry, Part } from "./document.js";
import { evidenceMark, prose } from "./markdown-text.js";
import { RANK } from "./ranks.js";
import type { Point, Section } from "./sections.js";
import { correctionMark, evidenceBehind, replyOutcome, replyVerb, utcParts } from "./wording.js";

export function sectionPart(file: CaseFile, { title, aside, points, note }: Section): Part {
  const entries = points.map((point) => ({ rank: point.rank, ...pointEntry(file, point) }));
  if (note && entries.length > 0) entries.push({ rank: RANK.facts, markdown: note });
  return { title, aside: aside && prose(aside, 200), entries };
}

function pointEntry(file: CaseFile, point: Point): Omit<Entry, "rank"> {
  switch (point.kind) {
    case "statement":
      return cited(file, point.lead ? `${point.lead}: ` : "", point);
    case "event": {
      const { at, inferred, isAlert } = point.event;
      const { day, clock } = utcParts(at);
      return cited(
        file,
        `${day} ${clock}${correctionMark(point.event)}${inferred ? " (inferred)" : ""}${isAlert ? " **ALERT**" : ""} `,
        point.event,
      );
    }
    case "check": {
      const { outcome, detail, evidenceIds } = point.run;
      const text = `${checkText(point.run)} ${outcome === "held" ? detail : ""}`;
      return { markdown: `- ${prose(text, 850)}${evidenceMark(evidenceIds.slice(0, 1))}` };
    }
    case "revision":
      return { markdown: `- Asked: ${prose(point.directive, 300)}\n  - Answer: ${prose(point.answer, 400)}` };
    default: {
      const { reply } = point;
      const said = `${prose(reply.author.name, 80)} ${replyVerb(reply)}`;
      const words = reply.kind === "deletion" ? "." : `: ${prose(reply.text, 240)}`;
      const outcome = `What came of it: ${prose(replyOutcome(reply), 300)}`;
      return { markdown: `- R${reply.number}, ${said}${words}\n  - ${outcome}` };
    }
  }
}

/** A sentence that was said already is shortened if it brings evidence, and otherwise passed over. */
function cited(file: CaseFile, lead: string, statement: Statement): Omit<Entry, "rank"> {
  const line = (text: string): string =>
    `- ${lead}${prose(text, 700)}${evidenceMark(evidenceBehind(file, statement))}`;
  return {
    markdown: line(statement.text),
    says: statement.text,
    again: statement.findingIds.length > 0 ? line : undefined,
  };
}
