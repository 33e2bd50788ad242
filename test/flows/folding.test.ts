import { expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { pause } from "../support/scripted-team.js";

const database = useDatabase();

it("shows a folded case as one message that can be decided, with its rounds a press away", async () => {
  const held = pause();
  const product = await startProduct(database(), MODE, { script: { askAll: held.step } });
  const { slack, store, posts, until } = product;
  const root = await slack.postAlert(ALERT);
  await held.reached;
  await product.quiet();
  await store.writer.change(1, (change) => change.update({ folded: "incident" }));
  held.release();
  await until(root, "awaiting_approval");

  const [, card, line, ...rest] = slack.thread(root);
  expect(rest).toEqual([]);
  expect(card?.text).toContain("Awaiting approval");
  expect(line?.metadata?.event_type).toBe("casethread_conclusion");
  expect(line?.text).toMatch(/^🟢 Case 1 · Benign: [^\n]+ · Part of an incident\.$/u);

  async function roundsFor(user: string) {
    await slack.click(user, line!, ACTIONS.rounds);
    return shownText(await slack.waitFor(() => slack.modal(user)));
  }
  expect(await roundsFor(IDS.maya)).toMatch(/Round 1 · Discovery.*Director:.*Critic:/);
  expect(await roundsFor(IDS.guest)).not.toContain("Round 1");

  await slack.react(IDS.maya, line!, "white_check_mark");
  await until(root, "approved");
  expect(product.notices(root)).toEqual([expect.stringContaining("approved version 1")]);
  expect(slack.calls("chat.update").filter(({ args }) => args.ts === line?.ts)).toEqual([]);
  await slack.unreact(IDS.maya, line!, "white_check_mark");
  await until(root, "awaiting_approval");

  await store.writer.change(1, (change) => change.update({ folded: "backlog" }));
  await product.quiet();
  expect(shownText(slack.message(line!))).toMatch(/Approving \(or ✅\).*Details Rounds Evidence$/);
  await slack.click(IDS.maya, line!, ACTIONS.reject);
  await until(root, "rejected");
  expect(posts(root, "round")).toEqual([]);

  await slack.reply(IDS.maya, root, "Nobody looked at the other host.");
  const file = await until(root, ({ conclusions }) => conclusions.length === 2);
  expect(posts(root, "round").map(({ metadata }) => metadata?.event_payload.round)).toEqual(
    file.rounds.map(({ number }) => number),
  );
  expect(slack.files()).toHaveLength(2);
  expect(shownText(slack.message(line!))).not.toContain("Rounds");
});
