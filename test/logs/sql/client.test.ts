// What needs no engine: Trino's protocol against a loopback server, the catalogue's types, and the settings.
import { describe, expect, it } from "vitest";
import { InputError } from "../../../src/domain/errors.js";
import { athenaSettings } from "../../../src/logs/backends/athena/index.js";
import { parseType } from "../../../src/logs/backends/sql/column-types.js";
import { sqlTable } from "../../../src/logs/backends/sql/table.js";
import { trinoClient } from "../../../src/logs/backends/trino/client.js";
import { trinoSettings } from "../../../src/logs/backends/trino/index.js";
import { freePort, serve } from "../../toolsets/loopback.js";

const { signal } = new AbortController();
const select = (url: string, more: object = {}, own = signal) =>
  trinoClient("lake", { url, user: "ann", ...more })("SELECT 'a'", own);

describe("Trino's client", () => {
  it("follows the pages below a path, with its credentials, and waits out a busy gateway", async () => {
    const seen: string[] = [];
    const url: string = await serve(({ method, url: path, headers }, _body, response) => {
      seen.push(`${method} ${path} ${headers.authorization}`);
      if (seen.length === 2) return void response.writeHead(503).end();
      return seen.length === 1
        ? { id: "q", nextUri: `${url}/next`, data: [["a"]] }
        : { id: "q", data: [[null]] };
    });
    expect(await select(`${url}/trino/`, { token: "t" })).toEqual([["a"], [null]]);
    expect(seen).toEqual(["POST /trino/v1/statement Bearer t", "GET /next Bearer t", "GET /next Bearer t"]);
  });

  it("sends nothing to another origin", async () => {
    let strayed = false;
    const other = await serve(() => ((strayed = true), { id: "q" }));
    const url = await serve(() => ({ id: "q", nextUri: `${other}/next` }));
    await expect(select(url, { password: "p" })).rejects.toThrow(`sent its results to ${other}`);
    expect(strayed).toBe(false);
  });

  it("cancels a query that was aborted before Trino had named it", async () => {
    const controller = new AbortController();
    const methods: unknown[] = [];
    const url: string = await serve(({ method }) => {
      methods.push(method);
      controller.abort(new Error("Stopped."));
      return { id: "q", nextUri: `${url}/next` };
    });
    await expect(select(url, {}, controller.signal)).rejects.toThrow("Stopped.");
    await expect.poll(() => methods).toEqual(["POST", "DELETE"]);
  });

  it.each([
    [401, "refused the credentials"],
    [302, "Redirects are not followed"],
    [200, "Check that url is Trino's coordinator"],
  ])("names the cause of HTTP %i", async (status, cause) => {
    const url = await serve((_request, _body, response) => void response.writeHead(status).end("<html>"));
    await expect(select(url)).rejects.toThrow(cause);
  });

  it("names a server that is down", async () => {
    await expect(select(`http://127.0.0.1:${await freePort()}`)).rejects.toThrow("ECONNREFUSED");
  });
});

describe("the catalogue", () => {
  it("gives the same type as Trino and as Hive write it", () => {
    const trino = `row("a, b" array(row(at timestamp(3) with time zone)), event time map(varchar, decimal(5,2)))`;
    const hive = "struct<`a, b`:array<struct<at:timestamp>>,event time:map<string,decimal(5,2)>>";
    expect(parseType(hive)).toEqual(parseType(trino));
    expect(parseType(hive)).toMatchObject({
      members: [{ name: "a, b" }, { name: "event time", type: { kind: "map", of: { kind: "decimal" } } }],
    });
  });

  const settings = { timeField: ["at"], lateHours: 24, earlyHours: 0 };
  const noon = Date.parse("2026-03-04T12:00:00Z");
  const partitions = (column: object, more: object = {}) => {
    const columns = [{ name: "at" }, { name: "part", ...column }];
    const catalogue = columns.map((each) => ({ type: "string", isPartition: false, ...each }));
    return sqlTable("db.logs", catalogue, { ...settings, ...more }).partitionsFor(noon, noon);
  };

  it("bounds a projected partition in its own format, to the last hour of the next day", () => {
    const projected = (dateFormat: string, more?: object) =>
      partitions({ isPartition: true, dateFormat }, more);
    expect(projected("yyyy/MM/dd")).toEqual([`"part" BETWEEN '2026/03/04' AND '2026/03/05'`]);
    expect(projected("yyyy-MM-dd-HH")).toEqual([`"part" BETWEEN '2026-03-04' AND '2026-03-05~'`]);
    expect(projected("yyyyMMdd", { lateHours: 1, earlyHours: 13 })).toEqual([
      `"part" BETWEEN '20260303' AND '20260304'`,
    ]);
  });

  it("takes a column for a partition only if the catalogue or the settings say so", () => {
    expect(partitions({ name: "date" })).toEqual([]);
    expect(partitions({}, { partitions: ["PART"] })).toEqual([expect.stringContaining("'20260305'")]);
    expect(() => partitions({}, { partitions: ["prat"] })).toThrow(InputError);
  });
});

it("says how each engine names a table", () => {
  const given = { table: "cloudtrail", timeField: "eventtime" };
  expect(athenaSettings.safeParse(given).error?.message).toContain("DATABASE.TABLE");
  expect(trinoSettings.safeParse(given).error?.message).toContain("CATALOG.SCHEMA.TABLE");
});
