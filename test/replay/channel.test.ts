import { expect, it, onTestFinished } from "vitest";
import { silentLogger } from "../../src/domain/logger.js";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { readChannel } from "../../src/slack/past-alerts.js";

it("reads a channel's alerts through pages and a rate limit, and only reads", async () => {
  const slack = await startSlackStandIn({ maxPageSize: 2, events: [] });
  onTestFinished(() => slack.close());
  const old = await slack.postAlert("Too old");
  const first = await slack.postAlert("Alert 1");
  await slack.say(IDS.maya, "Lunch?");
  await slack.postAlert("[RESOLVED] Alert 1");
  await slack.edit(await slack.postAlert("Alert 2"), "[RESOLVED] Alert 2");
  await slack.postAlert({ username: "hook", attachments: [{ title: "Alert 3" }] });
  await slack.react(IDS.maya, first, "x");
  await slack.react(IDS.botUser, first, "red_circle");
  slack.faults.rateLimit("conversations.history", { when: (args) => args.cursor !== undefined });

  const { botToken, appToken, apiUrl } = slack;
  const settings = { botToken, apiUrl, onCall: null, transport: { mode: "socket", appToken } } as const;
  const { alerts, others } = await readChannel(settings, "#alerts", Number(old.ts) * 1000, silentLogger);

  expect(alerts).toMatchObject([
    {
      text: "Alert 1",
      at: Number(first.ts) * 1000,
      reactions: ["x"],
      link: expect.stringContaining(IDS.alerts),
    },
    { text: "[RESOLVED] Alert 2", isEdited: true },
    { text: "Alert 3" },
  ]);
  expect(others).toBe(2);
  expect(slack.calls("conversations.history").map(({ status }) => status)).toEqual([200, 429, 200, 200]);
  expect(new Set(slack.calls().map(({ method }) => method))).toEqual(
    new Set(["auth.test", "users.conversations", "conversations.history"]),
  );
  await expect(readChannel(settings, IDS.general, 0, silentLogger)).rejects.toThrow("/invite");
});
