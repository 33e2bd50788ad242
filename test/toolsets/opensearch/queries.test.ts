import process from "node:process";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { ToolResult, Toolset } from "../../../src/domain/tools.js";
import { callTool, fieldOf } from "../call-tool.js";
import { CLUSTER_URL, createHalfLostIndex, createIndex, deleteIndices, openSearch } from "./cluster.js";

if (!CLUSTER_URL) {
  process.stderr.write(
    "Skipped the tests against a real OpenSearch. To run them: " +
      'CASETHREAD_TEST_OPENSEARCH_URL="$(.ci/opensearch start)" npm test\n',
  );
}

const keyword = { type: "keyword" };
const ECS = {
  "@timestamp": { type: "date" },
  "host.name": keyword,
  "user.name": keyword,
  "event.action": keyword,
  "source.ip": { type: "ip" },
  "process.pid": { type: "long" },
  "process.command_line": keyword,
  message: { type: "text" },
  rules: { type: "nested", properties: { id: keyword } },
};

function event(at: string, user: string, action: string, ip: string, more: object = {}): object {
  const common = { "@timestamp": `2026-03-${at}Z`, host: { name: "web-1" }, user: { name: user } };
  return { ...common, event: { action }, source: { ip }, ...more };
}

const ODD = 'a* OR "b" (c|d) [e-f]? \\w+ @~<1-5> 😀';
const EVENTS = [
  event("01T10:00:00", "ana", "login", "192.0.2.1"),
  event("01T10:05:00", "ana", "login", "192.0.2.1"),
  event("02T09:00:00", "ana", "login", "192.0.2.1"),
  event("02T09:30:00", "anastasia", "login", "192.0.2.15", { message: "Relayed by 192.0.2.100" }),
  event("03T08:00:00", "ana", "exec", "192.0.2.1", {
    process: { pid: 4242, command_line: "C:\\Temp\\DumpTool.exe /all" },
    password: "not-real-Zq7x",
  }),
  event("03T09:00:00", "Éloise", "note", "2001:db8::1", {
    message: "Ran helper.ps1 for the night shift",
    note: ODD,
  }),
];

describe.skipIf(!CLUSTER_URL)("a real OpenSearch", () => {
  let index: string;
  let siem: Toolset;
  beforeAll(async () => {
    index = await createIndex(EVENTS, ECS);
    siem = openSearch({ index });
  });
  afterAll(deleteIndices);

  const computed = (result: ToolResult): unknown[] => result.rows.map((row) => row.computed);

  it("describes its records", async () => {
    const state = await siem.open();
    expect(state.summary).toBe(
      `6 records in ${index}, from 2026-03-01T10:00:00.000Z to 2026-03-03T09:00:00.000Z.`,
    );
    expect(state.gaps).toEqual(["Nested or unindexed fields are not searched: rules."]);
    expect(computed(await callTool(siem, "describe_sources", {}))).toMatchObject([
      {
        source: "siem",
        records: 6,
        hosts: "web-1 (6)",
        fields: expect.stringContaining("note, password, process"),
      },
    ]);
  });

  it("collapses repeats, in time order, with facets", async () => {
    const result = await callTool(siem, "search_logs", { where: [{ field: "user", equals: "ANA" }] });
    expect(result).toMatchObject({ status: "ok", truncated: false });
    expect(result.rows).toMatchObject([
      {
        record: {
          source: "siem",
          at: "2026-03-01T10:00:00.000Z",
          facets: { user: "ana", address: "192.0.2.1" },
        },
        computed: { repeats: 3, lastAt: "2026-03-02T09:00:00.000Z" },
      },
      { record: { fields: { "event.action": "exec" }, facets: { pid: "4242", host: "web-1" } } },
    ]);
  });

  it.each([
    [{ terms: ["temp\\dumpto"] }, ["ana"]],
    [{ terms: ["4242", "EXEC"] }, ["ana"]],
    [{ terms: ["helper"] }, ["Éloise"]],
    [{ terms: ["Night Shift"] }, ["Éloise"]],
    [{ terms: ["éLOISE"] }, ["Éloise"]],
    [{ terms: ["2001:db8::1"] }, ["Éloise"]],
    [{ terms: ["192.0.2."], exclude: ["exec"] }, ["ana", "anastasia"]],
    [{ terms: [ODD] }, ["Éloise"]],
    [{ terms: ["an*"] }, []],
    [{ terms: ["user.name:ana OR login"] }, []],
    [{ terms: ["-".repeat(2000)] }, []],
    [{ where: [{ field: "note", equals: ODD }] }, ["Éloise"]],
    [{ where: [{ field: "note", equals: "OR" }] }, []],
    [{ where: [{ field: "user", equals: "an*" }] }, []],
    [{ where: [{ field: "address", equals: "192.0.2.8/29" }] }, ["anastasia"]],
    [{ where: [{ field: "pid", equals: "not a number" }] }, []],
    [{ from: "2026-03-02T10:15:00+01:00", to: "2026-03-02" }, ["anastasia"]],
  ])("finds for %j the users %j", async (args, users) => {
    const result = await callTool(siem, "search_logs", args);
    expect(fieldOf(result, "user.name")).toEqual(users);
    expect(result).toMatchObject({ status: users.length > 0 ? "ok" : "empty", truncated: false });
  });

  it("pages outward from a time, and shows the fields that are asked for", async () => {
    const args = { near: "2026-03-02T09:20:00", collapse: false, limit: 2, fields: ["user"] };
    const result = await callTool(siem, "search_logs", args);
    expect(result.rows.map((row) => row.record?.fields)).toEqual([
      { "user.name": "ana" },
      { "user.name": "anastasia" },
    ]);
    expect(result.truncated).toBe(true);
    const next = await callTool(siem, "search_logs", { ...args, offset: 2 });
    expect(next.rows.map((row) => row.record?.at)).toEqual([
      "2026-03-01T10:05:00.000Z",
      "2026-03-03T08:00:00.000Z",
    ]);
  });

  it("follows an entity as a whole value", async () => {
    for (const value of ["ana", "192.0.2.1"]) {
      const result = await callTool(siem, "follow_entity", { value });
      expect(fieldOf(result, "event.action")).toEqual(["login", "exec"]);
      expect(computed(result)).toMatchObject([{ repeats: 3 }, { repeats: 1 }]);
    }
  });

  it("says when values were first seen together", async () => {
    expect(computed(await callTool(siem, "first_seen", { values: ["ana", "login"] }))).toEqual([
      {
        count: 3,
        days: 2,
        first: "2026-03-01T10:00:00.000Z",
        last: "2026-03-02T09:00:00.000Z",
        sourceRecords: 6,
        sourceFirst: "2026-03-01T10:00:00.000Z",
      },
    ]);
    expect((await callTool(siem, "first_seen", { values: ["nobody"] })).status).toBe("empty");
  });

  it("counts by a facet or field, with the first record of each value", async () => {
    const rare = await callTool(siem, "count_by", { field: "address", order: "rare" });
    expect(computed(rare)).toMatchObject([
      { value: "192.0.2.15", count: 1 },
      { value: "2001:db8::1", count: 1 },
      { value: "192.0.2.1", count: 4, first: "2026-03-01T10:00:00.000Z", last: "2026-03-03T08:00:00.000Z" },
    ]);
    expect(fieldOf(rare, "user.name")).toEqual(["anastasia", "Éloise", "ana"]);
    const pids = await callTool(siem, "count_by", { field: "Process.PID" });
    expect(pids.notes).toEqual(["1 value in 6 matching records. The field is missing from 5 records."]);
  });

  it("redacts a secret that only its field's name gives away", async () => {
    for (const field of ["password", "password.keyword"]) {
      const result = await callTool(siem, "count_by", { field });
      expect(result.rows[0]?.computed.value).toMatch(/^\[REDACTED:/);
      expect(JSON.stringify(result)).not.toContain("Zq7x");
    }
  });

  it.each([
    ["search_logs", { where: [{ field: "client.name", equals: "x" }] }, "Similar: host.name, user.name"],
    ["search_logs", { fields: ["nothing"] }, "no field nothing"],
    ["search_logs", { where: [{ field: "rules.id", equals: "x" }] }, "nested"],
    ["search_logs", { source: "other" }, "The only one is siem"],
    ["count_by", { field: "message" }, "analysed text"],
  ])("answers %s %j with an error that can be mended", async (tool, args, message) => {
    const result = await callTool(siem, tool, args);
    expect(result).toMatchObject({
      status: "error",
      badQuery: true,
      notes: [expect.stringContaining(message)],
    });
  });

  it("reads Wazuh's field names, and a map of other names", async () => {
    const alert = {
      timestamp: "2026-03-01T12:00:00.000+0200",
      agent: { name: "db-1" },
      rule: { description: "SSH" },
    };
    const alerts = [
      { ...alert, data: { srcuser: "ana", dstuser: "root" }, who: "ben" },
      { ...alert, data: { dstuser: "Ana" } },
    ];
    const wazuh = await createIndex(alerts, { timestamp: { type: "date_nanos" } });
    const byUser = await callTool(openSearch({ index: wazuh }), "count_by", { field: "user" });
    expect(byUser.rows).toMatchObject([
      {
        record: { at: "2026-03-01T10:00:00.000Z", facets: { host: "db-1", action: "SSH" } },
        computed: { value: "ana", count: 2, first: "2026-03-01T10:00:00.000Z" },
      },
    ]);
    const mapped = openSearch({ index: wazuh, fields: { user: ["who", "woh"] } });
    expect((await mapped.open()).gaps).toEqual([expect.stringContaining("woh")]);
    expect(computed(await callTool(mapped, "count_by", { field: "user" }))).toMatchObject([{ value: "ben" }]);
  });

  it("searches indices that map one field differently", async () => {
    const other = await createIndex([
      event("04T00:00:00", "ana", "exec", "unknown", { process: { pid: "0x1f" } }),
    ]);
    const both = openSearch({ index: `${index}, ${other}` });
    const result = await callTool(both, "search_logs", {
      terms: ["exec"],
      where: [{ field: "user", equals: "ana" }],
    });
    expect([fieldOf(result, "process.pid"), result.truncated]).toEqual([["4242", "0x1f"], false]);
    expect(fieldOf(await callTool(both, "follow_entity", { value: "0x1f" }), "source.ip")).toEqual([
      "unknown",
    ]);
    const counted = await callTool(both, "count_by", { field: "action", terms: ["exec"] });
    expect(counted.truncated).toBe(true);
    expect(counted.notes).toContainEqual(expect.stringContaining("Not counted: 1 record"));
  });

  it("searches and counts fields of the rarer types", async () => {
    const types = {
      kind: { type: "constant_keyword", value: "audit" },
      line: { type: "wildcard" },
      story: { type: "match_only_text" },
      labels: { type: "flat_object" },
      allowed: { type: "boolean" },
      place: { type: "geo_point" },
      at: { type: "date", format: "epoch_second" },
    };
    const record = { kind: "audit", line: "Run Tool.exe", story: "a long night", labels: { team: "blue" } };
    const rare = openSearch({
      index: await createIndex([{ ...record, allowed: true, at: 1772359200 }], types),
    });
    const where = [{ field: "allowed", equals: "true" }];
    const terms = ["audit", "tool.e", "long night", "blue"];
    const found = await callTool(rare, "search_logs", { terms, where, from: "2026-03-01" });
    expect(found).toMatchObject({ truncated: false, rows: [{ record: { at: "2026-03-01T10:00:00.000Z" } }] });
    const counted = await callTool(rare, "count_by", { field: "allowed" });
    expect(counted.rows).toMatchObject([
      { record: { fields: { kind: "audit" } }, computed: { value: "true" } },
    ]);
  });

  it("finds a rare action behind a flood, and says what it did not compare", async () => {
    const flood = Array.from({ length: 1200 }, (_, n) =>
      event("01T10:00:00", "ana", "read", "192.0.2.1", { n }),
    );
    const busy = openSearch({
      index: await createIndex([...flood, event("05T00:00:00", "ana", "erase", "192.0.2.1")], ECS),
    });
    const followed = await callTool(busy, "follow_entity", { value: "ana" });
    expect(fieldOf(followed, "event.action")).toEqual(["read", "erase"]);
    expect(computed(followed)).toMatchObject([{ repeats: 1200 }, { repeats: 1 }]);
    expect((await callTool(busy, "search_logs", {})).notes.join(" ")).toContain(
      "only the earliest 1,000 matches",
    );
    expect((await callTool(busy, "count_by", { field: "n" })).notes.join(" ")).toContain("approximate");
  });

  it("searches the fields in use first when there are too many", async () => {
    const unused = Object.fromEntries(Array.from({ length: 1200 }, (_, n) => [`a${n}`, keyword]));
    const wide = await createIndex(
      [event("01T10:00:00", "ana", "login", "192.0.2.1", { zone: "north" })],
      unused,
    );
    const all = await callTool(openSearch({ index: wide }), "search_logs", { terms: ["north", "ana"] });
    expect(all).toMatchObject({ status: "ok", truncated: true });
    const chosen = await callTool(openSearch({ index: wide, searchFields: ["z*"] }), "search_logs", {
      terms: ["orth"],
    });
    expect(chosen).toMatchObject({ status: "ok", truncated: false });
  });

  it("proves no absence while a shard is lost", async () => {
    const damaged = openSearch({ index: `${index},${await createHalfLostIndex()}` });
    const lost = expect.stringContaining("of 4 shards did not answer");
    expect((await damaged.open()).gaps).toContainEqual(lost);
    expect(await callTool(damaged, "first_seen", { values: ["ana"] })).toMatchObject({
      status: "ok",
      truncated: true,
    });
    expect(await callTool(damaged, "first_seen", { values: ["nobody"] })).toMatchObject({
      status: "error",
      notes: [lost],
    });
  });

  it("tells no records from a missing index or a wrong time field", async () => {
    expect((await openSearch({ index: await createIndex([], ECS) }).open()).status).toBe("empty");
    expect((await openSearch({ index: `${index}-none-*` }).open()).status).toBe("empty");
    expect((await openSearch({ index: `${index}-none` }).open()).summary).toContain("no such index");
    expect((await openSearch({ index, timeField: "message" }).open()).summary).toContain("one: @timestamp");
  });
});
