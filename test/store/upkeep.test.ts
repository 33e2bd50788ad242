import { sql } from "kysely";
import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { silentLogger } from "../../src/domain/logger.js";
import type { NewCase } from "../../src/domain/store.js";
import { createStore } from "../../src/store/index.js";
import { renewSeized } from "../../src/store/leases.js";
import { startUpkeep } from "../../src/workers/upkeep.js";
import { useDatabase } from "../support/database.js";

const database = useDatabase();

it("merges the running totals, and stops only the cases whose terminal has gone silent", async () => {
  const { db } = database();
  const store = createStore(db);
  const terminal: NewCase = { alert: toAlert("An alert"), thread: null, startedBy: null, mode: "sweep" };
  const open = async (input: Partial<NewCase> = {}) =>
    (await store.writer.open({ ...terminal, ...input }, () => {}))!;
  const [killed, alive, neverClaimed] = [await open(), await open(), await open()];
  await open({ thread: { channel: "C1", ts: "1.0" } });
  await open({ submission: { keyHash: null, requestHash: "hash" } });
  const record = await store.claim(killed);
  await store.claim(alive);
  await sql`update cases set updated_at = now() - interval '1 minute'`.execute(db);
  await renewSeized(db, alive);
  // Just opened, and about to be claimed.
  await open();

  const stop = startUpkeep(database(), silentLogger);
  const stopped = async () =>
    (await store.cases.list({ states: ["stopped"], limit: 10 })).map(({ id }) => id);
  await expect.poll(stopped).toContain(neverClaimed);
  await stop();

  expect((await stopped()).sort((a, b) => a - b)).toEqual([killed, neverClaimed]);
  await expect(record.commit((edit) => edit.update({ state: "investigating" }))).rejects.toThrow(
    "was stopped",
  );
  expect((await sql`select from tallies where name = 'cases' and count = 6`.execute(db)).rows).toHaveLength(
    1,
  );
});
