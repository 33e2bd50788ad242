// What `doctor` says of each outside service. Nothing here pages, files or tells anybody anything.
import { connectionTrouble } from "../domain/connection.js";
import { messageOf } from "../domain/errors.js";
import type { HealthCheck } from "../domain/health.js";
import { tryConnecting } from "../network/index.js";
import type { ActionSettings } from "./definition.js";
import { connectJira, type JiraSettings } from "./jira.js";
import type { PagerDutySettings } from "./pagerduty.js";

/** Without the first, a search finds nothing, and an issue could be made twice. */
const JIRA_PERMISSIONS = ["BROWSE_PROJECTS", "CREATE_ISSUES", "EDIT_ISSUES"];

export function checkWebhook({ url }: { url: string }): Promise<HealthCheck> {
  const fix = "Check CASETHREAD_WEBHOOK_URL. Approvals are sent again until the receiver answers.";
  return checkReach("Webhook", url, fix);
}

/** Undefined for a tool that a command serves. */
export function addressOf({ request, server }: ActionSettings): string | undefined {
  return "url" in request ? request.url : server?.url;
}

export async function checkAction(name: string, settings: ActionSettings): Promise<HealthCheck> {
  const url = addressOf(settings);
  if (url) return checkReach(`Action ${name}`, url, `Check the address in actions.${name}.`);
  const detail = "Its settings are valid. Its server was not started.";
  return { name: `Action ${name}`, status: "ok", detail };
}

/** Only an event can prove the key. */
export async function checkPagerDuty({ url, routingKey }: PagerDutySettings): Promise<HealthCheck> {
  const way = await checkReach("PagerDuty", url, "Check pagerduty.url. Until it answers, nobody is paged.");
  if (way.status !== "ok" || routingKey.length === 32) return way;
  const detail = `routingKey has ${routingKey.length} characters, and PagerDuty's keys have 32.`;
  return { ...way, status: "warning", detail, fix: "Use the key of a service's Events API v2 integration." };
}

export async function checkJira(settings: JiraSettings): Promise<HealthCheck> {
  const { email, project, issueType } = settings;
  const name = "Jira";
  const failed = (detail: string, fix: string): HealthCheck => ({ name, status: "failed", detail, fix });
  const jira = connectJira(settings);
  try {
    const lacking = (await jira.lacking(JIRA_PERMISSIONS)).join(", ");
    if (lacking)
      return failed(`${email} lacks ${lacking} in ${project}.`, "Check jira.token, or grant them.");
    const types = await jira.issueTypes();
    const fix = `Set jira.issueType to one of: ${types.join(", ")}.`;
    if (!types.includes(issueType)) return failed(`${project} has no type ${issueType}.`, fix);
    return { name, status: "ok", detail: `${email} can file and edit issues in ${project}. None was filed.` };
  } catch (error) {
    return failed(messageOf(error), "Check jira.url, email, token and project.");
  }
}

async function checkReach(name: string, address: string, fix: string): Promise<HealthCheck> {
  const url = new URL(address);
  try {
    await tryConnecting(url);
    return { name, status: "ok", detail: `Nothing blocks the way to ${url.host}. No request was sent.` };
  } catch (error) {
    const trouble = connectionTrouble(error);
    if (trouble) return { name, status: "failed", detail: trouble.reason, fix: trouble.fix };
    return { name, status: "warning", detail: `${url.host} cannot be reached: ${messageOf(error)}`, fix };
  }
}
