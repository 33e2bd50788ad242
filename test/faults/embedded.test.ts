// The embedded database on disk, through the built command.
import { cp, open, readdir, rm, stat, truncate, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { silentLogger } from "../../src/domain/logger.js";
import type { Database } from "../../src/store/database.js";
import { openEmbedded } from "../../src/store/embedded/index.js";
import { migrate } from "../../src/store/migrate.js";
import { newPlace } from "../cli/place.js";
import { run, runJson, serve, start } from "../support/command.js";
import { copyBlankDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { copyFirstCase } from "../support/many-cases.js";
import { runCase } from "../support/run-case.js";
import { pause, startScriptedTeam } from "../support/scripted-team.js";
import { startPostgres } from "./postgres.js";

const PAGE = 8192;

/** A folder whose database holds a concluded case and its copies. */
async function withCases(copies: number, prepare?: (database: Database) => Promise<unknown>) {
  const here = await newPlace();
  await copyBlankDatabase(here.cwd);
  const data = join(here.cwd, ".casethread");
  const pgdata = join(data, "database/pgdata");
  const database = await openEmbedded(data, "command", silentLogger);
  try {
    await migrate(database.db);
    await runCase(database);
    await copyFirstCase(database, copies);
    await prepare?.(database);
    const { rows } = await sql<{ path: string }>`select pg_relation_filepath('cases') as path`.execute(
      database.db,
    );
    return { here, data, pgdata, casesFile: join(pgdata, rows[0]!.path) };
  } finally {
    await database.close();
  }
}

type Stored = Awaited<ReturnType<typeof withCases>>;
type Harm = (stored: Stored) => Promise<unknown>;

const remove = (path: string) => rm(path, { recursive: true });
const fill = async (path: string, byte: number) =>
  writeFile(path, Buffer.alloc((await stat(path)).size, byte));

const HARMS = {
  "its folder is deleted": ({ data }) => remove(join(data, "database")),
  "its folder is emptied": async ({ pgdata }) =>
    Promise.all((await readdir(pgdata)).map((name) => remove(join(pgdata, name)))),
  "a table's file is deleted": ({ casesFile }) => remove(casesFile),
  "a table's file is emptied": ({ casesFile }) => truncate(casesFile),
  "a table's file is cut short": ({ casesFile }) => truncate(casesFile, PAGE),
  "a table's file is overwritten": ({ casesFile }) => fill(casesFile, 0x55),
  "a table's file is zeroed": ({ casesFile }) => fill(casesFile, 0),
  "the control file is overwritten": ({ pgdata }) => fill(join(pgdata, "global/pg_control"), 0x55),
  "the write-ahead log is deleted": ({ pgdata }) => remove(join(pgdata, "pg_wal")),
} satisfies Record<string, Harm>;

const refusal = {
  status: 1,
  stdout: "",
  stderr: expect.stringMatching(/^casethread: The embedded database (is|did not start).* from a backup/),
};

async function expectDoctorToFail({ here }: Stored) {
  const [check] = JSON.parse((await run(["doctor", "--json"], here)).stdout);
  expect(check).toMatchObject({ status: "failed", fix: expect.stringContaining("from a backup") });
}

describe("a database that is lost", () => {
  it("is refused at the start, until it is restored or given up", { timeout: 480_000 }, async () => {
    const stored = await withCases(100);
    const { here, data } = stored;
    const [folder, backup] = [join(data, "database"), join(here.cwd, "backup")];
    await cp(folder, backup, { recursive: true });

    for (const [what, harm] of Object.entries(HARMS)) {
      await harm(stored);
      expect.soft(await run(["list"], here), what).toEqual(refusal);
      await rm(folder, { recursive: true, force: true });
      await cp(backup, folder, { recursive: true });
    }
    expect(await runJson(["list", "--limit", "1"], here)).toMatchObject([{ id: 101 }]);

    await remove(folder);
    expect(await run(["serve"], here)).toEqual(refusal);
    await expectDoctorToFail(stored);
    for (const path of [folder, `${folder}.created`]) await rm(path, { recursive: true, force: true });
    expect(await run(["list"], here)).toMatchObject({ status: 0, stdout: "No cases yet.\n" });
  });

  it.for<[string, string, Harm]>([
    ["its folder is deleted", "missing", HARMS["its folder is deleted"]],
    [
      "the whole data folder is deleted",
      "missing",
      ({ data }) => rm(data, { recursive: true, maxRetries: 5 }),
    ],
    ["a table's file is zeroed", "damaged", HARMS["a table's file is zeroed"]],
  ])("shows as unhealthy when %s under a server", async ([, how, harm]) => {
    const stored = await withCases(100);
    const server = await serve(stored.here);
    const health = async () => {
      const response = await fetch(new URL("/healthz", server.url));
      return { status: response.status, body: await response.json() };
    };
    const sample = async () => (await fetch(new URL("/api/cases/102", server.url))).json();
    await expect.poll(sample).toMatchObject({ state: "awaiting_approval" });
    expect((await health()).status).toBe(200);

    await harm(stored);
    expect(await health()).toMatchObject({
      status: 503,
      body: { ok: false, database: false, cause: `The embedded database is ${how}.` },
    });
    expect((await fetch(new URL("/api/cases", server.url))).status).toBe(503);
    await expect.poll(() => server.output.stderr).toContain(stored.pgdata);
    expect(await run(["list"], stored.here)).toEqual(refusal);
    await expectDoctorToFail(stored);
    expect((await server.kill("SIGTERM")).status).toBe(0);
  });

  it("shows as unhealthy once a bad page has been read", async () => {
    const { data, casesFile } = await withCases(100);
    const file = await open(casesFile, "r+");
    await file.write("scribble", PAGE + 4000).finally(() => file.close());
    const database = await openEmbedded(data, "command", silentLogger);
    try {
      await expect(sql`select max(alert) from cases`.execute(database.db)).rejects.toThrow("is damaged");
      await expect(database.files?.check()).rejects.toThrow(/is damaged: invalid page/);
    } finally {
      await database.close();
    }
  });
});

async function bytesIn(folder: string) {
  const names = await readdir(folder, { recursive: true });
  const sizes = names.map((name) =>
    stat(join(folder, name)).then(
      ({ size }) => size,
      () => 0,
    ),
  );
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

it("gives the space of what retention removes back to the disk", async () => {
  let removable = 0;
  const { here, pgdata } = await withCases(1000, async ({ db }) => {
    await sql`update model_calls set started_at = now() - interval '9 days' where case_id > 1`.execute(db);
    const { rows } = await sql<{ bytes: number }>`
      select sum(pg_column_size(request))::float8 as bytes from model_calls where case_id > 1`.execute(db);
    removable = rows[0]!.bytes;
    await sql`vacuum full`.execute(db);
  });
  const before = await bytesIn(pgdata);
  const tablesBefore = await bytesIn(join(pgdata, "base"));
  await writeFile(join(here.cwd, "casethread.yml"), "retentionDays: 7");
  const server = await serve(here);

  await expect.poll(() => bytesIn(join(pgdata, "base"))).toBeLessThan(tablesBefore - removable * 0.9);
  await expect.poll(() => bytesIn(pgdata)).toBeLessThan(before - removable / 2);
  expect((await fetch(new URL("/healthz", server.url))).status).toBe(200);
  const { modelCalls } = JSON.parse((await run(["export", "1"], here)).stdout);
  expect(modelCalls[0].request).toMatchObject({ system: expect.any(String) });
});

describe("a terminal's case", () => {
  async function investigating(here: { cwd: string; env: Record<string, string> }) {
    const held = pause();
    const team = await startScriptedTeam({ review: held.step });
    const running = start(["investigate", ALERT, "--logs", "processes.jsonl"], {
      ...here,
      env: { ...here.env, ...team.env },
    });
    await held.reached;
    return { ...running, release: held.release };
  }

  it("is stopped by the next command once its own was killed", async () => {
    const here = await newPlace();
    await copyBlankDatabase(here.cwd);
    await (await investigating(here)).kill("SIGKILL");
    expect(await runJson(["show", "1"], here)).toMatchObject({
      state: "stopped",
      findings: expect.arrayContaining([
        expect.objectContaining({ claim: "The nightly backup job started tar." }),
      ]),
      markdown: expect.stringContaining("killed"),
    });
  });

  it("is stopped on a Postgres server when its lease ends, while an older one that is alive goes on", async () => {
    const here = { ...(await newPlace()), env: { DATABASE_URL: (await startPostgres()).url } };
    const alive = await investigating(here);
    await (await investigating(here)).kill("SIGKILL");
    await expect
      .poll(() => runJson(["list"], here))
      .toMatchObject([
        { id: 2, state: "stopped" },
        { id: 1, state: "investigating" },
      ]);
    alive.release();
    expect((await alive.ended).status).toBe(0);
  });
});
