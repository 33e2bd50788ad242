import { openRound } from "../domain/case.js";
import { precedentHolds } from "../domain/checks.js";
import type { Phase } from "../domain/journal.js";
import type { View } from "../domain/team.js";
import { clip, oneLine } from "../domain/text.js";
import { restsOnPrecedent } from "./checks/precedent-round.js";
import { direct, repliesSeenBy } from "./director-tasks.js";
import { stepName, type Run } from "./run.js";

/** The Director chooses the next phase, unless there is no choice to make. */
export async function decidePhase(run: Run): Promise<Phase> {
  run.refreshSources();
  const view = await run.view();
  const unfinished = openRound(view.file);
  if (unfinished) return unfinished.phase;

  await repliesSeenBy(run, view, "decide");
  const { rounds, version } = view.file;
  if (!canInvestigate(view)) return "conclude";
  if (rounds.length === 0 || (restsOnPrecedent(view.file) && !precedentHolds(view.file))) return "discovery";
  if (!rounds.some((round) => round.version === version)) return "trace";

  const decision = await direct(run, view, "decide", (director, task) => director.decide(task));
  await run.record.once(stepName(view, "leaning"), (change) =>
    change.update({ leaning: clip(oneLine(decision.leaning), 200) || null }),
  );
  // Phases only advance, though a team that takes over starts from its own discovery.
  const hasTraced = rounds.some((round) => round.phase === "trace" && round.mode === view.file.mode);
  return decision.phase === "discovery" && hasTraced ? "trace" : decision.phase;
}

export function canInvestigate({ budget, roster }: View): boolean {
  return budget.exhausted === null && roster.length > 0;
}
