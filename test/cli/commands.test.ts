import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { run, runJson, start } from "../support/command.js";
import { ALERT, scratchFolder, TAR } from "../support/incident.js";
import { pause, startScriptedTeam } from "../support/scripted-team.js";
import { newPlace, place } from "./place.js";

describe("the commands", () => {
  it("investigate with live progress, store the case, and list and show it", async () => {
    const here = await place();
    await writeFile(join(here.cwd, "casethread.yml"), "opening: false");
    const held = pause();
    const team = await startScriptedTeam({ review: held.step });
    const running = start(["investigate", "-", "--logs", "processes.jsonl", "--json"], {
      ...here,
      env: { ...here.env, ...team.env },
      input: ALERT,
    });
    await expect.poll(() => running.output.stderr).toMatch(/What started tar\?[^]*E2 process_tree/);

    // On the embedded database, this goes through the command that holds it.
    expect(await runJson(["list"], here)).toMatchObject([{ id: 1, state: "investigating" }]);
    held.release();
    const { status, stdout } = await running.ended;
    const report = JSON.parse(stdout);

    expect(status).toBe(0);
    expect(report).toMatchObject({
      id: 1,
      state: "awaiting_approval",
      alert: ALERT,
      mode: "team",
      verdict: "benign",
      escalate: false,
      findings: [
        {
          id: "F1",
          expert: "endpoint",
          round: 1,
          verified: true,
          label: "Trustworthy",
          citations: [{ evidenceId: "E2", quote: TAR }],
        },
        {},
      ],
      timeline: { score: 0.9, events: [{ findingIds: ["F2"] }, { findingIds: ["F1"] }], gaps: [] },
      journal: [{ type: "decision", phase: "discovery", round: 1 }],
      evidence: [
        { role: "director" },
        { id: "E2", tool: "process_tree", status: "ok", result: expect.stringContaining(TAR) },
      ],
      usage: { modelCalls: 11, inputTokens: 1100, outputTokens: 220, costUsd: 0 },
    });
    expect(await runJson(["show", "1"], here)).toEqual(report);
    expect((await run(["show", "1"], here)).stdout.trim()).toBe(report.markdown.trim());
    const audit = JSON.parse((await run(["export", "1"], here)).stdout);
    expect(audit).toMatchObject({
      format: "casethread-audit",
      id: 1,
      conclusions: [{ verdict: "benign" }],
      evidence: [{}, { rows: { length: 3 } }],
    });
    expect(audit.modelCalls[10]).toMatchObject({
      task: "director.finalise",
      request: { system: expect.any(String) },
      reply: { outcome: "ok" },
    });
    expect(await run(["show", "99999999999"], here)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("There is no case"),
    });
    expect(await run(["investigate", "x", "--logs", "nope"], here)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/nope.*does not exist/),
    });

    const long = await run(["investigate", "-"], {
      ...here,
      input: `\u001b[2JWiped\n${"y".repeat(100_100)}`,
    });
    expect(long).toMatchObject({ status: 0, stderr: expect.stringContaining("were cut") });
    expect(long.stdout + long.stderr).not.toContain("\u001b");
  });

  it("mark a case as stopped when they are interrupted", async () => {
    const here = await place();
    const held = pause();
    const team = await startScriptedTeam({ review: held.step });
    const running = start(["investigate", ALERT, "--logs", "processes.jsonl", "--json"], {
      ...here,
      env: { ...here.env, ...team.env },
    });
    await held.reached;
    const { status, stdout } = await running.kill("SIGINT");
    expect({ status, ...JSON.parse(stdout) }).toMatchObject({
      status: 1,
      state: "stopped",
      findings: expect.arrayContaining([
        expect.objectContaining({ claim: "The nightly backup job started tar." }),
      ]),
    });
  });

  it.each([
    [["investigate"], {}, "Give the alert"],
    [["investigate", "  "], {}, "The alert is empty."],
    [["investigate", "-"], {}, "The alert on standard input is empty."],
    [["investigate", "--alert-file", "nope.txt"], {}, "nope.txt does not exist."],
    [["investigate", "--alert-file", "."], {}, "is a folder"],
    [["investigate", "x", "--config", "nope.yml"], {}, "nope.yml does not exist."],
    [["investigate", "x", "--colour"], {}, "unknown option '--colour'"],
    [["show", "abc"], {}, "whole number"],
    [["logs", "inspect", "nope"], {}, "does not exist"],
    [["serve"], { SLACK_BOT_TOKEN: "xoxb-1" }, "SLACK_APP_TOKEN"],
    [["worker"], {}, "A worker needs DATABASE_URL"],
    [["serve"], { HOST: "0.0.0.0" }, "listens only on this machine"],
  ])("answer %j with %j by status 2 and one line", async (args, env, message) => {
    const { status, stdout, stderr } = await run(args, { cwd: await scratchFolder(), env });
    expect({ status, stdout, lines: stderr.trim().split("\n") }).toEqual({
      status: 2,
      stdout: "",
      lines: [expect.stringContaining(message)],
    });
  });

  it("inspect logs without a database", async () => {
    const here = await newPlace();
    const read = await runJson(["logs", "inspect", "processes.jsonl", "cloudtrail.json"], {
      ...here,
      env: { DATABASE_URL: "postgres://127.0.0.1:9/none" },
    });
    expect(read).toMatchObject({
      records: 6,
      skipped: 0,
      first: "2026-03-04T00:00:01.000Z",
      last: "2026-03-04T02:03:00.000Z",
      sources: { length: 2 },
    });
  });

  it("have a doctor that names each failure and its fix", async () => {
    const here = await place();
    const slack = await startSlackStandIn();
    onTestFinished(() => slack.close());
    await writeFile(join(here.cwd, "casethread.yml"), "toolsets: {app: {type: git, path: no-repo}}");
    const env = {
      ...here.env,
      SLACK_API_URL: slack.apiUrl,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
      CASETHREAD_ALERT_CHANNELS: `${IDS.alerts},general`,
      CASETHREAD_LOGS: "nope,processes.jsonl",
      CASETHREAD_MODEL: "local/none",
      CASETHREAD_MODEL_URL: `${slack.apiUrl}v1`,
    };
    const { status, stdout } = await run(["doctor"], { ...here, env });

    expect(status).toBe(1);
    expect(stdout).toMatch(/^ok {4}Logs .*processes\.jsonl: 5 records/m);
    const failures = stdout.match(/^FAIL.*\n +Fix: .+/gm);
    expect(failures).toEqual(
      [/general[^]*\/invite/, /local\/none/, /nope/, /Toolset app/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
  });
});
