// The compiler's SQL on real Trino. What every back end must do is in the contract suite.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { InputError } from "../../../src/domain/errors.js";
import { trinoServer, trinoSettings } from "../../../src/logs/backends/trino/index.js";
import type { LogServer, RowQuery, Test } from "../../../src/logs/live/server.js";
import { callTool } from "../support.js";
import { toolsetOf } from "./toolset.js";
import { createLake, type Lake, NO_TRINO, trino, TRINO_URL } from "./trino.js";

const call = { signal: new AbortController().signal };
const NOON = Date.parse("2026-03-04T12:00:00Z");
const ALL = { from: 0, to: NOON * 2, tests: [], limit: 100 };

function server(table: string, timeField: string, more: object = {}): LogServer {
  return trinoServer(
    "lake",
    trinoSettings.parse({ url: TRINO_URL, user: "test", table, timeField, ...more }),
  );
}

describe.skipIf(NO_TRINO)("SQL on Trino", () => {
  let lake: Lake;
  beforeAll(async () => void (lake = await createLake()));
  afterAll(() => lake.drop());

  async function inMemory(name: string, select: string): Promise<string> {
    await trino(`CREATE TABLE memory.${lake.schema}.${name} AS ${select}`);
    return `memory.${lake.schema}.${name}`;
  }

  describe("nested values", () => {
    const REQUEST = JSON.stringify({
      bucketName: "Payroll",
      path: "C:\\Temp\\a.exe",
      note: "one\ntwo",
      policy: JSON.stringify({ Statement: [{ Effect: "Allow", Action: ["s3:Get", "s3:Put"] }] }),
      "k8s.io/decision": { Reason: "Forbid" },
      tags: [{ Key: "Team", Value: "Blue" }],
      ports: [22, 443],
      empty: null,
    }).replace("Payroll", "P\\u0061yroll");
    let table: string;
    beforeAll(async () => {
      table = await inMemory(
        "nested",
        `SELECT * FROM (VALUES (1, ${NOON}, '${REQUEST}', 'user=eve port=22', ARRAY['curl', '-s'],
          CAST(ROW('Ann', ROW(TIMESTAMP '2026-03-04 13:00:00 +01:00', 443)) AS
            row("User Name" varchar, session row(began timestamp with time zone, port double))),
          CAST(ARRAY[ROW('arn:1', DATE '2026-01-02')] AS array(row(arn varchar, made date))),
          MAP(ARRAY['Env'], ARRAY['Prod']), JSON '{"Deep":{"N":12345678901234567890}}', X'cafe', DECIMAL '1.50',
          '[{"Name":"Identity","Value":"{Ann}"}]'),
          (2, ${NOON}, 'not JSON', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
        ) AS t (id, at, request, message, args, who, resources, labels, extra, digest, price, parameters)`,
      );
    });

    const FIELDS = {
      "request.bucketName": "Payroll",
      "request.path": "C:\\Temp\\a.exe",
      "request.note": "one\ntwo",
      "request.policy.Statement.0.Effect": "Allow",
      "request.policy.Statement.0.Action": "s3:Get, s3:Put",
      "request.k8s.io/decision.Reason": "Forbid",
      "request.tags.Team": "Blue",
      "request.ports": "22, 443",
      "parameters.Identity": "{Ann}",
      args: "curl -s",
      "who.User Name": "Ann",
      "who.session.began": "2026-03-04T13:00:00.000+01:00",
      "who.session.port": "443",
      "resources.0.arn": "arn:1",
      "resources.0.made": "2026-01-02",
      "labels.Env": "Prod",
      "extra.Deep.N": "12345678901234567890",
      digest: "CAFE",
      price: "1.50",
    };
    const find = (tests: Test[]) =>
      server(table, "at").rows({ ...ALL, table, tests, order: "earliest" }, call);

    it("finds each field by the value that its row shows, in any letter case", async () => {
      const tests = Object.entries(FIELDS).map(([field, value]): Test => ({
        type: "equals",
        field: field.toUpperCase(),
        values: [value.toUpperCase()],
      }));
      const absent = [
        "request.empty",
        "request.tags",
        "request.policy.Statement.0",
        "request.nothing.here",
        "no_column",
      ].map((field): Test => ({ type: "not", of: { type: "like", field, pieces: ["", ""] } }));
      const { items, gaps } = await find([...tests, ...absent]);
      const pairs = { "message.user": "eve", "message.port": "22" };
      expect(items.map(({ fields }) => fields)).toEqual([{ id: "1", at: String(NOON), ...pairs, ...FIELDS }]);
      expect(gaps).toEqual([]);
    });

    it("groups by a field inside JSON, and gives the key as it was written", async () => {
      const query = { ...ALL, table, by: ["request.BUCKETNAME"], order: "common", countDays: true } as const;
      const { items, records } = await server(table, "at").tally(
        { ...query, tests: [], by: [...query.by] },
        call,
      );
      expect(records).toBe(2);
      expect(items).toMatchObject([
        { key: ["Payroll"], count: 1, days: 1, first: NOON, last: NOON },
        { key: [null], earliest: { fields: { id: "2" } } },
      ]);
    });

    it("searches values as they read, and never keys or escapes", async () => {
      const has = (text: string): Test => ({ type: "text", text, whole: true });
      const found = [
        "payroll",
        "c:\\temp\\a.exe",
        "two",
        "one\ntwo",
        "s3:get, s3:put",
        "curl -s",
        "22, 443",
      ].map(has);
      const absent = ["bucketname", "effect", "resources", "null", "temp\\\\a", "ann 2026", "pay"].map(has);
      const { items } = await find([...found, { type: "not", of: { type: "any", of: absent } }]);
      expect(items.map(({ fields }) => fields.id)).toEqual(["1"]);
    });

    it("finds a field that was cut from text that is not JSON", async () => {
      const settings = trinoSettings.parse({ url: TRINO_URL, user: "test", table, timeField: "at" });
      const { tools } = await toolsetOf(trinoServer("lake", settings), settings).open();
      const { rows } = await callTool(tools, "search_logs", {
        where: [{ field: "message.user", equals: "eve" }],
      });
      expect(rows.map(({ record }) => record?.fields.id)).toEqual(["1"]);
    });
  });

  it("reads a table with more columns than an array may have items, and names one that it cannot read", async () => {
    const columns = Array.from({ length: 300 }, (_, index) => `'v' AS c${index}`);
    const table = await inMemory(
      "wide",
      `SELECT ${NOON} AS at, ROW(1, 2) AS nameless, ${columns.join(", ")}`,
    );
    const wide = server(table, "at");
    expect((await wide.tables(call))[0]?.gaps).toEqual([expect.stringContaining("nameless")]);
    const { items } = await wide.rows({ ...ALL, table, order: "any" }, call);
    expect(Object.keys(items[0]?.fields ?? {})).toHaveLength(301);
  });

  describe("times", () => {
    let table: string;
    beforeAll(async () => {
      const texts = [
        "2026-03-04T13:00:00.001+01:00",
        "2026-03-04 12:00:00.001",
        "2026-03-04T12:00:00.001",
        `${NOON + 1}`,
      ];
      const rows = [...texts, "04/Mar/2026:12:00:00 +0000", "yesterday"].map((text, index) => {
        const millisecond = [1, 1, 1, 1, 0, 2][index];
        const epoch = `${NOON / 1000}${[".001", "001", "001999", "001000000", "", "002"][index]}`;
        return `('${text}', TIMESTAMP '2026-03-04 12:00:00.00${millisecond}999',
          TIMESTAMP '2026-03-04 07:00:00.00${millisecond} America/New_York', CAST(${epoch} AS decimal(30, 3)))`;
      });
      table = await inMemory(
        "times",
        `SELECT * FROM (VALUES ${rows.join(", ")}) AS t (text, plain, zoned, epoch)`,
      );
    });

    it.each(["text", "plain", "zoned", "epoch"])("keeps to the millisecond in a %s column", async (field) => {
      const query: RowQuery = { ...ALL, table, from: NOON + 1, to: NOON + 1, order: "latest" };
      const { items, records, limits } = await server(table, field).rows(query, call);
      expect([records, ...items.map(({ at }) => Number(at) - NOON)]).toEqual([4, 1, 1, 1, 1]);
      expect(limits).toEqual(
        field === "text" ? [`Left out 1 row of ${table} with no readable time in text.`] : [],
      );
    });
  });

  describe("partitions", () => {
    const LAYOUTS: [string, string, (year: string, month: string, day: string) => string][] = [
      ["projected", '"timestamp" varchar', (...date) => `timestamp=${date.join("%2F")}`],
      [
        "split",
        "year varchar, month integer, day varchar",
        (y, m, d) => `year=${y}/month=${Number(m)}/day=${d}`,
      ],
      [
        "lake",
        "accountid varchar, eventday varchar",
        (...date) => `accountid=201901234567/eventday=${date.join("")}`,
      ],
      ["dated", "dt date", (...date) => `dt=${date.join("-")}`],
    ];
    const late = { eventtime: "2025-12-31T23:59:00Z" };
    const lastHour = {
      ...ALL,
      from: Date.parse("2025-12-31T23:00:00Z"),
      to: Date.parse("2025-12-31T23:59:59Z"),
    };

    it.each(LAYOUTS)(
      "reads only the window's days and the next, in a %s table",
      async (name, columns, folder) => {
        const table = `hive.${await lake.table(name, `eventtime varchar, ${columns}`, {
          [folder("2025", "12", "30")]: "reading this fails",
          [folder("2025", "12", "31")]: [{ eventtime: "2025-12-31T23:30:00Z" }],
          [folder("2026", "01", "01")]: [late],
          [folder("2026", "01", "02")]: "reading this fails",
        })}`;
        const logs = server(table, "eventtime");
        const { items, records } = await logs.rows({ ...lastHour, table, order: "latest" }, call);
        expect(records).toBe(2);
        expect(Object.keys(items[0]?.fields ?? {}).filter((field) => field !== "accountid")).toEqual([
          "eventtime",
        ]);
        await expect(logs.rows({ ...ALL, table, order: "latest" }, call)).rejects.toThrow("Trino failed");
      },
    );

    it("reads a partition whose value is not a date that it knows", async () => {
      const files = { "dt=31-12-2025": [late], "dt=__HIVE_DEFAULT_PARTITION__": [late] };
      const table = `hive.${await lake.table("odd", "eventtime varchar, dt varchar", files)}`;
      expect(
        await server(table, "eventtime").rows({ ...lastHour, table, order: "latest" }, call),
      ).toMatchObject({ records: 2 });
    });
  });

  it("names the nearest catalog, schema, table or column to a wrong one", async () => {
    const table = await inMemory("cloudtrail", "SELECT 'x' AS eventtime, 'y' AS other");
    const wrong: [LogServer, string][] = [
      [server(table.replace("memory", "memry"), "eventtime"), "Trino has no catalog memry. Nearest: memory"],
      [server(table.replace("test_", "tst_"), "eventtime"), `Nearest: ${lake.schema}`],
      [server(`${table}s`, "eventtime"), "has no table cloudtrails. Nearest: cloudtrail"],
      [server(table, "event_time"), "has no column event_time. Nearest: eventtime"],
    ];
    for (const [logs, message] of wrong) {
      const error = await logs.tables(call).catch((thrown: unknown) => thrown);
      expect(error).toBeInstanceOf(InputError);
      expect(String(error)).toContain(message);
    }
  });

  it("cancels a query whose call is aborted", async () => {
    const table = `memory.${lake.schema}.endless`;
    await trino(`CREATE VIEW ${table} AS SELECT a + b + c AS at FROM UNNEST(sequence(1, 9999)) AS x (a),
      UNNEST(sequence(1, 9999)) AS y (b), UNNEST(sequence(1, 9999)) AS z (c)`);
    const state = async () => {
      const mine = `source = 'casethread' AND query LIKE 'SELECT%${lake.schema}%endless%'`;
      return (await trino(`SELECT state, error_code FROM system.runtime.queries WHERE ${mine}`))[0];
    };
    const controller = new AbortController();
    const answer = server(table, "at").rows(
      { ...ALL, table, order: "latest" },
      { signal: controller.signal },
    );
    await expect.poll(state).toBeDefined();
    controller.abort(new Error("Stopped."));
    await expect(answer).rejects.toThrow("Stopped.");
    await expect.poll(state).toEqual(["FAILED", "USER_CANCELED"]);
  });
});
