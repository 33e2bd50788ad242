import type { App } from "@slack/bolt";
import { describe, expect, it } from "vitest";
import { IDS } from "../../../src/sandbox/slack/index.js";
import { button, MODES, outcome, plain, section, startApi, startBolt } from "./support.js";

const channel = IDS.alerts;

interface Seen {
  event: { type: string; subtype?: string };
  id: string;
  retry: number;
}

function watch(app: App): Seen[] {
  const seen: Seen[] = [];
  app.event(/./, async ({ event, body, context }) => {
    seen.push({ event, id: body.event_id, retry: Number(context.retryNum ?? 0) });
  });
  return seen;
}

const kinds = (seen: Seen[]) => seen.map(({ event }) => event.subtype ?? event.type).sort();

const form = {
  type: "modal" as const,
  callback_id: "form",
  title: plain("Form"),
  submit: plain("Go"),
  blocks: [
    {
      type: "input",
      block_id: "what",
      label: plain("What"),
      element: { type: "plain_text_input", action_id: "t" },
    },
  ],
};

describe.each(MODES)("a Bolt app over %s", (mode) => {
  it("gets message, app_mention and the root's message_changed for one reply", async () => {
    const { slack, app } = await startBolt(mode);
    const seen = watch(app);
    const root = await slack.postAlert({ username: "Falco", text: "alert" });
    expect(await slack.reply(IDS.maya, root, "@casethread look")).toMatchObject({ acked: true });
    await slack.waitFor(() => seen.length === 4);
    expect(kinds(seen)).toEqual(["app_mention", "bot_message", "message", "message_changed"]);
  });

  it("hears its own posts, edits and reactions", async () => {
    const { slack, app } = await startBolt(mode);
    const seen = watch(app);
    const { ts = "" } = await app.client.chat.postMessage({ channel, text: "a" });
    await app.client.chat.update({ channel, ts, text: "b" });
    await app.client.reactions.add({ channel, timestamp: ts, name: "eyes" });
    await slack.waitFor(() => seen.length === 3);
    expect(kinds(seen)).toEqual(["message", "message_changed", "reaction_added"]);
  });

  it("hears nothing from other channels, or without the subscription and its scope", async () => {
    const { slack } = await startBolt(mode, {
      events: ["message.channels", "message.groups"],
      scopes: ["channels:history", "reactions:read"],
    });
    const heard = await slack.say(IDS.maya, "a");
    const unheard = [
      await slack.say(IDS.maya, "a", IDS.general),
      await slack.say(IDS.maya, "a", IDS.private),
      await slack.react(IDS.maya, heard, "+1"),
    ];
    expect([heard, ...unheard].map(({ eventIds }) => eventIds.length)).toEqual([1, 0, 0, 0]);
  });

  it("sees a deleted reply go, and a deleted root turn into a tombstone", async () => {
    const { slack } = await startBolt(mode);
    const root = await slack.say(IDS.maya, "root");
    const reply = await slack.reply(IDS.sam, root, "reply");
    await slack.delete(root);
    await slack.delete(reply);
    expect(slack.deliveries().slice(-2)).toMatchObject([
      { payload: { event: { subtype: "message_changed", message: { subtype: "tombstone", ts: root.ts } } } },
      { payload: { event: { subtype: "message_deleted", deleted_ts: reply.ts } } },
    ]);
  });

  it("gets a redelivery as a retry with the same id", async () => {
    const { slack, app } = await startBolt(mode);
    const seen = watch(app);
    const sent = await slack.postAlert("a");
    await slack.faults.redeliver(sent);
    await slack.waitFor(() => seen.length === 2);
    expect(seen.map(({ id, retry }) => [id, retry])).toEqual(
      [0, 1].map((retry) => [sent.eventIds[0], retry]),
    );
  });

  it("is sent an event again until it acknowledges", async () => {
    const { slack, app } = await startBolt(mode, { ackTimeoutMs: 300, retryDelaysMs: Array(30).fill(0) });
    const processEvent = app.processEvent.bind(app);
    app.processEvent = async (event) => {
      if (Number(event.retryNum ?? 0) < 2) throw new Error("The database is down.");
      await processEvent(event);
    };
    expect(await slack.postAlert("a")).toMatchObject({ acked: true });
    expect(slack.deliveries()[0]?.attempts).toBeGreaterThan(2);
  });

  it("answers a command in the ack and five times through its response_url", async () => {
    const { slack, app } = await startBolt(mode);
    app.command("/investigate", async ({ command, ack, respond }) => {
      await ack(`got ${command.text}`);
      for (let use = 1; use <= 6; use++) await respond(`use ${use}`);
    });
    const ack = await slack.command(IDS.sam, "/investigate @maya & co", IDS.general);
    expect(ack.text).toBe("got <@U0MAYA|maya> &amp; co");
    await slack.waitFor(() => slack.calls("response_url").some(({ error }) => error === "used_url"));
    expect(slack.ephemerals(IDS.sam)).toHaveLength(6);
    await expect(slack.command(IDS.sam, "/other")).rejects.toThrow("not a valid command");
  });

  it("opens a form from a button and takes its submission", async () => {
    const { slack, app } = await startBolt(mode);
    app.action({ type: "block_actions", action_id: "open" }, async ({ ack, body, client }) => {
      if ("trigger_id" in body) await client.views.open({ trigger_id: body.trigger_id, view: form });
      await ack();
    });
    app.view("form", async ({ ack, view }) => {
      if (view.state.values.what?.t?.value === "good") await ack();
      else await ack({ response_action: "errors", errors: { what: "No." } });
    });
    const blocks = [{ type: "actions", elements: [button("open")] }];
    const { ts = "" } = await app.client.chat.postMessage({ channel, text: "t", blocks });
    await expect(slack.click(IDS.maya, { channel, ts }, "absent")).rejects.toThrow("button_not_found");
    await slack.click(IDS.maya, { channel, ts }, "open");

    const trigger_id = String(slack.calls("views.open")[0]?.args.trigger_id);
    expect(await outcome(app.client.views.open({ trigger_id, view: form }))).toBe("exchanged_trigger_id");
    expect((await slack.submitView(IDS.maya)).errors).toEqual({
      what: "Please complete this required field.",
    });
    expect((await slack.submitView(IDS.maya, { what: "bad" })).errors).toEqual({ what: "No." });
    await slack.submitView(IDS.maya, { what: "good" });
    expect(slack.modal(IDS.maya)).toBeUndefined();
  });

  it("runs a message shortcut and publishes a Home tab", async () => {
    const { slack, app } = await startBolt(mode);
    const texts: unknown[] = [];
    app.shortcut(/./, async ({ shortcut, ack }) => {
      if (shortcut.type === "message_action") texts.push(shortcut.message.text);
      await ack();
    });
    app.event("app_home_opened", async ({ event, client }) => {
      await client.views.publish({ user_id: event.user, view: { type: "home", blocks: [section("Hello")] } });
    });
    await slack.shortcut(IDS.sam, await slack.postAlert("alert"));
    await slack.openHome(IDS.sam);
    expect((await slack.waitFor(() => slack.home(IDS.sam))).blocks).toEqual([section("Hello")]);
    expect([texts, slack.home(IDS.maya)]).toEqual([["alert"], undefined]);
  });

  it("takes a press in a direct or ephemeral message from its reader alone", async () => {
    const { slack, app } = await startBolt(mode);
    slack.reinstall({ messagesTab: true });
    app.action("done", async ({ ack, respond }) => {
      await respond({ delete_original: true });
      await ack();
    });
    const url = "https://example.com/";
    const content = { text: "t", blocks: [{ type: "actions", elements: [{ ...button("done"), url }] }] };
    await app.client.chat.postMessage({ channel: IDS.sam, ...content });
    await app.client.chat.postEphemeral({ channel, user: IDS.sam, ...content });
    const shown = () => [...slack.directMessages(IDS.sam), ...slack.ephemerals(IDS.sam)];
    expect(shown().map((message) => slack.button(IDS.sam, message, "done").url)).toEqual([url, url]);
    for (const message of shown()) {
      await expect(slack.click(IDS.maya, message, "done")).rejects.toThrow("message_not_found");
      await slack.click(IDS.sam, message, "done");
    }
    expect(shown()).toEqual([]);
    expect(slack.deliveries()[0]?.payload).toMatchObject({
      channel: { name: "directmessage" },
      actions: [{ url }],
    });
  });

  it("can reply to a raw event's message", async () => {
    const { slack, app } = await startBolt(mode);
    const root = { channel, ts: "1700000000.000100" };
    await slack.deliver({ type: "message", subtype: "bot_message", bot_id: "B0OTHER", ...root });
    await app.client.chat.postMessage({ channel, thread_ts: root.ts, text: "seen" });
    expect(slack.thread(root)).toHaveLength(2);
  });
});

it("delivers on the next connection after the socket drops", async () => {
  const { slack } = await startBolt("socket");
  slack.faults.dropSocket();
  expect(await slack.postAlert("a")).toMatchObject({ acked: true });
  expect(slack.calls("apps.connections.open")).toHaveLength(2);
});

it("keeps the message but loses its event during an outage", async () => {
  const { slack } = await startBolt("socket");
  const restore = slack.faults.loseEvents();
  const lost = await slack.postAlert("a");
  restore();
  expect([lost.acked, (await slack.postAlert("b")).acked, slack.messages().length]).toEqual([false, true, 2]);
});

it("signs requests, so that an app with another secret refuses every retry", async () => {
  const { slack } = await startBolt("http", { retryDelaysMs: [0, 0, 0] }, { signingSecret: "other" });
  expect(await slack.postAlert("a")).toMatchObject({ acked: false });
  expect(slack.deliveries()[0]?.attempts).toBe(4);
});

it("times a command out when no app answers, and lets its trigger expire", async () => {
  const { slack, client } = await startApi({ ackTimeoutMs: 1 });
  await expect(slack.command(IDS.maya, "/investigate")).rejects.toThrow("operation_timeout");
  const trigger_id = String(slack.deliveries()[0]?.payload.trigger_id);
  const now = Date.now();
  await slack.waitFor(() => Date.now() > now + 1);
  expect(await outcome(client.views.open({ trigger_id, view: form }))).toBe("expired_trigger_id");
});
