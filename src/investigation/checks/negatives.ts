import type { Control } from "../../domain/checks.js";
import type { Evidence } from "../../domain/evidence.js";
import type { CheckedFinding } from "../../domain/findings.js";
import type { View } from "../../domain/team.js";
import { unique } from "../../domain/text.js";
import type { Dispatch } from "../../evidence/dispatcher.js";
import { alertedAt } from "../../evidence/alerted-record.js";
import { runControl } from "./control.js";
import { searcher } from "./searcher.js";

/** Gives each finding of absence its control. Threat lists and repositories record nobody, and need none. */
export async function withControls<Checked extends CheckedFinding>(
  dispatch: Dispatch,
  { file, roster }: View,
  step: string,
  findings: readonly Checked[],
): Promise<Checked[]> {
  if (findings.every((finding) => fruitless(finding).length === 0)) return [...findings];
  const toolsets = roster.flatMap((expert) => expert.toolsets);
  const occasion = { step: `${step}/control`, round: file.rounds.length };
  const at = await alertedAt(dispatch.record, file, findings);

  async function controlOf(call: Evidence, claim: string): Promise<Control[]> {
    const toolset = toolsets.find(({ name }) => name === call.toolset);
    if (toolset?.kind === "intel" || toolset?.kind === "git") return [];
    if (toolset?.kind !== "logs") {
      return [
        { proven: false, text: `Could not check whether ${call.toolset} was recording.`, evidenceIds: [] },
      ];
    }
    const negative = { call, claim, alert: file.alert, alertedAt: at };
    return [await runControl(searcher(dispatch, occasion, toolset), negative)];
  }

  const controlled: Checked[] = [];
  for (const finding of findings) {
    const controls: Control[] = [];
    for (const call of await dispatch.record.evidence(fruitless(finding))) {
      if (!call.truncated) controls.push(...(await controlOf(call, finding.claim)));
    }
    const control = controls.find(({ proven }) => !proven) ?? controls[0];
    controlled.push(control ? { ...finding, control } : finding);
  }
  return controlled;
}

/** The searches that it says found nothing. A finding that also reports an event may cite one too. */
function fruitless({ kind, verified, citations }: CheckedFinding): string[] {
  const searches = citations.filter(({ basis }) => verified && (kind === "absence" || basis === "absence"));
  return unique(searches.map(({ evidenceId }) => evidenceId));
}
