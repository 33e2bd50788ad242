import { addressOf, checkAction, checkJira, checkPagerDuty, checkWebhook } from "../../actions/check.js";
import type { HealthCheck } from "../../domain/health.js";
import { checkNetwork } from "../../network/check.js";
import { apiUrlOf } from "../../slack/client.js";
import { modelsIn } from "../config/models.js";
import type { Settings } from "../config/settings.js";

/** The proxies, the private CA and the outside services. */
export async function checkConnections(settings: Settings): Promise<HealthCheck[]> {
  const { network, slack, models, toolsets, webhook, pagerduty, jira, actions } = settings;
  const urls = [
    slack && apiUrlOf(slack),
    ...modelsIn(models).map(({ baseUrl }) => baseUrl),
    ...Object.values(toolsets).map((toolset) => ("url" in toolset ? toolset.url : null)),
    webhook?.url,
    pagerduty?.url,
    jira?.url,
    ...Object.values(actions).map(addressOf),
  ].flatMap((url) => URL.parse(url ?? "") ?? []);
  const checks = await Promise.all([
    checkNetwork(network, urls),
    webhook && checkWebhook(webhook),
    pagerduty && checkPagerDuty(pagerduty),
    jira && checkJira(jira),
    ...Object.entries(actions).map(([name, action]) => checkAction(name, action)),
  ]);
  return checks.flatMap((check) => check ?? []);
}
