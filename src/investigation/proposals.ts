// Turns the actions that the Director asks for into those that code stands behind.
import type { Proposed } from "../cases/actions.js";
import { opened, type ActionRule, type AskedAction, type Target } from "../domain/actions.js";
import type { Conclusion } from "../domain/conclusion.js";
import type { CaseRecord } from "../domain/store.js";
import { isProtected } from "../domain/targets.js";
import type { View } from "../domain/team.js";
import { unique } from "../domain/text.js";
import type { SourceRecord } from "../domain/tools.js";
import { alertedAmong } from "../evidence/alerted-record.js";
import { allowedTargets, provenRecords, targetsIn } from "../evidence/targets.js";

const MOST_PROPOSALS = 3;
/** What a message has room for, so that the approver sees all that is sent. */
const LONGEST_REQUEST = 1_500;

/** `dropped` says, in our own words, why the others were left out. */
export async function checkProposals(
  record: CaseRecord,
  { file, actions: rules = [] }: View,
  { verdict, heldBack }: Pick<Conclusion, "verdict" | "heldBack">,
  written: readonly AskedAction[] = [],
): Promise<{ kept: Proposed[]; dropped: string[] }> {
  const isByRule = file.mode === "sweep" && verdict === "suspicious" && rules.length > 0;
  if (!isByRule && written.length === 0) return { kept: [], dropped: [] };
  const records = await provenRecords(record, file);
  const asked = isByRule ? byRule(rules, alertedAmong(records, file)) : written;

  const kept: Proposed[] = [];
  const dropped = asked.flatMap(({ name, values }) => {
    const rule = rules.find((each) => each.name === name);
    if (!rule) return "Left out an action that is not defined.";
    const leftOut = (why: string): string => `Left out “${rule.title}”: ${why}.`;
    if (verdict === "benign" || heldBack.length > 0) return leftOut("the verdict does not call for it");
    if (kept.length === MOST_PROPOSALS) return leftOut(`a conclusion proposes at most ${MOST_PROPOSALS}`);
    const proposed = aimed(rule, values, records);
    if (typeof proposed === "string") return leftOut(proposed);
    kept.push(proposed);
    return [];
  });
  return { kept, dropped: unique(dropped) };
}

/** The sweep asks for each action for which the alerted record leaves no choice of target. */
function byRule(rules: readonly ActionRule[], alerted: SourceRecord | undefined): AskedAction[] {
  return rules.flatMap((rule) => {
    const choices = allowedTargets(alerted ? [alerted] : [], rule);
    return choices.every(({ length }) => length === 1) ? { name: rule.name, values: choices.flat() } : [];
  });
}

/** The proposal, or why there is none. */
function aimed(rule: ActionRule, values: AskedAction["values"], records: SourceRecord[]): Proposed | string {
  const targets: Target[] = [];
  for (const [name, parameter] of Object.entries(rule.parameters)) {
    const wanted = values.find((given) => given.parameter === name)?.value;
    const target = targetsIn(records, name, parameter).find(({ value }) => value === wanted);
    if (!target) return "no trusted record names its target";
    if (isProtected(parameter, target, rule.protected)) return "its target is protected";
    targets.push(target);
  }
  const offer = rule.offer(targets, false);
  if (!offer || offer.text.length > LONGEST_REQUEST) return "its request is too long to show";
  return { name: rule.name, title: rule.title, targets, requests: [opened(offer)] };
}
