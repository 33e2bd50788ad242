import { describe, expect, it } from "vitest";
import { readEvent } from "../../../src/slack/inbound/events.js";

const US = { teamId: "T1", enterpriseId: null, botId: "BUS", botUserId: "UUS" };
const EDITED = { edited: { user: "B1", ts: "30.000000" } };

const card = (title: string, more: object = {}) => ({
  bot_id: "B1",
  ts: "20.000001",
  attachments: [{ title }],
  ...more,
});
const changed = (previous_message: object | undefined, message: object, ts = "30.000001") =>
  readEvent(
    { type: "message", subtype: "message_changed", channel: "C1", ts, message, previous_message },
    US,
  );

describe("a sender's edit", () => {
  const before = card("Root login on db-1");
  const withPreview = (preview: object) => ({ ...before, attachments: [...before.attachments, preview] });

  it.each([
    ["alert_edit", "Root login on db-1, db-2"],
    ["resolved", "[RESOLVED] Root login on db-1"],
  ])("is passed on as %s, with all of the new text", (kind, text) => {
    const event = { kind, channel: "C1", ts: "20.000001", text };
    expect(changed(before, card(text, EDITED))?.event).toEqual(event);
    expect(changed(before, card(text))?.event).toEqual(event);
    expect(changed(undefined, card(text, EDITED))?.event).toEqual(event);
  });

  it.each([
    ["a link preview", withPreview({ from_url: "https://a.test", title: "Ad" })],
    ["an app's preview", withPreview({ app_unfurl_url: "https://a.test", title: "Ticket" })],
    ["a new reply", { ...before, thread_ts: before.ts, reply_count: 1 }],
    ["new buttons", { ...before, ...EDITED, blocks: [{ type: "actions", elements: [] }] }],
    ["a deleted root", { ts: before.ts, subtype: "tombstone", user: "USLACKBOT", text: "Deleted." }],
    ["an edit in a thread", card("Other", { ...EDITED, thread_ts: "10.000001" })],
    ["an edit of our own", card("Other", { ...EDITED, bot_id: "BUS" })],
  ])("is not %s", (_, after) => {
    expect(changed(before, after)).toBeNull();
  });

  it("has one key however it is announced, and another for other words in the same second", () => {
    const key = changed(before, card("db-2", EDITED))?.key;
    expect(changed(undefined, card("db-2", EDITED), "99.000001")?.key).toBe(key);
    expect(changed(before, card("db-3", EDITED))?.key).not.toBe(key);
  });
});
