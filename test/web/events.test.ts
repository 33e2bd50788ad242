import { once } from "node:events";
import express from "express";
import { expect, it, onTestFinished, vi } from "vitest";
import { silentLogger } from "../../src/domain/logger.js";
import { journalNote } from "../../src/domain/journal.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { createEventLog } from "../../src/store/case-events.js";
import { describeCase } from "../../src/web/api/describe.js";
import { createStreams } from "../../src/web/api/streams.js";
import { startListener } from "../../src/web/listener.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { openCase } from "../support/run-case.js";
import { pause } from "../support/scripted-team.js";
import { listenTo, startAlone, startWithSlack } from "./support.js";

const database = useDatabase();

/** Streams case 1 from a server that does no investigating, with quick heartbeats. */
async function startStreams() {
  const log = createEventLog(database().db);
  const streams = createStreams(log, silentLogger, 20);
  const listener = await startListener("127.0.0.1", 0);
  listener.serve(express().use((_request, response) => streams.open(response, 1, 0, async () => true)));
  onTestFinished(() => streams.close().then(() => listener.close()));
  return { log, streams, url: listener.url };
}

it("follows a case live, and resumes with nothing missed or repeated", async () => {
  const review = pause();
  const product = await startWithSlack(database(), { script: { review: review.step } });
  await product.api.post({ alert: ALERT, channel: "alerts" });
  const url = `${product.url}/api/cases/1/events`;
  const first = await listenTo(url);
  expect(first.response.headers).toMatchObject({
    "content-type": "text/event-stream",
    "cache-control": "no-store",
  });
  await review.reached;
  await first.until({ finding: expect.objectContaining({ id: "F2", score: null }) });
  first.close();

  review.release();
  const report = await product.api.concluded(1);
  const second = await listenTo(url, first.events.at(-1)!.id);
  await product.quiet();
  const root = product.slack.messages()[0]!;
  await product.slack.react(IDS.maya, product.posts(root, "conclusion")[0]!, "white_check_mark");
  await second.until({ type: "state", state: "approved" });

  const events = [...first.events, ...second.events];
  const ofType = (type: string) => events.filter((event) => event["type"] === type);
  expect(events.map(({ id }) => id)).toEqual(events.map((_, index) => index + 1));
  expect(new Set(events.map((event) => JSON.stringify({ ...event, id: 0 }))).size).toBe(events.length);
  expect(ofType("evidence")).toHaveLength(report.evidence.length);
  expect(ofType("model_call")).toHaveLength(report.usage.modelCalls);
  expect(ofType("journal").map(({ entry }) => entry)).toEqual((await product.store.cases.read(1))!.journal);
  expect(ofType("finding").map(({ finding }) => finding.score)).toEqual([null, null, 0.9, 0.9]);
  expect(ofType("round").at(-1)).toMatchObject({ round: { review: "The findings hold.", timeline: {} } });
  expect([...ofType("conclusion"), ...ofType("approval")]).toMatchObject([
    { conclusion: { verdict: "benign" } },
    { approval: { by: { id: IDS.maya } } },
  ]);

  const replay = await listenTo(url);
  await replay.until({ state: "approved" });
  expect(replay.events).toEqual(events);
});

it("shows work that is done elsewhere, and keeps its ids across a restart", async () => {
  const { url, context, start } = await startAlone(database(), { script: null });
  const elsewhere = await openCase(database());
  const before = await listenTo(`${url}/api/cases/1/events`);
  await before.until({ state: "queued" });
  await elsewhere.work();
  await before.until({ state: "awaiting_approval" });

  const ended = once(before.response, "end");
  await context.closers.closeAll();
  await ended;
  await elsewhere.store.writer.change(1, (change) =>
    change.addJournal([journalNote("action", "low", "a\n\nid: 0")]),
  );
  const last = before.events.at(-1)!.id;
  const restarted = `${await start()}/api/cases/1/events`;
  const after = await listenTo(restarted, last);
  await after.until({ type: "journal" });
  expect(after.events).toMatchObject([{ id: last + 1, entry: { text: "a\n\nid: 0" } }]);

  for (const unknown of [last + 2, -1, 1e12])
    expect((await listenTo(restarted, unknown)).response.statusCode).toBe(400);
});

it("sends a call that commits after a later one", async () => {
  const { work, read } = await openCase(database());
  await work();
  const { db } = database();
  const [evidence] = await db.deleteFrom("evidence").where("number", "=", 1).returningAll().execute();
  const log = createEventLog(db);
  const file = await read();
  await log.catchUp(1, () => describeCase({ ...file, modelCalls: file.modelCalls.slice(1) }));
  const last = (await log.lastNumber(1))!;

  await db
    .insertInto("evidence")
    .values({ ...evidence!, rows: "[]", notes: "[]" })
    .execute();
  await log.catchUp(1, describeCase);
  expect((await log.after(1, last, 10)).map(({ event }) => event)).toMatchObject([
    { type: "model_call", call: file.modelCalls[0] },
    { type: "evidence", evidence: { id: "E1" } },
  ]);
});

it("numbers a long case once when several servers watch it", async () => {
  await openCase(database());
  const notes = Array.from({ length: 1200 }, (_, index) =>
    journalNote("observation", "low", `Note ${index}`),
  );
  const place = { case_id: 1, follow_ups: "[]", citations: "[]", phase: "discovery", round: 1 } as const;
  const rows = notes.map(({ type, priority, text }) => ({ type, priority, text, ...place }));
  await database().db.insertInto("journal_entries").values(rows).execute();
  const servers = await Promise.all([startStreams(), startStreams(), startStreams()]);
  for (const stream of await Promise.all(servers.map(({ url }) => listenTo(url)))) {
    await stream.until({ type: "state" });
    expect(stream.events.map(({ entry }) => entry?.text)).toEqual([
      ...notes.map(({ text }) => text),
      undefined,
    ]);
  }
});

it("sends heartbeats, outlasts a failed read, and holds no timer once its clients have left", async () => {
  await openCase(database());
  const { log, url } = await startStreams();
  vi.spyOn(log, "catchUp").mockRejectedValueOnce(new Error("Connection terminated"));
  vi.spyOn(log, "after").mockRejectedValueOnce(new Error("Connection terminated"));
  const [started, cleared] = [vi.spyOn(globalThis, "setInterval"), vi.spyOn(globalThis, "clearInterval")];
  onTestFinished(() => void vi.restoreAllMocks());
  const streams = [await listenTo(url), await listenTo(url)];
  const timers = started.mock.results.map(({ value }) => value);
  const running = () => timers.filter((timer) => !cleared.mock.calls.some(([given]) => given === timer));

  await streams[0]!.until({ state: "queued" });
  await expect.poll(() => streams[0]!.lines).toContain(": heartbeat");
  expect(running()).toHaveLength(3);
  for (const stream of streams) stream.close();
  await expect.poll(running).toEqual([]);
});
