import { sql } from "kysely";
import { expect, it } from "vitest";
import { checkPagerDuty } from "../../src/actions/check.js";
import { retract } from "../../src/cases/retraction.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { ATTACK, startRig } from "./rig.js";
import { ROUTING_KEY, startPagerDuty } from "./services.js";

const database = useDatabase();

async function paging() {
  const pd = await startPagerDuty();
  const rig = await startRig(database(), { pagerduty: pd.config });
  const retracted = (id: number) => rig.store.writer.change(id, (change) => retract(change, [], null));
  return { ...rig, pd, retracted };
}

it("pages once for an incident through a 429, an accepted 500 and a lost answer, and resolves it when all steps are done", async () => {
  const { pd, open, act, conclude, send, later, notices, states } = await paging();
  const [a, b] = [await open(), await open()];
  await act(b, { name: "merge", other: a });
  pd.faults.push(
    { status: 429, headers: { "retry-after": "90" } },
    { status: 500, accept: true },
    { status: 0, accept: true },
  );
  await conclude(a, { ...ATTACK, headline: `sent to https://evil.example/x ${"y".repeat(2000)}` });
  await conclude(b);
  await send();
  // Its own wait is over, but not the one that PagerDuty asked for.
  await sql`update webhooks set not_before = now()`.execute(database().db);
  await send();
  expect(pd.requests).toHaveLength(1);

  await later(3);
  expect(pd.requests).toHaveLength(4);
  expect(pd.alerts).toMatchObject([
    {
      payload: {
        summary: expect.stringMatching(/^Malicious: sent to hxxps.*\(case 1: .*Archive tool/),
        severity: "critical",
      },
      links: [
        { href: "https://slack.com/archives/C1/p15" },
        { href: "https://casethread.example/dashboard/cases/1" },
      ],
    },
  ]);
  expect(await notices(a)).toEqual([expect.stringContaining("PagerDuty has not gone through")]);

  await act(a, "approve").then(send);
  expect(pd.open()).toEqual([true]);
  await act(b, "approve").then(send);
  expect(pd.open()).toEqual([true]);
  pd.faults.push({ status: 502 }, { status: 500, accept: true });
  await act(b, { name: "done", steps: [1], text: "" });
  await later(3);
  expect(pd.open()).toEqual([false]);
  expect(await states()).toEqual(["sent", "sent"]);
});

it("pages for a case with no thread, but not for a terminal's, a quiet verdict or a person's own", async () => {
  const { pd, open, act, conclude, send } = await paging();
  await conclude(await open({ from: "terminal" }));
  await conclude(await open(), { verdict: "suspicious" });
  await act(await open(), { name: "verdict", verdict: "malicious", text: "I saw it." });
  await conclude(await open({ from: "api" }));
  await send();
  expect(pd.alerts).toMatchObject([{ links: [{ href: "https://casethread.example/dashboard/cases/4" }] }]);
});

it("keeps one page through a merge, and after a split until both sides are closed", async () => {
  const { pd, open, act, conclude, send } = await paging();
  const [a, b, c] = [await open(), await open(), await open()];
  for (const id of [a, b]) await conclude(id).then(send);
  for (const id of [b, c]) await act(id, { name: "merge", other: a });
  await conclude(c).then(send);
  expect(pd.open()).toEqual([false, true]);

  await act(a, { name: "split" });
  for (const id of [a, b, c]) await act(id, "approve").then(send);
  await act(b, { name: "close" }).then(send);
  expect(pd.open()).toEqual([false, true]);
  await act(a, { name: "close" }).then(send);
  expect(pd.open()).toEqual([false, false]);
});

it("resolves a page whose answer was lost, if its case joins a paged incident before the next try", async () => {
  const { pd, open, act, conclude, send, later } = await paging();
  const [a, b] = [await open(), await open()];
  await conclude(a).then(send);
  pd.faults.push({ status: 500, accept: true });
  await conclude(b).then(send);
  await act(b, { name: "merge", other: a });
  await later();
  expect(pd.open()).toEqual([true, false]);

  for (const id of [a, b]) await act(id, "approve");
  await act(a, { name: "close" }).then(send);
  expect(pd.open()).toEqual([false, false]);
});

it("resolves the page when the last open member is split off", async () => {
  const { pd, open, act, conclude, send } = await paging();
  const [a, b, c] = [await open(), await open(), await open()];
  for (const id of [b, c]) await act(id, { name: "merge", other: a });
  await conclude(a, { verdict: "benign" });
  await conclude(b);
  for (const id of [a, b]) await act(id, "approve").then(send);
  await act(a, { name: "close" }).then(send);
  expect(pd.open()).toEqual([true]);
  await act(c, { name: "split" }).then(send);
  expect(pd.open()).toEqual([false]);
});

it("pages again for an incident's first retraction of the hour, and for an employee's No", async () => {
  const { pd, store, open, act, conclude, retracted, send } = await paging();
  const [a, b, c] = [await open(), await open(), await open()];
  for (const id of [b, c]) await act(id, { name: "merge", other: a });
  await conclude(a).then(send);
  for (const id of [b, c]) await conclude(id, { verdict: "benign" }).then(() => retracted(id));
  await conclude(b).then(send);
  expect(pd.open()).toEqual([false, true]);
  expect(pd.alerts[1]!.payload.summary).toMatch(/^Retracted: version 1 may not be benign \(case 2/);

  await store.writer.change(c, (change) => change.post({ kind: "denial" })).then(send);
  expect(pd.open()).toEqual([false, false, true]);
});

it("tells the thread of a refusal without the key, follows no redirect, and goes on to the next page", async () => {
  const { pd, open, conclude, later, notices, states } = await paging();
  pd.faults.push(
    { status: 400, body: { errors: [`Invalid routing key ${ROUTING_KEY}`] } },
    { status: 307, headers: { location: pd.config.url } },
  );
  for (let n = 0; n < 3; n++) await conclude(await open());
  await later(2);
  expect(await states()).toEqual(["refused", "refused", "sent"]);
  expect(pd.requests).toHaveLength(3);
  expect(await notices(1)).toEqual([
    expect.stringMatching(/will not be tried again: HTTP 400 .*Invalid routing key/),
  ]);
  expect(await dumpTables(database())).not.toContain(ROUTING_KEY);
});

it("queues nothing until it is configured, and doctor sends nothing", async () => {
  const { open, conclude, act, states } = await startRig(database(), {});
  await conclude(await open());
  await act(1, "approve");
  expect(await states()).toEqual([]);

  const pd = await startPagerDuty();
  expect(await checkPagerDuty(pd.config)).toMatchObject({ status: "ok" });
  expect(await checkPagerDuty({ ...pd.config, routingKey: "short" })).toMatchObject({ status: "warning" });
  expect(pd.requests).toEqual([]);
});
