import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { silentLogger } from "../../src/domain/logger.js";
import type { Toolset } from "../../src/domain/tools.js";
import { openLogLibrary } from "../../src/logs/index.js";
import { liveToolset } from "../../src/logs/live/index.js";
import { expertsAsOf } from "../../src/replay/run.js";
import { withOutsiderFields } from "../../src/toolsets/outsider-fields.js";
import { memoryServer, optionsWith, rowAt } from "../logs/live/memory-server.js";
import { redactor } from "../logs/support.js";
import { exec } from "../support/incident.js";
import { callTool, fieldOf, folderWith } from "../toolsets/call-tool.js";
import { commit, git, newRepository, toolsetAt } from "../toolsets/git/repositories.js";

const MOMENT = Date.parse("2026-03-04T02:05:00Z");
const LINES = [
  exec("02:00:00", "db-1", 10, 1, "bash", { user_agent: { original: "typed by anyone" } }),
  exec("02:05:00", "db-1", 11, 10, "whoami"),
  exec("02:05:01", "db-1", 12, 10, "later-child"),
  exec("09:00:00", "later-host", 13, 1, "later-command"),
];

async function files(): Promise<Toolset> {
  const folder = folderWith({
    "logs/processes.jsonl": `${LINES.join("\n")}\n`,
    "logs/staff.csv": "name,team,desk\nmaya,security,1\nsam,finance,2\n",
  });
  const sources = [{ path: join(folder, "logs") }];
  const library = await openLogLibrary({
    sources,
    cacheDir: join(folder, "cache"),
    redactor,
    logger: silentLogger,
  });
  onTestFinished(() => library.close());
  return library.toolset("logs", () => true);
}

async function server(): Promise<Toolset> {
  const rows = LINES.map((line) => JSON.parse(line)).map((record) => rowAt(record["@timestamp"], record));
  return liveToolset("siem", memoryServer(rows), optionsWith());
}

it.each([files, server])("shows nothing later through any log tool, on %o", async (open) => {
  const today = withOutsiderFields(await open(), []);
  const past = today.asOf!(MOMENT);
  const calls: [string, object][] = [
    ["describe_sources", {}],
    ["search_logs", { terms: ["root"] }],
    ["search_logs", { terms: ["root"], collapse: false, from: "2026-03-04", to: "2030-01-01" }],
    ["search_logs", { terms: ["root"], near: "2026-03-04T09:00:00Z" }],
    ["search_logs", { terms: ["root"], from: "2026-03-04T03:00:00Z" }],
    ["follow_entity", { value: "db-1" }],
    ["first_seen", { values: ["root"] }],
    ["count_by", { field: "host" }],
    ["process_tree", { process: "10", host: "db-1", at: "2026-03-04T02:00:00Z" }],
  ];
  const later = /later-|T09:00|T02:05:01/;
  for (const [tool, args] of calls) {
    expect(JSON.stringify(await callTool(today, tool, args))).toMatch(later);
    const result = await callTool(past, tool, args);
    expect(result.status).not.toBe("error");
    expect(JSON.stringify(result)).not.toMatch(later);
  }
  const { tools, ...state } = await past.open();
  expect(JSON.stringify(state)).not.toMatch(later);
  expect(tools).toHaveLength(6);

  const { rows } = await callTool(past, "search_logs", { terms: ["root"], fields: ["*"] });
  expect(rows.map(({ record }) => record?.facets.command)).toEqual(["bash", "whoami"]);
  expect(rows[0]?.record?.outsider).toEqual(["user_agent.original"]);
});

it("still searches a list that has no times", async () => {
  const past = (await files()).asOf!(MOMENT);
  expect(fieldOf(await callTool(past, "search_logs", { terms: ["maya"] }), "team")).toEqual(["security"]);
});

it("shows a repository as it was", async () => {
  const folder = newRepository();
  const first = commit(folder, "First", { a: "one\n" }, { at: "2026-03-01T10:00:00Z" });
  const second = commit(folder, "Second", { a: "two\n" }, { at: "2026-03-02T10:00:00Z" });
  const later = commit(folder, "Later", { a: "three\n" }, { at: "2026-03-05T10:00:00Z" });
  git(folder, ["tag", "v2"]);
  const past = toolsetAt(folder).asOf!(MOMENT);

  expect((await past.open()).summary).toContain("2026-03-02");
  expect(fieldOf(await callTool(past, "git_log", { to: "2030-01-01" }), "commit")).toEqual([second, first]);
  expect((await callTool(past, "git_read", { path: "a", ref: "main" })).notes[0]).toContain(second);
  expect((await callTool(past, "git_read", { path: "a", ref: "HEAD~1" })).notes[0]).toContain(first);
  for (const name of [later, "v2"])
    expect(await callTool(past, "git_diff", { commit: name })).toMatchObject({ status: "error", rows: [] });
});

it("leaves out a toolset that cannot be bounded", async () => {
  const logs = await server();
  const toolsets = [logs, { ...logs, name: "edr", kind: "mcp", asOf: undefined } as const];
  const [expert] = expertsAsOf([{ name: "endpoint", brief: "", toolsets, releasedLogs: logs }], MOMENT);
  expect(expert?.toolsets.map(({ name }) => name)).toEqual(["siem"]);
  expect(expert?.releasedLogs).toBeUndefined();
});
