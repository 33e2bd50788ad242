// Athena's own ways, through its SDK: the catalogue, pages, refusals, stopping and the scan budget.
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { InputError } from "../../../src/domain/errors.js";
import type { ScanMeter } from "../../../src/domain/tools.js";
import type { Call } from "../../../src/logs/backend.js";
import { athenaServer, athenaSettings } from "../../../src/logs/backends/athena/index.js";
import { type AthenaStandIn, startAthena } from "./athena.js";
import { cloudTrailTable, createLake, type Lake, NO_TRINO } from "./trino.js";

const GIGABYTE = 2 ** 30;
const NOON = Date.parse("2026-03-04T12:00:00Z");
const { signal } = new AbortController();
const EVENTS = Array.from({ length: 90 }, (_, index) => ({
  eventTime: new Date(NOON + index * 1000).toISOString(),
  userIdentity: { userName: "a=b, c}" },
}));

function aMeter(): ScanMeter & { usd: number } {
  return {
    scannedBytes: 0,
    usd: 0,
    charge(bytes, usd) {
      Object.assign(this, { scannedBytes: this.scannedBytes + bytes, usd: this.usd + usd });
    },
  };
}

describe.skipIf(NO_TRINO)("Athena", () => {
  let lake: Lake;
  let table: string;
  beforeAll(async () => {
    lake = await createLake();
    table = await cloudTrailTable(lake, "cloudtrail", EVENTS);
  });
  afterAll(() => lake.drop());

  async function connect(faults: AthenaStandIn["faults"] = {}, more: object = {}, env: object = {}) {
    const athena = await startAthena();
    onTestFinished(() => athena.close());
    Object.assign(athena.faults, faults);
    for (const [name, value] of Object.entries({ ...athena.env, ...env })) vi.stubEnv(name, value);
    const settings = athenaSettings.parse({ table, timeField: "eventtime", workgroup: "security", ...more });
    const server = athenaServer("lake", settings);
    const rows = (call: Partial<Call> = {}) =>
      server.rows(
        { table, from: NOON, to: NOON + 90_000, tests: [], limit: 100, order: "earliest" },
        { signal, ...call },
      );
    return { ...athena, server, rows };
  }

  it("reads the catalogue with no query, and every page of a projected table, after being throttled", async () => {
    const athena = await connect({ throttled: 1 }, { workgroup: "primary", outputLocation: "s3://results/" });
    athena.properties[table] = { "projection.enabled": "true", "projection.timestamp.format": "yyyy/MM/dd" };
    const [described] = await athena.server.tables({ signal });
    expect(described?.fields).toContain("useridentity.sessioncontext.sessionissuer.arn");
    expect(athena.executions).toEqual([]);

    const meter = aMeter();
    const { items } = await athena.rows({ meter });
    expect(items.map(({ fields }) => fields)).toEqual(
      EVENTS.map(({ eventTime }) => ({ eventtime: eventTime, "useridentity.username": "a=b, c}" })),
    );
    expect(athena.executions).toMatchObject([
      {
        sql: expect.stringContaining(`"timestamp" BETWEEN '2026/03/04' AND '2026/03/05'`),
        bytes: meter.scannedBytes,
      },
    ]);
    // The least that a query is billed for is 10 MB.
    expect(meter.usd).toBeCloseTo((10 * 5) / 2 ** 20, 10);
  });

  it("stops a query that passes the budget, counts all that it scanned, and starts no more", async () => {
    const { rows, executions } = await connect(
      { endlessBytes: GIGABYTE },
      { scanGigabytes: 2, usdPerTerabyte: 1024 },
    );
    const meter = aMeter();
    await expect(rows({ meter })).rejects.toThrow("This case's scan budget, 2 GB in Athena, is used up");
    await expect(rows({ meter })).rejects.toThrow("scan budget");
    expect(executions).toMatchObject([{ state: "CANCELLED", bytes: 3 * GIGABYTE }]);
    expect(meter).toMatchObject({ scannedBytes: 3 * GIGABYTE, usd: 3 });
    await expect(rows()).rejects.toThrow("Today's scan budget for work outside cases");
  });

  it("stops a query that was aborted before Athena had named it, and counts it", async () => {
    const controller = new AbortController();
    const beforeStarted = async () => controller.abort(new Error("Stopped."));
    const { rows, executions } = await connect({ endlessBytes: GIGABYTE, beforeStarted });
    const meter = aMeter();
    await expect(rows({ signal: controller.signal, meter })).rejects.toThrow("Stopped.");
    await expect.poll(() => [executions[0]?.state, meter.scannedBytes]).toEqual(["CANCELLED", GIGABYTE]);
  });

  it("counts a query that fails", async () => {
    const meter = aMeter();
    const { rows } = await connect({ failingBytes: GIGABYTE });
    await expect(rows({ meter })).rejects.toThrow("Athena failed the query: Query exhausted resources");
    expect(meter.scannedBytes).toBe(GIGABYTE);
  });

  it.each([
    ["Athena is throttling requests", { throttled: 99 }, {}, {}],
    ["Athena refused the credentials", {}, {}, { AWS_SECRET_ACCESS_KEY: "another" }],
    ["Athena refused the request: No output location", {}, { workgroup: "primary" }, {}],
  ])("fails as a source, and not as a query, with: %s", async (cause, faults, more, env) => {
    const error = await (await connect(faults, more, env)).rows().catch((thrown: unknown) => thrown);
    expect(String(error)).toContain(cause);
    expect(error).not.toBeInstanceOf(InputError);
  });

  it("names the nearest database or table to a wrong one", async () => {
    for (const [wrong, nearest] of [
      [`${table}s`, "has no table cloudtrails. Nearest: cloudtrail"],
      [table.replace("test_", "tst_"), `Nearest: ${lake.schema}`],
    ]) {
      const { server } = await connect({}, { table: wrong });
      const error = await server.tables({ signal }).catch((thrown: unknown) => thrown);
      expect(error).toBeInstanceOf(InputError);
      expect(String(error)).toContain(nearest);
    }
  });
});
