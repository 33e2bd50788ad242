import { clip, oneLine } from "../domain/text.js";
import { indicatorsIn } from "../domain/indicators/find.js";

/** "a, b and c", or "a, b and 3 more". */
export function listOf(items: readonly string[], max: number, joiner = "and"): string {
  const shown = items.length > max ? [...items.slice(0, max), `${items.length - max} more`] : items;
  if (shown.length < 2) return shown.join("");
  return `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}`;
}

/** Cuts between tokens: part of an address, hash or marker would read as another one. */
export function shorten(value: string, max: number): string {
  const text = oneLine(value);
  if (text.length <= max) return text;
  let end = max;
  while (end > 0 && !/[\s\\/,;=&?|"'<>(]/.test(text.charAt(end))) end--;
  if (end > 0) return `${text.slice(0, end)}…`;
  const cut = clip(text, max);
  return indicatorsIn(cut).length > 0 || cut.includes("[REDACTED") ? "…" : cut;
}

export function quoted(value: string, max: number): string {
  return `“${shorten(value, max).replace(/[“”]/g, '"')}”`;
}

/** Only for the sweep's own opening words. A name keeps its letter case. */
export function asSentence(text: string): string {
  return text.replace(
    /^(?:at|the|it|this|no|none|from|other) /,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );
}

/** A clock time, with its date unless that is the day of `anchor`. */
export function clock(at: string, anchor: string | null): string {
  const time = `${at.slice(11, 19)} UTC`;
  return at.slice(0, 10) === anchor?.slice(0, 10) ? time : `${at.slice(0, 10)} ${time}`;
}
