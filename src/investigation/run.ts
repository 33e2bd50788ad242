import { setMaxListeners } from "node:events";
import type { Giver } from "../cases/in-advance.js";
import type { ActionRule } from "../domain/actions.js";
import type { Alert } from "../domain/alert.js";
import { isAtRest, openRound, type CaseFile } from "../domain/case.js";
import type { Precedent } from "../domain/checks.js";
import { blindSpotText, isBlindSpot } from "../domain/findings.js";
import type { Sibling } from "../domain/incident.js";
import { isFollower } from "../domain/links.js";
import type { EmployeeSettings } from "../domain/people.js";
import type { Mode } from "../domain/round.js";
import type { Redactor } from "../domain/redactor.js";
import type { StandingApproval } from "../domain/standing-approval.js";
import type { CaseRecord } from "../domain/store.js";
import type { ExpertDefinition, Guidance, Opening, Prevalence, Task, Team, View } from "../domain/team.js";
import type { Dispatch } from "../evidence/dispatcher.js";
import { budgetLeft, type Budget } from "./budget.js";
import { startOfDay } from "./hand-over.js";
import { hasMissedLogs } from "./loading.js";
import type { Situation } from "./next-step.js";
import { noting } from "./people.js";
import { openSources, type Sources } from "./roster.js";

const MOST_UNPROVEN = 8;
const MISSED_LOGS = "Some logs were still loading during earlier rounds, which did not search them.";

/** What a process has to investigate with. */
export interface Investigator {
  /** Null when no model is configured. */
  modelTeam: ((record: CaseRecord) => Team) | null;
  sweep: Team;
  opening: Opening;
  teamUsesOpening: boolean;
  prevalence: Prevalence;
  /** How far apart in time related alerts may be. */
  incidentWindowMs: number;
  experts: readonly ExpertDefinition[];
  guidance: (alert: Alert) => Promise<Guidance>;
  redactor: Redactor;
  budget: Budget;
  maxReopens: number;
  /** What all cases together may spend on models in one UTC day. */
  dailyUsd: number;
  /** How long after a benign conclusion its checks run again. */
  recheckMinutes: readonly number[];
  /** Prefix of the webhook's idempotency keys. Null when no webhook is set. */
  webhookKeyPrefix: string | null;
  /** How long an approved verdict's checks are kept for later alerts. */
  precedentDays: number;
  judgeGiver: (standing: StandingApproval) => Promise<Giver>;
  /** Null while asking the employee is off. */
  askEmployee: EmployeeSettings | null;
  actions?: readonly ActionRule[];
}

/** One worker's go at one case. */
export interface Run extends Dispatch {
  investigator: Investigator;
  /** The case as it stands. The data sources and the day's spending are looked at once in each turn. */
  situation(options?: { reopenSources: boolean }): Promise<Situation>;
  teamFor(view: View): Team;
  /** Stores the facts that the case now touches, and whom it is about. */
  takeNote(): Promise<void>;
}

export function configuredMode(investigator: Pick<Investigator, "modelTeam">): Mode {
  return investigator.modelTeam ? "team" : "sweep";
}

export function startRun(investigator: Investigator, record: CaseRecord, signal: AbortSignal): Run {
  // Each call under way listens to it.
  setMaxListeners(0, signal);
  const modelTeam = investigator.modelTeam?.(record);
  let lookedInTurn: number | undefined;
  let sources: Sources = { roster: [], blindSpots: [], loading: [] };
  let models: Situation["models"] = "none";
  let siblings: { asOf: string; found: Sibling[] } | undefined;
  let advice: [Guidance, Precedent[]] | undefined;

  async function stateOfModels(): Promise<Situation["models"]> {
    if (!modelTeam) return "none";
    return (await record.spentSince(startOfDay())) >= investigator.dailyUsd ? "spent" : "ready";
  }

  return {
    investigator,
    record,
    signal,
    redactor: investigator.redactor,
    takeNote: noting(record),
    teamFor({ file }) {
      const needsModel = file.mode === "team" && openRound(file)?.mode !== "sweep";
      return needsModel && modelTeam ? modelTeam : investigator.sweep;
    },

    async situation(options) {
      const { file } = record;
      const isNewTurn = file.turn !== lookedInTurn && !isAtRest(file);
      if (isNewTurn || options?.reopenSources) sources = await openSources(investigator.experts);
      if (isNewTurn) [models, lookedInTurn] = [await stateOfModels(), file.turn];
      advice ??= await Promise.all([investigator.guidance(file.alert), record.precedents()]);
      const asOf = `${file.turn} ${file.incidentId}`;
      if (siblings?.asOf !== asOf && file.links.role === "own" && !isAtRest(file))
        siblings = { asOf, found: await record.siblings() };
      signal.throwIfAborted();

      const [guidance, precedents] = advice;
      const unproven = file.findings.filter(isBlindSpot).map(blindSpotText);
      const { roster, loading } = sources;
      const { teamUsesOpening } = investigator;
      const missed = loading.length === 0 && hasMissedLogs(file) ? [MISSED_LOGS] : [];
      const blindSpots = [...unproven.slice(-MOST_UNPROVEN), ...missed, ...sources.blindSpots];
      const budget = budgetLeft(file, investigator.budget);
      const askEmployee = file.thread && !file.employee ? investigator.askEmployee : null;
      // A proposal is confirmed in its thread, and a follower's has only one line.
      const actions = file.thread && !isFollower(file.links) ? investigator.actions : [];
      const view = { file, roster, loading, blindSpots, guidance, precedents, budget, askEmployee };
      return { ...view, actions, siblings: siblings?.found, models, teamUsesOpening };
    },
  };
}

/** For a task that is to see the case a little otherwise. */
export function withFile(view: View, parts: Partial<CaseFile>): View {
  return { ...view, file: { ...view.file, ...parts } };
}

/** A stored call's name holds the turn and the team, so neither can pick up another's results. */
export function stepName({ file }: View, name: string): string {
  return `${file.turn}/${file.mode}/${name}`;
}

export function taskOf(run: Run, view: View, name: string): Task {
  return { step: stepName(view, name), phase: view.file.phase, view, signal: run.signal };
}
