// Before any model is called, code does what every analyst does first. The sweep holds the moves.
import { OPENING_ROUND } from "../domain/evidence.js";
import { isCredible } from "../domain/findings.js";
import type { Changes } from "../domain/store.js";
import type { OpeningTask, RosterEntry, ToolAccess, View } from "../domain/team.js";
import { toolAccess } from "../evidence/dispatcher.js";
import { checkDrafts, unscored, withoutRepeats } from "./answer.js";
import { injectionFindings } from "./checks/own-findings.js";
import { expertGrants } from "./roster.js";
import { type Run, taskOf } from "./run.js";

/** A model's Critic has not read them yet, so code's scores stay below what the gate asks for. */
const MOST_FOR_TEAM = 0.69;

export function openingTask(run: Run, view: View, name: string): OpeningTask {
  const task = taskOf(run, view, name);
  const toolsOf = (expert: RosterEntry): ToolAccess =>
    toolAccess(run, {
      role: expert.name,
      step: `${task.step}/${expert.name}`,
      round: OPENING_ROUND,
      grants: expertGrants(run.record, expert),
    });
  return { ...task, toolsOf };
}

/** Its findings belong to the round that follows. */
export async function makeOpening(run: Run, view: View): Promise<Changes> {
  const task = openingTask(run, view, "opening");
  const drafts = await run.investigator.opening(task);
  const round = view.file.rounds.length + 1;
  const known = new Set(view.file.findings.filter(isCredible).map(({ claim }) => claim));
  const fresh = drafts.filter(({ claim }) => !known.has(claim));
  const most = view.file.mode === "team" ? MOST_FOR_TEAM : 1;
  const findings = (await checkDrafts(run, view, task.step, fresh)).map((finding) => ({
    ...unscored(finding, finding.expert, round),
    ...(finding.verified && { score: Math.min(most, finding.score), reason: finding.reason }),
    opening: true,
  }));
  // Text in the results that addresses the investigator is a finding too, since the Experts are shown all of them.
  const calls = run.record.file.evidence.filter((call) => call.round === OPENING_ROUND && call.rowCount > 0);
  const fetched = await run.record.evidence(calls.map(({ id }) => id));
  const warnings = view.roster.flatMap((expert) =>
    injectionFindings(
      fetched.filter(({ role }) => role === expert.name),
      expert,
      round,
    ),
  );
  return (edit) => {
    edit.addFindings(withoutRepeats([...findings, ...warnings], edit.file));
    edit.update({ progress: { ...edit.file.progress, opened: true } });
  };
}
