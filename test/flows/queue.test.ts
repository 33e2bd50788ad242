import { sql } from "kysely";
import { expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { QUEUE_ACTIONS } from "../../src/slack/blocks/case-lists.js";
import { useDatabase } from "../support/database.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { addCases, casesIn } from "../support/queue.js";
import { startReceiver } from "../support/receiver.js";
import { caughtUp } from "./surfaces.js";

const database = useDatabase();
const CONCERN = { otherConcerns: [{ text: "A new key.", findingIds: [] }] };
type Product = Awaited<ReturnType<typeof startProduct>>;

async function homeOf({ slack }: Product, user: string, words = "") {
  await slack.openHome(user);
  return slack.waitFor(() => shownText(slack.home(user)).includes(words) && slack.home(user));
}

it("orders 5,000 waiting cases by urgency, counts what each person can read, and keeps their page", async () => {
  const add = (changes: object) => addCases(database(), 1, changes);
  await add({ verdict: "malicious", conclusion: { escalate: true } });
  await add({});
  await add({ state: "failed", verdict: null });
  await add({ state: "rejected" });
  await add({ needs_person: "Ask the user." });
  await add({ severity: "high", conclusion: CONCERN });
  await add({ severity: "critical", verdict: "inconclusive" });
  await add({ state: "stopped", verdict: null });
  await add({ state: "approved" });
  await add({ state: "stopped", verdict: null, is_hunt: true });
  await add({ channel: IDS.private, title: "Hidden", conclusion: { escalate: true } });
  await addCases(database(), 4993);
  const product = await startProduct(database(), MODE, { env: { CASETHREAD_APPROVERS: IDS.maya } });
  const { slack } = product;

  const sams = await homeOf(product, IDS.sam);
  expect(casesIn(sams)).toEqual([1, 7, 6, 3, 4, 5, 2, 12, 13, 14, 15, 16, 17, 18, 19, 8, 9]);
  expect(shownText(sams)).toMatch(/Needs someone \(5,000\).*Page 1 of 334.*no verdict \(1\).*Closed.*\(1\)/);
  expect(shownText(sams)).not.toMatch(/Hidden|Approve the oldest|Shortened/);
  const mayas = await homeOf(product, IDS.maya);
  expect(shownText(mayas)).toMatch(
    /Needs someone \(5,001\).*Hidden.*4,994 benign cases.*Approve the oldest 50/,
  );
  expect(shownText(await homeOf(product, IDS.guest))).toContain("guest");

  await slack.click(IDS.sam, sams, QUEUE_ACTIONS.next);
  await slack.waitFor(() => casesIn(slack.home(IDS.sam))[0] === 20);
  await slack.command(IDS.maya, "/investigate take 20");
  await caughtUp(product, database());
  expect(shownText(slack.home(IDS.sam))).toMatch(/Case 20 .*taken by maya.*Page 2 of 334/);
  expect(shownText(slack.home(IDS.maya))).toMatch(/Yours \(1\) \S+ Case 20 /);

  expect((await slack.command(IDS.outsider, "/investigate list")).text).toContain("There are no cases");
  const list = await slack.command(IDS.sam, "/investigate list");
  expect(casesIn(list)).toEqual([1, 7, 6, 3, 4, 5, 2, 8, 9]);
  await slack.click(IDS.sam, slack.ephemerals(IDS.sam).at(-1)!, QUEUE_ACTIONS.next);
  await slack.waitFor(() => casesIn(slack.ephemerals(IDS.sam).at(-1))[0] === 12);

  const asked = { channels: [IDS.alerts], sizes: { waiting: 15 }, pages: { waiting: 9999 } };
  expect(await product.store.cases.queue(asked)).toMatchObject([{ page: 333, cases: { length: 5 } }]);
});

it("shows an incident as one item, and approves none of it with other cases until all of it is benign", async () => {
  await addCases(database(), 299);
  await addCases(database(), 1, {
    verdict: "malicious",
    title: "Remote shell",
    conclusion: { escalate: true },
  });
  await addCases(database(), 1, { channel: IDS.private });
  await addCases(database(), 4);
  await addCases(database(), 1, { state: "stopped", verdict: null });
  await sql`update cases set state = case when id <= 9 then 'approved' else state end,
    incident_id = case when id <= 301 then 1 when id >= 305 then 305 end`.execute(database().db);
  const product = await startProduct(database(), MODE);
  const { slack } = product;

  const home = await homeOf(product, IDS.sam);
  expect(shownText(home)).toMatch(
    /Needs someone \(3 cases, 2 incidents\) \S+ Incident 1 Remote shell 291 awaiting approval, 9 approved · Malicious, 300 alerts.*Approve all 3/,
  );
  expect([casesIn(home), /Closed|Stopped with/.test(shownText(home))]).toEqual([[302, 303, 304], false]);
  await slack.click(IDS.sam, home, QUEUE_ACTIONS.take);
  await homeOf(product, IDS.sam, "Yours (1 incident)");
  await slack.command(IDS.maya, "/investigate handover");
  expect(shownText(await slack.waitFor(() => slack.ephemerals(IDS.maya)[0]))).toMatch(
    /Open incidents \(2\) Incident 1 Remote shell · Malicious, 301 alerts · taken by sam Incident 305/,
  );

  const shown: [number, number][] = [10, 302, 305].map((id) => [id, 1]);
  await sql`update cases set links = '{"role": "own"}'`.execute(database().db);
  await product.store.inbox.accept("all", {
    kind: "approve_all",
    channel: IDS.alerts,
    user: IDS.maya,
    shown,
  });
  await product.quiet();
  expect(product.whispers(IDS.maya).at(-1)).toMatch(
    /approved 1 of[^]*Skipped 10, 305: Not all of its incident/,
  );
});

it("counts the waiting cases that have no thread, for those who can open the dashboard", async () => {
  await addCases(database(), 2);
  await addCases(database(), 1, { state: "approved" });
  await sql`update cases set channel = null, thread_ts = null`.execute(database().db);
  const product = await startProduct(database(), MODE);
  const said = async (user: string, text: string) => shownText(await product.slack.command(user, text));

  await homeOf(product, IDS.sam, "with no thread: 2 cases");
  expect(await said(IDS.sam, "/investigate list")).toContain("with no thread: 2 cases");
  expect(await said(IDS.guest, "/investigate list")).not.toContain("no thread");
  await product.slack.command(IDS.maya, "/investigate handover");
  const handover = shownText(await product.slack.waitFor(() => product.slack.ephemerals(IDS.maya)[0]));
  expect(handover).toContain("with no thread: 2 cases");
  expect(handover).not.toContain("Nothing to report");
});

it("gives a case one owner, tells the other person, and lets it be given back", async () => {
  const product = await startProduct(database(), MODE, { env: { CASETHREAD_APPROVERS: IDS.maya } });
  const { slack } = product;
  const { root } = await product.concluded();
  const card = () => shownText(product.posts(root, "status")[0]);
  const [mayas, sams] = [await homeOf(product, IDS.maya), await homeOf(product, IDS.sam)];

  // Both press before either is acted on.
  await sql`insert into leases values ('inbox', ${IDS.alerts}, 'another', 'token', 'infinity')
    on conflict (queue, key) do update set holder = 'another', token = 'token', expires_at = 'infinity'`.execute(
    database().db,
  );
  await slack.click(IDS.maya, mayas, QUEUE_ACTIONS.take);
  await slack.click(IDS.sam, sams, QUEUE_ACTIONS.take);
  await sql`delete from leases where holder = 'another'`.execute(database().db);
  await product.until(root, ({ owner }) => owner);
  expect(card()).toContain("Taken by maya");
  expect(product.whispers(IDS.sam)).toEqual(["maya has already taken case 1."]);

  for (const text of ["release", "take it"]) await slack.reply(IDS.sam, root, text);
  await product.quiet();
  expect(product.whispers(IDS.sam).slice(1).join()).toMatch(/Only maya.* or an approver.*already taken/);
  await slack.click(IDS.maya, await homeOf(product, IDS.maya, "Yours"), QUEUE_ACTIONS.release);
  await product.until(root, ({ owner }) => !owner);
  expect(card()).not.toContain("Taken by");

  await slack.reply(IDS.sam, root, "take");
  await slack.reply(IDS.guest, root, "release");
  await slack.reply(IDS.maya, root, "release");
  await product.quiet();
  expect(product.notices(root).slice(2)).toEqual([
    "sam took case 1.",
    "maya released case 1, which sam had taken.",
  ]);
});

it("approves one rule's cases as they were shown, once each, with one message", async () => {
  const receiver = await startReceiver();
  const product = await startProduct(database(), MODE, { env: receiver.env, config: { groupMinutes: 0 } });
  const { slack, store } = product;
  const { db } = database();
  const cases = [];
  for (let nth = 0; nth < 5; nth++) cases.push(await product.concluded());
  const { rule } = cases[0]!.file.alert;
  const alike = async (changes: object) => {
    await addCases(database(), 1, changes);
    await sql`update cases set rule = ${rule} where title = 'Noisy rule'`.execute(db);
  };
  for (const changes of [
    { conclusion: { escalate: true } },
    { conclusion: CONCERN },
    { needs_person: "Ask the user." },
    { verdict: "suspicious" },
    { channel: IDS.private },
    { title: "Another rule" },
  ])
    await alike(changes);

  await slack.click(IDS.maya, await homeOf(product, IDS.maya, "Approve all 5"), QUEUE_ACTIONS.approveAll);
  const modal = await slack.waitFor(() => slack.modal(IDS.maya)?.submit && slack.modal(IDS.maya));
  expect(casesIn(modal)).toEqual([1, 2, 3, 4, 5]);

  await slack.reply(IDS.sam, cases[2]!.root, "reopen");
  await product.until(cases[2]!.root, ({ version, state }) => version === 2 && state === "awaiting_approval");
  await store.writer.change(4, (change) => change.update({ needsPerson: "The employee said no." }));
  await store.writer.change(5, (change) => change.update({ accounts: ["mirela.whitlock@example.com"] }));
  await alike({});
  await product.quiet();
  const before = slack.messages().length;
  await slack.submitView(IDS.maya);
  await product.until(cases[1]!.root, "approved");

  const [told] = product.whispers(IDS.maya);
  expect(told).toMatch(
    /approved 2 of the 5 cases[^]*waiting: 1 case[^]*3: That is version 1[^]*4: [^]*5: .*own account/,
  );

  // A crash before the event is marked as handled has it handled again.
  await sql`update inbox set state = 'pending' where event ->> 'kind' = 'approve_all'`.execute(db);
  await slack.waitFor(() => product.whispers(IDS.maya).length === 2 && receiver.received.length === 2);
  await product.quiet();
  expect(product.whispers(IDS.maya)).toEqual([told, told]);
  expect(slack.messages().slice(before)).toMatchObject([
    { text: expect.stringContaining("maya approved 2 benign cases of one rule: 1, 2.") },
  ]);
  for (const table of ["approvals", "precedents", "webhooks"] as const)
    expect(await db.selectFrom(table).select("case_id").orderBy("id").execute()).toEqual([
      { case_id: 1 },
      { case_id: 2 },
    ]);
  expect(shownText(product.posts(cases[0]!.root, "status")[0])).toContain("approved by maya");
});

it("approves nothing for somebody who may not, or in another channel", async () => {
  await addCases(database(), 1);
  await addCases(database(), 1, { channel: IDS.private });
  const product = await startProduct(database(), MODE);
  for (const [user, id] of [
    [IDS.guest, 1],
    [IDS.sam, 2],
  ] as const)
    await product.store.inbox.accept(user, {
      kind: "approve_all",
      channel: IDS.alerts,
      user,
      shown: [[id, 1]],
    });
  await product.quiet();
  expect(product.whispers(IDS.guest).join()).toContain("guest");
  expect(product.whispers(IDS.sam).join()).toContain("There is no case 2");
  expect(await product.store.cases.list({ states: ["approved"], limit: 9 })).toEqual([]);
});
