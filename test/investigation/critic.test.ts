import { describe, expect, it } from "vitest";
import { useDatabase } from "../support/database.js";
import { CRON_JOB } from "../support/incident.js";
import { runCase } from "../support/run-case.js";
import { callsTools, entry, finding, raw, review, usual, type Call } from "../support/scripted-team.js";

const database = useDatabase();
const sendsBack = (issue: (nth: number) => string | null) => (call: Call) => {
  const text = issue(call.nth);
  return review(call, {
    packets: [
      {
        expert: "endpoint",
        issues: text ? [text] : [],
        assign: text ? "worker" : "stop",
        evidenceIds: ["E2", "E99"],
      },
    ],
  });
};

describe("the Critic's tools", () => {
  it("are exactly four, and all of them work", async () => {
    const criticTools = callsTools(
      ["get_tool_call", { evidenceId: "E2" }],
      ["get_tool_result", { evidenceId: "e2" }],
      ["get_toolset_info", { name: "endpoint_logs" }],
      ["list_toolsets", {}],
    );
    const { callsOf, evidence } = await runCase(database(), { script: { criticTools } });

    expect(callsOf("criticTools")[0]?.request.tools).toEqual([
      "get_tool_call",
      "get_tool_result",
      "get_toolset_info",
      "list_toolsets",
    ]);
    expect(evidence.filter(({ role }) => role === "critic").map(({ status }) => status)).toEqual([
      "ok",
      "ok",
      "ok",
      "ok",
    ]);
    const results = callsOf("criticTools")[1]!
      .request.messages.slice(2)
      .map(({ text }) => text);
    expect(results).toEqual(
      ["By endpoint in round 1", CRON_JOB, "first_seen:", "endpoint_logs (endpoint)"].map((text) =>
        expect.stringContaining(text),
      ),
    );
  });

  it("refuse anything else as critic_cannot_write, and nothing changes", async () => {
    const untouched = (await runCase(database())).file;
    const criticTools = callsTools(
      ["edit", { findingId: "F1", claim: "Rewritten." }],
      ["journal", { entries: [entry("Written by the Critic.")] }],
      ["send_email", { to: "ciso@example.com" }],
      ["search_logs", { terms: ["tar"] }],
    );
    const { file, evidence, callsOf } = await runCase(database(), { script: { criticTools } });

    const attempts = evidence.filter(({ role }) => role === "critic");
    expect(attempts.map(({ tool }) => tool).sort()).toEqual(["edit", "journal", "search_logs", "send_email"]);
    for (const attempt of attempts)
      expect(attempt).toMatchObject({ status: "denied", code: "critic_cannot_write", rows: [] });
    expect(callsOf("criticTools")[1]?.prompt.match(/critic_cannot_write/g)).toHaveLength(4);
    expect(file.findings).toEqual(untouched.findings);
    expect(file.journal.map(({ text }) => text)).toEqual(untouched.journal.map(({ text }) => text));
  });
});

describe("the Critic's packet", () => {
  it("sends an Expert back with only the issue list, and keeps what was sound", async () => {
    const { file, callsOf } = await runCase(database(), {
      script: { review: sendsBack((nth) => (nth === 1 ? "E2 did not look at children." : null)) },
    });

    expect(callsOf("expert")[1]?.prompt).toContain("E2 did not look at children.");
    expect(callsOf("expert")[1]?.prompt).not.toMatch(/The findings hold|The rows say so|tar archived/);
    expect(file.rounds[0]?.packets).toMatchObject([
      { attempt: 1, ok: false, assign: "worker", evidenceIds: ["E2"] },
      { attempt: 2, ok: true, assign: "stop" },
    ]);
    expect(file).toMatchObject({ verdict: "benign", needsPerson: null, findings: { length: 2 } });
  });

  it("goes to a person when the same issue comes twice, and the loop goes on", async () => {
    const { file, callsOf, conclusion } = await runCase(database(), {
      script: {
        review: sendsBack((nth) => (nth === 1 ? "E2 has the wrong window." : "E3 has the  wrong window")),
      },
    });

    expect(callsOf("expert")).toHaveLength(2);
    expect(file.rounds[0]?.packets.map(({ assign }) => assign)).toEqual(["worker", "human"]);
    expect(file.needsPerson).toContain("The Critic could not confirm the findings from Endpoint.");
    expect(conclusion.timeline.events).toHaveLength(2);
    expect(conclusion).toMatchObject({
      verdict: "inconclusive",
      heldBack: [expect.stringContaining("that a person must check")],
    });
  });

  it("goes to a person at the third attempt, even if every issue is new", async () => {
    const { file } = await runCase(database(), {
      script: { review: sendsBack((nth) => `Issue number ${nth}.`) },
    });
    expect(file.rounds[0]?.packets.map(({ assign }) => assign)).toEqual(["worker", "worker", "human"]);
  });

  it("does not retry for a low score alone", async () => {
    const scores = [{ findingId: "[f1]", score: 0.2, reason: "Misread." }];
    scores.push({ findingId: "F2", score: 0.9, reason: "Sound." });
    const packets = [{ expert: "endpoint", issues: [], assign: "worker", evidenceIds: [] }];
    const { file } = await runCase(database(), {
      script: { review: (call) => review(call, { scores, packets }) },
    });
    expect(file.findings[0]?.score).toBe(0.2);
    expect(file.rounds[0]?.packets).toMatchObject([{ ok: false, assign: "stop" }]);
  });

  it("makes an issue of missing evidence, though the Critic passed it", async () => {
    const script = { expertTools: () => raw({ text: "All fine." }), expert: () => ({ findings: [] }) };
    const { file } = await runCase(database(), { script });
    expect(file.rounds[0]?.packets).toMatchObject([{ ok: false, issues: ["No query succeeded."] }]);
  });
});

describe("the Review", () => {
  it("has its missed points checked like findings", async () => {
    const point = (claim: string, id: string, quote: string) => ({
      ...finding(claim, id, quote),
      score: 0.95,
      reason: "Seen.",
    });
    const missed = [
      point("cron is the root.", "E3", "/usr/sbin/cron -f"),
      point("A shell was spawned.", "E2", "nc -e /bin/sh"),
    ];
    const { file } = await runCase(database(), {
      script: {
        criticTools: callsTools(["get_tool_result", { evidenceId: "E2" }]),
        review: (call) => review(call, { missed }),
      },
    });
    expect(file.findings.slice(2)).toMatchObject([
      { expert: "critic", verified: true, score: 0.95, citations: [{ evidenceId: "E2", basis: "primary" }] },
      { expert: "critic", verified: false, score: 0 },
    ]);
  });

  it("must be repaired if it scores on another scale", async () => {
    const outOfTen = [{ findingId: "F1", score: 4, reason: "Weak." }];
    const { file, callsOf } = await runCase(database(), {
      script: { review: (call) => (call.nth === 1 ? review(call, { scores: outOfTen }) : usual(call)) },
    });
    expect(callsOf("review")).toHaveLength(2);
    expect(file.findings[0]?.score).toBe(0.9);
  });
});
