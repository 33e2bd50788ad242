import { describe, expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { MODE, startProduct } from "../support/product.js";
import { pause } from "../support/scripted-team.js";

const database = useDatabase();

describe(`commands over ${MODE}`, () => {
  it("does what was meant or gives a private hint, and opens no case", async () => {
    const held = pause();
    const product = await startProduct(database(), MODE, { script: { review: held.step } });
    const { slack } = product;
    const slash = async (text: string) => (await slack.command(IDS.maya, `/investigate ${text}`)).text;
    const root = await slack.postAlert(ALERT);
    await held.reached;

    expect(await slash("list all")).toContain("Case 1");
    expect(await slash("lsit")).toContain('Did you mean "/investigate list"');
    expect(await slash("approve 71")).toContain("There is no case 71");
    expect(await slash("approve 1")).toContain("had not been posted");
    const said = await slack.say(IDS.sam, "@casethread help");
    await slack.say(IDS.sam, "@casethread stpo 1");
    await slack.reply(IDS.sam, said, "@casethread list");
    await slack.reply(IDS.sam, root, "verdict bengin our test");
    await slack.reply(IDS.sam, root, "verdcit benign our test");
    await product.quiet();
    expect(product.whispers(IDS.sam)).toEqual(
      [
        "ask &lt;question&gt;",
        "stop 1",
        '"/investigate list"',
        "Did you mean benign?",
        "verdict benign our test",
      ].map((text) => expect.stringContaining(text)),
    );

    await slash("stop 1");
    expect(await product.until(root, "stopped")).toMatchObject({ replies: [] });
    held.release();
    expect(await slash("stop 1")).toContain("not running");
    await slack.say(IDS.sam, "@casethread reopen 1");
    await product.until(root, "awaiting_approval");
    expect(await product.store.cases.list({ limit: 9 })).toHaveLength(1);
    expect(await slash("list of odd logins")).toContain("Opening a case");
  });

  it("approves by number only a version that the person could see, and hides a private case", async () => {
    const product = await startProduct(database(), MODE, { env: { CASETHREAD_APPROVERS: IDS.maya } });
    const { slack } = product;
    const slash = async (text: string, user: string = IDS.maya) =>
      (await slack.command(user, `/investigate ${text}`)).text;
    const root = await slack.postAlert(ALERT, IDS.private);
    await slack.shortcut(IDS.maya, root);
    await product.until(root, "awaiting_approval");

    await slash("approve 1", IDS.sam);
    await slack.say(IDS.sam, "@casethread ask case 1 who ran it?");
    await product.quiet();
    const hidden = "There is no case 1 in the channels that you can read.";
    expect(product.whispers(IDS.sam)).toEqual([hidden, hidden]);

    await slash("approve 1");
    await product.until(root, "approved");
    await slack.reply(IDS.maya, root, "Reopen is not needed here");
    expect(await product.until(root, ({ replies }) => replies[0]?.read)).toMatchObject({ state: "approved" });
    await slash("reopen 1");
    await product.until(root, ({ conclusions }) => conclusions.length === 2);
    expect(await slash("approve 1")).toContain('add "v2"');
    await slack.say(IDS.maya, "@casethread approve 1");
    await product.quiet();
    expect(product.whispers(IDS.maya).at(-1)).toContain('add "v2"');
    await slack.reply(IDS.maya, root, "approve");
    expect((await product.until(root, "approved")).approvals.map(({ version }) => version)).toEqual([1, 2]);
  });

  it("explains a reaction on the alert, lets a cross be taken back, and waits for the rejecter's reason", async () => {
    const product = await startProduct(database(), MODE);
    const { slack } = product;
    const { root, conclusion } = await product.concluded();
    for (const user of [IDS.maya, IDS.guest]) await slack.react(user, root, "white_check_mark");
    await product.quiet();
    expect(slack.ephemerals().map(({ text }) => text)).toEqual([
      expect.stringMatching(/approves nothing.*approve 1/),
    ]);

    await slack.react(IDS.maya, conclusion, "x");
    await slack.unreact(IDS.maya, conclusion, "x");
    await product.until(root, ({ approvals }) => approvals[0]?.withdrawnAt);
    expect(product.notices(root).at(-1)).toContain("took back the rejection");

    await slack.react(IDS.maya, conclusion, "x");
    await slack.reply(IDS.sam, root, "ok");
    await slack.reply(IDS.sam, root, "I think it is fine");
    await slack.reply(IDS.maya, root, "ok");
    expect(await product.until(root, ({ replies }) => replies.length === 3)).toMatchObject({
      state: "rejected",
      needsPerson: null,
    });
    await slack.reply(IDS.maya, root, "backups run at four");
    await product.until(root, ({ conclusions }) => conclusions.length === 2);
    await slack.unreact(IDS.maya, conclusion, "x");
    await product.quiet();
    expect(product.whispers(IDS.maya).at(-1)).toContain("has moved on");
  });

  it("opens no second case for a link to an alert, its repeat, its thread, or a message linked before", async () => {
    const product = await startProduct(database(), MODE);
    const { slack } = product;
    const { root, conclusion } = await product.concluded();
    const [repeat, plain] = [await slack.postAlert(ALERT), await slack.say(IDS.sam, ALERT)];
    const link = async (message: typeof root, note = "") =>
      (await slack.command(IDS.maya, `/investigate ${slack.permalink(message)} ${note}`)).text;
    await link(plain);
    await product.quiet();

    for (const message of [root, repeat, conclusion])
      expect(await link(message)).toMatch(/already has a case[^]*Case 1/);
    expect(await link(plain)).toMatch(/already has a case[^]*Case 2/);
    await slack.shortcut(IDS.maya, plain);
    await link(root, "check the VPN");
    await product.until(root, ({ replies }) => replies[0]?.text === "check the VPN");
    expect(await product.store.cases.list({ limit: 9 })).toHaveLength(2);
  });
});
