import { rm } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { reportMarkdown } from "../../src/report/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT, CRON_JOB, TAR, UNRELATED } from "../support/incident.js";
import { openCase, runCase } from "../support/run-case.js";
import {
  callsTools,
  decision,
  evidenceId,
  final,
  finding,
  raw,
  review,
  soundFindings,
  usual,
  type Call,
  type Script,
} from "../support/scripted-team.js";

const database = useDatabase();
const INVENTED = "approved by the security team";
const explainedBy =
  (...ids: string[]) =>
  (call: Call) =>
    final(call, {}, { explainedBy: ids });
const search = (text: string): [string, object] => ["search_logs", { terms: [text] }];

async function heldBack(script: Script, alert?: string) {
  const { conclusion } = await runCase(database(), { script, alert });
  return `${conclusion.verdict}: ${conclusion.heldBack.join(" ")}`;
}

describe("an invented quote", () => {
  it("never reaches the Timeline, the Director or the report, whatever the Critic says", async () => {
    const at = "2026-03-04T02:00:05Z";
    const { file, conclusion, callsOf } = await runCase(database(), {
      script: {
        expert: (call) => ({
          findings: [
            ...soundFindings(call),
            finding("A ticket allowed it.", evidenceId(call, "process_tree"), INVENTED),
          ],
        }),
        timeline: () => ({
          events: [
            { at, text: "A ticket allowed it.", findingIds: ["F3"], isAlert: false },
            { at, text: "A ticket allowed tar.", findingIds: ["F1", "F3"], isAlert: true },
            { at, text: `The job was ${INVENTED}.`, findingIds: ["F2"], isAlert: false },
            { at, text: "It came from 192.0.2.99.", findingIds: ["F2"], isAlert: false },
            { at, text: "No finding says this.", findingIds: ["F99"], isAlert: false },
          ],
          gaps: [{ kind: "logical", text: `Who wrote "${INVENTED}"?` }],
          summary: `It was ${INVENTED}.`,
          score: 0.9,
        }),
      },
    });

    expect(file.findings[2]).toMatchObject({ verified: false, score: 0, reason: "quote not in E2" });
    expect(conclusion.timeline).toMatchObject({ summary: "", gaps: [] });
    expect(conclusion.timeline.events.map(({ text, findingIds }) => [text, findingIds])).toEqual([
      ["The nightly backup job started tar.", ["F2"]],
      ["tar archived the database on db-1.", ["F1"]],
    ]);
    expect(callsOf("draft")[0]?.prompt).not.toContain("ticket");
    expect(reportMarkdown(file)).not.toContain(INVENTED);
  });

  it("is struck from the Review's summary and from the conclusion's own words", async () => {
    const said = `It was ${INVENTED}.`;
    const { file, conclusion } = await runCase(database(), {
      script: {
        expert: (call) => ({
          findings: [...soundFindings(call), finding("Allowed.", evidenceId(call, "process_tree"), INVENTED)],
        }),
        review: (call) => review(call, { summary: said }),
        finalise: (call) => final(call, {}, { summary: said, nextSteps: ["Block 192.0.2.99."] }),
      },
    });
    expect([file.rounds[0]?.review, conclusion.summary]).toEqual([
      "It was [unverified quote].",
      "It was [unverified quote].",
    ]);
    expect(conclusion.caveats).toEqual(["There is no evidence about 192.0.2.99."]);
  });

  it("does not become an event by passing for an absence", async () => {
    const { conclusion } = await runCase(database(), {
      script: {
        expertTools: callsTools(search("ticket")),
        expert: (call) => ({
          findings: [
            { ...finding("A ticket allowed it.", evidenceId(call, "search_logs"), ""), kind: "absence" },
          ],
        }),
        timeline: (call) => ({
          ...usual(call),
          events: [{ at: "2026-03-04T02:00:00Z", text: "Allowed.", findingIds: ["F1"], isAlert: false }],
        }),
      },
    });
    expect(conclusion.timeline.events).toEqual([]);
  });

  it("takes the conclusion's facts and concerns down with it", async () => {
    const statement = [{ text: "A ticket allowed it.", findingIds: ["F1"] }];
    const { conclusion } = await runCase(database(), {
      script: {
        expert: (call) => ({
          findings: [finding("A ticket allowed it.", evidenceId(call, "process_tree"), INVENTED)],
        }),
        finalise: (call) =>
          final(call, {}, { verdict: "suspicious", facts: statement, otherConcerns: statement }),
      },
    });
    expect(conclusion).toMatchObject({ facts: [], otherConcerns: [], escalate: false });
    expect(conclusion).toMatchObject({ verdict: "inconclusive", proposed: "suspicious" });
    expect(conclusion.caveats).toEqual(["Left out 2 statements that had no evidence."]);
  });
});

describe("the gate", () => {
  it("gives inconclusive to a model that always says benign with no evidence", async () => {
    const script = {
      expertTools: () => raw({ text: "Benign." }),
      expert: () => ({ findings: [{ claim: "Benign.", kind: "positive", citations: [] }] }),
    };
    expect(await heldBack(script)).toMatch(
      /^inconclusive: The alerted activity was not found.*Timeline.*scores 0.00/,
    );
  });

  it("checks the record's time against a date that is written day first", async () => {
    const dated = (time: string) => ALERT.replace("2026-03-04T02:00:05Z", time);
    expect(await heldBack({}, dated("04.03.2026 02:00:05 UTC"))).toBe("benign: ");
    expect(await heldBack({}, dated("02.03.2027 12:00:00 UTC"))).toMatch(
      /^inconclusive: The alerted activity was not found/,
    );
  });

  it.each(["last night", "03/04/2026 02:00:05 UTC"])(
    "stays shut on the time %j, and names it as a blind spot",
    async (time) => {
      const alert = ALERT.replace("2026-03-04T02:00:05Z", time);
      const { conclusion } = await runCase(database(), { script: {}, alert });
      const gap = expect.stringContaining(`The alert's time "${time}"`);
      expect(conclusion).toMatchObject({ verdict: "inconclusive", heldBack: [gap] });
      expect(conclusion.blindSpots).toContainEqual(gap);
    },
  );

  it("is not opened by a quote manufactured in SQL", async () => {
    const { file, conclusion } = await runCase(database(), {
      script: {
        expertTools: callsTools(search(TAR), [
          "sql",
          { query: "SELECT id, 'appr' || 'oved' AS note FROM logs" },
        ]),
        expert: (call) => ({
          findings: [
            finding("tar ran.", evidenceId(call, "search_logs"), TAR),
            finding("It was approved.", evidenceId(call, "sql"), "approved"),
          ],
        }),
        finalise: explainedBy("F2"),
      },
    });
    expect(file.findings[1]).toMatchObject({ verified: true, score: 0.9, citations: [{ basis: "derived" }] });
    expect(conclusion).toMatchObject({
      verdict: "inconclusive",
      heldBack: [expect.stringContaining("No strong evidence")],
    });
  });

  it("does not take the alert, echoed by SQL, for the alerted activity", async () => {
    const script = {
      expertTools: callsTools(["sql", { query: `SELECT '2026-03-04T02:00:05Z db-1 4102 ${TAR}' AS raw` }]),
      expert: (call: Call) => ({ findings: [finding("tar ran.", evidenceId(call, "sql"), TAR)] }),
    };
    expect(await heldBack(script)).toMatch(/^inconclusive: The alerted activity was not found/);
  });

  it("is not opened by a true finding about something else on the same host", async () => {
    const unrelated = (call: Call) =>
      finding("Logs were rotated.", evidenceId(call, "search_logs"), UNRELATED);
    const expertTools = callsTools(search("db-1"));
    expect(await heldBack({ expertTools, expert: (call) => ({ findings: [unrelated(call)] }) })).toMatch(
      /^inconclusive: The alerted activity was not found/,
    );

    const withAlert = (call: Call) => ({
      findings: [finding("tar ran.", evidenceId(call, "search_logs"), TAR), unrelated(call)],
    });
    expect(await heldBack({ expertTools, expert: withAlert, finalise: explainedBy("F2") })).toBe(
      "inconclusive: Nothing links the explanation to the alerted activity.",
    );
  });

  it("is not opened by a quote that the alerted record merely shares with the one that is meant", async () => {
    const expertTools = callsTools(search("db-1"));
    const rotated = (call: Call) => finding("Logs were rotated.", evidenceId(call, "search_logs"), "root");
    expect(await heldBack({ expertTools, expert: (call) => ({ findings: [rotated(call)] }) })).toMatch(
      /was not found/,
    );

    const expert = (call: Call) => ({
      findings: [finding("tar ran.", evidenceId(call, "search_logs"), TAR), rotated(call)],
    });
    expect(await heldBack({ expertTools, expert, finalise: explainedBy("F2") })).toMatch(
      /Nothing links the explanation/,
    );
  });

  it("stays shut when the only sighting of the activity is work handed to a person", async () => {
    const packets = [{ expert: "endpoint", issues: ["Unsure."], assign: "human", evidenceIds: [] }];
    const outcome = await heldBack({
      expert: (call) => ({ findings: [soundFindings(call)[call.nth - 1]] }),
      review: (call) => review(call, call.nth === 1 ? { packets } : {}),
      decide: ({ nth }) => decision(nth === 1 ? "trace" : "conclude"),
      finalise: (call) => final(call, {}, { explainedBy: ["F2"], facts: [] }),
    });
    expect(outcome).toBe("inconclusive: It relies on findings from Endpoint that a person must check.");
  });

  it("takes a parent process, or any ancestor in its tree, as tied to the activity", async () => {
    const explainedFrom = (tool: string, quote: string) => ({
      expert: (call: Call) => ({
        findings: [TAR, quote].map((text) => finding(`It ran: ${text}`, evidenceId(call, tool), text)),
      }),
      finalise: explainedBy("F2"),
    });
    expect(
      await heldBack({ ...explainedFrom("search_logs", CRON_JOB), expertTools: callsTools(search("db-1")) }),
    ).toBe("benign: ");
    expect(await heldBack(explainedFrom("process_tree", "/usr/sbin/cron -f"))).toBe("benign: ");
  });

  it("does not take the same command on another day for the alerted activity", async () => {
    expect(await heldBack({}, ALERT.replace("03-04", "03-05"))).toMatch(
      /^inconclusive: The alerted activity was not found/,
    );
  });

  it("is not opened by absence", async () => {
    const script = {
      expertTools: callsTools(search(TAR), ["follow_entity", { value: "mimikatz" }]),
      expert: (call: Call) => ({
        findings: [
          finding("tar ran.", evidenceId(call, "search_logs"), TAR),
          { ...finding("No attack tool ran.", evidenceId(call, "follow_entity"), ""), kind: "absence" },
        ],
      }),
      finalise: explainedBy("F2"),
    };
    expect(await heldBack(script)).toMatch(/^inconclusive: No strong evidence/);
  });

  it.each([
    [0.69, "inconclusive"],
    [0.7, "benign"],
  ])("with an explanation scored %s gives %s", async (score, verdict) => {
    const scores = ["F1", "F2"].map((findingId) => ({ findingId, score, reason: "So." }));
    expect(await heldBack({ review: (call) => review(call, { scores }) })).toMatch(new RegExp(`^${verdict}`));
  });

  it.each([
    [0.49, "inconclusive: The Timeline is too uncertain: it scores 0.49, and needs 0.5."],
    [0.5, "benign: "],
  ])("with a Timeline scored %s gives %s", async (score, outcome) => {
    expect(await heldBack({ timeline: (call) => ({ ...usual(call), score }) })).toBe(outcome);
  });

  it("stays shut when a cited source has failed since, but not for a mistaken query", async () => {
    const tree: [string, object] = ["process_tree", { process: "4102", host: "db-1" }];
    const mistaken = (call: Call) => {
      const calls = [[tree], [["sql", { query: "SELEC 1" }]], []][call.nth - 1] as [string, object][];
      return raw({ text: "", toolCalls: calls.map(([name, args]) => ({ name, arguments: args })) });
    };
    expect(await heldBack({ expertTools: mistaken })).toBe("benign: ");

    const opened = await openCase(database(), {
      script: { timeline: async (call) => rm(opened.logs.processes).then(() => usual(call)) },
    });
    await opened.work();
    expect((await opened.read()).conclusions[0]).toMatchObject({
      verdict: "inconclusive",
      heldBack: ["Could not finish checking endpoint_logs: it stopped answering."],
    });
  });
});

describe("escalation", () => {
  it("holds back an invented attack, repeats none of it, and asks for a person if the alert is severe", async () => {
    const story = "Ransomware encrypted every disk";
    const invented = {
      verdict: "malicious",
      headline: story,
      summary: story,
      nextSteps: [story],
      notSeen: [story],
    };
    const facts = [{ text: story, findingIds: ["F1"] }];
    const script = {
      finalise: (call: Call) => final(call, {}, { ...invented, facts, otherConcerns: facts }),
    };
    const { conclusion, file } = await runCase(database(), {
      script,
      alert: ALERT.replace("Medium", "High"),
    });

    expect(conclusion).toMatchObject({
      verdict: "inconclusive",
      headline: "not shown to be malicious",
      escalate: true,
    });
    expect(file.needsPerson).toContain("could not show one");
    expect(reportMarkdown(file)).toContain("Why this is not called malicious");
    expect(reportMarkdown(file)).not.toContain(story);
  });

  it.each([
    ["malicious", "Low", true],
    ["suspicious", "High", true],
    ["suspicious", "Medium", false],
    ["inconclusive", "Critical", false],
  ])("for %s on a %s alert is %s", async (verdict, severity, escalate) => {
    const script = { finalise: (call: Call) => final(call, {}, { verdict }) };
    const { conclusion } = await runCase(database(), { script, alert: ALERT.replace("Medium", severity) });
    expect(conclusion).toMatchObject({ verdict, escalate });
  });
});
