import { WebAPIHTTPError } from "@slack/web-api";
import { describe, expect, it } from "vitest";
import { IDS } from "../../../src/sandbox/slack/index.js";
import { checkView } from "../../../src/sandbox/slack/limits.js";
import { button, clientFor, outcome, plain, section, startApi, table } from "./support.js";

const channel = IDS.alerts;
const many = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, i) => make(i));
const richText = (text: string) => ({
  type: "rich_text",
  elements: [{ type: "rich_text_section", elements: [{ type: "text", text }] }],
});

describe("tokens and scopes", () => {
  it("tells the bot who it is and what it was granted", async () => {
    const { slack, client } = await startApi();
    const identity = await client.auth.test();
    expect(identity).toMatchObject({ user_id: slack.botUserId, bot_id: slack.botId, team_id: slack.teamId });
    expect(identity.response_metadata?.scopes).toContain("chat:write");
  });

  it("refuses a wrong token, the wrong kind of token and an unknown method", async () => {
    const { slack, client } = await startApi();
    expect(await outcome(clientFor(slack, "wrong").auth.test())).toBe("invalid_auth");
    expect(await outcome(clientFor(slack, slack.appToken).auth.test())).toBe("not_allowed_token_type");
    expect(await outcome(client.apps.connections.open())).toBe("not_allowed_token_type");
    expect(await outcome(client.apiCall("constructor"))).toBe("unknown_method");
  });

  it("needs each method's scope, which depends on the kind of channel", async () => {
    const { client } = await startApi({ scopes: ["channels:read"] });
    expect(await outcome(client.conversations.info({ channel }))).toBe("ok");
    expect(await outcome(client.conversations.info({ channel: IDS.private }))).toBe("missing_scope");
    expect(await outcome(client.chat.postMessage({ channel, text: "hi" }))).toBe("missing_scope");
  });

  it("takes JSON bodies too", async () => {
    const { slack } = await startApi();
    const headers = { authorization: `Bearer ${slack.botToken}`, "content-type": "application/json" };
    const post = async (body: string) =>
      (await fetch(`${slack.apiUrl}chat.postMessage`, { method: "POST", headers, body })).json();
    expect(await post(JSON.stringify({ channel, blocks: [section("hi")] }))).toMatchObject({ ok: true });
    expect(await post("{")).toMatchObject({ error: "invalid_json" });
  });
});

describe("limits", () => {
  it.each([
    ["ok", "a section of 3,000", [section("x".repeat(3000))]],
    ["invalid_blocks", "a section of 3,001", [section("x".repeat(3001))]],
    ["invalid_blocks", "empty text", [section("")]],
    ["invalid_blocks", "empty rich text", [richText("")]],
    ["invalid_blocks", "a header of 151", [{ type: "header", text: plain("x".repeat(151)) }]],
    ["ok", "50 blocks", many(50, () => section("x"))],
    ["invalid_blocks", "51 blocks", many(51, () => section("x"))],
    ["invalid_blocks", "11 fields", [{ type: "section", fields: many(11, () => plain("x")) }]],
    ["invalid_blocks", "11 context elements", [{ type: "context", elements: many(11, () => plain("x")) }]],
    ["invalid_blocks", "a long value", [{ type: "actions", elements: [button("a", "x".repeat(2001))] }]],
    ["invalid_blocks", "one action id twice", [{ type: "actions", elements: [button("a"), button("a")] }]],
    ["invalid_blocks", "one block id twice", many(2, () => ({ type: "divider", block_id: "a" }))],
    ["invalid_blocks", "an unknown property", [{ type: "section", text: { ...plain("x"), verbatim: true } }]],
    ["ok", "100 rows", [table(many(100, () => ["x"]))]],
    ["invalid_blocks", "101 rows", [table(many(101, () => ["x"]))]],
    ["ok", "20 cells, of rich text too", [table([[richText("x"), ...many(19, () => "x")]])]],
    ["invalid_blocks", "21 cells", [table([many(21, () => "x")])]],
    ["invalid_blocks", "an empty cell", [table([[""]])]],
    ["invalid_blocks", "a cell of plain_text", [table([[plain("x")]])]],
    ["ok", "10,000 characters in cells", [table([["x".repeat(9999), richText("x")]])]],
    ["invalid_blocks", "10,001 characters in cells", [table([["x".repeat(9999), richText("xx")]])]],
    ["invalid_attachments", "two tables", many(2, () => table([["x"]]))],
    ["msg_blocks_too_long", "too much in all", many(4, () => section("x".repeat(3000)))],
  ])("answers %s to %s", async (code, _what, blocks) => {
    const { client } = await startApi();
    expect(await outcome(client.chat.postMessage({ channel, text: "t", blocks }))).toBe(code);
  });

  it("says where the fault is", async () => {
    const { slack, client } = await startApi();
    await outcome(client.chat.postMessage({ channel, text: "t", blocks: [section("x"), section("")] }));
    expect(slack.calls().at(-1)?.details?.[0]).toContain("/blocks/1/text/text");
  });

  it("cuts a long post, and refuses an empty one or a long edit", async () => {
    const { client } = await startApi();
    const { ts = "", message } = await client.chat.postMessage({ channel, text: "x".repeat(40_001) });
    expect(message?.text).toHaveLength(40_000);
    expect(await outcome(client.chat.postMessage({ channel, text: "" }))).toBe("no_text");
    expect(await outcome(client.chat.update({ channel, ts, text: "x".repeat(4001) }))).toBe("msg_too_long");
    expect(await outcome(client.chat.update({ channel, ts, text: "é".repeat(2001) }))).toBe("msg_too_long");
    expect((await client.chat.update({ channel, ts, text: "é".repeat(2000) })).ok).toBe(true);
  });
});

describe("messages", () => {
  it("posts only where the bot is, and whispers only to members", async () => {
    const { slack, client } = await startApi();
    slack.channels.get(IDS.private)!.members = [IDS.maya];
    const post = (to: string) => outcome(client.chat.postMessage({ channel: to, text: "hi" }));
    expect([await post(IDS.general), await post(IDS.private)]).toEqual([
      "not_in_channel",
      "channel_not_found",
    ]);
    const whisper = (user: string) => outcome(client.chat.postEphemeral({ channel, user, text: "hi" }));
    expect([await whisper(IDS.sam), await whisper(IDS.lee)]).toEqual(["ok", "user_not_in_channel"]);
    expect([slack.ephemerals(IDS.sam).length, slack.ephemerals(IDS.maya).length]).toEqual([1, 0]);
  });

  it("edits only the bot's own messages, dropping blocks that are left out and keeping metadata", async () => {
    const { slack, client } = await startApi();
    const metadata = { event_type: "note", event_payload: { n: 1 } };
    const { ts = "" } = await client.chat.postMessage({
      channel,
      text: "a",
      blocks: [richText("a")],
      metadata,
    });
    const mismatch = client.chat.update({ channel, ts, text: "b", blocks: [section("b")] });
    expect(await outcome(mismatch)).toBe("block_mismatch");
    await client.chat.update({ channel, ts, text: "b" });
    expect(slack.message({ channel, ts })).toMatchObject({ text: "b", blocks: undefined, metadata });
    const alert = await slack.postAlert("theirs");
    expect(await outcome(client.chat.update({ channel, ts: alert.ts, text: "b" }))).toBe(
      "cant_update_message",
    );
  });

  it("hides a metadata payload unless asked, and drops metadata whose type has a dot", async () => {
    const { client } = await startApi();
    for (const event_type of ["a_b", "a.b"]) {
      await client.chat.postMessage({
        channel,
        text: "t",
        metadata: { event_type, event_payload: { n: 1 } },
      });
    }
    const read = async (include_all_metadata: boolean) =>
      (await client.conversations.history({ channel, include_all_metadata })).messages?.map(
        (m) => m.metadata,
      );
    expect(await read(false)).toEqual([undefined, { event_type: "a_b" }]);
    expect(await read(true)).toEqual([undefined, { event_type: "a_b", event_payload: { n: 1 } }]);
  });

  it("pages history newest first without replies, and replies after their root", async () => {
    const { slack, client } = await startApi({ maxPageSize: 2 });
    const root = await slack.postAlert("root");
    for (const text of ["a", "b", "c"]) await slack.reply(IDS.maya, root, text);
    for (const text of ["x", "y"]) await slack.say(IDS.sam, text);
    async function pages(method: string, args = {}): Promise<string[]> {
      const found: string[] = [];
      for await (const page of client.paginate(method, { channel, ...args })) {
        found.push((page as unknown as { messages: { text: string }[] }).messages.map((m) => m.text).join());
      }
      return found;
    }
    expect(await pages("conversations.history")).toEqual(["y,x", "root"]);
    expect(await pages("conversations.history", { oldest: root.ts })).toEqual(["y,x"]);
    expect(await pages("conversations.replies", { ts: root.ts })).toEqual(["root,a,b", "root,c"]);
    expect(await outcome(client.conversations.members({ channel, cursor: "nope" }))).toBe("invalid_cursor");
  });

  it("adds and removes a reaction once", async () => {
    const { slack, client } = await startApi();
    const args = { channel, timestamp: (await slack.postAlert("a")).ts, name: "eyes" };
    await client.reactions.add(args);
    expect(await outcome(client.reactions.add(args))).toBe("already_reacted");
    const { message } = await client.reactions.get(args);
    expect(message?.reactions).toEqual([{ name: "eyes", users: [slack.botUserId], count: 1 }]);
    await client.reactions.remove(args);
    expect(await outcome(client.reactions.remove(args))).toBe("no_reaction");
  });

  it("shares an upload in its thread, and completes it only once", async () => {
    const { slack, client } = await startApi();
    const root = await slack.postAlert("a");
    await client.filesUploadV2({
      channel_id: channel,
      thread_ts: root.ts,
      filename: "r.md",
      content: "# Über",
    });
    const [file] = slack.files();
    expect(file).toMatchObject({ name: "r.md", content: "# Über" });
    expect(slack.thread(root)[1]).toMatchObject({ subtype: "file_share", files: [{ id: file?.id }] });
    const again = client.files.completeUploadExternal({ files: [{ id: file!.id }] });
    expect(await outcome(again)).toBe("file_not_found");
  });
});

it("describes people, groups and channels as Slack does", async () => {
  const { client } = await startApi();
  expect((await client.users.info({ user: IDS.guest })).user?.is_restricted).toBe(true);
  expect((await client.users.info({ user: IDS.outsider })).user?.team_id).toBe(IDS.otherTeam);
  expect((await client.usergroups.users.list({ usergroup: IDS.onCall })).users).toEqual([IDS.maya]);
  expect((await client.conversations.info({ channel: IDS.shared })).channel?.is_ext_shared).toBe(true);
  expect((await client.conversations.list()).channels?.map(({ id }) => id)).not.toContain(IDS.private);
  const { channels } = await client.users.conversations({ user: IDS.maya, types: "private_channel" });
  expect(channels?.map(({ id }) => id)).toEqual([IDS.private]);
  expect(channels?.[0]).not.toHaveProperty("is_member");
});

it("gives e-mail addresses only with their scope, and finds only active people by them", async () => {
  const { slack, client } = await startApi();
  const email = "imran.abara@example.com";
  const shown = async () => (await client.users.info({ user: IDS.imran })).user?.profile?.email;
  slack.reinstall({ remove: ["users:read.email"] });
  expect([await shown(), await outcome(client.users.lookupByEmail({ email }))]).toEqual([
    undefined,
    "missing_scope",
  ]);
  slack.reinstall({ add: ["users:read.email"] });
  expect(await shown()).toBe(email);
  expect((await client.users.lookupByEmail({ email: email.toUpperCase() })).user?.id).toBe(IDS.imran);
  slack.users.get(IDS.imran)!.kind = "deactivated";
  expect(await outcome(client.users.lookupByEmail({ email }))).toBe("users_not_found");
});

it("holds direct messages to the Messages tab and the im scopes", async () => {
  const { slack, client } = await startApi({ scopes: ["chat:write", "groups:read", "groups:history"] });
  const post = (to: string) => client.chat.postMessage({ channel: to, text: "a" });
  const open = (users: string) => client.conversations.open({ users });
  slack.reinstall({ remove: ["im:write", "im:history"], messagesTab: false });
  expect(await outcome(post(IDS.lee))).toBe("messages_tab_disabled");
  slack.reinstall({ messagesTab: true });
  const { channel: direct = "", ts = "" } = await post(IDS.lee);
  expect(await outcome(client.chat.update({ channel: IDS.lee, ts, text: "b" }))).toBe("channel_not_found");
  await client.chat.update({ channel: direct, ts, text: "b" });
  expect([slack.directMessages(IDS.lee), slack.directMessages(IDS.sam)]).toMatchObject([[{ text: "b" }], []]);
  expect(await outcome(open(IDS.lee))).toBe("missing_scope");
  expect(await outcome(client.conversations.history({ channel: direct }))).toBe("missing_scope");

  slack.reinstall({ add: ["im:write", "im:history"] });
  slack.users.get(IDS.sam)!.kind = "deactivated";
  expect((await open(IDS.lee)).channel).toEqual({ id: direct });
  expect((await client.conversations.history({ channel: direct })).messages).toHaveLength(1);
  expect(
    await Promise.all([IDS.sam, IDS.alertBotUser, "U0NOBODY"].map((user) => outcome(open(user)))),
  ).toEqual(["user_disabled", "cannot_dm_bot", "user_not_found"]);
  const { channels } = await client.conversations.list({ types: "private_channel" });
  expect(channels?.map(({ id }) => id)).toEqual([IDS.private]);
});

it("takes a table in a Home tab, which keeps its id, but not in a modal", async () => {
  const { client } = await startApi();
  const blocks = [table([["x"]])];
  const publish = () => client.views.publish({ user_id: IDS.maya, view: { type: "home", blocks } });
  expect((await publish()).view?.id).toBe((await publish()).view?.id);
  expect(() => checkView({ type: "modal", title: plain("t"), blocks }, "modal")).toThrow("table");
});

describe("faults", () => {
  it("throttles a method to so many calls a minute", async () => {
    const { slack, client } = await startApi();
    slack.faults.throttle("conversations.list", 2);
    for (let call = 0; call < 3; call++) await client.conversations.list().catch(() => null);
    expect(slack.calls().map(({ status }) => status)).toEqual([200, 200, 429]);
  });

  it("rate-limits and fails only the chosen calls, with no effect", async () => {
    const { slack, client } = await startApi();
    const post = (text: string) => client.chat.postMessage({ channel, text });
    slack.faults.rateLimit("chat.postMessage", { retryAfterS: 7, when: ({ text }) => text === "b" });
    await post("a");
    await expect(post("b")).rejects.toMatchObject({ retryAfter: 7 });
    slack.faults.fail("chat.postMessage", { error: "fatal_error" });
    expect(await outcome(post("c"))).toBe("fatal_error");
    await post("d");
    expect(slack.messages().map(({ text }) => text)).toEqual(["a", "d"]);
  });

  it("can accept a post and then answer 500", async () => {
    const { slack, client } = await startApi();
    slack.faults.acceptThenFail("chat.postMessage");
    await expect(client.chat.postMessage({ channel, text: "a" })).rejects.toBeInstanceOf(WebAPIHTTPError);
    expect(slack.messages()).toHaveLength(1);
  });

  it.each([false, true])("holds a call until it is released (before its effect: %s)", async (before) => {
    const { slack, client } = await startApi();
    const hold = slack.faults.hold("chat.postMessage", { before });
    const posting = outcome(client.chat.postMessage({ channel, text: "a" }));
    await hold.reached;
    expect(await Promise.race([posting, client.auth.test().then(() => "held")])).toBe("held");
    expect(slack.messages()).toHaveLength(before ? 0 : 1);
    hold.release();
    expect(await posting).toBe("ok");
  });

  it("refuses a reply to a deleted root, or lets it stray into the channel", async () => {
    const { slack, client } = await startApi();
    const [first, second] = [await slack.postAlert("a"), await slack.postAlert("b")];
    await slack.faults.deleteRoot(first);
    await slack.faults.deleteRoot(second, { strays: true });
    const reply = (thread_ts: string) => outcome(client.chat.postMessage({ channel, thread_ts, text: "r" }));
    expect([await reply(first.ts), await reply(second.ts)]).toEqual(["thread_not_found", "ok"]);
    expect(slack.messages().map(({ text, thread_ts }) => [text, thread_ts])).toEqual([["r", undefined]]);
  });
});
