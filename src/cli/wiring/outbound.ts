import { actionService } from "../../actions/approved.js";
import { definitions } from "../../actions/definition.js";
import type { Service } from "../../actions/handler.js";
import { pagerDutyService } from "../../actions/pagerduty.js";
import { ticketService } from "../../actions/tickets.js";
import { webhookService } from "../../actions/webhook.js";
import type { Redactor } from "../../domain/redactor.js";
import { withNetworkVariables } from "../../network/child.js";
import type { Store } from "../../store/index.js";
import { createPages } from "../../store/pages.js";
import type { Db } from "../../store/tables.js";
import { createTickets } from "../../store/tickets.js";
import type { Settings } from "../config/settings.js";

/** Those that are configured. `slackUrl` is the workspace's address, if this process knows it. */
export function outsideServices(
  settings: Settings,
  db: Db,
  store: Store,
  redactor: Redactor,
  slackUrl?: string | null,
): Service[] {
  const { webhook, pagerduty, jira, dashboardUrl, network } = settings;
  const actions = definitions(settings.actions);
  const envOf = (env = {}): Record<string, string> => withNetworkVariables(env, network);
  const places = { slack: slackUrl ?? null, dashboard: dashboardUrl ?? null };
  return [
    webhook && webhookService(webhook, places),
    pagerduty && pagerDutyService(pagerduty, createPages(db), places),
    jira && ticketService(jira, store, createTickets(db), places),
    actions.length > 0 && actionService(store, actions, redactor, envOf),
  ].flatMap((service) => service || []);
}
