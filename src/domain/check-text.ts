import type { CheckRun } from "./checks.js";

/** How a check came out, as people read it. */
export function checkText({ outcome, text, detail }: CheckRun): string {
  if (outcome === "held") return `Ruled out: ${text}.`;
  return `${outcome === "failed" ? "A check found that" : "Could not check whether"} ${text}. ${detail}`;
}
