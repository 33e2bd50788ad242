// What follows when a benign verdict's checks have run again.
import { retract } from "../../cases/retraction.js";
import type { CaseChange, CaseEdit } from "../../domain/change.js";
import { checkText, type CheckRun } from "../../domain/checks.js";
import { journalNote } from "../../domain/journal.js";
import { count } from "../../domain/text.js";
import { findingOfCheck } from "./own-findings.js";
import type { Checked } from "./run-check.js";

export async function applyRecheck(
  change: CaseChange,
  checked: readonly Checked[],
  webhookKeyPrefix: string | null,
): Promise<void> {
  const runs = checked.map(({ run }) => run);
  change.addCheckRuns(runs);
  change.addJournal(runs.map(journalEntry));

  const failed = checked.filter(({ run }) => run.outcome === "failed");
  if (failed.length > 0) {
    // They belong to the round that the reopened case starts with.
    const round = change.file.rounds.length + 1;
    change.addFindings(failed.flatMap(({ run, hits }) => findingOfCheck(run, hits, round)));
    return retract(
      change,
      failed.map(({ run }) => run),
      webhookKeyPrefix,
    );
  }
  const reasons = runs.filter(({ outcome }) => outcome === "not_run").map(checkText);
  if (reasons.length > 0) reportNotRun(change, reasons);
}

export function reportNotRun(edit: CaseEdit, reasons: readonly string[]): void {
  const { rechecks, version } = edit.file;
  const left = rechecks.filter(({ state }) => state === "waiting").length;
  const next = left > 0 ? `${count(left, "more try", "more tries")} will follow.` : "That was the last try.";
  const text = `A check of version ${version} could not run, so the verdict is not confirmed. ${reasons.join(" ")} ${next}`;
  edit.post({ kind: "notice", text });
}

function journalEntry(run: CheckRun): ReturnType<typeof journalNote> {
  const priority = ({ held: "low", failed: "critical", not_run: "medium" } as const)[run.outcome];
  return journalNote("observation", priority, `Checked again. ${checkText(run)}`, run.evidenceIds);
}
