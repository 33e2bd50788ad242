import { describe, expect, it } from "vitest";
import { checkModels } from "../../src/cli/commands/doctor-models.js";
import { createRedactor } from "../../src/redaction/index.js";
import type { ServerAnswer } from "../support/model-server.js";
import { raw, usual, type Call, type Script } from "../support/scripted-team.js";
import { setUp, type Setup } from "../support/setup.js";

async function doctor(setup: Setup) {
  const { context, team } = await setUp(setup);
  return { ...team, checks: await checkModels(context, createRedactor("a-key-for-the-tests")) };
}

/** The usual answers, with these changes to each. */
function always(changes: (call: Call) => ServerAnswer): Script {
  const answer = (call: Call) => {
    const given = usual(call);
    const usually = "answer" in given ? (given.answer as ServerAnswer) : { text: JSON.stringify(given) };
    return raw({ ...usually, ...changes(call) });
  };
  return new Proxy({}, { get: () => answer });
}

/** Three characters to a token, and a prompt that is too long loses all but half of the context. */
const withContext = (tokens: number) =>
  always(({ prompt }) => {
    const whole = Math.ceil(prompt.length / 3);
    return { usage: { input: whole > tokens ? tokens / 2 : whole, output: 20 } };
  });

const TOP = ["askAll", "askEach", "challenge", "decide", "draft", "finalise", "followUp", "planAnswer"];
const MID = ["criticTools", "review", "timeline"];
const CHEAP = ["expert", "expertTools", "expertTools", "lookUp"];

const tasksOf = (calls: Call[], model: RegExp) =>
  calls.flatMap(({ task, request }) => (model.test(request.model) ? [task] : [])).sort();

describe("doctor", () => {
  it("sends each model its roles' schemas and tools once, and a long prompt, and gives the cost", async () => {
    const { checks, calls, callsOf } = await doctor({ protocol: "anthropic", script: withContext(200_000) });

    expect([/opus/, /sonnet/, /haiku/].map((model) => tasksOf(calls, model))).toEqual([TOP, MID, CHEAP]);
    expect(callsOf("expertTools")[0]?.request.tools).toContain("process_tree");
    const long = calls.filter(({ prompt }) => prompt.length > 20_000).map(({ task }) => task);
    expect(long).toEqual(expect.arrayContaining(["expert", "finalise", "review"]));
    expect(long).not.toContain("draft");
    const passed = {
      name: expect.any(String),
      status: "ok",
      detail: expect.stringMatching(/cost \w+ \$0\.\d\d/),
    };
    expect(checks).toEqual([passed, passed, passed]);
  });

  it("sends the fallback all of them", async () => {
    const { checks, calls } = await doctor({ config: { models: { fallback: "local/spare" } } });
    expect(tasksOf(calls, /spare/)).toEqual([...TOP, ...MID, ...CHEAP].sort());
    expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
      "Model local/scripted ok",
      "Model local/spare ok",
      "Prices warning",
    ]);
  });

  it("stops at the first call to a model that cannot be used", async () => {
    const { calls } = await doctor({ protocol: "responses", script: always(() => ({ status: 401 })) });
    expect(calls).toHaveLength(3);
  });

  it.each<[string, Script, string, RegExp]>([
    ["a server that trims prompts", withContext(4096), "failed", /OLLAMA_CONTEXT_LENGTH/],
    ["one that trims only the longest", withContext(16_384), "failed", /OLLAMA_CONTEXT_LENGTH/],
    [
      "one that refuses the longest",
      always(({ prompt }) =>
        prompt.length > 48_000 ? { status: 400, text: "exceeds the context size" } : {},
      ),
      "failed",
      /CASETHREAD_MODEL_CONTEXT/,
    ],
    [
      "one that rejects a single schema",
      { followUp: () => raw({ status: 400, text: "Invalid schema for response_format" }) },
      "failed",
      /Update the server/,
    ],
    [
      "a model that ignores a schema",
      { decide: () => raw({ text: "Sure!" }) },
      "failed",
      /JSON Schema output/,
    ],
    [
      "a model that calls no tool",
      { expertTools: () => raw({ text: "<tool_call>" }), expert: () => ({ findings: [] }) },
      "warning",
      /--jinja/,
    ],
  ])("finds %s", async (_name, script, status, fix) => {
    const { checks } = await doctor({ script });
    expect(checks[0]).toMatchObject({ status, fix: expect.stringMatching(fix) });
  });
});
