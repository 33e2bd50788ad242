import { expect, it } from "vitest";
import { readCommand } from "../../src/domain/read-command.js";
import { reportJson } from "../../src/report/json.js";
import { IDS, type MessageRef } from "../../src/sandbox/slack/index.js";
import { checklistMessage, STEP_ACTION } from "../../src/slack/blocks/checklist.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { aCase, MAYA } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { final } from "../support/scripted-team.js";

const database = useDatabase();
const CHECK = "white_check_mark";

async function start(steps: (prompt: string) => string[]) {
  const product = await startProduct(database(), MODE, {
    config: { groupMinutes: 0 },
    env: { CASETHREAD_APPROVERS: IDS.maya },
    script: { finalise: (call) => final(call, {}, { verdict: "malicious", nextSteps: steps(call.prompt) }) },
  });
  const { slack } = product;
  const lists = () =>
    slack.messages().filter(({ metadata }) => metadata?.event_type === "casethread_checklist");
  return {
    ...product,
    lists,
    /** Until its incident is refreshed, a thread may show the list of one case alone. */
    shows: async (words: string, nth = 0) => {
      await product.quiet();
      expect(shownText(lists()[nth])).toContain(words);
      return lists()[nth]!;
    },
    told: (user: string, words: string) => slack.waitFor(() => product.whispers(user).join().includes(words)),
    finals: () => slack.files().filter(({ name }) => name.includes("-final-")),
    async home(user: string, words: string) {
      await slack.openHome(user);
      await slack.waitFor(() => shownText(slack.home(user)).includes(words));
      return shownText(slack.home(user));
    },
    say: (user: string, root: MessageRef, text: string) =>
      slack.reply(user, root, text).then(() => product.quiet()),
  };
}

it("keeps a malicious case open until its steps are done, through a reopening, and then reports", async () => {
  let steps = ["End the sessions.", "Block https://evil.example/x <!channel>.", "Tell Legal."];
  const product = await start(() => steps);
  const { slack, say, shows, told, lists, finals } = product;
  const { root, conclusion } = await product.concluded();
  expect(shownText(conclusion)).toContain("starts a checklist. The case closes once that is done.");
  await say(IDS.maya, root, "close");
  await told(IDS.maya, 'awaits approval. Did you mean "approve"?');

  await slack.click(IDS.maya, conclusion, ACTIONS.approve);
  const list = await shows("0 of 3 steps done");
  expect(JSON.stringify(list)).not.toMatch(/https:\/\/evil|<!channel>/);
  for (const user of [IDS.guest, IDS.sam]) await slack.click(user, list, `${STEP_ACTION}1`);
  expect(shownText(await shows("1 of 3 steps done"))).toMatch(/☑ 1\. End the sessions\. · Done by sam, 20/);
  await say(IDS.sam, root, "done 2, 9");
  await told(IDS.sam, "There is no step 9");
  await say(IDS.sam, root, "close");
  await told(IDS.sam, "Only an approver");

  expect(await product.home(IDS.maya, "Yours (1)")).toContain("1 of 3 steps done · owned by maya");
  expect(await product.home(IDS.sam, "Steps left (1)")).not.toContain("Closed");
  await say(IDS.sam, root, "take");
  await slack.command(IDS.maya, "/investigate handover");
  await slack.waitFor(() =>
    /Steps left \(1\) Case 1 .*1 of 3 steps done · owned by sam/.test(
      shownText(slack.ephemerals(IDS.maya).at(-1)),
    ),
  );

  steps = ["Wipe db-1.", "end the sessions", "Tell Legal."];
  await slack.reply(IDS.sam, root, "reopen");
  await product.until(root, ({ conclusions }) => conclusions.length === 2);
  await shows("This checklist has ended");
  await say(IDS.maya, root, "approve");
  await shows("☑ 2. end the sessions · Done by sam");
  const stale = { kind: "step_button", channel: root.channel, threadTs: root.ts, user: IDS.sam } as const;
  await product.store.inbox.accept("stale", { ...stale, caseId: 1, press: "done", step: "1.1.2" });
  await told(IDS.sam, "That step has changed");

  await slack.command(IDS.sam, "/investigate skip 1 3 nothing personal was taken");
  await shows("Skipped by sam");
  expect(finals()).toEqual([]);
  await say(IDS.maya, root, "close");
  await say(IDS.maya, root, "close");
  await product.restart();
  await product.home(IDS.sam, "Closed in the last");
  expect([lists().length, finals().length]).toEqual([1, 1]);
  expect(finals()[0]!.content).toMatch(
    /^# Case 1, final report[^]*## What happened[^]*malicious[^]*## Timeline[^]*## What was done[^]*Wipe db-1\. · Not done\. Closed by maya[^]*Done by sam[^]*nothing personal was taken[^]*sam, .*: Reopened[^]*## Approvals[^]*Version 1 approved by maya.*no longer stands[^]*Version 2 approved by maya/,
  );
  const { state, checklist, journal } = reportJson((await product.read(root))!, []);
  expect([state, checklist?.owner.name, checklist?.steps.map(({ mark }) => mark?.as)]).toEqual([
    "approved",
    "sam",
    ["not done", "done", "skipped"],
  ]);
  expect(journal).toContainEqual(
    expect.objectContaining({
      text: "Marked step 1 of version 1 as done.",
      author: { id: IDS.sam, name: "sam" },
    }),
  );

  await slack.click(IDS.sam, lists()[0]!, `${STEP_ACTION}2`);
  await product.home(IDS.sam, "Yours (1)");
});

it.each(["a case", "an incident"])(
  "ends the checklist of %s when its approval is taken back, and keeps the marks for the next",
  async (what) => {
    const product = await start(() => ["End the sessions.", "Tell Legal."]);
    const { slack, say, shows, told, lists, finals } = product;
    const { root, conclusion } = await product.concluded();
    let approved: MessageRef = conclusion;
    if (what === "an incident") {
      await say(IDS.maya, (await product.concluded(`${ALERT}\nUser: dan`)).root, "merge 1");
      approved = await slack.waitFor(() =>
        slack.thread(root).find(({ text }) => text.includes("covers version")),
      );
    }
    await slack.react(IDS.maya, approved, CHECK);
    await slack.click(IDS.sam, await shows("0 of 2 steps done"), `${STEP_ACTION}1`);
    await shows("1 of 2 steps done");

    await slack.unreact(IDS.maya, approved, CHECK);
    expect(JSON.stringify(await shows("This checklist has ended"))).not.toContain(STEP_ACTION);
    await say(IDS.sam, root, "done 2");
    await told(IDS.sam, "Case 1 has no checklist");
    expect(await product.home(IDS.sam, "Needs someone")).not.toContain("Steps left");
    expect(reportJson((await product.read(root))!, []).checklist).toBeNull();

    await slack.react(IDS.maya, approved, CHECK);
    await shows(`☑ 1. End the sessions.${what === "a case" ? "" : " (cases 1, 2)"} · Done by sam`);
    expect(finals()).toEqual([]);
    await say(IDS.sam, root, "done 2");
    await slack.waitFor(() => finals().length);
    expect([lists().length, finals().length]).toEqual([1, 1]);
    expect(finals()[0]!.content).toMatch(/approved by maya.*no longer stands[^]*approved by maya/);
  },
);

it("gives an incident one checklist, which a case's subject cannot tick, and one final report", async () => {
  const product = await start((prompt) => [
    "Block the address.",
    `Wipe ${prompt.includes("User: sam") ? "the laptop" : "db-1"}.`,
  ]);
  const { slack, say, shows, told, lists, finals } = product;
  const first = (await product.concluded()).root;
  const second = (await product.concluded(`${ALERT}\nUser: sam`)).root;
  await say(IDS.maya, second, "merge 1");
  const summary = await slack.waitFor(() =>
    slack.thread(first).find(({ text }) => text.includes("covers version")),
  );
  await slack.click(IDS.maya, summary, ACTIONS.approveIncident);
  expect(shownText(await shows("0 of 3 steps done"))).toContain("1. Block the address. (cases 1, 2)");

  await say(IDS.sam, first, "done 1");
  await told(IDS.sam, "Case 2 is about your own account");
  await say(IDS.sam, first, "done 2");
  await say(IDS.maya, second, "done 1");
  await shows("2 of 3 steps done");
  expect(await product.home(IDS.sam, "Steps left (1 incident)")).toContain(
    "2 of 3 steps done · owned by maya",
  );
  expect(finals()).toEqual([]);

  await slack.click(IDS.maya, lists()[0]!, `${STEP_ACTION}3`);
  await slack.waitFor(() => finals().length);
  await say(IDS.maya, first, "take");
  expect([lists().map(({ thread_ts }) => thread_ts), finals().length]).toEqual([[first.ts], 1]);
  expect(JSON.stringify(slack.thread(first))).toContain("incident-1-final-");
  expect(finals()[0]!.content).toMatch(
    /^# Incident 1, final report[^]*Case 2, .*malicious[^]*## Timeline[^]*Wipe the laptop\. \(case 2\) · Done by maya[^]*Version 1 approved by maya/,
  );

  // Each side takes its own steps with it.
  await say(IDS.maya, second, "split");
  expect(shownText(await shows("Wipe the laptop", 1))).toContain("2 of 2 steps done");
});

it("shows every step of a long list within Slack's limits, and of a huge one those that are left", () => {
  const shown = (length: number) => {
    const mark = { as: "done", by: MAYA, at: "2026-03-04T09:00:00Z", note: "" } as const;
    const steps = Array.from({ length }, (_, n) => ({
      text: `Step ${n} ${"word ".repeat(200)}`,
      mark: n < length - 2 ? mark : null,
    }));
    const file = aCase({ state: "approved" });
    const checklist = { version: 1, approvedBy: MAYA, at: mark.at, steps };
    return shownText(checklistMessage({ ...file, links: { ...file.links, checklist } }));
  };
  expect(shown(20).match(/[☑☐] \d+/g)).toHaveLength(20);
  expect(shown(200)).toMatch(/☐ 199\..*☐ 200\..*Done 199 Done 200/);
});

it.each([
  ["done 2", "thread", { name: "done", steps: [2], caseId: null }],
  ["Done with steps 1, #2 and 3: IT did it", "thread", { steps: [1, 2, 3], text: "IT did it" }],
  ["undo #2.", "thread", { name: "undo", steps: [2], caseId: null }],
  ["skip 2 3 hosts are gone", "thread", { name: "skip", steps: [2], text: "3 hosts are gone" }],
  ["done 41 2", "channel", { steps: [2], caseId: 41 }],
  ["done 41", "channel", { name: "hint" }],
  ["done", "thread", { name: "hint" }],
  ["skip 2", "thread", { name: "hint" }],
  ["dnoe 2", "thread", { name: "hint" }],
  ["done 2 hours ago", "thread", null],
  ["done 2?", "thread", null],
  ["skip the proxy logs", "thread", null],
  ["node 7 is mining", "channel", null],
] as const)("reads %j in a %s", (text, place, command) => {
  expect({ command: readCommand(text, place) }).toMatchObject({ command });
});
