import { expect, it } from "vitest";
import { reportJson } from "../../src/report/json.js";
import { IDS, type MessageRef } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { useDatabase } from "../support/database.js";
import { addLines, ALERT, exec } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { final, pause, type Call, type Script } from "../support/scripted-team.js";
import type { Setup } from "../support/setup.js";

const database = useDatabase();
/** CASETHREAD_TEST_STORM=300 gives the storm its full size. */
const STORM = Number(process.env.CASETHREAD_TEST_STORM ?? 12);

const onHost = (n: number, more = "Source IP: 203.0.113.77") =>
  `[High] Remote shell opened\nTime: 2026-03-04T02:00:05Z\nHost: app-${n}\n${more}`;
const malicious: Script = {
  finalise: (call) =>
    final(call, {}, call.prompt.includes("[High] Remote shell opened\n") ? { verdict: "malicious" } : {}),
};

async function start(setup: Setup) {
  const config = { incidentMinutes: 120, ...setup.config };
  const product = await startProduct(database(), MODE, { ...setup, config });
  const { slack } = product;
  const summaries = () =>
    slack.messages().filter(({ metadata }) => metadata?.event_type === "casethread_incident");
  return {
    ...product,
    summaries,
    settled: () => product.quiet(["investigate"], 170_000),
    mentions: () =>
      slack.calls("chat.postMessage").filter(({ args }) => String(args.text).includes("<!subteam")),
    states: async () => (await product.store.cases.list({ limit: 999 })).reverse().map(({ state }) => state),
    send: async (text: string, channel?: string) => {
      const root = await slack.postAlert(text, channel);
      await product.until(root, "awaiting_approval");
      return root;
    },
  };
}

it("makes of one intruder's storm one ping, one summary, a line each and one approval", async () => {
  // The first three conclude only once the storm is in, so that one batch takes in all of it.
  const held = pause(malicious.finalise);
  const finalise = (call: Call) => held.step({ ...call, nth: 1 });
  const product = await start({ script: { finalise }, config: { budgets: { reopens: 1 } } });
  const { slack, settled, read } = product;
  const roots: MessageRef[] = [];
  for (let n = 1; n <= 3; n++) roots.push(await slack.postAlert(onHost(n)));
  await slack.waitFor(() => product.callsOf("finalise").length === 3);
  for (let n = 4; n <= STORM; n++) roots.push(await slack.postAlert(onHost(n)));
  await product.quiet([], 170_000);
  held.release();
  await settled();

  const last = roots.at(-1)!;
  const [summary, ...more] = product.summaries();
  expect([summary?.thread_ts, more, product.mentions().length]).toEqual([roots[0]!.ts, [], 1]);
  expect(shownText(summary)).toMatch(
    new RegExp(
      `malicious, ${STORM} alerts.*203.*Timeline.*version 2 of case 1; version 1 of cases 2–${STORM}`,
    ),
  );
  expect(roots.slice(3).map((root) => slack.thread(root).length - 1)).toEqual(roots.slice(3).map(() => 1));
  expect(shownText(slack.thread(last)[1])).toMatch(
    /Part of incident 1: it shares the address 203.*Open incident 1/,
  );
  expect(await read(last)).toMatchObject({ verdict: "inconclusive", modelCalls: [] });
  expect(slack.messages().length - STORM).toBeLessThanOrEqual(STORM + 20);
  expect(product.calls.length).toBeLessThanOrEqual(4 * 11);
  expect(product.callsOf("askEach")[0]?.prompt).toMatch(
    /<siblings-[^]*The nightly backup job[^]*Case \d+ \(inconclusive\)/,
  );
  expect(reportJson((await read(last))!, []).incident).toEqual({
    id: 1,
    caseIds: roots.map((_, n) => n + 1),
  });

  const before = slack.messages().length;
  await slack.click(IDS.guest, summary!, ACTIONS.approveIncident);
  await slack.click(IDS.maya, summary!, ACTIONS.approveIncident);
  await product.until(last, "approved");
  await settled();
  expect(new Set(await product.states())).toEqual(new Set(["approved"]));
  expect(slack.messages().slice(before)).toMatchObject([
    { text: expect.stringContaining("maya approved incident 1") },
    { text: expect.stringContaining("Checklist: 0 of 1 step done"), thread_ts: roots[0]!.ts },
  ]);

  // A reply gets a follower the team, and the batch has not used up the first case's one reopening.
  await slack.reply(IDS.sam, last, "This host holds the payroll.");
  await slack.reply(IDS.sam, roots[0]!, "reopen");
  expect(await product.until(last, ({ conclusions }) => conclusions.length === 2)).toMatchObject({
    verdict: "malicious",
    folded: null,
  });
  await product.until(roots[0]!, ({ conclusions }) => conclusions.length === 3);
  expect(product.mentions()).toHaveLength(1);
  await product.send(
    onHost(999).replace("High] Remote shell opened", "Critical] Worse\n[High] Remote shell opened"),
  );
  expect(product.mentions()).toHaveLength(2);
});

it("gives every member of a benign incident its own look, and warns them when it is benign no longer", async () => {
  const product = await start({ script: malicious, config: { groupMinutes: 0 } });
  const roots = await Promise.all([1, 2, 3, 4].map(() => product.slack.postAlert(ALERT)));
  await product.settled();
  for (const root of roots) {
    expect(await product.read(root)).toMatchObject({
      state: "awaiting_approval",
      verdict: "benign",
      incidentId: 1,
    });
    expect(product.posts(root, "round")).toHaveLength(1);
  }
  await product.send(onHost(1, "").replace("app-1", "DB-1.corp.example"));
  await product.settled();
  expect(shownText(product.posts(roots[1]!, "conclusion")[0])).toContain(
    "benign, but incident 1 is malicious",
  );
});

it("knows an office from logs that start just before the alerts, and an intruder with a few accounts", async () => {
  const product = await start({ script: null });
  const used = (ip: string, ...names: string[]) =>
    names.map((name) => exec("04:30:00", `pc-${name}`, 9, 1, "ls", { user: { name }, source: { ip } }));
  const [office, intruder] = ["198.51.100.20", "203.0.113.77"];
  const lines = [...used(office, "ann", "bob", "cat", "dan", "eve"), ...used(intruder, "fay", "gus", "hal")];
  await addLines(product.logs.processes, ...lines);
  for (const [name, ip] of Object.entries({ dan: office, eve: office, fay: intruder, gus: intruder }))
    await product.send(`Odd sign-in\nTime: 2026-03-04T05:00:00Z\nUser: ${name}\nIP: ${ip}`);
  const cases = await product.store.cases.list({ limit: 9 });
  expect(cases.map(({ incidentId }) => incidentId)).toEqual([3, 3, null, null]);
});

it("links by the record, not by the office's address, and covers only the summary that was in view", async () => {
  const product = await start({
    script: null,
    env: { CASETHREAD_ALERT_CHANNELS: "alerts,security-private" },
  });
  const { slack, send, settled, read } = product;
  const from = (name: string, ip: string) => ({ user: { name }, source: { ip } });
  await addLines(
    product.logs.processes,
    ...["ann", "bob", "cat"].map((name, n) =>
      exec("00:30:00", `pc-${n}`, 9, 1, "ls", from(name, "198.51.100.20")),
    ),
    ...[1, 2, 3].map((n) =>
      exec("05:00:00", `app-${n}`, 50 + n, 1, "nc -l 99", from("amara.schneider", "10.0.0.1")),
    ),
  );
  const listening = (n: number) =>
    `Listener started\nTime: 2026-03-04T05:00:00Z\nHost: app-${n}\nCommand: nc -l 99`;
  const atOffice = (name: string) =>
    `Odd sign-in\nTime: 2026-03-04T05:00:00Z\nUser: ${name}\nIP: 198.51.100.20`;
  const [one, two] = [await send(listening(1)), await send(listening(2))];
  const [dan] = [await send(atOffice("dan")), await send(atOffice("eve"))];
  await settled();
  const incidents = async () =>
    (await product.store.cases.list({ limit: 9 })).reverse().map((each) => each.incidentId);
  expect(await incidents()).toEqual([1, 1, null, null]);
  expect(shownText(product.posts(two, "status")[0])).toContain(
    "it shares the account amara.schneider with case 1",
  );

  const summary = product.summaries()[0]!;
  await slack.react(IDS.sam, summary, "+1");
  await settled();
  expect(product.whispers(IDS.sam).join()).toContain("Case 2 is about your own account");

  // A third member has joined, but Slack does not show that until after Maya has reacted.
  slack.faults.fail("chat.update", { status: 500, times: Infinity, when: ({ ts }) => ts === summary.ts });
  const three = await slack.postAlert(listening(3));
  await slack.waitFor(async () => (await read(one))?.summary?.covers.length === 3);
  await slack.react(IDS.maya, summary, "white_check_mark");
  slack.faults.clear();
  await product.until(two, "approved");
  expect((await read(three))?.state).toBe("awaiting_approval");
  expect(product.whispers(IDS.maya).join()).toMatch(/Not approved: case 5\..*joined or changed later/);
  await slack.unreact(IDS.maya, summary, "white_check_mark");
  await product.until(two, "awaiting_approval");

  const hidden = await send(listening(1), IDS.private);
  await slack.reply(IDS.sam, dan, "merge 6");
  await slack.reply(IDS.maya, hidden, "merge 1");
  await slack.reply(IDS.maya, dan, "merge 2");
  await slack.reply(IDS.maya, three, "split");
  await settled();
  await slack.reply(IDS.maya, three, "reopen");
  await product.until(three, ({ conclusions }) => conclusions.length === 2);
  expect(await incidents()).toEqual([1, 1, 1, null, null, null]);
  expect(product.whispers(IDS.sam).at(-1)).toContain("There is no case 6 with the same readers");
  expect(product.notices(dan)).toEqual(["maya merged this case with case 2, in incident 1."]);
  expect(product.notices(one)).toContain("maya split case 5 from this incident.");
  expect(shownText(slack.message(summary))).toMatch(/3 alerts.*a merge by maya/);
});
