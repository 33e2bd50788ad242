import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type CaseFile, currentConclusion, latestTimeline } from "../../src/domain/case.js";
import { ModelFailure } from "../../src/domain/errors.js";
import type { ExpertDefinition, Team } from "../../src/domain/team.js";
import { toolError, type Toolset } from "../../src/domain/tools.js";
import { sweepTeam } from "../../src/sweep/index.js";
import { SAMPLE_SECRET, SAMPLES, writeSampleData } from "../../src/sandbox/samples/index.js";
import { type Bench, openBench } from "./bench.js";

let bench: Bench;
let experts: ExpertDefinition[];

beforeAll(async () => {
  bench = await openBench();
  const { logs, indicators } = await writeSampleData(join(bench.dir, "samples"));
  const [cloud = "", endpoint = "", access = ""] = logs;
  experts = await bench.experts({ cloud, endpoint, access }, indicators);
}, 60_000);
afterAll(() => bench.close());

/** Every text in the message, with a field's title before its value. */
function textOf(part: unknown): string[] {
  if (typeof part !== "object" || part === null) return [];
  if ("title" in part && "value" in part) return [`${String(part.title)}: ${String(part.value)}`];
  const own = "text" in part && typeof part.text === "string" && part.text !== "" ? [part.text] : [];
  return [...own, ...Object.values(part).flatMap(textOf)];
}

const alertOf = (id: string): string =>
  textOf(SAMPLES.find((sample) => sample.id === id)?.message).join("\n");
const claims = (file: CaseFile): string => file.findings.map(({ claim }) => claim).join("\n");

async function sweepLog(name: string, lines: string[], alert: string, listed?: string): Promise<CaseFile> {
  const [log, list] = [join(bench.dir, name), join(bench.dir, `${name}.txt`)];
  await writeFile(log, `${lines.join("\n")}\n`);
  await writeFile(list, `${listed ?? "203.0.113.250"}\n`);
  return bench.sweep(alert, await bench.experts({ access: log }, [list]));
}

function expectSound(file: CaseFile): void {
  expect(file.findings.filter(({ problems }) => problems.length > 0)).toEqual([]);
  expect(file.evidence.filter(({ status }) => status === "error" || status === "denied")).toEqual([]);
  expect(file.rounds.length).toBe(1);
}

describe("the sample incidents", () => {
  it("calls a key used from a listed address suspicious, and says what was done with it", async () => {
    const file = await bench.sweep(alertOf("leaked-key"), experts);
    expectSound(file);
    expect(file.verdict).toBe("suspicious");
    expect(claims(file)).toContain("198.51.100.253 is new for ci-deploy");
    expect(claims(file)).toContain("for samir.kowalski@example.com from 198.51.100.253 (FAILURE");
    const { events } = latestTimeline(file);
    expect(events.find(({ isAlert }) => isAlert)?.at).toBe("2026-05-15T02:16:41.000Z");
    expect(events.map(({ text }) => text).join("\n")).toMatch(/GetCallerIdentity.*CreateUser.*GetObject/s);
  });

  it("traces the kmod hook to a package install, yet does not call it benign", async () => {
    const file = await bench.sweep(alertOf("kernel-module"), experts);
    expectSound(file);
    expect(currentConclusion(file)).toMatchObject({ verdict: "inconclusive", escalate: false });
    expect(currentConclusion(file)?.facts[0]?.text).toContain("apt-get install");
  });

  it("escalates a credential exposed up the ancestry without showing it", async () => {
    const file = await bench.sweep(alertOf("exposed-credential"), experts);
    expectSound(file);
    expect(currentConclusion(file)).toMatchObject({ verdict: "inconclusive", escalate: true });
    expect(currentConclusion(file)?.otherConcerns.map(({ text }) => text)).toEqual([
      expect.stringContaining("publish.py"),
    ]);
    expect(JSON.stringify(file)).not.toContain(SAMPLE_SECRET);
  });
});

describe("replies after the conclusion", () => {
  it("lets thanks be, explains its limits, and reopens once for a new name", async () => {
    let file = await bench.sweep("Something odd on web-01", experts);
    const rounds = file.rounds.length;
    file = await bench.reply(file, "Thanks! :pray:", experts);
    file = await bench.reply(file, "Why did this happen?", experts);
    expect(file.version).toBe(1);
    expect(file.replies[1]?.outcome?.text).toContain("With no model");

    file = await bench.reply(file, "What about user amara.schneider?", experts);
    expect(file).toMatchObject({ version: 2, state: "awaiting_approval" });
    expect(file.replies[2]?.outcome).toMatchObject({
      round: rounds + 1,
      text: "This round follows amara.schneider.",
    });
    expect(claims(file)).toContain("amara.schneider is in");

    file = await bench.reply(file, "And user amara.schneider again?", experts);
    expect(file.version).toBe(2);
  });
});

describe("other logs and conditions", () => {
  const ssh = (clock: string, message: string): string =>
    `2026-02-03T${clock}Z db-1 sshd[7${clock.slice(6)}]: ${message}`;
  const failures = ["10:00:01", "10:00:05", "10:00:09"].map((clock) =>
    ssh(clock, "Failed password for ops from 192.0.2.9 port 4000 ssh2"),
  );
  const FAILURES_ALERT = "SSH login failures\nHost: db-1\nSource IP: 192.0.2.9\nTime: Feb  3 10:00:09";

  it("says when failed sign-ins ended in success", async () => {
    const success = ssh("10:04:00", "Accepted password for ops from 192.0.2.9 port 4001 ssh2");
    const file = await sweepLog("in.log", [...failures, success], FAILURES_ALERT);
    expectSound(file);
    expect(claims(file)).toContain(
      "Successful sign-in: at 10:04:00 UTC, SSH login for ops from 192.0.2.9 on db-1.",
    );
  });

  it("keeps a listed address that is no part of the alerted activity out of the verdict", async () => {
    const earlier = ssh("08:00:00", "Accepted password for ops from 192.0.2.77 port 4001 ssh2");
    const file = await sweepLog("other.log", [earlier, ...failures], FAILURES_ALERT, "192.0.2.77");
    expectSound(file);
    expect(claims(file)).toContain("Successful sign-in: none for 192.0.2.9");
    expect(file.verdict).toBe("inconclusive");
    expect(currentConclusion(file)?.otherConcerns[0]?.text).toContain("192.0.2.77 is listed");
  });

  it("does not take a session token in its own field for an exposure", async () => {
    const record = {
      eventTime: "2026-02-03T10:00:00Z",
      eventName: "AssumeRole",
      awsRegion: "eu-west-1",
      sourceIPAddress: "192.0.2.9",
      userIdentity: { type: "IAMUser", userName: "ops" },
      responseElements: { credentials: { sessionToken: "Zm9v0aB".repeat(20) } },
    };
    const file = await sweepLog(
      "role.jsonl",
      [JSON.stringify(record)],
      "Role taken\nAction: AssumeRole\nUser: ops",
    );
    expect(claims(file)).toContain("Alerted activity");
    expect(currentConclusion(file)?.otherConcerns).toEqual([]);
  });

  it("says that an alert with nothing in it could not be searched for", async () => {
    const file = await bench.sweep("Something looks wrong", experts);
    expect(file.findings).toEqual([]);
    expect(currentConclusion(file)?.notSeen[0]).toContain("names no address");
  });

  it("never reports a failed query as nothing found", async () => {
    const [working] = experts[0]?.toolsets ?? [];
    if (!working) throw new Error("The samples have no toolset.");
    const failing: Toolset = {
      ...working,
      async open() {
        const state = await working.open();
        const prepare = () => ({ run: async () => toolError("The disk is gone.") });
        return { ...state, tools: state.tools.map((tool) => ({ ...tool, prepare })) };
      },
    };
    const file = await bench.sweep(alertOf("leaked-key"), [
      { name: "cloud", brief: "", toolsets: [failing] },
    ]);
    expect(file.findings).toEqual([]);
    expect(currentConclusion(file)?.notSeen.join(" ")).toContain("queries that failed");
  });

  it("runs its own rounds when it takes over from a model", async () => {
    const modelTeam: Team = {
      ...sweepTeam,
      mode: "team",
      expert: { answer: async () => [] },
      director: {
        ...sweepTeam.director,
        decide: () => Promise.reject(new ModelFailure("The model is down.")),
      },
    };
    const file = await bench.sweep(alertOf("leaked-key"), experts, { modelTeam: () => modelTeam });
    expect(file.rounds.map(({ mode }) => mode)).toEqual(["team", "sweep"]);
    expect(file.verdict).toBe("suspicious");
  });
});
