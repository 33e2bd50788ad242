// Where a case stands, at a glance. Every surface that shows a colour or a verdict takes it from here.
import { isConcluded, isRunning, type Case, type CaseState } from "../domain/case.js";
import type { Conclusion } from "../domain/conclusion.js";
import { count } from "../domain/text.js";
import type { Verdict } from "../domain/verdict.js";
import { STATE_WORDS, capitalised, escalationOf } from "./wording.js";

/** Blue while the case runs, and white when it has ended with no verdict that stands. */
export type Colour = "blue" | "red" | "orange" | "yellow" | "green" | "white";

export interface Signal {
  colour: Colour;
  /** The verdict that stands, or why there is none. */
  label: string;
  /** Who must act. `person` is anyone who may investigate. */
  waitsFor: "casethread" | "approver" | "person" | "nobody";
}

type Signalled = Pick<Case, "state" | "verdict" | "escalate" | "concerns" | "needsPerson"> &
  Partial<Pick<Case, "thread">>;
type Look = Pick<Signal, "colour" | "label">;

export const COLOURS: Record<Verdict, Colour> = {
  malicious: "red",
  suspicious: "orange",
  inconclusive: "yellow",
  benign: "green",
};

/** Approving or stopping a case answers its call for a person. */
export const SETTLED: readonly CaseState[] = ["approved", "stopped"];

export function signalOf(shown: Signalled): Signal {
  return { ...look(shown), waitsFor: waitsFor(shown) };
}

export function verdictLabel({ thread }: Case, { verdict, escalate, otherConcerns }: Conclusion): string {
  return verdictLook(verdict, escalationOf({ escalate, thread }), otherConcerns.length).label;
}

function look({ state, verdict, escalate, thread, concerns }: Signalled): Look {
  if (isRunning(state)) return { colour: "blue", label: "No verdict yet" };
  return verdict !== null && isConcluded(state)
    ? verdictLook(verdict, escalationOf({ escalate, thread }), concerns)
    : { colour: "white", label: STATE_WORDS[state] };
}

/** Green tells people not to open the thread, so a benign verdict with anything else to see is orange. */
function verdictLook(verdict: Verdict, escalation: string | null, concerns: number): Look {
  if (verdict !== "benign" || (concerns === 0 && !escalation))
    return { colour: COLOURS[verdict], label: capitalised(verdict) };
  return {
    colour: "orange",
    label: `Benign (${concerns > 0 ? count(concerns, "other concern") : escalation})`,
  };
}

function waitsFor({ state, needsPerson }: Signalled): Signal["waitsFor"] {
  if (needsPerson !== null && !SETTLED.includes(state)) return "person";
  if (isRunning(state)) return "casethread";
  return state === "awaiting_approval" ? "approver" : "nobody";
}
