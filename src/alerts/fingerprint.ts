// When two alerts are the same. In doubt they are not: an extra case is cheap, a swallowed alert is not.
import { createHash } from "node:crypto";
import { oneLine } from "../domain/text.js";
import { LONGEST_ALERT } from "./alert.js";
import { steadyText } from "./likeness/steady-text.js";
import { headingOf } from "./title.js";

export { newEntities } from "./likeness/new-entities.js";

const STATUS = "firing|resolved|recovered|(?:re-)?triggered|(?:re-)?warn|re-notified|alerting|ok";
const COUNTED_STATUS = String.raw`(?:${STATUS})(?:: ?\d{1,9})?`;
const STATUS_LABEL = new RegExp(
  String.raw`^((?:\[P\d\] ?)?)(?:\[${COUNTED_STATUS}(?:, ?${COUNTED_STATUS})?\]|(?:${STATUS})_{0,2}(?::| [-–] ))`,
  "i",
);
const LEADING_DECORATION = /^(?:[\s_\p{Extended_Pictographic}]|\uFE0F)+/u;

/** The same for texts that differ only in times, quantities, source ports and the alert's own ids. */
export function fingerprintOf(text: string): string {
  // No quantity is read past the cut, so none may be set aside there.
  return hash(steadyText(text.slice(0, LONGEST_ALERT)) + text.slice(LONGEST_ALERT));
}

/** The same for an alert and its resolved notice. */
export function subjectOf(text: string): string {
  // The title is cut to length only once its status is gone, since statuses differ in length.
  const opening = text.trim().slice(0, 5000).split("\n");
  const bare = opening.map((line) => steadyText(withoutStatus(line)));
  return hash(headingOf(bare.join("\n").trim()));
}

function withoutStatus(line: string): string {
  const plain = line.replace(/\*/g, "").replace(/(?<!\S):[a-z0-9_+-]{1,60}:(?!\S)/g, "");
  return oneLine(plain).replace(LEADING_DECORATION, "").replace(STATUS_LABEL, "$1");
}

function hash(text: string): string {
  return createHash("sha256").update(text, "utf16le").digest("hex");
}
