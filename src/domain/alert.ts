export const SEVERITIES = ["critical", "high", "medium", "low", "unknown"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Alert {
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
