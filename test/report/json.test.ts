import { describe, expect, it } from "vitest";
import { reportJson, reportMarkdown } from "../../src/report/index.js";
import { aCase, anEvidence, threeRoundCase, threeRoundEvidence } from "../support/case-files.js";

describe("the JSON report", () => {
  it("has the public shape", () => {
    const file = threeRoundCase();
    const report = reportJson(file, threeRoundEvidence());

    expect(report).toMatchObject({
      id: 41,
      state: "awaiting_approval",
      alert: file.alert.text,
      mode: "team",
      verdict: "benign",
      escalate: false,
      summary: file.conclusions[0]?.summary,
      markdown: reportMarkdown(file),
      timeline: { score: 0.86, gaps: [{ kind: "temporal" }] },
      journal: [],
      usage: { modelCalls: 2, inputTokens: 8400, outputTokens: 620, costUsd: 0.04 },
    });
    expect(report.findings.slice(0, 2)).toMatchObject([
      { id: "F1", expert: "cloud", verified: true, label: "Trustworthy", citations: [{ evidenceId: "E1" }] },
      { id: "F2", round: 1, verified: false, score: 0, label: "Misguided" },
    ]);
    expect(report.evidence[0]).toMatchObject({
      id: "E1",
      role: "cloud",
      tool: "search_logs",
      arguments: { terms: ["CreateAccessKey", "198.51.100.24"] },
      status: "ok",
      result: expect.stringContaining('"eventName":"CreateAccessKey"'),
    });
  });

  it("keeps broken arguments as text, and a denial's code in its result", () => {
    const denied = anEvidence({
      arguments: "{oops",
      status: "denied",
      code: "critic_cannot_write",
      rows: [],
    });
    expect(reportJson(aCase(), [denied]).evidence).toMatchObject([
      { arguments: "{oops", result: "critic_cannot_write" },
    ]);
  });

  it("has no verdict before a conclusion, nor once the case is reopened", () => {
    for (const file of [aCase(), threeRoundCase({ state: "investigating", version: 2 })]) {
      expect(reportJson(file, [])).toMatchObject({ verdict: null, escalate: false, summary: "" });
    }
  });
});
