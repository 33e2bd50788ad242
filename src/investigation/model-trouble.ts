// The model calls that failed on the way to a conclusion, and which of them the fallback made up for.
import type { CaseFile } from "../domain/case.js";
import type { ModelCallSummary } from "../domain/evidence.js";
import { isForQuestion } from "../domain/questions.js";
import { expertTitle } from "../domain/round.js";

const FAILURES: Record<string, string> = {
  refused: "refused",
  cut_off: "was cut off",
  unavailable: "could not be reached",
};

/** A sentence for each failed call. */
export function modelTrouble(file: CaseFile): string[] {
  return failedCalls(file).map(({ call, answeredBy }) => {
    const what = `${expertTitle(call.role)}'s ${call.fallback ? "fallback" : "model"} ${FAILURES[call.outcome]}`;
    return answeredBy ? `${what}, so ${answeredBy} answered instead.` : `${what}.`;
  });
}

/** Work that the fallback did is not missing. */
export function isWorkRefused(file: CaseFile): boolean {
  return failedCalls(file).some(({ call, answeredBy }) => call.outcome === "refused" && !answeredBy);
}

function failedCalls(file: CaseFile): { call: ModelCallSummary; answeredBy: string | undefined }[] {
  const calls = file.modelCalls.filter((call) => call.version === file.version && !isForQuestion(call));
  return calls.flatMap((call, index) => {
    if (!(call.outcome in FAILURES)) return [];
    // A role does one task at a time, and starts each with its own model.
    const later = calls.slice(index + 1).filter(({ role }) => role === call.role);
    const nextTask = later.findIndex(({ fallback }) => !fallback);
    const last = (nextTask === -1 ? later : later.slice(0, nextTask)).at(-1);
    return [{ call, answeredBy: last?.outcome === "ok" ? last.model : undefined }];
  });
}
