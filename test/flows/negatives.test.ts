import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT, exec, scratchFolder, writeIncident } from "../support/incident.js";
import { shownText, startProduct } from "../support/product.js";
import { runCase } from "../support/run-case.js";
import {
  callsTools,
  evidenceId,
  final,
  finding,
  soundFindings,
  type Call,
} from "../support/scripted-team.js";

const database = useDatabase();
const TREE = ["process_tree", { process: "4102", host: "db-1" }] as [string, unknown];
const sensor = (time: string, host: string, more = {}) => exec(time, host, 9, 1, "/usr/bin/beat", more);

/** The Expert finds no upload in a second source, and the Director rests its verdict on that too. */
async function withSensor(lines: string[], search: object, claim = "Nothing was uploaded.") {
  const folder = await scratchFolder();
  const { processes } = await writeIncident(folder);
  await writeFile(join(folder, "sensor.jsonl"), lines.join("\n") + "\n");
  const absence = (call: Call) => ({
    ...finding(claim, evidenceId(call, "search_logs"), ""),
    kind: "absence",
  });
  return {
    env: { CASETHREAD_LOGS: `${processes},${join(folder, "sensor.jsonl")}` },
    script: {
      expertTools: callsTools(TREE, ["search_logs", { terms: ["scp"], ...search }]),
      expert: (call: Call) => ({ findings: [...soundFindings(call), absence(call)] }),
      finalise: (call: Call) =>
        final(call, {}, { facts: [{ text: "Nothing left the host.", findingIds: ["F3"] }] }),
    },
  };
}

describe("a finding of absence", () => {
  const onHost = { source: "sensor", where: [{ field: "host", equals: "db-1" }] };

  it("is a proven negative if the source was recording the host", async () => {
    const setup = await withSensor([sensor("01:50:00", "db-1"), sensor("02:05:00", "db-1")], onHost);
    const product = await startProduct(database(), "socket", setup);
    const { root, file } = await product.concluded();
    expect(file.verdict).toBe("benign");
    const round = product.posts(root, "round")[0]!;
    expect(shownText(round)).toMatch(/Nothing was uploaded.*✓ The source was recording/);
    await product.slack.click(IDS.maya, round, ACTIONS.evidence);
    expect(shownText(await product.slack.waitFor(() => product.slack.modal(IDS.maya)))).toContain(
      "sensor was recording db-1 until at least 2026-03-04 02:05:00 UTC",
    );
  });

  it("is a blind spot, which blocks benign, if the source had gone silent for it", async () => {
    const setup = await withSensor([sensor("01:55:00", "db-1"), sensor("02:05:00", "web-1")], onHost);
    const product = await startProduct(database(), "socket", setup);
    const { root, file, conclusion } = await product.concluded();

    expect(file.verdict).toBe("inconclusive");
    expect(shownText(product.posts(root, "round")[0])).toMatch(
      /Could not confirm Nothing was uploaded.*sensor has no records of db-1/,
    );
    expect(shownText(conclusion)).toMatch(
      /Could not confirm: Nothing was uploaded.*sensor has no records of db-1/,
    );
    expect(product.callsOf("draft")[0]?.prompt).toContain("Could not confirm (F3)");
    expect(product.callsOf("draft")[0]?.prompt).not.toMatch(/^F3 \(/m);
  });

  it("is controlled too when it is tucked into a positive finding", async () => {
    const setup = await withSensor([sensor("01:55:00", "db-1")], onHost);
    const expert = (call: Call) => {
      const [tar, job] = soundFindings(call);
      const nothing = { evidenceId: evidenceId(call, "search_logs"), quote: "" };
      return { findings: [tar, { ...job, citations: [...job!.citations, nothing] }] };
    };
    const { file } = await runCase(database(), { ...setup, script: { ...setup.script, expert } });
    expect(file.findings[1]).toMatchObject({ kind: "positive", control: { proven: false } });
  });

  const maya = { user: { name: "maya" } };
  const byMaya = { source: "sensor", where: [{ field: "user", equals: "maya" }] };
  it.each([
    ["another of the searched sources is alive", [sensor("01:55:00", "db-1")], {}, false],
    [
      "the source came back hours later",
      [sensor("01:00:00", "db-1"), sensor("09:00:00", "db-1")],
      onHost,
      false,
    ],
    [
      "only other hosts still name it",
      [sensor("01:00:00", "db-1"), sensor("02:05:00", "web-1", { peer: "db-1" })],
      onHost,
      false,
    ],
    [
      "the search starts after the last record",
      [sensor("02:00:05", "db-1")],
      { ...onHost, from: "2026-03-04T02:05:00Z" },
      false,
    ],
    ["the source never knew the host", [sensor("02:05:00", "web-1")], onHost, false],
    [
      "the search was of an earlier time that was recorded",
      [sensor("01:30:00", "db-1")],
      { ...onHost, to: "2026-03-04T01:45:00Z" },
      true,
    ],
    [
      "the search ends with a date, and the host fell silent the day before",
      [sensor("23:30:00", "db-1", { "@timestamp": "2026-03-03T23:30:00Z" })],
      { ...onHost, to: "2026-03-04" },
      false,
    ],
    [
      "the search ends with a date, and the host was recorded on that day",
      [sensor("02:05:00", "db-1")],
      { ...onHost, to: "2026-03-04" },
      true,
    ],
    [
      "an account is idle in a live source",
      [sensor("00:10:00", "web-1", maya), sensor("02:05:00", "web-1")],
      byMaya,
      true,
    ],
    ["an account is idle in a dead source", [sensor("00:10:00", "web-1", maya)], byMaya, false],
    ["a source that is not about hosts is alive", [sensor("02:05:00", "web-1")], { source: "sensor" }, true],
    ["a source that is not about hosts is dead", [sensor("01:05:00", "web-1")], { source: "sensor" }, false],
  ])("is judged rightly when %s", async (_name, lines, search, proven) => {
    const { file } = await runCase(database(), { ...(await withSensor(lines, search)), alert: ALERT });
    expect(file.findings[2]).toMatchObject({ verified: true, control: { proven } });
    expect(file.verdict).toBe(proven ? "benign" : "inconclusive");
  });
});
