import type { Alert } from "../domain/alert.js";
import type { Precedent } from "../domain/checks.js";
import { isBlindSpot } from "../domain/findings.js";
import type { Mode } from "../domain/round.js";
import type { Redactor } from "../domain/redactor.js";
import type { CaseRecord } from "../domain/store.js";
import type { ExpertDefinition, Guidance, Task, Team, View } from "../domain/team.js";
import type { Dispatch } from "../evidence/dispatcher.js";
import { budgetLeft, type Budget } from "./budget.js";
import { openSources, type Sources } from "./roster.js";

const MOST_UNPROVEN = 8;

/** What a process has to investigate with. */
export interface Investigator {
  /** Null when no model is configured. */
  modelTeam: ((record: CaseRecord) => Team) | null;
  sweep: Team;
  experts: readonly ExpertDefinition[];
  guidance: (alert: Alert) => Promise<Guidance>;
  redactor: Redactor;
  budget: Budget;
  maxReopens: number;
  /** What all cases together may spend on models in one UTC day. */
  dailyUsd: number;
  /** How long after a benign conclusion its checks run again. */
  recheckMinutes: readonly number[];
  /** As the Desk's, for the webhook that follows a retraction. */
  webhookKeyPrefix: string | null;
}

/** One worker's go at one case. */
export interface Run extends Dispatch {
  investigator: Investigator;
  /** The case as it is stored now. */
  view(): Promise<View>;
  /** Has the next view look at the data sources again. */
  refreshSources(): void;
  teamFor(view: View): Team;
}

export function configuredMode(investigator: Pick<Investigator, "modelTeam">): Mode {
  return investigator.modelTeam ? "team" : "sweep";
}

export function startRun(investigator: Investigator, record: CaseRecord, signal: AbortSignal): Run {
  const modelTeam = investigator.modelTeam?.(record);
  let sources: Promise<Sources> | undefined;
  let guidance: Promise<Guidance> | undefined;
  let precedents: Promise<Precedent[]> | undefined;

  return {
    investigator,
    record,
    signal,
    redactor: investigator.redactor,
    refreshSources: () => (sources = undefined),
    teamFor: ({ file }) => (file.mode === "team" && modelTeam ? modelTeam : investigator.sweep),

    async view() {
      const opened = await (sources ??= openSources(investigator.experts));
      signal.throwIfAborted();
      const file = await record.read();
      guidance ??= investigator.guidance(file.alert);
      precedents ??= record.precedents(file.alert.rule, file.thread?.channel ?? null);
      const unproven = file.findings
        .filter(isBlindSpot)
        .map(({ id, claim, control }) => `${control?.text} So ${id} shows nothing: ${claim}`);
      const [advice, earlier] = await Promise.all([guidance, precedents]);
      return {
        file,
        roster: opened.roster,
        blindSpots: [...unproven.slice(-MOST_UNPROVEN), ...opened.blindSpots],
        guidance: advice,
        precedents: earlier,
        budget: budgetLeft(file, investigator.budget),
      };
    },
  };
}

/** A step's name holds the pass through the loop and the team, so neither can pick up another's results. */
export function stepName({ file }: View, name: string): string {
  return `${file.turn}/${file.mode}/${name}`;
}

export function taskOf(run: Run, view: View, name: string): Task {
  return { step: stepName(view, name), phase: view.file.phase, view, signal: run.signal };
}
