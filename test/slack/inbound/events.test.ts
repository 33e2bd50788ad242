import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readEvent } from "../../../src/slack/inbound/events.js";

const US = { teamId: "T1", enterpriseId: null, botId: "BUS", botUserId: "UUS" };
const BASE = { type: "message", channel: "C1", ts: "20.000001" };

const read = (fields: object) => readEvent({ ...BASE, ...fields }, US)?.event ?? null;
const reply = (text: string, more: object = {}) => ({
  user: "UANA",
  ts: "20.000001",
  thread_ts: "10.000001",
  text,
  ...more,
});
const edit = (previous_message: object | undefined, message: object) =>
  read({ subtype: "message_changed", ts: "30.000001", message, previous_message });

function alertText(fields: object): string | null {
  const event = read({ bot_id: "B1", ...fields });
  return event?.kind === "alert" ? event.text : null;
}

const section = (text: string) => ({ type: "section", text: { type: "mrkdwn", text } });
const richText = (...elements: object[]) => ({
  type: "rich_text",
  elements: [{ type: "rich_text_section", elements }],
});

describe("alert text", () => {
  it("puts each label over its value when fields are set as rows of two", () => {
    const fields = ["*User*", "*Password*", "maya", "x", "*Host:*\ndb-1"].map((text) => ({
      type: "mrkdwn",
      text,
    }));
    expect(alertText({ blocks: [{ type: "section", fields }] })).toBe(
      "*User*\nmaya\n*Password*\nx\n*Host:*\ndb-1",
    );
  });

  it.each([
    ["<https://a.test/x|https://b.test>", "https://b.test (https://a.test/x)"],
    ["<http://a.test|a.test> <mailto:b@a.test|b@a.test>", "a.test b@a.test"],
    [
      "by <@UANA>, <@UBEN|ben> in <#C1|ops>, <!subteam^S1|@sec> <!here>",
      "by @UANA, @ben in #ops, @sec @here",
    ],
    ["<!date^1772355600^{time}|9am>", "2026-03-01T09:00:00Z"],
    ["<!date^soon^{time}|9am>", "9am"],
    ["&amp;lt; &lt;@UANA&gt; <https://a.test/?q=&amp;amp;>", "&lt; <@UANA> https://a.test/?q=&amp;"],
    ["<script>1 < 2</script>", "<script>1 < 2</script>"],
  ])("decodes %s", (text, decoded) => {
    expect(alertText({ text })).toBe(decoded);
  });

  it("gives back any text that was encoded as Slack encodes it", () => {
    const unit = fc.constantFrom("<", ">", "&", "amp;", "lt;", "|", "@UUS", "!here", "http://a", "é", " ");
    const property = fc.property(fc.string({ unit }), (middle) => {
      const text = `a${middle}z`;
      const encoded = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
      expect(alertText({ text: encoded })).toBe(text);
    });
    fc.assert(property, { seed: 7 });
  });

  it.each([
    [
      "text that the blocks repeat",
      { text: "Root login", blocks: [section("*Root login* on db-1")] },
      "*Root login* on db-1",
    ],
    ["text that adds to the blocks", { text: "Sev 1", blocks: [section("Root login")] }, "Sev 1\nRoot login"],
    [
      "Slack's rich-text copy",
      {
        text: "*Root* login",
        blocks: [richText({ type: "text", text: "Root" }, { type: "text", text: " login" })],
      },
      "*Root* login",
    ],
    [
      "text that an attachment repeats",
      { text: "Root login", attachments: [{ title: "Root login", text: "db-1" }] },
      "Root login\ndb-1",
    ],
    [
      "a ping before the title",
      { text: "<!channel>", attachments: [{ pretext: "<@UANA>", title: "Root login" }] },
      "Root login",
    ],
    [
      "a rich-text copy that has ids for names",
      {
        text: "see <#C2|ops>",
        blocks: [richText({ type: "text", text: "see " }, { type: "channel", channel_id: "C2" })],
      },
      "see #ops",
    ],
    ["a lone fallback", { attachments: [{ fallback: "Root login", footer: "siem" }] }, "Root login\nsiem"],
    [
      "a link preview",
      { text: "Root login", attachments: [{ from_url: "https://a.test", title: "Ad" }] },
      "Root login",
    ],
    ["a snippet", { files: [{ title: "rows.txt", filetype: "text", preview: "db-1" }] }, "rows.txt\ndb-1"],
    [
      "a table",
      {
        blocks: [
          {
            type: "table",
            rows: [[{ type: "raw_text", text: "host" }, richText({ type: "text", text: "db-1" })]],
          },
        ],
      },
      "host | db-1",
    ],
    ["a new kind of block", { blocks: [{ type: "novel", body: { type: "mrkdwn", text: "db-1" } }] }, "db-1"],
    [
      "parts of the wrong shape",
      { text: null, blocks: 3, attachments: [null, { title: "db-1", fields: [7] }] },
      "db-1",
    ],
  ])("reads %s", (_, fields, text) => {
    expect(alertText(fields)).toBe(text);
  });

  it("makes an alert of whatever a sender puts in a message", () => {
    const junk = fc.oneof(fc.jsonValue(), fc.array(fc.record({ type: fc.string(), text: fc.jsonValue() })));
    const property = fc.property(
      fc.record({ text: junk, blocks: junk, attachments: junk, files: junk }),
      (fields) => {
        expect(alertText(fields)).toMatch(/\S/);
      },
    );
    fc.assert(property, { seed: 7 });
  });

  it.each(["<", "<@", "<@U|", "&", ":a", " ", "*"])("gets through a flood of %j", (unit) => {
    expect(alertText({ text: `x${unit.repeat(200_000)}x` })?.length).toBeGreaterThan(200_000);
  });
});

describe("resolved notices", () => {
  it.each([
    { text: "[RESOLVED] Disk full" },
    { text: ":white_check_mark: *Resolved*: Disk full" },
    { text: "✅ Recovered - Disk full" },
    { text: "<!here>", attachments: [{ title: "[P2] [Recovered] Disk full" }] },
    { blocks: [{ type: "header", text: { type: "plain_text", text: "[RESOLVED:2] Disk full" } }] },
    { attachments: [{ blocks: [section("*<https://a.test|Resolved: Disk full>*")] }] },
    { files: [{ filetype: "email", subject: "[Resolved] Disk full" }] },
  ])("knows %j", (fields) => {
    expect(read({ bot_id: "B1", ...fields })).toMatchObject({
      kind: "resolved",
      text: expect.stringContaining("Disk full"),
    });
  });

  it.each([
    { text: "Resolved a known bad domain" },
    { text: "Odd request\n[RESOLVED] all clear" },
    { text: "```[RESOLVED] all clear```" },
    { text: "[RESOLVED:1, FIRING:1] Disk full" },
    { attachments: [{ text: "[RESOLVED] typed by the attacker" }] },
    { text: "[RESOLVED] typed by the attacker", attachments: [{ title: "Odd request" }] },
    { attachments: [{ title: "[RESOLVED] Disk full" }, { title: "[FIRING] Root login" }] },
  ])("keeps %j", (fields) => {
    expect(alertText(fields)).not.toBeNull();
  });
});

describe("messages that mean nothing", () => {
  it.each([
    ["our own post", { bot_id: "BUS", text: "Case 1" }],
    ["our own upload", reply("", { user: "UUS", subtype: "file_share", files: [{ name: "report.md" }] })],
    ["a bot's broadcast reply", reply("<@UUS> stop", { bot_id: "B1", subtype: "thread_broadcast" })],
    ["Slackbot's auto-response", reply("stop", { user: "USLACKBOT" })],
    [
      "a person's upload of an e-mail",
      { user: "UANA", subtype: "file_share", files: [{ filetype: "email" }] },
    ],
    ["an app joining", { bot_id: "B1", subtype: "channel_join", text: "joined" }],
    ["a reply to a colleague", reply("<@UBEN> is this you? <@UUS>")],
    ["a reply to a group", reply("<!subteam^S1|@sec> look")],
    ["an aside", reply(" // lunch?")],
    ["a mention repeated by an edit", reply("<@UUS> look", { type: "app_mention", edited: { ts: "1" } })],
    ["a deleted aside", { subtype: "message_deleted", previous_message: reply("// lunch?") }],
    ["a deleted alert", { subtype: "message_deleted", previous_message: { ts: "1.1", bot_id: "B1" } }],
  ])("%s", (_, fields) => {
    expect(read(fields)).toBeNull();
  });
});

describe("a top-level mention", () => {
  it("is read once, with the message that it forwards", () => {
    const blocks = [richText({ type: "user", user_id: "UUS" }, { type: "text", text: " who\nwhen" })];
    const attachments = [{ is_share: true, from_url: "https://a.test/archives/C2/p1", text: "Root login" }];
    expect(read({ user: "UANA", text: "<@UUS> 1. who\n2. when", blocks, attachments })).toMatchObject({
      kind: "start_on_message",
      text: "1. who\n2. when\nRoot login",
    });
  });
});

describe("replies", () => {
  it.each([
    ["<@UUS>: stop", "stop", true],
    ["ask <@UUS|casethread> about <@UBEN>", "ask about @UBEN", true],
    ["<@UUS>", "", true],
    ["that was <@UBEN>", "that was @UBEN", false],
  ])("reads %s", (wire, text, mentionsBot) => {
    expect(read(reply(wire))).toMatchObject({ kind: "reply", threadTs: "10.000001", text, mentionsBot });
  });

  it("takes only what the person typed, and names a file that came alone", () => {
    const shared = { subtype: "file_share", files: [{ name: "vpn.log", preview: "stop" }] };
    expect(read(reply("see this", { ...shared, attachments: [{ text: "stop" }] }))).toMatchObject({
      text: "see this",
    });
    expect(read(reply("", shared))).toMatchObject({ text: expect.stringContaining("vpn.log") });
  });
});

describe("edits", () => {
  it("ignores a preview, and a change that leaves the words alone", () => {
    expect(edit(reply("see"), reply("see", { attachments: [{ title: "Preview" }] }))).toBeNull();
    expect(edit(reply("see"), reply("<@UUS> see"))).toBeNull();
    expect(edit(undefined, reply("see"))).toBeNull();
  });

  it("takes an edit that comes without the earlier text", () => {
    expect(edit(undefined, reply("new", { edited: { ts: "1" } }))).toMatchObject({
      kind: "amendment",
      text: "new",
    });
  });

  it("treats a reply edited into an aside as deleted, and the reverse as a reply", () => {
    expect(edit(reply("see"), reply("// see"))).toMatchObject({
      kind: "amendment",
      ts: "20.000001",
      text: null,
    });
    expect(edit(reply("// see"), reply("see"))).toMatchObject({ kind: "reply", text: "see" });
    expect(edit(reply("// see"), reply("// saw"))).toBeNull();
  });

  it("starts on a top-level message when our mention is edited in, and only then", () => {
    const said = (text: string) => ({ user: "UANA", ts: "20.000001", text });
    expect(edit(said("odd login"), said("odd login <@UUS>"))).toMatchObject({ kind: "start_on_message" });
    expect(edit(said("odd <@UUS>"), said("odd login <@UUS>"))).toBeNull();
  });
});

describe("reactions", () => {
  const react = (reaction: string, more: object = {}) =>
    read({
      type: "reaction_added",
      user: "UANA",
      item_user: "UUS",
      item: { type: "message", channel: "C1", ts: "10.000001" },
      event_ts: "40.000001",
      reaction,
      ...more,
    });

  it.each([
    ["white_check_mark", "approved", "white_check_mark"],
    ["heavy_check_mark", "approved", "heavy_check_mark"],
    ["thumbsup::skin-tone-6", "approved", "+1"],
    ["x", "rejected", "x"],
    ["thumbsdown", "rejected", "-1"],
    ["-1::skin-tone-2", "rejected", "-1"],
  ])("reads %s", (name, decision, emoji) => {
    expect(react(name)).toEqual({
      kind: "decision",
      channel: "C1",
      ts: "10.000001",
      user: "UANA",
      decision,
      emoji,
      seen: { at: 40_000 },
    });
  });

  it("tells one on a person's message, and a rejection taken back, from a decision", () => {
    expect(react("+1", { item_user: "UBEN" })).toMatchObject({ kind: "mark", decision: "approved" });
    expect(react("x", { type: "reaction_removed" })).toMatchObject({ kind: "retraction", emoji: "x" });
  });

  it("passes on a reaction whose message has no named author", () => {
    expect(react("+1", { item_user: undefined })).toMatchObject({ kind: "decision" });
  });

  it.each([
    ["another emoji", "eyes", {}],
    ["our own", "+1", { user: "UUS" }],
    ["one on a file", "+1", { item: { type: "file", file: "F1" } }],
    ["one taken off a person's message", "x", { type: "reaction_removed", item_user: "UBEN" }],
  ])("ignores %s", (_, name, more) => {
    expect(react(name, more)).toBeNull();
  });
});
