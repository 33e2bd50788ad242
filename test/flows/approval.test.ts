import { createHmac } from "node:crypto";
import { describe, expect, it } from "vitest";
import { ACTIONS } from "../../src/slack/blocks/index.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { startReceiver } from "../support/receiver.js";
import { pause } from "../support/scripted-team.js";

const database = useDatabase();
const CHECK = "white_check_mark";

describe(`approval over ${MODE}`, () => {
  it("is given once, with who and when, however often the reaction is delivered", async () => {
    const product = await startProduct(database(), MODE);
    const { root, conclusion } = await product.concluded();
    await product.slack.faults.redeliver(await product.slack.react(IDS.maya, conclusion, "+1::skin-tone-4"));
    const file = await product.until(root, "approved");

    expect(file.approvals).toMatchObject([
      { version: 1, decision: "approved", by: { id: IDS.maya }, at: expect.stringMatching(/Z$/) },
    ]);
    expect(product.posts(root, "status")[0]?.metadata?.event_payload.state).toBe("approved");
    expect(shownText(product.posts(root, "status")[0])).toContain("maya");
    expect(product.slack.ephemerals()).toEqual([]);
  });

  it("is refused to anyone but an approver, and on any message but a conclusion", async () => {
    const product = await startProduct(database(), MODE, { env: { CASETHREAD_APPROVERS: IDS.onCall } });
    const { root, conclusion } = await product.concluded();
    for (const user of [IDS.sam, IDS.guest, IDS.outsider, IDS.alertBotUser])
      await product.slack.react(user, conclusion, CHECK);
    for (const message of [root, product.posts(root, "round")[0]!])
      await product.slack.react(IDS.maya, message, CHECK);
    await product.quiet();

    expect(await product.read(root)).toMatchObject({ state: "awaiting_approval", approvals: [] });
    expect(product.whispers(IDS.sam)).toEqual([expect.stringContaining("Only an approver")]);
    expect(product.whispers(IDS.guest)).toEqual([expect.stringContaining("guest")]);
  });

  it("is refused while a reply is unread, and on an older version", async () => {
    const held = pause(() => ({ journal: [], action: "reopen", text: "Looking." }));
    const product = await startProduct(database(), MODE, { script: { followUp: held.step } });
    const { root, conclusion } = await product.concluded();
    await product.slack.reply(IDS.sam, root, "that job was disabled");
    await product.slack.react(IDS.maya, conclusion, CHECK);
    await product.slack.react(IDS.maya, conclusion, "heavy_check_mark");
    await product.quiet();
    expect(product.notices(root).filter((text) => text?.includes("reaction"))).toEqual([
      "maya's reaction did not approve version 1, which still awaits approval.",
    ]);
    held.release();
    await product.until(root, ({ conclusions }) => conclusions.length === 2);
    await product.slack.react(IDS.maya, conclusion, "+1");
    await product.quiet();

    expect(product.whispers(IDS.maya)).toEqual([
      ...Array(2).fill(expect.stringMatching(/not yet read a reply from sam.*press Approve/)),
      expect.stringMatching(/version 1 .* Version 2 is the current/),
    ]);
    expect(await product.read(root)).toMatchObject({ state: "awaiting_approval", approvals: [] });
    await product.slack.click(IDS.maya, product.posts(root, "conclusion")[1]!, ACTIONS.approve);
    expect((await product.until(root, "approved")).approvals).toMatchObject([{ version: 2, emoji: null }]);
  });

  it.each([
    [CHECK, "+1", "approved"],
    [CHECK, "x", "approved"],
    ["-1", CHECK, "rejected"],
  ] as const)(
    "with %s and %s both waiting ends %s, and tells the second person",
    async (first, second, state) => {
      const product = await startProduct(database(), MODE);
      const { root, conclusion } = await product.concluded();
      const lookUp = product.slack.faults.hold("users.info");
      await product.slack.react(IDS.maya, conclusion, first);
      await lookUp.reached;
      await product.slack.react(IDS.sam, conclusion, second);
      lookUp.release();

      expect((await product.until(root, state)).approvals).toMatchObject([
        { by: { id: IDS.maya }, decision: state },
      ]);
      expect(product.whispers(IDS.sam)).toEqual([
        expect.stringMatching(new RegExp(`maya.* has already ${state}`)),
      ]);
    },
  );

  it("after a rejection asks why and reopens on the answer; a second rejection is for people", async () => {
    const product = await startProduct(database(), MODE);
    const { root, conclusion } = await product.concluded();
    await product.slack.react(IDS.maya, conclusion, "x");
    await product.until(root, "rejected");
    expect(product.notices(root).at(-1)).toContain("Why?");

    await product.slack.reply(IDS.maya, root, "backups run at four");
    await product.until(root, ({ conclusions }) => conclusions.length === 2);
    expect(product.callsOf("askEach")[0]?.prompt).toMatch(/It was rejected by maya[^]*backups run at four/);

    await product.slack.click(IDS.maya, product.posts(root, "conclusion")[1]!, ACTIONS.reject);
    await product.slack.reply(IDS.maya, root, "still wrong");
    const handedOver = await product.until(root, ({ replies }) => replies.length === 2);
    expect(handedOver).toMatchObject({
      state: "rejected",
      version: 2,
      needsPerson: expect.stringContaining("up to people"),
    });

    await product.slack.reply(IDS.maya, root, "verdict malicious the archive left the network");
    const closed = await product.until(root, "approved");
    expect(closed).toMatchObject({
      verdict: "malicious",
      version: 3,
      needsPerson: null,
      replies: [{ read: true }, { read: true }],
    });
    expect(shownText(product.posts(root, "conclusion")[2])).toContain("the archive left the network");
  });

  it("is taken back only by the reaction that gave it", async () => {
    const product = await startProduct(database(), MODE);
    const { root, conclusion } = await product.concluded();
    await product.slack.react(IDS.maya, conclusion, CHECK);
    await product.slack.react(IDS.sam, conclusion, CHECK);
    await product.slack.unreact(IDS.sam, conclusion, CHECK);
    await product.quiet();
    expect((await product.read(root))?.state).toBe("approved");

    await product.slack.unreact(IDS.maya, conclusion, CHECK);
    const file = await product.until(root, "awaiting_approval");
    expect(file.approvals).toMatchObject([{ withdrawnAt: expect.any(String) }]);
    expect(file.journal.at(-1)).toMatchObject({
      text: "Took back the approval of version 1.",
      author: { id: IDS.maya },
    });

    await product.slack.react(IDS.maya, conclusion, CHECK);
    expect((await product.until(root, "approved")).approvals).toHaveLength(2);
  });
});

describe("approval", () => {
  it("counts a reaction that arrives before Slack has confirmed the conclusion's post", async () => {
    const product = await startProduct(database(), "socket");
    const post = product.slack.faults.hold("chat.postMessage", {
      when: (args) => JSON.stringify(args).includes("casethread_conclusion"),
    });
    const root = await product.slack.postAlert(ALERT);
    await post.reached;
    await product.slack.react(IDS.maya, product.posts(root, "conclusion")[0]!, CHECK);
    post.release();
    expect((await product.until(root, "approved")).approvals).toHaveLength(1);
  });

  it("by `verdict` ends a running case, and is only for approvers", async () => {
    const held = pause();
    const product = await startProduct(database(), "socket", {
      script: { finalise: held.step },
      env: { CASETHREAD_APPROVERS: IDS.maya },
    });
    const root = await product.slack.postAlert(ALERT);
    await held.reached;
    await product.slack.reply(IDS.sam, root, "verdict benign it was me");
    await product.slack.reply(IDS.maya, root, "verdict fine");
    await product.slack.reply(IDS.maya, root, "verdict suspicious nobody owns that job");
    await product.until(root, "approved");
    held.release();
    await product.quiet(["investigate"]);

    expect((await product.read(root))?.conclusions).toMatchObject([
      { version: 1, verdict: "suspicious", setBy: { id: IDS.maya } },
    ]);
    expect(product.whispers(IDS.sam)).toEqual([expect.stringContaining("Only an approver")]);
    expect(product.whispers(IDS.maya)).toEqual([
      expect.stringContaining("malicious, suspicious, benign, inconclusive"),
    ]);
  });

  it("calls the signed webhook until it lands, with one idempotency key, across a restart", async () => {
    const { received, env } = await startReceiver([500, 302]);
    const product = await startProduct(database(), "socket", { env });
    const { conclusion } = await product.concluded();
    expect(received).toEqual([]);
    await product.slack.react(IDS.maya, conclusion, CHECK);
    await product.slack.waitFor(() => received.length);
    await product.restart();
    await product.slack.waitFor(
      async () => (await database().db.selectFrom("webhooks").select("state").execute())[0]?.state === "sent",
    );

    expect(received).toHaveLength(3);
    expect(
      new Set(received.map(({ headers, body }) => `${String(headers["idempotency-key"])} ${body}`)).size,
    ).toBe(1);
    const { headers, body } = received[2]!;
    const signed = createHmac("sha256", "shared-for-tests").update(
      `${String(headers["x-casethread-timestamp"])}.${body}`,
    );
    expect(headers["x-casethread-signature"]).toBe(`v1=${signed.digest("hex")}`);
    expect(JSON.parse(body)).toMatchObject({
      type: "case.approved",
      caseId: 1,
      version: 1,
      verdict: "benign",
      approvedBy: { id: IDS.maya },
    });
  });

  it("that is taken back drops a webhook that has not landed", async () => {
    const { received, env } = await startReceiver(Array.from({ length: 9 }, () => 503));
    const product = await startProduct(database(), "socket", { env });
    const { root, conclusion } = await product.concluded();
    await product.slack.react(IDS.maya, conclusion, CHECK);
    await product.slack.waitFor(() => received.length);
    await product.slack.unreact(IDS.maya, conclusion, CHECK);
    await product.until(root, "awaiting_approval");
    expect(await database().db.selectFrom("webhooks").select("state").execute()).toEqual([
      { state: "withdrawn" },
    ]);
  });
});
