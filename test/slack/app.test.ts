import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { databaseDown, MODES, postAsBot, runApp } from "./running-app.js";
import { setSlackDeadlines } from "../support/time.js";

interface Fixture {
  event: Record<string, unknown>;
  expect: { investigate: boolean; contains: string[]; omits?: string[] };
}

const FIXTURES = new URL("../fixtures/alerts/", import.meta.url);

describe.each(MODES)("events over %s", (mode) => {
  it.each(readdirSync(FIXTURES))("handles %s as it expects", async (name) => {
    const fixture = JSON.parse(readFileSync(new URL(name, FIXTURES), "utf8")) as Fixture;
    const { investigate, contains, omits = [] } = fixture.expect;
    const { slack, events } = await runApp(mode);

    expect((await slack.deliver(fixture.event)).acked).toBe(true);

    const { channel, ts } = fixture.event;
    const opening = events().filter(({ kind }) => kind !== "alert_edit" && kind !== "resolved");
    expect(opening).toMatchObject(investigate ? [{ kind: "alert", channel, ts }] : []);
    const [text = ""] = opening.map((event) => (event.kind === "alert" ? event.text : ""));
    expect(contains.filter((part) => !text.includes(part))).toEqual([]);
    expect(omits.filter((part) => text.includes(part))).toEqual([]);
  });

  it("stores an alert with no look-up, and once however often it is delivered", async () => {
    const { slack, inbox, events } = await runApp(mode);
    const callsAtStart = slack.calls().length;
    await slack.faults.redeliver(await slack.postAlert("Root login on db-1"));
    expect(inbox.offered).toHaveLength(2);
    expect(events()).toMatchObject([{ kind: "alert", text: "Root login on db-1" }]);
    expect(slack.calls()).toHaveLength(callsAtStart);
  });

  it("leaves an event unacknowledged when the write fails, and takes the retry", async () => {
    const { slack, inbox, events, log } = await runApp(mode, {
      standIn: { ackTimeoutMs: 400, retryDelaysMs: [] },
    });
    inbox.beforeWrite = databaseDown;
    const alert = await slack.postAlert("Root login on db-1");
    await expect.poll(() => log.join()).toContain("The database is down.");
    expect(alert.acked).toBe(false);
    expect(events()).toEqual([]);

    inbox.beforeWrite = async () => undefined;
    await slack.faults.redeliver(alert);
    await slack.waitFor(() => events().length === 1);
    expect(log.join()).not.toMatch(/db-1|xoxb-|xapp-/);
  });

  it("stores a reply that arrives as message and app_mention once", async () => {
    const { slack, inbox, events } = await runApp(mode);
    const root = await slack.say(IDS.sam, "odd login here");
    const { channel, ts } = await slack.reply(IDS.maya, root, "@casethread check <staging> & example.com");
    expect(inbox.offered).toHaveLength(2);
    expect(inbox.offered[0]).toEqual(inbox.offered[1]);
    const text = "check <staging> & example.com";
    expect(events()).toEqual([
      { kind: "reply", channel, ts, threadTs: root.ts, user: IDS.maya, text, mentionsBot: true },
    ]);
  });

  it("starts on a top-level message that mentions the bot", async () => {
    const { slack, inbox, events } = await runApp(mode);
    const { channel, ts } = await slack.say(IDS.maya, "@casethread who is 203.0.113.9?");
    expect(inbox.offered[0]).toEqual(inbox.offered[1]);
    expect(events()).toEqual([
      { kind: "start_on_message", channel, ts, user: IDS.maya, text: "who is 203.0.113.9?", note: "" },
    ]);
  });

  it("records each edit of a reply, and its deletion", async () => {
    const { slack, events } = await runApp(mode);
    const root = await slack.say(IDS.sam, "odd login here");
    const reply = await slack.reply(IDS.maya, root, "one", { broadcast: true });
    for (const text of ["two", "one", "two"]) await slack.faults.redeliver(await slack.edit(reply, text));
    await slack.delete(reply);
    const amendments = ["two", "one", "two", null].map((text) => ({ kind: "amendment", ts: reply.ts, text }));
    expect(events()).toMatchObject([{ kind: "reply", text: "one" }, ...amendments]);
  });

  it("tells a reaction given again from one delivered again, and ignores our own posts", async () => {
    const { slack, events } = await runApp(mode);
    const conclusion = await postAsBot(slack, {});
    await slack.faults.redeliver(await slack.react(IDS.maya, conclusion, "+1::skin-tone-4"));
    await slack.unreact(IDS.maya, conclusion, "+1::skin-tone-4");
    await slack.react(IDS.maya, conclusion, "+1::skin-tone-4");
    await slack.edit(conclusion, "Conclusion, redrawn");
    const common = { ...conclusion, user: IDS.maya, emoji: "+1" };
    const approval = { kind: "decision", decision: "approved", seen: { at: expect.any(Number) }, ...common };
    expect(events()).toEqual([approval, { kind: "retraction", ...common }, approval]);
  });

  it("acknowledges a malformed event and logs only what was wrong with it", async () => {
    const { slack, events, log } = await runApp(mode);
    const event = { type: "message", channel: IDS.alerts, bot_id: "B1", text: "private words" };
    expect((await slack.deliver(event)).acked).toBe(true);
    expect(events()).toEqual([]);
    expect(log.join()).toContain("malformed");
    expect(log.join()).not.toContain("private words");
  });

  it("takes nothing in once it is stopped", async () => {
    const { slack, listener, events } = await runApp(mode, {
      standIn: { ackTimeoutMs: 100, retryDelaysMs: [] },
    });
    expect(listener.connected()).toBe(true);
    await listener.stop();
    expect(listener.connected()).toBe(false);
    expect((await slack.postAlert("Root login")).acked).toBe(false);
    expect(events()).toEqual([]);
  });
});

describe("HTTP mode", () => {
  it("answers with an error while the database hangs, so that Slack retries", async () => {
    const { slack, inbox, log } = await runApp("http", {
      standIn: { retryDelaysMs: [] },
    });
    setSlackDeadlines(50);
    inbox.beforeWrite = () => new Promise(() => undefined);
    expect((await slack.postAlert("Root login")).acked).toBe(false);
    expect(log.join()).toContain("did not answer in time");
  });

  it("stores nothing from a request with a wrong signature", async () => {
    const { url, inbox } = await runApp("http");
    const event = { type: "message", channel: IDS.alerts, ts: "1.000001", bot_id: "B1", text: "Forged" };
    const response = await fetch(url ?? "", {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "x-slack-request-timestamp": String(Math.floor(Date.now() / 1000)),
        "x-slack-signature": `v0=${"0".repeat(64)}`,
      },
      body: JSON.stringify({ type: "event_callback", event }),
    });
    expect(response.status).toBe(401);
    expect(inbox.offered).toEqual([]);
  });
});
