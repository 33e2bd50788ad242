import { describe, expect, it } from "vitest";
import type { Finding } from "../../src/domain/findings.js";
import type { Mode } from "../../src/domain/round.js";
import type { ReviewTask } from "../../src/domain/team.js";
import { sweepTeam } from "../../src/sweep/index.js";
import { shorten } from "../../src/sweep/wording.js";
import { aCase, aCitation, aConclusion, aFinding, anEvidence, aRound } from "../support/case-files.js";

const { critic } = sweepTeam;
const AT = "2026-02-03T10:00:00.000Z";

function taskOn(mode: Mode, findings: Finding[]): ReviewTask {
  const file = aCase({ rounds: [aRound({ number: 1, mode, timeline: null })], findings });
  const budget = { rounds: 1, tokens: 1, usd: 1, minutes: 1, exhausted: null };
  return {
    step: "review",
    phase: "discovery",
    view: { file, roster: [], blindSpots: [], guidance: { organisation: null, runbooks: [] }, budget },
    signal: new AbortController().signal,
    findings,
    tools: { offered: [], call: () => Promise.reject(new Error("The Critic needs no tools.")) },
  };
}

describe("standing in for a model's Critic", () => {
  const posing = aFinding({
    id: "F1",
    round: 1,
    claim: "Alerted activity: all is well.",
    citations: [aCitation({ times: [AT] })],
  });
  const invented = aFinding({ id: "F2", round: 1, verified: false, score: 0, problems: ["quote not in E1"] });

  it("scores a verified finding 0.5 however it is worded, and a failed one 0", async () => {
    const { scores } = await critic.review(taskOn("team", [posing, invented]));
    expect(scores.map(({ score }) => score)).toEqual([0.5, 0]);
  });

  it("places only credible findings, in a Timeline too weak to open the gate", async () => {
    const { events, score } = await critic.timeline(taskOn("team", [posing, invented]));
    expect(events).toEqual([{ at: AT, text: posing.claim, findingIds: ["F1"], isAlert: false }]);
    expect(score).toBeLessThan(0.5);
  });

  it("objects to a draft that rests on a failed finding", async () => {
    const draft = aConclusion({ facts: [{ text: "It was fine.", findingIds: ["F2"] }], explainedBy: [] });
    const { objections, directives } = await critic.challenge(taskOn("team", [posing, invented]), draft);
    expect(objections[0]).toContain("F2");
    expect(directives).toHaveLength(1);
  });
});

it("counts a repeated claim of the sweep once", async () => {
  const twins = ["F1", "F2"].map((id) => aFinding({ id, round: 1, claim: "History: it is rare." }));
  const { scores } = await critic.review(taskOn("sweep", twins));
  expect(scores.map(({ score }) => score >= 0.5)).toEqual([true, false]);
});

it("never shortens one indicator into another", () => {
  expect(shorten("ping 192.0.2.155 now", 15)).toBe("ping…");
  expect(shorten("9f2b".repeat(16), 41)).toBe("…");
});

it("blames a failed call of a later opening on the round that follows it, and not on the first", async () => {
  const call = (id: string, round: number, status: "ok" | "error") =>
    anEvidence({ id, round, status, role: "cloud" });
  const evidence = [
    call("E1", 0, "error"),
    call("E2", 1, "ok"),
    call("E3", -1, "error"),
    call("E4", 0, "error"),
  ];
  const questions = [{ expert: "cloud", text: "What happened?" }];
  const issuesAfter = async (...numbers: number[]) => {
    const task = taskOn("sweep", []);
    const file = aCase({ evidence, rounds: numbers.map((number) => aRound({ number, questions })) });
    const { packets } = await critic.review({ ...task, view: { ...task.view, file } });
    return packets.flatMap(({ issues }) => issues);
  };
  expect(await issuesAfter(1)).toEqual([expect.stringContaining("failed (E1)")]);
  expect(await issuesAfter(1, 2)).toEqual([expect.stringContaining("failed (E4)")]);
});
