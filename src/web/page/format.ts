import { parseJson } from "../../domain/json.js";
import type { Period } from "../../domain/overview.js";
import { dollars } from "../../domain/text.js";
import { utcParts } from "../../report/wording.js";
import { reveal } from "./reveal.js";

const UNITS: [name: string, seconds: number][] = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
];

/** In at most two units, such as "3 d 4 h". */
export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  const largest = UNITS.findIndex(([, size]) => seconds >= size);
  return UNITS.map(([name, size], index) => {
    const amount = Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Infinity)) / size);
    return amount > 0 && index <= largest + 1 ? `${amount} ${name}` : "";
  })
    .filter(Boolean)
    .join(" ");
}

export function ago(iso: string): string {
  const seconds = (Date.now() - Date.parse(iso)) / 1000;
  const [name, size] = UNITS.find((unit) => seconds >= unit[1]) ?? ["s", 1];
  return name === "s" ? "just now" : `${Math.floor(seconds / size)} ${name} ago`;
}

export const PERIOD_WORDS: Record<Period, string> = {
  "24h": "24 hours",
  "7d": "7 days",
  "30d": "30 days",
  "90d": "90 days",
  "1y": "Year",
};

/** A sum that lacks the calls of a model with no price. */
export function cost(usd: number, isPartial: boolean): string {
  if (!isPartial) return dollars(usd);
  return usd < 0.01 ? "unknown" : `at least ${dollars(usd)}`;
}

export function whole(n: number): string {
  return n.toLocaleString("en-US");
}

export function percent(part: number, all: number): string {
  const share = all === 0 ? 0 : (100 * part) / all;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

/** `09:11:04`, in UTC as every time on the page is. */
export function clock(iso: string): string {
  return utcParts(iso).clock.replace("Z", "");
}

/** `Mar 4`. */
export function monthDay(iso: string): string {
  return new Date(iso).toLocaleDateString("en-US", { month: "short", day: "numeric", timeZone: "UTC" });
}

export function moment(iso: string): string {
  return `${utcParts(iso).day} ${clock(iso)} UTC`;
}

/** JSON on several lines. Anything else, such as what a model broke, is shown as it came. */
export function indented(text: string): string {
  const json = parseJson(text);
  return json === undefined ? text : reveal(JSON.stringify(json, null, 2));
}
