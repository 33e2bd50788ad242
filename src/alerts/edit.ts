// What a sender's edit adds to an alert.
import { isSevere, SEVERITIES, type Alert } from "../domain/alert.js";
import { clip } from "../domain/text.js";
import { toAlert } from "./alert.js";
import { growthOf } from "./growth.js";
import { withoutEventIds } from "./likeness/ids.js";
import { newEntities } from "./likeness/new-entities.js";
import { linesOf } from "./likeness/pieces.js";
import { withoutTimes } from "./likeness/times.js";

const ADDED = "\n\nAdded later by the sender:\n";

interface News {
  /** The alert with the news in it. */
  alert: Alert;
  /** Sentences that say what is new. */
  why: string;
  /** A quantity has grown much, or the severity has risen to high or critical. */
  isWorse: boolean;
}

/** `added` is the lines that the alert did not have, as one. */
export function readEdit(alert: Alert, text: string): { added: string; news: News | null } {
  const known = new Set(linesOf(alert.text));
  const lines = linesOf(text).filter((line) => !known.has(line));
  return { added: lines.join(" "), news: lines.length > 0 ? newsIn(alert, text, lines) : null };
}

function newsIn(alert: Alert, text: string, lines: string[]): News | null {
  const { quantities, severity } = toAlert(text);
  const grown = growthOf(alert.quantities, quantities);
  const growth = grown && `The alert has grown ${grown.text}.`;
  const hasRisen = isSevere(severity) && SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(alert.severity);
  const named = newEntities(alert.text, text);
  const reasons = [
    growth,
    hasRisen && `Its sender now rates it ${severity}.`,
    named.length > 0 && `The alert now also names ${clip(named.join(", "), 300)}.`,
  ].filter(Boolean);
  if (reasons.length === 0) return null;

  const whole = toAlert(withLines(alert.text, lines));
  return {
    alert: {
      ...whole,
      title: alert.title,
      rule: alert.rule,
      severity: hasRisen ? severity : alert.severity,
      cut: whole.cut + alert.cut,
      quantities: grown?.quantities ?? alert.quantities,
      growth: growth ?? alert.growth,
    },
    why: reasons.join(" "),
    isWorse: grown !== null || hasRisen,
  };
}

/** A line that was added before goes if a new one says all that it did, as when a list gets longer. */
function withLines(text: string, lines: string[]): string {
  const [original = "", ...earlier] = text.split(ADDED);
  const wordsOf = (line: string): string[] => withoutEventIds(withoutTimes(line)).split(/[\s,()]+/);
  const said = lines.map((line) => new Set(wordsOf(line)));
  const kept = linesOf(earlier.join("\n")).filter((line) => {
    const words = wordsOf(line).filter(Boolean);
    return !said.some((later) => words.every((word) => later.has(word)));
  });
  return original + ADDED + [...kept, ...lines].join("\n");
}
