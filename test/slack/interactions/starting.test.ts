import { describe, expect, it } from "vitest";
import { IDS } from "../../../src/sandbox/slack/index.js";
import { databaseDown, MODES, runApp } from "../running-app.js";

const DM = { id: "D0MAYA", name: "directmessage", isPrivate: true, isExternal: false, isArchived: false };

describe.each(MODES)("starting a case over %s", (mode) => {
  it("opens one on the command's text", async () => {
    const { slack, events } = await runApp(mode);
    const ack = await slack.command(IDS.maya, "/investigate <b> logged in from example.com");
    expect(ack).toMatchObject({ response_type: "ephemeral", text: expect.stringContaining("Opening") });
    expect(events()).toEqual([
      { kind: "start", channel: IDS.alerts, user: IDS.maya, text: "<b> logged in from example.com" },
    ]);
  });

  it.each([
    [IDS.guest, IDS.alerts, "guest"],
    [IDS.lee, IDS.general, "alert channel"],
    [IDS.maya, IDS.general, "/invite"],
    [IDS.maya, IDS.shared, "another organisation"],
    [IDS.maya, DM.id, "direct message"],
  ])("tells %s in %s why not, for the command, the form and the shortcut", async (user, channel, reason) => {
    const { slack, events } = await runApp(mode);
    slack.channels.set(DM.id, { ...DM, members: [IDS.maya] });
    await slack.command(user, "/investigate odd login", channel);
    await slack.command(user, "/investigate", channel);
    await slack.shortcut(user, await slack.say(IDS.maya, "odd login", channel));
    await slack.waitFor(() => slack.ephemerals(user).length === 3);
    expect(slack.ephemerals(user).filter(({ text }) => !text.includes(reason))).toEqual([]);
    expect(slack.modal(user)).toBeUndefined();
    expect(events()).toEqual([]);
  });

  it("says so when the request could not be saved", async () => {
    const { slack, inbox } = await runApp(mode);
    inbox.beforeWrite = databaseDown;
    expect((await slack.command(IDS.maya, "/investigate odd login")).text).toContain("could not save");
  });

  it("opens a case here on a linked message, with the rest as a note", async () => {
    const { slack, events } = await runApp(mode);
    const root = await slack.say(IDS.sam, "morning");
    const reply = await slack.reply(IDS.sam, root, "// odd login on db-1");
    await slack.command(IDS.maya, `/investigate ${slack.permalink(reply)} check the VPN`, IDS.private);
    expect(events()).toEqual([
      {
        kind: "start",
        channel: IDS.private,
        user: IDS.maya,
        text: "// odd login on db-1",
        note: "check the VPN",
        source: { channel: reply.channel, ts: reply.ts },
      },
    ]);
  });

  it("keeps a private channel's message in its own thread when it is linked from elsewhere", async () => {
    const { slack, events } = await runApp(mode);
    const message = await slack.say(IDS.maya, "odd login on hr-1", IDS.private);
    await slack.command(IDS.maya, `/investigate ${slack.permalink(message)}`, IDS.alerts);
    const { channel, ts } = message;
    expect(events()).toEqual([
      { kind: "start_on_message", channel, ts, user: IDS.maya, text: "odd login on hr-1", note: "" },
    ]);
  });

  it("answers alike for a link that cannot be read and one that leads nowhere", async () => {
    const { slack, events } = await runApp(mode);
    const hidden = slack.permalink(await slack.say(IDS.maya, "layoffs", IDS.private));
    const links = [hidden, hidden.replace(IDS.private, "C0NOWHERE"), hidden.replace(IDS.private, IDS.alerts)];
    const acks = await Promise.all(links.map((link) => slack.command(IDS.sam, `/investigate ${link}`)));
    expect(acks.map(({ text }) => text)).toEqual(links.map(() => acks[0]?.text));
    expect(acks[0]?.text).toContain("does not exist");
    expect(slack.calls("conversations.replies").map(({ args }) => args.channel)).not.toContain(IDS.private);
    expect(events()).toEqual([]);
  });

  it("starts on the message that the shortcut was used on", async () => {
    const { slack, events } = await runApp(mode);
    const alert = await slack.postAlert({ attachments: [{ title: "[RESOLVED] Root login" }] }, IDS.private);
    await slack.shortcut(IDS.maya, alert);
    const { channel, ts } = alert;
    expect(events()).toEqual([
      { kind: "resolved", channel, ts, text: "[RESOLVED] Root login" },
      { kind: "start_on_message", channel, ts, user: IDS.maya, text: "[RESOLVED] Root login", note: "" },
    ]);
    expect((await slack.waitFor(() => slack.ephemerals(IDS.maya)[0])).text).toContain("thread");
  });

  it("keeps the form open until its text is saved", async () => {
    const { slack, inbox, events } = await runApp(mode);
    await slack.command(IDS.maya, "/investigate");
    await slack.waitFor(() => slack.modal(IDS.maya));
    expect(await slack.submitView(IDS.maya, { alert: "  " })).toMatchObject({ response_action: "errors" });

    inbox.beforeWrite = databaseDown;
    const refused = await slack.submitView(IDS.maya, { alert: "a &amp; b" });
    expect(refused.errors).toEqual({ alert: expect.stringContaining("could not save") });

    inbox.beforeWrite = async () => undefined;
    await slack.submitView(IDS.maya, { alert: "a &amp; b" });
    expect(slack.modal(IDS.maya)).toBeUndefined();
    expect(events()).toEqual([{ kind: "start", channel: IDS.alerts, user: IDS.maya, text: "a &amp; b" }]);
  });
});
