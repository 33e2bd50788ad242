import { currentConclusion } from "../../domain/case.js";
import type { CaseRecord } from "../../domain/store.js";
import type { Toolset } from "../../domain/tools.js";
import { whyHandedOver } from "../../investigation/hand-over.js";
import { investigate } from "../../investigation/loop.js";
import { startRun, type Investigator } from "../../investigation/run.js";
import { reportMarkdown } from "../../report/index.js";
import type { RoleSettings } from "../../roles/model/plan.js";
import type { Answer } from "../outcome.js";
import type { Setup } from "../../domain/setups.js";
import { withoutCritic } from "./no-critic.js";
import { AGENT, singleAgent } from "./single.js";

/** What every set-up works with on one case. None of it knows the case's label. */
export interface CaseInputs {
  investigator: Investigator;
  /** The Experts' data as one, so that the single agent can search and join across all of it. */
  allData: Toolset[];
  /** The Director's model. Null when none is configured. */
  top: RoleSettings | null;
}

export function runSetup(
  setup: Setup,
  { investigator, allData, top }: CaseInputs,
  record: CaseRecord,
  signal: AbortSignal,
): Promise<Answer> {
  if (setup === "sweep") return runLoop({ ...investigator, modelTeam: null }, record, signal);

  const { modelTeam } = investigator;
  if (!modelTeam || !top) throw new Error(`The ${setup} set-up needs a model.`);
  if (setup === "single") {
    const experts = [{ name: AGENT, brief: "", toolsets: allData }];
    return singleAgent(startRun({ ...investigator, experts }, record, signal), top);
  }
  const team = setup === "team" ? modelTeam : (held: CaseRecord) => withoutCritic(modelTeam(held));
  return runLoop({ ...investigator, modelTeam: team }, record, signal);
}

async function runLoop(investigator: Investigator, record: CaseRecord, signal: AbortSignal): Promise<Answer> {
  await investigate(investigator, record, signal);
  const { file } = record;
  const answer = { verdict: currentConclusion(file)?.verdict ?? null, markdown: reportMarkdown(file) };
  if (!investigator.modelTeam || file.mode === "team") return { ...answer, error: null };

  // The sweep's work must not be scored as the models'.
  return { ...answer, error: `${whyHandedOver(file)} The sweep took over.` };
}
