import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { serve } from "../support/command.js";
import { copyBlankDatabase } from "../support/database.js";
import { ALERT, scratchFolder, writeIncident } from "../support/incident.js";
import { shownText } from "../support/product.js";
import { final, startScriptedTeam } from "../support/scripted-team.js";
import { serve as listen } from "../toolsets/loopback.js";

it("does not send an action again after kill -9 in mid-call, and says that its result is unclear", async () => {
  const cwd = await scratchFolder();
  await copyBlankDatabase(cwd);
  const slack = await startSlackStandIn({ ackTimeoutMs: 20_000 });
  onTestFinished(() => slack.close());
  const received: unknown[] = [];
  const neverAnswers = await listen((request) => void received.push(request.url));
  const contain = {
    title: "Contain",
    parameters: { host: { kind: "host" } },
    request: { url: `${neverAnswers}/{host}` },
  };
  await writeFile(join(cwd, "casethread.yml"), JSON.stringify({ actions: { contain } }));
  const actions = [{ name: "contain", values: [{ parameter: "host", value: "db-1" }] }];
  const team = await startScriptedTeam({
    finalise: (call) => final(call, {}, { verdict: "malicious", actions }),
  });
  const env = {
    ...team.env,
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    CASETHREAD_ALERT_CHANNELS: IDS.alerts,
    CASETHREAD_LOGS: (await writeIncident(cwd)).processes,
  };

  const first = await serve({ cwd, env });
  const root = await slack.postAlert(ALERT);
  const offer = await slack.waitFor(() =>
    slack.thread(root).find((each) => shownText(each).startsWith("Action:")),
  );
  await slack.click(IDS.maya, offer, ACTIONS.confirmAction);
  await slack.waitFor(() => received.length);
  await first.kill("SIGKILL");

  await serve({ cwd, env });
  await slack.waitFor(() => /Unclear: .*Casethread was interrupted/.test(shownText(slack.message(offer))));
  expect(received).toEqual(["/db-1"]);
});
