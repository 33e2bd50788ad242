import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, it } from "vitest";
import { z } from "zod";
import { packagePath } from "../../src/domain/paths.js";
import { checkStatement } from "../../src/logs/sql/guard.js";
import { lockedConnection } from "../../src/logs/sql/locked.js";
import { runSql } from "../../src/logs/sql/run.js";
import { literal, openDatabase, readParquet, readRows } from "../../src/logs/store/duckdb.js";
import { at, cloudTrail, lines, notesOf, toolsOver, workspace } from "./support.js";

const LIMITS = { timeMs: 30_000, memoryBytes: 2 ** 30 };
const ENDLESS = "SELECT max(hash(a.range + b.range)) FROM range(1000000000) a, range(1000000000) b";
const request = (sql: string, limits = {}) => ({
  sql,
  view: "SELECT 1 AS id",
  paths: [],
  limits: { ...LIMITS, ...limits },
});

describe("the sql tool", () => {
  it("gives computed rows, and attaches the records whose ids were selected", async () => {
    const call = await toolsOver([cloudTrail(1, "A"), cloudTrail(2, "B")]);
    const query = `SELECT id, 'appr' || 'oved' AS action, time FROM logs
      WHERE (fields->>'userIdentity.userName') = 'maya' ORDER BY time DESC; -- latest first`;
    const { rows, truncated } = await call("sql", { query });
    expect(rows.slice(0, 3)).toMatchObject([
      { record: null, computed: { action: "approved", time: "2026-03-01 12:00:02" } },
      { record: null, computed: { time: "2026-03-01 12:00:01" } },
      { record: { at: at(2), fields: { eventName: "B" } } },
    ]);
    expect(JSON.stringify(rows.map(({ record }) => record))).not.toContain("approved");
    expect([rows.length, truncated]).toEqual([4, false]);
  });

  it("makes no record out of a query's own text", async () => {
    const call = await toolsOver([cloudTrail(1, "A")]);
    const { rows } = await call("sql", {
      query: `SELECT 999 AS id, 'logs' AS source, '{"a":"b"}' AS fields`,
    });
    expect(rows).toEqual([{ record: null, computed: { id: 999, source: "logs", fields: '{"a":"b"}' } }]);
  });

  it("says when rows were left out, and how a query is wrong", async () => {
    const call = await toolsOver([cloudTrail(1, "A"), cloudTrail(2, "B")]);
    const many = await call("sql", { query: "SELECT repeat('x', 5000) AS long FROM range(500)" });
    expect([many.rows.length, many.truncated, `${many.rows[0]?.computed.long}`.length]).toEqual([
      200,
      true,
      1000,
    ]);
    expect((await call("sql", { query: "SELECT action FROM logs LIMIT 1" })).truncated).toBe(true);
    const wrong = await call("sql", { query: "SELECT acton FROM logs" });
    expect([wrong.status, notesOf(wrong)]).toEqual(["error", expect.stringContaining('"action"')]);
  });

  it("sees neither another Expert's sources nor a secret", async () => {
    const secret = ["hunter", "2-Zq8", "vLp4x"].join("");
    const files = {
      "app.jsonl": lines([{ time: at(0), password: secret }]),
      "aws.jsonl": lines([cloudTrail(1, "Private")]),
    };
    const space = workspace(files);
    const { call } = await space.open();
    const ask = (query: string) => call("sql", { query }, ({ format }) => format === "json");

    const everything = JSON.stringify(await ask("SELECT logs::VARCHAR AS whole FROM logs"));
    expect(everything).toContain("[REDACTED:");
    expect(everything.toLowerCase()).not.toMatch(/hunter|private/);
    const guessed = await ask("SELECT n + 1000000000000 * m AS id FROM range(5) a(n), range(2) b(m)");
    expect(guessed.rows.flatMap(({ record }) => record?.source ?? [])).toEqual(["logs/app"]);
    expect((await ask(`SELECT * FROM ${readParquet(space.cached(".parquet"))}`)).status).toBe("error");
    for (const path of space.cached(".index")) expect(readFileSync(path, "latin1")).not.toContain("hunter");
  });
});

describe("the check of a statement", async () => {
  const connection = await (await openDatabase({})).connect();
  afterAll(() => connection.closeSync());

  async function check(sql: string): Promise<void> {
    const parse = `SELECT json_serialize_sql(${literal(sql)})::VARCHAR AS json`;
    const [row] = await readRows(connection, parse, z.object({ json: z.string() }));
    checkStatement(row?.json ?? "");
  }

  it.each([
    "WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n, LOGS",
    "SELECT key FROM logs, json_each(fields) JOIN (VALUES (1)) v(x) ON true",
    "FROM logs SELECT host, count(*) OVER (), unnest([1, 2])",
    "DESCRIBE logs",
  ])("allows %s", async (sql) => {
    await expect(check(sql)).resolves.toBeUndefined();
  });

  it.each([
    ["COPY logs TO 'out.csv'", /exactly one/],
    ["CREATE TABLE t AS SELECT 1", /exactly one/],
    ["SELECT 1; SELECT 2", /exactly one/],
    ["-- nothing", /exactly one/],
    ["SET enable_external_access = true", /exactly one/],
    ["ATTACH 'other.db'", /exactly one/],
    ["PRAGMA database_list", /exactly one/],
    ["SELEC 1", /not valid/],
    ["SELECT * FROM read_blob('a.parquet')", /not allowed/],
    ["SELECT (SELECT content FROM main.READ_TEXT('a'))", /not allowed/],
    ["SELECT 1 ORDER BY (SELECT count(*) FROM glob('*'))", /not allowed/],
    ["SELECT * FROM range((SELECT count(*) FROM read_csv('a')))", /not allowed/],
    ["SELECT * FROM enable_logging()", /not allowed/],
    ["SELECT * FROM query('SELECT 1')", /not allowed/],
    ["SUMMARIZE SELECT * FROM parquet_metadata('a')", /not allowed/],
    ["SELECT current_setting('allowed_paths')", /not allowed/],
    ["SELECT ('SELECT 1').json_serialize_plan()", /not allowed/],
    ["SELECT pg_get_viewdef(1)", /not allowed/],
    ["SELECT * FROM 'a.parquet'", /only table/],
    ["SELECT * FROM logs.parquet", /only table/],
    ["DESCRIBE 'a.csv'", /only table/],
    ["SELECT * FROM information_schema.views", /only table/],
    ["SHOW ALL TABLES", /only table/],
    ["WITH duckdb_views AS (SELECT * FROM duckdb_views) SELECT * FROM duckdb_views", /another name/],
    ['WITH "a.csv" AS (SELECT * FROM "a.csv") SELECT 1', /another name/],
  ])("refuses %s", async (sql, reason) => {
    await expect(check(sql)).rejects.toThrow(reason);
  });
});

describe("the database behind the check", () => {
  it("refuses other files, writes and settings by itself", async () => {
    const space = workspace({ "a.jsonl": lines([{ n: 1 }]) });
    const connection = await lockedConnection(request(""));
    const attempts = [
      `SELECT * FROM read_text(${literal(space.path("a.jsonl"))})`,
      `COPY logs TO ${literal(join(space.root, "out.csv"))}`,
      "CREATE TABLE t (i INTEGER)",
      "SET memory_limit = '9GB'",
    ];
    for (const sql of attempts) {
      await expect(connection.run(sql)).rejects.toThrow(/Permission|read-only|locked/);
      await connection.run("ROLLBACK; BEGIN TRANSACTION READ ONLY");
    }
    expect(existsSync(join(space.root, "out.csv"))).toBe(false);
    connection.closeSync();
  });
});

describe.skipIf(process.platform !== "linux")("the process that runs a query", () => {
  const never = new AbortController().signal;
  const childrenOf = (pid = 0) =>
    readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  const isRunning = (pid: string) => existsSync(`/proc/${pid}/fd/0`);
  const isQuerying = (pid: string) => readFileSync(`/proc/${pid}/maps`, "utf8").includes("libduckdb");

  it("is killed at its time limit", async () => {
    const reply = await runSql(request(ENDLESS, { timeMs: 300 }), never);
    expect(reply).toEqual({ error: expect.stringContaining("stopped after 0.3 s") });
    expect(childrenOf(process.pid)).toEqual([]);
  });

  it("is killed at its memory limit, which DuckDB alone would pass", async () => {
    const greedy = "SELECT length(repeat('x', 900000000 + range)) FROM range(3)";
    const reply = await runSql(request(greedy, { memoryBytes: 300 * 2 ** 20 }), never);
    expect(reply).toEqual({ error: expect.stringContaining("300 MB") });
    expect(childrenOf(process.pid)).toEqual([]);
  });

  it("is killed when the call is aborted", async () => {
    const stopping = new AbortController();
    const reply = runSql(request(ENDLESS), stopping.signal);
    await expect.poll(() => childrenOf(process.pid)).toHaveLength(1);
    stopping.abort(new Error("Stopped."));
    await expect(reply).rejects.toThrow("Stopped.");
    expect(childrenOf(process.pid)).toEqual([]);
  });

  it("dies with its parent", async () => {
    const built = pathToFileURL(packagePath("dist/logs/sql/run.js"));
    const script = `
      import { runSql } from ${JSON.stringify(built.href)};
      await runSql(${JSON.stringify(request(ENDLESS, { timeMs: 50_000 }))}, new AbortController().signal);`;
    const parent = spawn(process.execPath, ["--input-type=module", "-e", script]);
    await expect.poll(() => childrenOf(parent.pid).some(isQuerying)).toBe(true);
    const [child = ""] = childrenOf(parent.pid);
    parent.kill("SIGKILL");
    await once(parent, "exit");
    await expect.poll(() => isRunning(child), { timeout: 20_000 }).toBe(false);
  });
});
