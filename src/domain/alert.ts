import type { Entity } from "./entity.js";
import type { Stamp } from "./time/stamp.js";

export const SEVERITIES = ["critical", "high", "medium", "low", "unknown"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Quantity {
  value: number;
  /** `byte`, `second`, `%`, or what is counted, such as `failure`. */
  unit: string;
  /** As the alert gives it, such as "900 GB". */
  text: string;
}

/** What the text names. */
export interface AlertDetails {
  /** The likeliest to be the activity's time comes first. */
  times: Stamp[];
  /** A sentence, if the alert gives a time that cannot be read or that has several meanings. */
  timeGap: string | null;
  entities: Entity[];
  /** Addresses, hashes and domains, in lower case. */
  indicators: string[];
  /** What later alerts and edits are measured against. */
  quantities: Quantity[];
  /** A sentence, if a quantity has grown much since the alert that this one repeats, or in an edit. */
  growth: string | null;
}

/** Parsed once, at intake. */
export interface Alert extends AlertDetails {
  /** Decoded and redacted. */
  text: string;
  title: string;
  /** The same for all alerts of one detection rule. */
  rule: string;
  severity: Severity;
  /** How many characters were cut from the end. */
  cut: number;
}

export function isSevere(severity: Severity): boolean {
  return severity === "critical" || severity === "high";
}
