export const VERDICTS = ["malicious", "suspicious", "benign", "inconclusive"] as const;
export type Verdict = (typeof VERDICTS)[number];

export function accuses(verdict: Verdict): boolean {
  return verdict === "malicious" || verdict === "suspicious";
}
