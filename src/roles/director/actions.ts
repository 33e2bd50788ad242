import type { CaseRecord } from "../../domain/store.js";
import type { View } from "../../domain/team.js";
import { allowedTargets, provenRecords } from "../../evidence/targets.js";
import { dataSection } from "../prompt/layout.js";
import { ACTIONS } from "./prompts.js";

const MOST_VALUES = 10;

/** The Director reads only claims, so it is told the exact values that code would accept. */
export async function actionGuide({ file, actions = [] }: View, record: CaseRecord): Promise<string> {
  if (actions.length === 0) return "";
  const records = await provenRecords(record, file);
  const lines = actions.flatMap((rule) => {
    const choices = allowedTargets(records, rule);
    if (choices.some(({ length }) => length === 0)) return [];
    const values = choices.flatMap((targets) => targets.slice(0, MOST_VALUES));
    const written = values.map(({ parameter, value, aliases: [alias] }) => ({ parameter, value, alias }));
    return `${rule.name}: ${rule.title}. ${JSON.stringify(written)}`;
  });
  return dataSection(ACTIONS, "actions", lines);
}
