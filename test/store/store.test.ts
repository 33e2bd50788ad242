import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { journalNote } from "../../src/domain/journal.js";
import { silentLogger } from "../../src/domain/logger.js";
import { takeStep } from "../../src/investigation/loop.js";
import { startRun } from "../../src/investigation/run.js";
import { createStore } from "../../src/store/index.js";
import { claimWorkspace, SANDBOX_WORKSPACE } from "../../src/store/installation.js";
import { migrate } from "../../src/store/migrate.js";
import type { Work } from "../../src/store/work.js";
import { investigateHandler, workOnCase } from "../../src/workers/investigate.js";
import { naming, NO_UPLOAD } from "../support/checks.js";
import { useDatabase } from "../support/database.js";
import { aJob } from "../support/job.js";
import { openCase } from "../support/run-case.js";

const database = useDatabase();
const note = (text: string) => journalNote("observation", "low", text);
const inThread = (text = "An alert") => ({
  alert: toAlert(text),
  thread: { channel: "C1", ts: "1.0" },
  startedBy: null,
  mode: "sweep" as const,
});

async function withCase() {
  const nudges: Work[] = [];
  const store = createStore(database().db, (work) => nudges.push(work));
  const id = (await store.writer.open(inThread(), async () => {}))!;
  nudges.length = 0;
  return { store, id, nudges };
}

describe("a change", () => {
  it("commits with its posts or not at all, and announces work only once committed", async () => {
    const { store, id, nudges } = await withCase();
    const failing = store.writer.change(id, async (change) => {
      await change.addRepeat({ channel: "C1", ts: "2.0" });
      change.update({ state: "stopped" });
      change.post({ kind: "status" });
      throw new Error("Crashed.");
    });
    await expect(failing).rejects.toThrow("Crashed.");
    expect([(await store.cases.read(id))?.state, await store.outbox.take("C1"), nudges]).toEqual([
      "queued",
      undefined,
      [],
    ]);

    expect((await store.cases.read(id))?.repeats).toBe(0);
    await store.writer.change(id, (change) => change.update({ state: "stopped" }));
    expect(nudges).toEqual([{ queue: "deliver", key: "C1" }]);
  });

  it("holds the case, so that changes at once lose no update", async () => {
    const { store, id } = await withCase();
    const nextTurn = () => store.writer.change(id, (change) => change.nextTurn());
    await Promise.all(Array.from({ length: 12 }, nextTurn));
    expect((await store.cases.read(id))?.turn).toBe(13);
  });

  it("stores the parsed alert, and parses one that was stored without it", async () => {
    const store = createStore(database().db);
    const input = inThread("Saw 12 failures\nHost: web-1\nTime: 02.03.2026 12:00:00 UTC");
    const id = (await store.writer.open(input, async () => {}))!;
    await sql`update cases set alert = 'Other words'`.execute(database().db);
    expect((await store.cases.read(id))?.alert).toEqual({ ...input.alert, text: "Other words" });

    await sql`update cases set alert = ${input.alert.text}, alert_details = null, title = 'Old', rule = 'old'`.execute(
      database().db,
    );
    expect((await store.cases.read(id))?.alert).toEqual({ ...input.alert, title: "Old", rule: "old" });
  });

  it("stores text that Postgres would refuse, and SQL as text", async () => {
    const hostile = "a\0b \ud800 '); drop table cases; -- \\u0000 😀";
    const stored = "a\ufffdb \ufffd '); drop table cases; -- \\u0000 😀";
    const store = createStore(database().db);
    const id = await store.writer.open(inThread(hostile), (change) =>
      change.addJournal([{ ...note(hostile), followUps: [hostile] }]),
    );
    expect(await store.cases.read(id!)).toMatchObject({
      alert: { text: stored },
      journal: [{ text: stored, followUps: [stored] }],
    });
  });

  it("opens one case in a thread", async () => {
    const store = createStore(database().db);
    const ids = await Promise.all([1, 2, 3].map(() => store.writer.open(inThread(), async () => {})));
    expect(ids.filter((id) => id !== null)).toHaveLength(1);
  });
});

describe("a worker", () => {
  it("cannot write once the case is claimed again or its lease is revoked", async () => {
    const { store, id } = await withCase();
    const [first, second] = [await store.claim(id), await store.claim(id)];
    await expect(first.commit((edit) => edit.addJournal([note("Late.")]))).rejects.toThrow("taken over");
    await second.commit((edit) => edit.addJournal([note("In time.")]));

    await store.writer.change(id, (change) => change.revokeLease());
    await expect(second.commit((edit) => edit.addJournal([note("Stopped.")]))).rejects.toThrow("stopped");
    await expect(second.commit({ locked: async (change) => change.nextTurn() })).rejects.toThrow("stopped");
    expect((await store.cases.read(id))?.journal.map(({ text }) => text)).toEqual(["In time."]);
  });

  it("makes its edits again on a case that somebody else has changed, and loses neither's", async () => {
    const { store, id } = await withCase();
    const record = await store.claim(id);
    await store.writer.change(id, (change) => change.addJournal([note("Theirs.")]));
    await Promise.all(["One.", "Two."].map((text) => record.commit((edit) => edit.addJournal([note(text)]))));
    expect(record.file.journal.map(({ text }) => text)).toEqual(["Theirs.", "One.", "Two."]);
    expect(record.file).toEqual(await store.cases.read(id));
  });

  it("has in memory just what it stored, after every step", async () => {
    const opened = await openCase(database(), { script: naming(NO_UPLOAD) });
    const record = await opened.store.claim(opened.caseId);
    const run = startRun({ ...opened.investigator, recheckMinutes: [60, 5] }, record, aJob(1).signal);
    const steps = [];
    while (steps.at(-1) !== "wait") {
      steps.push(await takeStep(run));
      expect(record.file).toEqual(await opened.read());
    }
    expect(steps.join(" ")).toBe(
      "open ask answer review timeline decide draft challenge finalise conclude wait",
    );
    expect(record.file.rechecks).toHaveLength(2);
  });

  it("marks as failed a case on which worker after worker has died, but not one that gets on", async () => {
    const { store, caseId, investigator, read } = await openCase(database(), { script: null });
    const handler = investigateHandler(store, investigator, 1, silentLogger);
    await store.writer.change(caseId, (change) => change.update({ state: "investigating" }));
    const call = {
      role: "cloud",
      round: 1,
      toolset: "s",
      tool: "t",
      arguments: "{}",
      status: "empty",
      code: null,
    } as const;
    for (let death = 0; death < 4; death++) await store.claim(caseId);
    await (
      await store.claim(caseId)
    ).toolCall("a", async () => ({ ...call, rows: [], notes: [], truncated: false, durationMs: 1 }));
    expect((await store.claim(caseId)).stalls).toBe(0);

    for (let death = 0; death < 5; death++) await store.claim(caseId);
    await handler.run(aJob(caseId));
    expect(await read()).toMatchObject({
      state: "failed",
      endReason: expect.stringContaining("with no progress"),
    });
  });

  it("marks a case that keeps throwing as failed, with the reason", async () => {
    const { store, caseId, investigator, read } = await openCase(database(), { script: null });
    const broken = { ...investigator, guidance: () => Promise.reject(new Error("The disk is on fire.")) };
    await workOnCase(await store.claim(caseId), broken, new AbortController().signal, silentLogger);
    expect(await read()).toMatchObject({
      state: "failed",
      endReason: "The investigation failed: The disk is on fire.",
    });
  });
});

describe("the inbox", () => {
  it("lets an event take effect once, even in two workers' hands", async () => {
    const { store, id } = await withCase();
    await store.inbox.accept("key", { kind: "alert", channel: "C1", ts: "2.0", text: "Again" });
    const item = (await store.inbox.next("C1"))!;
    const handle = () =>
      store.inbox.writerFor(item).change(id, (change) => change.addJournal([note("Handled.")]));
    const outcomes = await Promise.allSettled([handle(), handle()]);

    expect(outcomes.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    expect((await store.cases.read(id))?.journal).toHaveLength(1);
    expect(await store.inbox.next("C1")).toBeUndefined();
  });
});

describe("a database", () => {
  it("of one workspace is closed to the sandbox and to any other", async () => {
    const { db } = database();
    await claimWorkspace(db, "T1");
    await claimWorkspace(db, "T1");
    await expect(claimWorkspace(db, SANDBOX_WORKSPACE)).rejects.toThrow(
      "belongs to Slack workspace T1, so the sandbox cannot",
    );
    await expect(claimWorkspace(db, "T2")).rejects.toThrow("workspace T2 cannot");
  });

  it("passes from the sandbox to a real workspace with its cases, and none of its posts or facts", async () => {
    await claimWorkspace(database().db, SANDBOX_WORKSPACE);
    const { store, id } = await withCase();
    await store.writer.change(id, (change) => change.post({ kind: "status" }));
    await store.facts.remember({
      text: "db-1 is harmless",
      names: ["db-1"],
      author: { id: "U1", name: "maya" },
      authorAccounts: [],
      channel: "C1",
      isPrivate: false,
      at: new Date().toISOString(),
      endsAt: null,
    });
    await claimWorkspace(database().db, "T1");
    expect(await store.cases.facts()).toEqual([]);
    expect(await store.dueWork()).toEqual([]);
    expect(await store.cases.read(id)).toMatchObject({ state: "stopped", thread: null });
  });

  it("is migrated once, and refused if a newer release wrote it", async () => {
    const { db } = database();
    expect(await migrate(db)).toEqual([]);
    await sql`insert into kysely_migration values ('9999_future', '2999-01-01')`.execute(db);
    await expect(migrate(db)).rejects.toThrow("written by a newer Casethread");
    await sql`delete from kysely_migration where name = '9999_future'`.execute(db);
  });
});
