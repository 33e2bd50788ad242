// Slack delivers an event again a minute after a failure, so an alert can arrive after the replies to it.
import { describe, expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { startProduct } from "../support/product.js";
import { pause } from "../support/scripted-team.js";

const database = useDatabase();

async function withLateAlert({ isRepeat = false } = {}) {
  const product = await startProduct(database(), "socket", { script: { askAll: pause().step } });
  const { slack, quiet } = product;
  if (isRepeat) await slack.postAlert(ALERT);
  const stopLosing = slack.faults.loseEvents();
  const root = await slack.postAlert(ALERT);
  stopLosing();

  async function afterReplies(...texts: string[]) {
    for (const text of texts) await slack.reply(IDS.maya, root, text);
    await quiet();
    await slack.faults.redeliver(root);
    await quiet();
    return (await product.read(root))?.replies.map(({ text }) => text);
  }
  return { ...product, afterReplies };
}

describe("replies that come before their alert", () => {
  it("reach its case, in order", async () => {
    const { afterReplies } = await withLateAlert();
    expect(await afterReplies("That was me.", "Or Sam.")).toEqual(["That was me.", "Or Sam."]);
  });

  it("are pointed to the first case if the alert is a repeat", async () => {
    const { afterReplies, whispers } = await withLateAlert({ isRepeat: true });
    await afterReplies("That was me.");
    expect(whispers(IDS.maya)).toEqual([expect.stringContaining("Reply in the thread of case 1")]);
  });

  it.each([false, true])("count once if one of them started a case (a repeat: %s)", async (isRepeat) => {
    const { afterReplies } = await withLateAlert({ isRepeat });
    expect(await afterReplies("@casethread investigate", "That was me.")).toEqual(["That was me."]);
  });
});
