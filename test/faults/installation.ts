// A folder with an embedded database and logs, for a `serve` that meets the Slack stand-in and a scripted team.
import { onTestFinished } from "vitest";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { copyBlankDatabase } from "../support/database.js";
import { scratchFolder, writeIncident } from "../support/incident.js";
import { startScriptedTeam, type Script } from "../support/scripted-team.js";

export async function install(script: Script) {
  const cwd = await scratchFolder();
  await copyBlankDatabase(cwd);
  const slack = await startSlackStandIn({ ackTimeoutMs: 20_000 });
  onTestFinished(() => slack.close());
  const team = await startScriptedTeam(script);
  const env = {
    ...team.env,
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    CASETHREAD_ALERT_CHANNELS: IDS.alerts,
    CASETHREAD_LOGS: (await writeIncident(cwd)).processes,
  };
  return { cwd, env, slack, team };
}
