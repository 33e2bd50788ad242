import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { run, runJson, serve, start } from "../support/command.js";
import { ALERT } from "../support/incident.js";
import { pause, startScriptedTeam } from "../support/scripted-team.js";
import { newPlace, place } from "./place.js";

describe("serve", () => {
  it("starts the sandbox with no settings, and other commands work while it holds the database", async () => {
    const here = await newPlace();
    const server = await serve(here);
    expect(await (await fetch(server.url)).text()).toContain("Casethread");
    await expect
      .poll(() => runJson(["list"], here))
      .toMatchObject([{ id: 1, state: "awaiting_approval", verdict: "suspicious" }]);

    const investigations = [1, 2].map(() =>
      runJson(["investigate", ALERT, "--logs", "processes.jsonl"], here),
    );
    const [reports, second] = await Promise.all([Promise.all(investigations), run(["serve"], here)]);
    expect(reports.map(({ id }) => id).sort((a, b) => a - b)).toEqual([2, 3]);
    expect((await runJson(["show", "3"], here)).markdown).toContain("nightly-backup");
    expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining("Another Casethread server") });
    expect(await server.kill("SIGTERM")).toMatchObject({ status: 0, stderr: "" });
  });

  it("lets an operator reject and approve a terminal's case beside it", async () => {
    const blank = await place();
    const here = { ...blank, env: { ...blank.env, CASETHREAD_LOGS: "processes.jsonl" } };
    await runJson(["investigate", ALERT], here);
    const { url } = await serve(here, "--sandbox");
    const report = async () => JSON.parse(await (await fetch(`${url}/api/cases/1`)).text());

    const rejected = await run(
      ["reject", "1", "--as", "Dana", "--reason", "password=Wint3r-Orchard-88 was used"],
      here,
    );
    expect(rejected).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Dana \(operator\) rejected version 1\. Heard.*Reopened/),
    });
    await expect.poll(report).toMatchObject({ version: 2, state: "awaiting_approval" });
    expect(await run(["approve", "1", "v1"], here)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("nothing was approved"),
    });
    expect(await run(["approve", "1", "--as", "Dana"], here)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("approved version 2"),
    });
    const closed = await report();
    expect([closed.state, closed.approvals[1].by.name]).toEqual(["approved", "Dana (operator)"]);
    expect(JSON.stringify(closed)).not.toContain("Orchard");
  });

  it("resumes after kill -9, repeating only the call in flight", async () => {
    const here = await place();
    const slack = await startSlackStandIn({ ackTimeoutMs: 20_000 });
    onTestFinished(() => slack.close());
    const held = pause();
    const team = await startScriptedTeam({ draft: held.step });
    const connection = {
      SLACK_API_URL: slack.apiUrl,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
    };
    const env = {
      ...here.env,
      ...team.env,
      ...connection,
      CASETHREAD_ALERT_CHANNELS: IDS.alerts,
      CASETHREAD_LOGS: "processes.jsonl",
    };

    const first = await serve({ ...here, env });
    const root = await slack.postAlert(ALERT);
    await held.reached;
    await first.kill("SIGKILL");
    await serve({ ...here, env });

    const posted = () => slack.thread(root).flatMap(({ metadata }) => metadata?.event_type ?? []);
    await expect.poll(posted).toEqual(["casethread_status", "casethread_round", "casethread_conclusion"]);
    expect(team.calls).toHaveLength(12);
  });

  it("shares its jobs with a worker", async () => {
    const here = await place();
    const slack = await startSlackStandIn({ ackTimeoutMs: 20_000 });
    onTestFinished(() => slack.close());
    const held = pause();
    const [busy, free] = [await startScriptedTeam({ askAll: held.step }), await startScriptedTeam()];
    await writeFile(join(here.cwd, "casethread.yml"), "concurrency: 1\ngroupMinutes: 0");
    const connection = {
      SLACK_API_URL: slack.apiUrl,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
    };
    const env = {
      ...here.env,
      ...connection,
      CASETHREAD_ALERT_CHANNELS: IDS.alerts,
      CASETHREAD_LOGS: "processes.jsonl",
    };

    await serve({ ...here, env: { ...env, ...busy.env } });
    await slack.postAlert(ALERT);
    await held.reached;
    const worker = start(["worker"], { ...here, env: { ...env, ...free.env } });
    const root = await slack.postAlert(ALERT);

    await expect.poll(() => slack.files()).toMatchObject([{ thread_ts: root.ts }]);
    expect([busy.calls.length, free.calls.length]).toEqual([1, 11]);
    expect((await worker.kill("SIGTERM")).status).toBe(0);
  });
});
