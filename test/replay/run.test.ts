import { expect, it } from "vitest";
import { redactorFor } from "../../src/cli/wiring/database.js";
import { createInvestigator } from "../../src/cli/wiring/investigator.js";
import { openSources } from "../../src/cli/wiring/sources.js";
import { planCases } from "../../src/replay/plan.js";
import { runTrials, trialOf, type Limits } from "../../src/replay/run.js";
import { createStore } from "../../src/store/index.js";
import { useDatabase } from "../support/database.js";
import { addLines, ALERT, exec } from "../support/incident.js";
import { callsTools, evidenceId, finding, pause, raw, usual } from "../support/scripted-team.js";
import { setUp, type Setup } from "../support/setup.js";

const database = useDatabase();
const AT = Date.parse("2026-03-04T02:00:30Z");
const PRICED = { models: { prices: { scripted: { input: 1000, output: 1000 } } } };

async function replayOf(setup: Setup) {
  const { context, team, folder, logs } = await setUp(setup);
  await addLines(logs.processes, exec("02:30:00", "db-1", 4300, 4102, "hindsight-command"));
  const redactor = await redactorFor(context.settings, database());
  const { experts } = await openSources(context, redactor);
  const investigator = await createInvestigator(context.settings, experts, redactor);
  const replayer = { db: database().db, investigator, reports: folder };
  const [planned] = await planCases([{ at: AT, text: ALERT }], redactor, 0);

  async function run(limits: Partial<Limits> = {}) {
    const trial = await trialOf(replayer, { planned: planned!, hasLogs: true }, "the same");
    const usualLimits = { jobs: 1, maxUsd: Infinity, signal: new AbortController().signal, onProgress() {} };
    const ending = await runTrials(replayer, trial.outcome ? [] : [trial], { ...usualLimits, ...limits });
    return { ...ending, ...trial };
  }
  return { ...team, run };
}

it("gives a model that asks for later records none, and proves no absence in what was still to come", async () => {
  const { run, calls } = await replayOf({
    config: { opening: true },
    script: {
      expertTools: callsTools(
        ["describe_sources", {}],
        ["follow_entity", { value: "db-1", to: "2030-01-01" }],
        ["search_logs", { terms: ["db-1"], from: "2026-03-04T02:06:00Z", to: "2026-03-04T03:00:00Z" }],
      ),
      expert: (call) => ({
        findings: [
          { ...finding("Nothing ran later.", evidenceId(call, "search_logs"), ""), kind: "absence" },
        ],
      }),
    },
  });
  expect((await run()).outcome).toMatchObject({ error: null });

  const shown = calls.map(({ prompt }) => prompt).join("\n");
  expect(shown).toContain("logrotate");
  expect(shown).not.toMatch(/hindsight-command|02:30:00/);
  expect(shown).not.toContain(new Date().toISOString().slice(0, 10));
  const file = await createStore(database().db).cases.read(1);
  expect(file?.createdAt).toBe(new Date(AT).toISOString());
  expect(file?.findings.find(({ kind }) => kind === "absence")?.control).toMatchObject({
    proven: false,
    text: expect.stringContaining("still to come"),
  });
});

it("stops at the cap and at an interruption, and carries on without making a call twice", async () => {
  const held = pause();
  const { run, calls, callsOf } = await replayOf({ config: PRICED, script: { draft: held.step } });
  const capped = await run({ maxUsd: 0.001 });
  expect(capped).toMatchObject({ stoppedBy: "cap" });
  expect(capped.outcome).toBeUndefined();
  expect(calls).toHaveLength(1);

  const controller = new AbortController();
  const running = run({ signal: controller.signal });
  await held.reached;
  controller.abort();
  const interrupted = await running;
  held.release();
  expect(interrupted.stoppedBy).toBe("interruption");
  expect(interrupted.outcome).toBeUndefined();

  const { outcome, spentUsd } = await run();
  expect(outcome).toMatchObject({ verdict: "benign", error: null });
  expect(outcome?.costUsd).toBeCloseTo(capped.spentUsd + interrupted.spentUsd + spentUsd);
  expect((["askAll", "expert", "review"] as const).map((task) => callsOf(task).length)).toEqual([1, 1, 1]);
  const made = calls.length;
  expect(await run()).toMatchObject({ outcome, spentUsd: 0 });
  expect(calls).toHaveLength(made);
});

it.each(["askAll", "timeline"] as const)(
  "does not score or keep a case whose model was down for %s",
  async (task) => {
    let isDown = true;
    const { run } = await replayOf({
      script: {
        [task]: (call: Parameters<typeof usual>[0]) => (isDown ? raw({ status: 401 }) : usual(call)),
        challenge: (call) => (isDown ? raw({ status: 401 }) : usual(call)),
      },
    });
    expect((await run()).outcome).toMatchObject({
      verdict: null,
      error: expect.stringContaining("not be reached"),
    });
    isDown = false;
    expect((await run()).outcome).toMatchObject({ verdict: "benign", error: null });
  },
);
