import { isRunning } from "../domain/case.js";
import { ModelFailure } from "../domain/errors.js";
import type { CaseRecord } from "../domain/store.js";
import { runPrecedentRound } from "./checks/precedent-round.js";
import { recheck } from "./checks/recheck.js";
import { conclude } from "./conclude.js";
import { decidePhase } from "./decide.js";
import { followUp } from "./follow-up.js";
import { handOverToSweep, keepToDailyCap } from "./hand-over.js";
import { runRound } from "./round.js";
import { configuredMode, startRun, type Investigator, type Run } from "./run.js";

/**
 * Does whatever the case needs now, and returns when it has to wait for people. It starts from what is stored,
 * so it is also how a case is resumed.
 */
export async function investigate(
  investigator: Investigator,
  record: CaseRecord,
  signal: AbortSignal,
): Promise<void> {
  const run = startRun(investigator, record, signal);
  await recheck(run, await record.read());
  await followUp(run);
  if (!(await begin(run))) return;
  await runPrecedentRound(run, await run.view());

  for (;;) {
    try {
      await keepToDailyCap(run);
      const phase = await decidePhase(run);
      const next = phase === "conclude" ? await conclude(run) : "round";
      if (next === "done") return;
      if (next === "round") await runRound(run, phase === "discovery" ? "discovery" : "trace");
    } catch (error) {
      // Experts and the Critic can fail without ending a round, so this is the Director's model.
      if (!(error instanceof ModelFailure)) throw error;
      await run.record.change((change) => handOverToSweep(change, error.message));
    }
  }
}

function begin({ record, investigator }: Run): Promise<boolean> {
  return record.change(async (change) => {
    const { state, mode } = await change.read();
    if (!isRunning(state)) return false;
    const staysSwept = state === "investigating" && mode === "sweep";
    await change.update({ state: "investigating", mode: staysSwept ? mode : configuredMode(investigator) });
    await change.post({ kind: "status" });
    return true;
  });
}
