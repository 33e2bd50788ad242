import { sql } from "kysely";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { IDS, type MessageRef } from "../../src/sandbox/slack/index.js";
import { createCatchUpStore } from "../../src/store/catch-up.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { MODE, startProduct, type Mode } from "../support/product.js";
import { pause } from "../support/scripted-team.js";
import type { Setup } from "../support/setup.js";

const database = useDatabase();
const CHECK = "white_check_mark";
const DAY_MS = 86_400_000;
const on = (host: string) => ALERT.replace("db-1", host);

async function start(mode: Mode, setup: Setup = { script: null }) {
  const product = await startProduct(database(), mode, setup);
  const { slack } = product;
  const store = createCatchUpStore(database().db);
  const cursor = (channel: string = IDS.alerts) => store.cursor(channel, Date.now());

  async function unheard<T>(work: () => Promise<T>) {
    const resume = slack.faults.loseEvents();
    return work().finally(resume);
  }

  /** Slack gives up on every event of `work`. Resolves once the next start has read the channel. */
  async function down(work: () => Promise<unknown> = async () => undefined) {
    let back = 0;
    await product.restart(async () => {
      await unheard(work);
      back = Date.now();
    });
    await slack.waitFor(async () => ((await cursor()).readTo ?? 0) >= back);
  }

  async function events() {
    const rows = await database().db.selectFrom("inbox").select("event").orderBy("id").execute();
    return rows.map(({ event }) => event);
  }

  const kinds = async () => (await events()).map(({ kind }) => kind);
  const reads = (root: MessageRef) =>
    slack.calls("conversations.replies").filter(({ args }) => args.ts === root.ts);

  return { ...product, cursor, unheard, down, events, kinds, reads };
}

/** A sender's message from some days ago. */
const oldAlert = (days: number, text: string, index = 0) => ({
  type: "message",
  bot_id: IDS.alertBot,
  channel: IDS.alerts,
  ts: `${Math.floor((Date.now() - days * DAY_MS) / 1000)}.${String(index + 1).padStart(6, "0")}`,
  text,
});

describe(`after downtime, over ${MODE}`, () => {
  it("missed alerts are redacted, grouped and handled once, though Slack's retries come later", async () => {
    const product = await start(MODE);
    const secret = ["hunter", "2", "Xy9!"].join("");
    await product.concluded(on("db-0"));
    const missed: Awaited<ReturnType<typeof product.slack.postAlert>>[] = [];
    await product.down(async () => {
      for (const text of [ALERT, ALERT, `${on("db-2")}\nParent: PGPASSWORD=${secret} sh`])
        missed.push(await product.slack.postAlert(text));
      missed.push(await product.slack.edit(missed[2]!, `${on("db-3")}\nParent: PGPASSWORD=${secret} sh`));
    });
    for (const sent of missed.slice(0, 3)) await product.slack.faults.redeliver(sent);
    await product.down();
    await product.quiet();

    expect(await product.kinds()).toEqual(["alert", "alert", "alert", "alert"]);
    expect(await product.store.cases.list({ limit: 9 })).toMatchObject([
      { alert: { text: expect.stringContaining("db-3") } },
      { repeats: 1 },
      { repeats: 0 },
    ]);
    expect(await dumpTables(database())).not.toContain(secret);
  });

  it("a missed reply is seen before a missed approval, which is refused once", async () => {
    const reading = pause(() => ({ journal: [], action: "answer", text: "It was not." }));
    const product = await start(MODE, { script: { followUp: reading.step } });
    const { root, conclusion } = await product.concluded();
    await product.down(async () => {
      await product.slack.reply(IDS.sam, root, "that job was disabled");
      await product.slack.react(IDS.maya, conclusion, CHECK);
    });
    await product.quiet();
    reading.release();
    await product.until(root, ({ replies }) => replies[0]?.read);
    await product.down();
    await product.quiet();

    expect(await product.kinds()).toEqual(["alert", "reply", "decision"]);
    expect(product.whispers(IDS.maya)).toEqual([expect.stringContaining("not yet read a reply from sam")]);
    expect(await product.read(root)).toMatchObject({ state: "awaiting_approval", approvals: [] });
  });

  it("an approval is found, and so is its being taken back and given again", async () => {
    const product = await start(MODE);
    const { root, conclusion } = await product.concluded();
    const late: string[] = [];
    for (const [act, state] of [
      ["react", "approved"],
      ["unreact", "awaiting_approval"],
      ["react", "approved"],
    ] as const) {
      await product.down(async () =>
        late.push(...(await product.slack[act](IDS.maya, conclusion, "+1::skin-tone-3")).eventIds),
      );
      await product.until(root, state);
    }
    for (const eventId of late.reverse()) await product.slack.faults.redeliver(eventId);
    expect(await product.kinds()).toEqual(["alert", "decision", "retraction", "decision"]);

    await product.slack.unreact(IDS.maya, conclusion, "+1::skin-tone-3");
    await product.until(root, "awaiting_approval");
    expect(product.slack.ephemerals()).toEqual([]);
  });

  it("a live approval waits for a reply that was lost before it", async () => {
    const product = await start(MODE, { script: { followUp: pause().step } });
    const { root, conclusion } = await product.concluded();
    await product.unheard(() => product.slack.reply(IDS.sam, root, "that job was disabled"));
    product.slack.faults.rateLimit("conversations.replies");
    expect((await product.slack.react(IDS.maya, conclusion, CHECK)).acked).toBe(true);
    await product.quiet();

    expect(await product.kinds()).toEqual(["alert", "reply", "decision"]);
    expect(product.whispers(IDS.maya)).toEqual([expect.stringContaining("not yet read a reply from sam")]);
  });
});

describe("catching up", () => {
  it("takes edits under their live keys, and a resolved notice", async () => {
    const product = await start("socket");
    const { root } = await product.concluded();
    const reply = await product.slack.reply(IDS.maya, root, "check 203.0.113.9");
    const late: string[] = [];
    await product.down(async () => {
      late.push(...(await product.slack.edit(root, `${ALERT}\nCount: 4`)).eventIds);
      late.push(...(await product.slack.edit(reply, "check 203.0.113.8")).eventIds);
      late.push(...(await product.slack.postAlert(`[RESOLVED] ${ALERT}`)).eventIds);
    });
    for (const eventId of late) await product.slack.faults.redeliver(eventId);
    await product.down();
    await product.quiet();

    expect(await product.kinds()).toEqual(["alert", "reply", "alert_edit", "resolved", "amendment"]);
    expect(product.notices(root)).toContainEqual(expect.stringContaining("reports this alert as resolved"));
  });

  it("investigates an alert that fired and was edited to resolved, all unseen", async () => {
    const product = await start("socket");
    await product.down(async () =>
      product.slack.edit(await product.slack.postAlert(ALERT), `[RESOLVED] ${ALERT}`),
    );
    await product.down();
    expect(await product.kinds()).toEqual(["alert", "resolved"]);
  });

  it("takes mentions, and replies under an alert that was itself missed", async () => {
    const product = await start("socket");
    await product.down(async () => {
      const chat = await product.slack.say(IDS.sam, "odd login on db-7");
      await product.slack.reply(IDS.maya, chat, "@casethread look", { broadcast: true });
      await product.slack.reply(IDS.maya, await product.slack.postAlert(ALERT), "check 203.0.113.9");
      await product.slack.say(IDS.maya, "@casethread who is 203.0.113.9?");
    });
    await product.quiet();
    expect(await product.kinds()).toEqual(["alert", "start_on_message", "reply", "reply"]);
    expect(await product.store.cases.list({ limit: 9 })).toHaveLength(3);
  });

  it("reaches a case whose root is a month old, and puts a rejection before an approval", async () => {
    const product = await start("socket");
    const root = oldAlert(30, ALERT);
    await product.slack.deliver(root);
    await product.until(root, "awaiting_approval");
    const conclusion = product.posts(root, "conclusion")[0]!;
    await product.down(async () => {
      await product.slack.reply(IDS.sam, root, "status");
      await product.slack.react(IDS.maya, conclusion, CHECK);
      await product.slack.react(IDS.sam, conclusion, "x");
    });
    await product.slack.waitFor(() => product.whispers(IDS.maya).length > 0);

    expect(await product.kinds()).toEqual(["alert", "reply", "decision", "decision"]);
    expect(await product.read(root)).toMatchObject({ state: "rejected" });
  });

  it("keeps an approval and its retraction in order while the thread is read, across a restart", async () => {
    const product = await start("socket");
    const { root, conclusion } = await product.concluded();
    const slow = product.slack.faults.hold("conversations.replies");
    await product.slack.react(IDS.maya, conclusion, CHECK);
    await slow.reached;
    await product.slack.unreact(IDS.maya, conclusion, CHECK);
    await product.down();
    const file = await product.until(root, ({ journal }) => journal.at(-1)?.text.startsWith("Took back"));
    expect(file.state).toBe("awaiting_approval");
  });

  it("runs when the socket comes back", async () => {
    const product = await start("socket");
    const root = await product.unheard(() => product.slack.postAlert(ALERT));
    product.slack.faults.dropSocket();
    expect((await product.until(root, "awaiting_approval")).alert.text).toBe(ALERT);
  });

  it("runs every few minutes", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const product = await start("http");
    await product.unheard(() => product.slack.postAlert(ALERT));
    await product.slack.waitFor(async () => {
      vi.advanceTimersByTime(60_000);
      return (await product.kinds()).length > 0;
    });
    expect(await product.kinds()).toEqual(["alert"]);
  });
});

describe("how far it looks", () => {
  it("is nowhere at the first start", async () => {
    const product = await start("socket");
    await product.restart(async () => {
      await product.unheard(() => product.slack.deliver(oldAlert(0.001, ALERT)));
      await database().db.deleteFrom("settings").where("name", "like", "history:%").execute();
    });
    await product.down();
    expect(await product.kinds()).toEqual([]);
  });

  it("is not to before the bot was first invited", async () => {
    const env = { CASETHREAD_ALERT_CHANNELS: `${IDS.general},${IDS.alerts}` };
    const product = await start("socket", { script: null, env });
    await product.down(() => product.slack.postAlert(on("db-1"), IDS.general));
    await product.down(async () => {
      product.slack.channels.get(IDS.general)!.members.push(IDS.botUser);
      await product.slack.postAlert(on("db-2"), IDS.general);
    });
    expect(await product.events()).toMatchObject([{ text: on("db-2") }]);
  });

  it.each([
    [{}, ["db-6", "db-1"]],
    [{ retentionDays: 3 }, ["db-1"]],
  ])("is a week, or as long as the inbox remembers (%j)", async (config, hosts) => {
    const product = await start("socket", { script: null, config });
    await product.down(async () => {
      const stoppedAt = Date.now() - 10 * DAY_MS;
      await createCatchUpStore(database().db).saveCursor(IDS.alerts, { from: stoppedAt, readTo: stoppedAt });
      for (const days of [8, 6, 1]) await product.slack.deliver(oldAlert(days, on(`db-${days}`)));
    });
    expect(await product.events()).toMatchObject(hosts.map((host) => ({ text: on(host) })));
  });
});

describe("when something fails", () => {
  it("pages on after a Retry-After, and reads no thread in which only the bot spoke", async () => {
    const product = await start("socket");
    const repeat = [await product.slack.postAlert(ALERT), await product.slack.postAlert(ALERT)][1]!;
    await product.quiet();
    const asked: number[] = [];
    await product.down(async () => {
      await product.slack.postAlert(on("db-2"));
      for (let index = 0; index < 200; index++) await product.slack.say(IDS.sam, "chatter");
      const when = ({ cursor }: { cursor?: unknown }) => Boolean(cursor) && asked.push(Date.now()) === 1;
      product.slack.faults.rateLimit("conversations.history", { when, times: 2 });
    });

    expect((await product.events()).at(-1)).toMatchObject({ text: on("db-2") });
    expect(asked[1]! - asked[0]!).toBeGreaterThanOrEqual(1000);
    expect(product.reads(repeat)).toEqual([]);
  });

  it("starts, acknowledges and stops while history hangs", async () => {
    const product = await start("http");
    const hung = product.slack.faults.hold("conversations.history", { times: Infinity });
    await product.restart();
    await hung.reached;
    expect((await product.concluded()).root.acked).toBe(true);
    await product.restart();
  });

  it.each([{ error: "not_in_channel" }, { status: 500 }])(
    "one channel (%j) blocks no other",
    async (fault) => {
      const env = { CASETHREAD_ALERT_CHANNELS: `${IDS.private},${IDS.alerts}` };
      const product = await start("socket", { script: null, env });
      await product.down();
      await product.down(async () => {
        const when = ({ channel }: { channel?: unknown }) => channel === IDS.private;
        product.slack.faults.fail("conversations.history", { ...fault, when, times: Infinity });
        for (const channel of [IDS.private, IDS.alerts]) await product.slack.postAlert(ALERT, channel);
      });
      expect(await product.events()).toMatchObject([{ channel: IDS.alerts }]);

      await product.down(async () => product.slack.faults.clear());
      expect(await product.events()).toMatchObject([{ channel: IDS.alerts }, { channel: IDS.private }]);
    },
  );

  it("leaves the cursor where it was until the events are stored", async () => {
    const env = { CASETHREAD_ALERT_CHANNELS: `${IDS.private},${IDS.alerts}` };
    const product = await start("socket", { script: null, env });
    const { db } = database();
    let before = {};
    await sql`alter table inbox add constraint refuse check (event ->> 'kind' <> 'reply')`.execute(db);
    await product
      .down(async () => {
        before = await product.cursor(IDS.private);
        await product.slack.reply(IDS.maya, await product.slack.postAlert(ALERT, IDS.private), "status");
      })
      .finally(() => sql`alter table inbox drop constraint refuse`.execute(db));
    expect([await product.cursor(IDS.private), await product.kinds()]).toEqual([before, ["alert"]]);

    await product.down();
    expect(await product.kinds()).toEqual(["alert", "reply"]);
  });
});
