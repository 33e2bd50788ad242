import type { Model } from "../../domain/model.js";
import type { Redactor } from "../../domain/redactor.js";
import type { ExpertDefinition } from "../../domain/team.js";
import type { Investigator } from "../../investigation/run.js";
import type { ModelSettings } from "../../models/protocol.js";
import { modelTeam } from "../../roles/model-team.js";
import type { ModelPlan } from "../../roles/model/plan.js";
import { opening, prevalence, sweepTeam } from "../../sweep/index.js";
import { createGuidance, validateGuidance } from "../../toolsets/runbooks/index.js";
import type { ModelChoices } from "../config/models.js";
import type { Settings } from "../config/settings.js";

export async function createInvestigator(
  settings: Settings,
  experts: readonly ExpertDefinition[],
  redactor: Redactor,
): Promise<Investigator> {
  await validateGuidance(settings.guidance);
  const plan = settings.models && (await modelPlan(settings.models));
  const { reopens, dailyUsd, ...budget } = settings.budgets;
  return {
    modelTeam: plan && ((record) => modelTeam(plan, record)),
    sweep: sweepTeam,
    opening,
    teamUsesOpening: settings.opening,
    prevalence,
    incidentWindowMs: settings.incidentMinutes * 60_000,
    experts,
    guidance: createGuidance(settings.guidance, redactor),
    redactor,
    budget,
    maxReopens: reopens,
    dailyUsd,
    precedentDays: settings.precedentDays,
    askEmployee: settings.askEmployee ?? null,
    // Only a worker stays to run checks again, and only its sources are sure to be there.
    recheckMinutes: [],
    webhookKeyPrefix: null,
    judgeGiver: () => Promise.resolve("unknown"),
  };
}

async function modelPlan(choices: ModelChoices): Promise<ModelPlan> {
  // The vendors' SDKs are slow to load, and the sweep has no use for them.
  const { createModel } = await import("../../models/index.js");
  const models = new Map<string, Model>();
  function modelOf(settings: ModelSettings): Model {
    const model = models.get(settings.name) ?? createModel(settings);
    models.set(model.name, model);
    return model;
  }
  return (role, phase) => {
    const { model, fallback, ...limits } = choices[role][phase];
    return { ...limits, model: modelOf(model), fallback: fallback && modelOf(fallback) };
  };
}
