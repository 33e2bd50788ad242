import type { Control } from "../../domain/checks.js";
import type { Evidence } from "../../domain/evidence.js";
import type { CheckedFinding } from "../../domain/findings.js";
import type { View } from "../../domain/team.js";
import { unique } from "../../domain/text.js";
import type { Dispatch } from "../../evidence/dispatcher.js";
import { alertedAt } from "./alerted-at.js";
import { runControl } from "./control.js";
import { searcher } from "./searcher.js";

/** Gives each finding of absence its control. Threat lists and repositories record nobody, and need none. */
export async function withControls<Checked extends CheckedFinding>(
  dispatch: Dispatch,
  { file, roster }: View,
  step: string,
  findings: readonly Checked[],
): Promise<Checked[]> {
  const isNegative = ({ kind, verified }: CheckedFinding): boolean => verified && kind === "absence";
  if (!findings.some(isNegative)) return [...findings];
  const toolsets = roster.flatMap((expert) => expert.toolsets);
  const occasion = { step: `${step}/control`, round: file.rounds.length };
  const at = await alertedAt(dispatch.record, file, findings);

  async function controlOf(call: Evidence, claim: string): Promise<Control[]> {
    const toolset = toolsets.find(({ name }) => name === call.toolset);
    if (toolset?.kind === "intel" || toolset?.kind === "git") return [];
    if (toolset?.kind !== "logs") {
      return [
        { proven: false, text: `${call.toolset} cannot be asked what it was recording.`, evidenceIds: [] },
      ];
    }
    const negative = { call, claim, alert: file.alert.text, alertedAt: at };
    return [await runControl(searcher(dispatch, occasion, toolset), negative)];
  }

  const controlled: Checked[] = [];
  for (const finding of findings) {
    const ids = isNegative(finding) ? unique(finding.citations.map(({ evidenceId }) => evidenceId)) : [];
    const controls: Control[] = [];
    for (const call of await dispatch.record.evidence(ids)) {
      if (!call.truncated) controls.push(...(await controlOf(call, finding.claim)));
    }
    const control = controls.find(({ proven }) => !proven) ?? controls[0];
    controlled.push(control ? { ...finding, control } : finding);
  }
  return controlled;
}
