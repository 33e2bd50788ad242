import { definitions } from "../../actions/definition.js";
import type { ActServices } from "../../cases/services.js";
import { budgetLeft } from "../../investigation/budget.js";
import { mayWeighReplies } from "../../investigation/next-step.js";
import type { Store } from "../../store/index.js";
import { installationId } from "../../store/installation.js";
import type { Db } from "../../store/tables.js";
import type { Settings } from "../config/settings.js";

/** The same for Slack, the dashboard and the terminal. */
export async function actServices(
  settings: Settings,
  db: Db,
  store: Store,
  chat: ActServices["chat"] = null,
): Promise<ActServices> {
  const models = settings.models ? "ready" : "none";
  return {
    cases: store.cases,
    writer: store.writer,
    chat,
    maxReopens: settings.budgets.reopens,
    mayWeighReplies: (file) => mayWeighReplies({ file, budget: budgetLeft(file, settings.budgets), models }),
    webhookKeyPrefix: settings.webhook && (await installationId(db)),
    hasJira: settings.jira !== undefined,
    actions: definitions(settings.actions),
    precedentDays: settings.precedentDays,
  };
}
