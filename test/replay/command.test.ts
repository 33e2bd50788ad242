import { existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { run, runJson, start } from "../support/command.js";
import { TEMPLATE_FOLDER } from "../support/global-setup.js";
import { addLines, ALERT, exec, scratchFolder, writeIncident } from "../support/incident.js";
import { pause, startScriptedTeam } from "../support/scripted-team.js";

async function placeWithLogs() {
  const cwd = await scratchFolder();
  await cp(TEMPLATE_FOLDER, join(cwd, ".casethread/replay/database/pgdata"), { recursive: true });
  return { cwd, logs: (await writeIncident(cwd)).processes };
}

it("sweeps a channel with no question, posts nothing and leaves the team's database alone", async () => {
  const { cwd, logs } = await placeWithLogs();
  const slack = await startSlackStandIn({ events: [] });
  onTestFinished(() => slack.close());
  const first = await slack.postAlert(ALERT);
  await slack.postAlert(ALERT);
  await slack.react(IDS.maya, await slack.postAlert("Root login \u009b2J\u0007 on web-1"), "fire");
  await writeFile(join(cwd, "labels.csv"), `Link;Label\n${slack.permalink(first)};FP\nNo such alert;TP\n`);
  const env = {
    CASETHREAD_LOGS: logs,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_API_URL: slack.apiUrl,
  };
  const args = [
    "replay",
    "--channel",
    IDS.alerts,
    "--since",
    "30d",
    "--labels",
    "labels.csv",
    "--reaction",
    ":fire:=TP",
  ];

  const json = await run([...args, "--json"], { cwd, env });
  expect(JSON.parse(json.stdout)).toMatchObject({
    cases: [
      {
        alert: ALERT,
        rule: expect.any(String),
        verdict: "inconclusive",
        label: "benign",
        costUsd: 0,
        repeats: 1,
      },
      { label: "malicious" },
    ],
    rules: [{ alerts: 2 }, { alerts: 1 }],
    agreement: 0,
    approvalsLeft: 2,
    problems: [expect.stringContaining("labels.csv, row 3")],
  });
  const text = await run(args, { cwd, env });
  expect(text).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("2 cases, of which 2 ran before"),
  });
  expect(text.stdout).toMatch(/Attack called inconclusive: Root login.*Benign called inconclusive.*SQL/s);
  expect(json.stdout + json.stderr + text.stdout + text.stderr).not.toMatch(/[^\P{Cc}\n]/u);
  expect(slack.calls().filter(({ method }) => !/^(auth.test|conversations.history)$/.test(method))).toEqual(
    [],
  );
  expect(existsSync(join(cwd, ".casethread/database"))).toBe(false);
});

it("asks before it spends, resumes after a crash, and runs again when the logs of that time change", async () => {
  const { cwd, logs } = await placeWithLogs();
  const held = pause();
  const team = await startScriptedTeam({ draft: held.step }, "anthropic");
  await writeFile(join(cwd, "casethread.yml"), "opening: false");
  await writeFile(join(cwd, "alerts.jsonl"), JSON.stringify({ text: ALERT, label: "TP" }));
  const place = { cwd, env: { CASETHREAD_LOGS: logs, ...team.env } };
  const args = ["replay", "--alerts", "alerts.jsonl"];

  const crashing = start([...args, "--yes"], place);
  await held.reached;
  await crashing.kill("SIGKILL");
  held.release();
  await addLines(logs, exec("09:00:00", "db-1", 9, 1, "later"));
  const rotated = { cwd, env: { ...place.env, ANTHROPIC_API_KEY: "another-key" } };
  expect(await runJson([...args, "--yes"], rotated)).toMatchObject({
    disagreements: [{ verdict: "benign", label: "malicious" }],
    attacksCalledBenign: 1,
  });
  expect(team.callsOf("askAll")).toHaveLength(1);

  const made = team.calls.length;
  await addLines(logs, exec("01:59:00", "db-1", 8, 1, "earlier"));
  expect(await run(args, place)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(/Estimated cost of 1 case: \$0.12.*no terminal.*--yes/s),
  });
  expect(team.calls).toHaveLength(made);
});
