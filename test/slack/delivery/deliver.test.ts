import { WebClient } from "@slack/web-api";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import type { CaseFile } from "../../../src/domain/case.js";
import { silentLogger } from "../../../src/domain/logger.js";
import type { Delivery, OutboxItem, Post } from "../../../src/domain/outbox.js";
import { startSlackStandIn, type MessageRef, type SlackStandIn } from "../../../src/sandbox/slack/index.js";
import { createDeliverer } from "../../../src/slack/delivery/index.js";
import { aFinding, aRound, concludedCase, MAYA, threeRoundCase } from "../../support/case-files.js";

const STATUS = { kind: "status" } as const;
const CONCLUSION = { kind: "conclusion", version: 1 } as const;
const NOTICE = { kind: "notice", text: "Heard Maya." } as const;
const REPORT = { kind: "report", version: 1 } as const;
const REACTION = { kind: "reaction" } as const;

let slack: SlackStandIn;
let root: MessageRef;

beforeEach(async () => {
  slack = await startSlackStandIn({ events: [], maxPageSize: 2 });
  const { channel, ts } = await slack.postAlert("Access key created");
  root = { channel, ts };
});
afterEach(() => slack.close());

function deliver(
  post: Post,
  item: Partial<OutboxItem> = {},
  changes: Partial<CaseFile> = {},
): Promise<Delivery> {
  const client = new WebClient(slack.botToken, {
    slackApiUrl: slack.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  });
  const deliverer = createDeliverer({ client, botId: slack.botId, onCall: "S0ONCALL", logger: silentLogger });
  const file = { ...threeRoundCase(changes), createdAt: new Date().toISOString() };
  const thread = changes.thread?.ts === null ? changes.thread : root;
  const taken = { id: 7, caseId: 41, post, attempts: 0, editTs: null, ...item };
  return deliverer(
    taken,
    { ...file, thread },
    async () => true,
    async () => [],
  );
}

const replies = () => slack.thread(root).slice(1);
const tsOf = (delivery: Delivery): string => (delivery.status === "sent" && delivery.ts) || "none";

describe("posting", () => {
  it.each<[Post, string, object]>([
    [STATUS, "casethread_status", { state: "awaiting_approval" }],
    [{ kind: "round", round: 2 }, "casethread_round", { round: 2 }],
    [CONCLUSION, "casethread_conclusion", { version: 1, verdict: "benign" }],
    [NOTICE, "casethread_notice", {}],
  ])("puts %j in the thread with its metadata and no previews", async (post, event_type, payload) => {
    const ts = tsOf(await deliver(post));

    expect(replies()).toMatchObject([{ ts, blocks: expect.any(Array) }]);
    expect(replies()[0]?.metadata).toEqual({
      event_type,
      event_payload: { caseId: 41, outboxId: 7, ...payload },
    });
    expect(slack.calls()).toMatchObject([
      { args: { parse: "none", unfurl_links: "false", unfurl_media: "false" } },
    ]);
    expect(slack.calls()[0]?.args).not.toHaveProperty("reply_broadcast");
  });

  it("broadcasts a ping", async () => {
    await deliver(CONCLUSION, {}, concludedCase({ verdict: "malicious", escalate: true, ping: true }));
    expect(replies()).toMatchObject([
      { subtype: "thread_broadcast", text: expect.stringContaining("^S0ONCALL>") },
    ]);
  });

  it.each([
    ["in place", false],
    ["by a new message, after the first was deleted", true],
  ])("does not ping again when the conclusion is edited %s", async (_, isDeleted) => {
    const file = concludedCase({ verdict: "malicious", escalate: true, ping: true });
    const ts = tsOf(await deliver(CONCLUSION, {}, file));
    if (isDeleted) await slack.delete({ ...root, ts });
    await deliver(CONCLUSION, { editTs: ts }, { ...file, state: "rejected" });

    expect(replies()).toMatchObject([{ text: expect.stringContaining("A person rejected") }]);
    const later = slack.calls().slice(1);
    expect(JSON.stringify(later)).not.toMatch(/S0ONCALL|reply_broadcast/);
  });

  it("whispers to one person", async () => {
    const delivery = await deliver({ kind: "whisper", user: MAYA.id, text: "Not an approver." });
    expect(delivery).toEqual({ status: "sent", ts: null });
    expect(slack.ephemerals(MAYA.id)).toMatchObject([{ text: "Not an approver.", thread_ts: root.ts }]);
    expect(replies()).toEqual([]);
  });

  it("falls back to plain text when the blocks are refused", async () => {
    slack.faults.fail("chat.postMessage", { error: "msg_blocks_too_long" });
    await deliver(CONCLUSION);
    expect(replies()).toMatchObject([
      { text: expect.stringContaining("Benign"), metadata: expect.any(Object) },
    ]);
    expect(slack.calls().at(-1)?.args).not.toHaveProperty("blocks");
  });
});

describe("editing", () => {
  it("changes the card and its metadata in place", async () => {
    const editTs = tsOf(await deliver(STATUS));
    expect(await deliver(STATUS, { id: 8, editTs }, { state: "approved" })).toEqual({
      status: "sent",
      ts: editTs,
    });
    expect(replies()).toMatchObject([
      { text: expect.stringContaining("Approved"), metadata: { event_payload: { state: "approved" } } },
    ]);
  });

  it("posts again when the message was deleted", async () => {
    const editTs = tsOf(await deliver(STATUS));
    await slack.delete({ ...root, ts: editTs });
    const ts = tsOf(await deliver(STATUS, { id: 8, editTs }));
    expect(replies()).toMatchObject([{ ts }]);
  });

  const ROUND = { kind: "round", round: 1 } as const;
  const REVIEWING: Partial<CaseFile> = {
    state: "investigating",
    verdict: null,
    rounds: [aRound({ review: null, timeline: null })],
  };

  it("brings a full round in a multi-byte script up to date", async () => {
    const editTs = tsOf(await deliver(ROUND, {}, { ...REVIEWING, findings: [] }));
    const findings = [1, 2, 3, 4, 5].map((n) => aFinding({ id: `F${n}`, claim: "鍵".repeat(390) }));
    expect(await deliver(ROUND, { editTs }, { findings })).toEqual({ status: "sent", ts: editTs });
    expect(slack.calls("chat.update")).toMatchObject([{ args: { blocks: expect.any(Array) } }]);
    expect(replies()[0]?.text).toContain("well supported");
  });

  it.each([
    ["msg_too_long", 0],
    ["edit_window_closed", 0],
    ["invalid_arguments", 0],
    ["something_new", 9],
  ])("replaces a round whose edit is refused for good with %s", async (error, attempts) => {
    const editTs = tsOf(await deliver(ROUND, {}, REVIEWING));
    expect(replies()[0]?.text).toContain("Reviewing…");
    slack.faults.fail("chat.update", { error, times: Infinity });
    const ts = tsOf(await deliver(ROUND, { editTs, attempts }));
    expect(replies()).toMatchObject([{ ts, text: expect.stringContaining("well supported") }]);
  });

  it("keeps the old message during an outage, or if no new one can be posted", async () => {
    const editTs = tsOf(await deliver(ROUND, {}, REVIEWING));
    slack.faults.fail("chat.update", { status: 503 });
    expect(await deliver(ROUND, { editTs, attempts: 50 })).toMatchObject({ status: "retry" });
    for (const method of ["chat.update", "chat.postMessage"])
      slack.faults.fail(method, { error: "thread_locked" });
    expect(await deliver(ROUND, { editTs })).toMatchObject({ status: "undeliverable" });
    expect(replies()).toMatchObject([{ ts: editTs }]);
  });

  it("records the new message though the old one cannot be deleted", async () => {
    const editTs = tsOf(await deliver(ROUND, {}, REVIEWING));
    slack.faults.fail("chat.update", { error: "edit_window_closed" });
    slack.faults.rateLimit("chat.delete");
    const ts = tsOf(await deliver(ROUND, { editTs }));
    expect(replies()).toMatchObject([{ ts: editTs }, { ts }]);
  });

  it("falls back to text that cannot be formatted", async () => {
    const editTs = tsOf(await deliver(STATUS));
    slack.faults.fail("chat.update", { error: "invalid_blocks" });
    await deliver(STATUS, { editTs }, { needsPerson: "``` *now*" });
    expect(replies()).toMatchObject([{ ts: editTs, text: expect.stringMatching(/^```[^`]+```$/) }]);
  });
});

describe("trying again", () => {
  it.each([NOTICE, CONCLUSION, REPORT])(
    "does not repeat %j, which Slack took before failing",
    async (post) => {
      for (const id of [1, 2, 3]) await deliver(NOTICE, { id });
      slack.faults.acceptThenFail(post === REPORT ? "files.completeUploadExternal" : "chat.postMessage");

      expect(await deliver(post)).toMatchObject({ status: "retry", afterMs: null });
      expect(await deliver(post, { attempts: 1 })).toMatchObject({ status: "sent" });
      expect(replies()).toHaveLength(4);
    },
  );

  it("brings a card that it finds up to date", async () => {
    slack.faults.acceptThenFail("chat.postMessage");
    await deliver(STATUS, {}, { state: "investigating" });
    const ts = tsOf(await deliver(STATUS, { attempts: 1 }, { state: "stopped" }));
    expect(replies()).toMatchObject([{ ts, metadata: { event_payload: { state: "stopped" } } }]);
  });

  it("finds its own root message in the channel", async () => {
    const unrooted = { thread: { channel: root.channel, ts: null } };
    slack.faults.acceptThenFail("chat.postMessage");
    await deliver({ kind: "root" }, {}, unrooted);
    const ts = tsOf(await deliver({ kind: "root" }, { attempts: 1 }, unrooted));
    expect(slack.messages()).toMatchObject([root, { ts, metadata: { event_type: "casethread_notice" } }]);
    expect(slack.messages()[1]?.thread_ts).toBeUndefined();
  });

  it("is not fooled by another bot's copy of our metadata, or by another round", async () => {
    const metadata = { event_type: "casethread_round", event_payload: { caseId: 41, outboxId: 7, round: 2 } };
    await slack.postAlert({ text: "A copy", thread_ts: root.ts, metadata });
    await deliver({ kind: "round", round: 1 }, { id: 6 });
    await deliver({ kind: "round", round: 2 }, { attempts: 1 });
    expect(replies()).toHaveLength(3);
  });

  it("sends nothing while it cannot look", async () => {
    slack.faults.fail("conversations.replies", { status: 503 });
    expect(await deliver(NOTICE, { attempts: 1 })).toMatchObject({ status: "retry" });
    expect(replies()).toEqual([]);
  });

  it("gives up on an unknown refusal in the end, but never on an outage", async () => {
    slack.faults.fail("chat.postMessage", { error: "something_new", times: 2 });
    expect(await deliver(NOTICE, { attempts: 1 })).toMatchObject({ status: "retry" });
    expect(await deliver(NOTICE, { attempts: 50 })).toMatchObject({ status: "undeliverable" });
    slack.faults.fail("chat.postMessage", { status: 503 });
    expect(await deliver(NOTICE, { attempts: 50 })).toMatchObject({ status: "retry" });
  });

  it("waits as long as Slack asks", async () => {
    slack.faults.rateLimit("chat.postMessage", { retryAfterS: 30 });
    expect(await deliver(NOTICE)).toMatchObject({ status: "retry", afterMs: 30_000 });
  });

  it.each([
    ["internal_error", "retry"],
    ["invalid_auth", "retry"],
    ["not_in_channel", "undeliverable"],
    ["is_archived", "undeliverable"],
    ["restricted_action_thread_locked", "undeliverable"],
  ])("takes %s as %s", async (error, status) => {
    slack.faults.fail("chat.postMessage", { error });
    expect(await deliver(NOTICE)).toEqual(
      expect.objectContaining({ status, reason: expect.stringContaining(error) }),
    );
  });
});

describe("when the root is gone", () => {
  it.each([true, false])("leaves nothing in the channel (Slack lets replies stray: %s)", async (strays) => {
    await slack.faults.deleteRoot(root, { strays });
    for (const post of [NOTICE, REPORT, REACTION]) {
      expect(await deliver(post)).toMatchObject({ status: "undeliverable" });
    }
    expect(slack.messages()).toEqual([]);
  });

  it("removes a stray that an unclear failure left", async () => {
    await slack.faults.deleteRoot(root, { strays: true });
    slack.faults.acceptThenFail("chat.postMessage");
    await deliver(NOTICE);
    expect(await deliver(NOTICE, { attempts: 1 })).toMatchObject({ status: "undeliverable" });
    expect(slack.messages()).toEqual([]);
  });

  it("posts no reply for a case whose root was never posted", async () => {
    const delivery = await deliver(NOTICE, {}, { thread: { channel: root.channel, ts: null } });
    expect(delivery).toMatchObject({ status: "undeliverable" });
    expect(slack.calls()).toEqual([]);
  });
});

it("uploads the report, defanged", async () => {
  await deliver(REPORT, {}, concludedCase({ summary: "See mailto:(x) on 203.0.113.9." }));
  expect(slack.files()).toMatchObject([{ name: "case-41-v1.md", thread_ts: root.ts }]);
  expect(slack.files()[0]?.content).toContain("See mailto[:] (x) on 203.0.113[.]9.");
});

describe("the reaction", () => {
  const ours = (): string[] =>
    (slack.message(root)?.reactions ?? [])
      .filter((r) => r.users.includes(slack.botUserId))
      .map((r) => r.name);

  it("follows the case, one at a time", async () => {
    const stages: [Partial<CaseFile>, string][] = [
      [{ state: "queued" }, "eyes"],
      [{ state: "investigating" }, "eyes"],
      [{}, "large_green_circle"],
      [{ state: "approved" }, "large_green_circle"],
      [{ state: "rejected" }, "white_circle"],
      [concludedCase({ verdict: "malicious" }), "red_circle"],
      [concludedCase({ verdict: "suspicious" }), "large_orange_circle"],
      [concludedCase({ verdict: "inconclusive" }), "large_yellow_circle"],
      [{ state: "stopped" }, "white_circle"],
    ];
    for (const [changes, name] of stages) {
      expect(await deliver(REACTION, {}, changes)).toEqual({ status: "sent", ts: null });
      expect(ours()).toEqual([name]);
    }
    expect(slack.calls().length).toBeLessThanOrEqual(stages.length * 3);
  });

  it("leaves people's reactions alone", async () => {
    await slack.react(MAYA.id, root, "eyes");
    expect(await deliver(REACTION)).toMatchObject({ status: "sent" });
    expect(slack.message(root)?.reactions).toMatchObject([{ name: "eyes" }, { name: "large_green_circle" }]);
  });
});
