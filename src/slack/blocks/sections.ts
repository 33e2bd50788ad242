import { checkText, type CheckRun } from "../../domain/checks.js";
import { unique } from "../../domain/text.js";
import { inThread, type Point, type Section } from "../../report/sections.js";
import { correctionMark, replyOutcome, replyVerb, utcParts } from "../../report/wording.js";
import { item, type Group } from "./layout.js";
import { bold, inline, italic, type Phrase, type Span } from "./spans.js";

/** Gives a point's own text, whole or shortened. */
type Say = (text: string) => Span;

const SIGNS: Record<CheckRun["outcome"], string> = { held: "✓", failed: "✗", not_run: "?" };
const whole: Say = (text) => inline(text, 1000);

export function sectionGroup(section: Section, say = whole): Group {
  const { name, title, aside, note } = section;
  const points = inThread(section);
  // A day that every event shares is given once, beside the title.
  const days = unique(
    points.flatMap((point) => (point.kind === "event" ? [utcParts(point.event.at).day] : [])),
  );
  const asides = [...(days.length === 1 ? days : []), ...(aside ? [aside] : [])];

  const form = name === "nextSteps" ? "step" : "bullet";
  const items = points.map((point) =>
    item(form, point.rank, ...pointLine(point, name, days.length > 1, say)),
  );
  if (note && items[0]) items.push(item("small", items[0].rank, note));
  return {
    title: [
      bold(name === "concerns" ? `⚠️ ${title}` : title),
      ...asides.flatMap((text) => [" · ", inline(text, 160)]),
    ],
    items,
  };
}

function pointLine(point: Point, name: Section["name"], withDay: boolean, say: Say): Phrase[] {
  switch (point.kind) {
    case "statement":
      return [point.lead ? `${point.lead}: ` : "", say(point.text)];
    case "event": {
      const { at, inferred, isAlert, text } = point.event;
      const { day, clock } = utcParts(at);
      const when = `${inferred ? "about " : ""}${withDay ? `${day} ` : ""}${clock}`;
      return [bold(when), `${correctionMark(point.event)} `, isAlert ? bold("🚨 Alert: ") : "", say(text)];
    }
    case "check": {
      const completesTitle = name === "checks" && point.run.outcome === "held";
      return completesTitle ? [say(point.run.text)] : runLine(point.run, say);
    }
    case "revision":
      return [italic(say(point.directive)), " → ", say(point.answer)];
    default: {
      // The reply is in the thread in full, so quoting only its start leaves nothing out.
      const { reply } = point;
      const start = { ...inline(reply.text, 40), cut: false };
      const words = reply.kind === "deletion" || start.text === "" ? [] : [" “", start, "”"];
      return [
        inline(reply.author.name, 60),
        ` ${replyVerb(reply)}`,
        ...words,
        " → ",
        say(replyOutcome(reply)),
      ];
    }
  }
}

export function runLine(run: CheckRun, say = whole): Phrase[] {
  return [`${SIGNS[run.outcome]} `, say(checkText(run))];
}
