// Logs arrive late, so a benign verdict's checks run again after it is posted, with no model.
import { retract } from "../../cases/retraction.js";
import { currentConclusion, type CaseFile } from "../../domain/case.js";
import type { CheckRun, Recheck } from "../../domain/checks.js";
import { journalNote } from "../../domain/journal.js";
import type { CaseChange } from "../../domain/store.js";
import { count } from "../../domain/text.js";
import type { Run } from "../run.js";
import { checkFinding } from "./own-findings.js";
import { runChecks, type Checked } from "./run-check.js";

/** Those that fell due during downtime are one run. */
export function dueRecheck({ rechecks }: CaseFile): Recheck | undefined {
  return rechecks.findLast(({ state }) => state === "due");
}

export async function recheck(run: Run, stored: CaseFile): Promise<void> {
  const due = dueRecheck(stored);
  if (!due) return;
  const conclusion = currentConclusion(stored);
  if (conclusion?.version !== due.version || conclusion.alertedAt === null) {
    return run.record.change((change) => change.endRechecks(due.dueAt));
  }

  const checked = await runChecks(run, await run.view(), conclusion.wrongIf, {
    occasion: "recheck",
    step: `recheck/${due.dueAt}`,
    round: stored.rounds.length,
    alertedAt: Date.parse(conclusion.alertedAt),
  });
  await run.record.change(async (change) => {
    await change.endRechecks(due.dueAt);
    const file = await change.read();
    // Somebody reopened the case meanwhile, and its next version gets checks of its own.
    if (file.version === due.version) await act(change, file, checked, run.investigator.webhookKeyPrefix);
  });
}

async function act(
  change: CaseChange,
  file: CaseFile,
  checked: readonly Checked[],
  webhookKeyPrefix: string | null,
): Promise<void> {
  const runs = checked.map(({ run }) => run);
  await change.addCheckRuns(runs);
  await change.addJournal(runs.map(journalEntry));

  const failed = checked.filter(({ run }) => run.outcome === "failed");
  if (failed.length > 0) {
    // They belong to the round that the reopened case starts with.
    await change.addFindings(
      failed.flatMap(({ run, hits }) => checkFinding(run, hits, file.rounds.length + 1)),
    );
    return retract(
      change,
      failed.map(({ run }) => run),
      webhookKeyPrefix,
    );
  }
  const notRun = runs.filter(({ outcome }) => outcome === "not_run");
  if (notRun.length > 0)
    await reportNotRun(
      change,
      file,
      notRun.map(({ text, detail }) => `"${text}": ${detail}`),
    );
  await change.post({ kind: "status" });
}

export async function reportNotRun(
  change: CaseChange,
  file: CaseFile,
  reasons: readonly string[],
): Promise<void> {
  const left = file.rechecks.filter(({ state }) => state === "waiting").length;
  const next = left > 0 ? `${count(left, "more try", "more tries")} will follow.` : "That was the last try.";
  const text = `A check of version ${file.version} could not run, so the verdict is not confirmed. ${reasons.join(" ")} ${next}`;
  await change.post({ kind: "notice", text });
}

function journalEntry({ outcome, text, detail, evidenceIds }: CheckRun): ReturnType<typeof journalNote> {
  const what = { held: "still holds", failed: "has failed", not_run: "could not run" }[outcome];
  const priority = ({ held: "low", failed: "critical", not_run: "medium" } as const)[outcome];
  return {
    ...journalNote("observation", priority, `The check "wrong if ${text}" ${what}. ${detail}`),
    citations: evidenceIds,
  };
}
