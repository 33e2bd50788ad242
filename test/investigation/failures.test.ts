import { describe, expect, it } from "vitest";
import { budgetLeft } from "../../src/investigation/budget.js";
import { reportMarkdown } from "../../src/report/index.js";
import { useDatabase } from "../support/database.js";
import { runCase } from "../support/run-case.js";
import { conclusion as drafted, decision, final, raw, usual, type Call } from "../support/scripted-team.js";

const database = useDatabase();
const forCloud = (answer: ReturnType<typeof raw>) => (call: Call) =>
  call.expert === "Cloud" ? answer : usual(call);

describe("malformed output", () => {
  it("gets one repair attempt, which is told what was wrong", async () => {
    const { file, callsOf } = await runCase(database(), {
      script: { decide: (call) => (call.nth === 1 ? decision("maybe") : decision("Conclude")) },
    });
    expect(callsOf("decide")[1]?.request.messages.at(-1)?.text).toMatch(/could not be used[^]*phase/);
    expect(
      file.modelCalls.filter(({ task }) => task === "director.decide").map(({ outcome }) => outcome),
    ).toEqual(["malformed", "ok"]);
    expect(file.verdict).toBe("benign");
  });

  it("gets no second one", async () => {
    const { file, callsOf } = await runCase(database(), {
      script: { expert: () => raw({ text: "I think it is fine." }) },
    });
    expect(callsOf("expert")).toHaveLength(2);
    expect(file.rounds[0]?.answers[0]?.failure).toContain("malformed answer");
  });

  it("is not what words around the JSON are", async () => {
    const decide = (call: Call) =>
      raw({ text: `Here it is:\n${JSON.stringify(usual(call))}\nHope that helps.` });
    expect((await runCase(database(), { script: { decide } })).callsOf("decide")).toHaveLength(1);
  });
});

describe("one Expert failing", () => {
  it.each([
    ["a refusal", raw({ refusal: "No." }), "refused", "inconclusive"],
    ["a cut-off reply", raw({ cutOff: true, text: '{"fin' }), "was cut off", "benign"],
    ["an outage", raw({ status: 503 }), "could not be reached", "benign"],
  ])("with %s shows, and does not sink the round", async (_name, answer, words, verdict) => {
    const { file } = await runCase(database(), { cloud: true, script: { expertTools: forCloud(answer) } });

    expect(file.rounds[0]?.answers.find(({ expert }) => expert === "cloud")?.failure).toContain(
      `Cloud's model ${words}`,
    );
    expect(file.findings.map(({ expert }) => expert)).toEqual(["endpoint", "endpoint"]);
    expect(file).toMatchObject({ mode: "team", verdict });
    expect(reportMarkdown(file)).toContain(`Cloud's model ${words}`);
  });
});

describe("the Critic or the Director failing", () => {
  it("leaves unreviewed findings too weak to open the gate", async () => {
    const { file } = await runCase(database(), { script: { criticTools: () => raw({ status: 500 }) } });
    expect(file.rounds[0]?.review).toContain("These findings were not reviewed.");
    expect(file).toMatchObject({ verdict: "inconclusive", findings: [{ score: 0.5 }, { score: 0.5 }] });
  });

  it("draws the Timeline from logged times when its model fails", async () => {
    const { conclusion } = await runCase(database(), { script: { timeline: () => raw({ status: 500 }) } });
    expect(conclusion).toMatchObject({
      verdict: "inconclusive",
      timeline: { score: 0, events: { length: 2 } },
    });
  });

  it("does not finalise without the challenge, and holds benign back", async () => {
    const { conclusion, callsOf } = await runCase(database(), {
      script: { challenge: () => raw({ status: 529 }) },
    });
    expect(callsOf("finalise")).toEqual([]);
    expect(conclusion).toMatchObject({
      verdict: "inconclusive",
      heldBack: ["The review of this verdict did not finish."],
    });
  });

  it("still escalates a malicious draft that could not be finalised", async () => {
    const { conclusion } = await runCase(database(), {
      script: {
        draft: (call) => ({ journal: [], conclusion: drafted(call, { verdict: "malicious" }) }),
        finalise: () => raw({ refusal: "No." }),
      },
    });
    expect(conclusion).toMatchObject({ verdict: "malicious", escalate: true });
    expect(conclusion.caveats.join(" ")).toContain("The draft stands as it was.");
  });

  it.each(["askAll", "decide", "draft"] as const)(
    "hands over to the sweep when the model is down at %s",
    async (task) => {
      const { file, conclusion } = await runCase(database(), {
        script: { [task]: () => raw({ status: 503 }) },
      });

      expect(conclusion).toMatchObject({ mode: "sweep", verdict: "inconclusive" });
      expect(conclusion.caveats).toContain("Director's model could not be reached.");
      const swept = file.rounds.filter(({ mode }) => mode === "sweep").map(({ number }) => number);
      expect(
        file.findings.filter(({ round, verified }) => verified && swept.includes(round)).length,
      ).toBeGreaterThan(0);
    },
  );
});

describe("budgets", () => {
  const insatiable = {
    decide: () => decision("trace"),
    finalise: (call: Call) => final(call, { anotherRound: true }),
  };
  const prices = { scripted: { input: 1000, output: 1000 } };

  it.each([
    [{ rounds: 2 }, "2 rounds", 2],
    [{ tokens: 800 }, "800 tokens", 1],
    [{ usd: 0.8 }, "$0.8", 1],
    [{ minutes: 0.00001 }, "0.00001 minutes", 1],
  ])("%j leaves the Director only to conclude, and the report says so", async (budgets, words, rounds) => {
    const config = { budgets: { usd: 100, ...budgets }, models: { prices } };
    const { file, conclusion, callsOf } = await runCase(database(), {
      config,
      script: {
        ...insatiable,
        expert: (call) => (call.prompt.includes("process_tree {") ? usual(call) : { findings: [] }),
      },
    });

    expect(file.rounds).toHaveLength(rounds);
    expect(callsOf("draft")[0]?.prompt).toContain("You can only conclude.");
    expect(conclusion.verdict).toBe("inconclusive");
    expect(reportMarkdown(file)).toContain(`The budget of ${words} ran out.`);
  });

  it("stop a tool loop that would never end", async () => {
    const expertTools = ({ nth }: Call) =>
      raw({ toolCalls: [{ name: "search_logs", arguments: { terms: [`word${nth}`] } }] });
    const config = { roles: { expert: { maxTokens: 300 } } };
    const { callsOf } = await runCase(database(), {
      config,
      script: { expertTools, expert: () => ({ findings: [] }) },
    });
    expect(callsOf("expertTools")).toHaveLength(3);
  });

  it("are not tripped by the writing of the conclusion", async () => {
    // Eight calls of 120 tokens come before the draft, and three more write the conclusion.
    expect((await runCase(database(), { config: { budgets: { tokens: 1000 } } })).file.verdict).toBe(
      "benign",
    );
  });

  it("count tools' time too, parallel calls' once, idle time not at all, and each version by itself", async () => {
    const { file } = await runCase(database());
    const call = (version: number, minute: number, minutes: number) => ({
      ...file.modelCalls[0]!,
      version,
      startedAt: new Date(minute * 60_000).toISOString(),
      durationMs: minutes * 60_000,
    });
    const modelCalls = [call(1, 0, 50), call(2, 100, 2), call(2, 101, 2), call(2, 500, 1)];
    const rounds = [file.rounds[0]!, { ...file.rounds[0]!, number: 2, version: 2 }];
    const evidence = [1, 2].map((round) => ({ ...file.evidence[1]!, round, durationMs: 120_000 }));
    const left = budgetLeft(
      { ...file, version: 2, modelCalls, rounds, evidence },
      { rounds: 3, tokens: 1000, usd: 1, minutes: 10 },
    );
    expect(left).toEqual({ rounds: 2, tokens: 640, usd: 1, minutes: 4, exhausted: null });
  });
});
