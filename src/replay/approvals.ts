import type { Alert } from "../domain/alert.js";
import type { Verdict } from "../domain/verdict.js";
import type { Signal } from "../report/signal.js";

export interface Decidable {
  alert: Alert;
  /** When its alert was sent. */
  at: number;
  verdict: Verdict | null;
  label: Verdict | null;
  signal: Signal;
}

/** How many decisions people would have had to make. `cases` are in time order. A repeat needs none. */
export function approvalsLeft(cases: readonly Decidable[]): number {
  return cases.filter(({ signal }) => signal.waitsFor !== "nobody").length;
}
