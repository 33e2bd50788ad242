export type Severity = "critical" | "high" | "medium" | "low" | "unknown";

export interface Alert {
  /** Decoded and redacted. */
  text: string;
  title: string;
  severity: Severity;
  /** How many characters were cut from the end. */
  cut: number;
}

export function isSevere(severity: Severity): boolean {
  return severity === "critical" || severity === "high";
}
