import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { IDS } from "../../src/sandbox/slack/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { shownText, startProduct } from "../support/product.js";
import { pause } from "../support/scripted-team.js";
import { retryAtOnce } from "../support/time.js";

const database = useDatabase();
const START = 1_800_000_000;
const sender = { type: "message", subtype: "bot_message", bot_id: IDS.alertBot, channel: IDS.alerts };
const firing = (count: number, hosts: string) =>
  `[FIRING:${count}] DiskWiped\nHosts: ${hosts}\nTime: 2026-03-04T02:0${count}:00Z`;

async function start(...setup: [Parameters<typeof startProduct>[2]?]) {
  const product = await startProduct(database(), "socket", ...setup);
  async function sendAt(minute: number, text: string) {
    const ts = `${START + minute * 60}.000100`;
    await product.slack.deliver({ ...sender, ts, text });
    return { channel: IDS.alerts, ts };
  }
  const edit = (ts: string, before: string, text: string) =>
    product.slack.deliver({
      type: "message",
      subtype: "message_changed",
      channel: IDS.alerts,
      ts: `${START + 9000 + text.length}.000100`,
      message: { ...sender, ts, text, edited: { user: IDS.alertBot, ts } },
      previous_message: { ...sender, ts, text: before },
    });
  return { ...product, sendAt, edit, cases: () => product.store.cases.list({ limit: 99 }) };
}

describe("repeats", () => {
  it("join the first alert's case for 30 minutes, with a link and no model call", async () => {
    const product = await start();
    const first = await product.sendAt(0, ALERT);
    await product.until(first, "awaiting_approval");
    const repeats = [
      await product.sendAt(10, ALERT.replace("02:00:05", "02:10:05")),
      await product.sendAt(29, ALERT),
    ];
    await product.quiet();

    expect(product.calls).toHaveLength(11);
    for (const repeat of repeats) {
      expect(JSON.stringify(product.posts(repeat, "notice"))).toContain(first.ts.replace(".", ""));
    }
    expect(shownText(product.posts(first, "status")[0])).toMatch(/2 repeats/);

    await product.slack.reply(IDS.maya, repeats[0]!, "is this the backup?");
    await product.sendAt(31, ALERT);
    await product.quiet();
    expect((await product.cases()).map(({ repeats: count }) => count)).toEqual([0, 2]);
    expect(product.whispers(IDS.maya)).toEqual([expect.stringContaining("Reply in the thread of case 1")]);
  });

  it("never swallow a new host or command", async () => {
    const product = await start({ script: null });
    const alerts = [ALERT, ALERT.replace("db-1", "db-2"), ALERT.replace("/var/lib/pgsql", "/etc")];
    for (const [minute, alert] of alerts.entries()) await product.sendAt(minute, alert);
    await product.quiet();
    expect(await product.cases()).toHaveLength(3);
  });
});

describe("a sender's later word", () => {
  it("that an alert is resolved reaches its case, and closes nothing", async () => {
    const product = await start({ script: null });
    const [first, other] = [
      await product.sendAt(0, firing(1, "db-1")),
      await product.sendAt(1, firing(1, "db-2")),
    ];
    await product.sendAt(5, "[RESOLVED] DiskWiped\nHosts: db-1");
    await product.quiet(["investigate"]);

    expect([first, other].map((root) => product.notices(root))).toEqual([
      [expect.stringContaining("reports this alert as resolved")],
      [],
    ]);
    expect((await product.cases()).map(({ state }) => state)).toEqual([
      "awaiting_approval",
      "awaiting_approval",
    ]);
  });

  it("in an edit is noted, and reopens the case only if it names something new", async () => {
    const product = await start();
    const root = await product.sendAt(0, ALERT);
    await product.until(root, "awaiting_approval");
    await product.edit(root.ts, ALERT, `${ALERT}\nCount: 4`);
    expect(
      await product.until(root, ({ journal }) => journal.at(-1)?.text.endsWith("Count: 4")),
    ).toMatchObject({ version: 1, alert: { text: ALERT } });

    await product.edit(root.ts, ALERT, `${ALERT}\nSource IP: 203.0.113.9`);
    const file = await product.until(root, ({ conclusions }) => conclusions.length === 2);
    expect(product.callsOf("askEach")[0]?.prompt).toMatch(
      /Added later by the sender:\nSource IP: 203.0.113.9\n<\/alert/,
    );
    expect(file.replies).toEqual([]);
    expect(await product.cases()).toHaveLength(1);
  });
});

describe("back-pressure", () => {
  it("runs no more cases at once than it may, and the severe ones first", async () => {
    const held = pause();
    const product = await start({ script: { askAll: held.step }, config: { concurrency: 1 } });
    await product.sendAt(0, ALERT);
    await held.reached;
    for (const [minute, severity] of ["Low", "Medium", "Critical", "High"].entries()) {
      await product.sendAt(minute + 1, ALERT.replace("Medium", severity).replace("db-1", `db-${minute + 2}`));
    }
    await product.quiet();
    expect((await product.cases()).map(({ state }) => state)).toEqual([
      "queued",
      "queued",
      "queued",
      "queued",
      "investigating",
    ]);

    held.release();
    await product.quiet(["investigate"]);
    expect(product.callsOf("askAll").map(({ prompt }) => /\[(\w+)\] Archive/.exec(prompt)?.[1])).toEqual([
      "Medium",
      "Critical",
      "High",
      "Medium",
      "Low",
    ]);
  });

  it("hands over to the sweep once the day's budget is spent, and tells the channel once", async () => {
    // Each call costs $0.12, so the first case spends $1.32.
    const config = {
      budgets: { dailyUsd: 1 },
      models: { prices: { scripted: { input: 1000, output: 1000 } } },
    };
    const product = await start({ config });
    const files = [];
    for (const host of ["db-1", "db-2", "db-3"])
      files.push((await product.concluded(ALERT.replace("db-1", host))).file);

    expect(files.map(({ mode, modelCalls }) => [mode, modelCalls.length])).toEqual([
      ["team", 11],
      ["sweep", 0],
      ["sweep", 0],
    ]);
    const told = product.slack.messages().filter(({ text }) => text.includes("budget of $1 is spent"));
    expect(told.map(({ thread_ts }) => thread_ts)).toEqual([undefined]);
  });

  it("lets neither a deleted root nor a refused message hold up anything else", async () => {
    const held = pause();
    const product = await start({ script: { review: held.step } });
    const doomed = await product.slack.postAlert(ALERT);
    await held.reached;
    await product.slack.faults.deleteRoot(doomed);
    product.slack.faults.fail("chat.postMessage", {
      error: "restricted_action",
      when: (args) => args.thread_ts !== doomed.ts,
    });
    held.release();

    const { root } = await product.concluded(ALERT.replace("db-1", "db-2"));
    expect(product.posts(root, "round")).toHaveLength(1);
    expect((await product.until(doomed, "awaiting_approval")).verdict).toBe("benign");
    expect(
      product.slack.messages().filter(({ bot_id, thread_ts }) => bot_id === IDS.bot && thread_ts !== root.ts),
    ).toEqual([]);
  });

  it("keeps an alert that cannot be acted on yet, without holding up the channel", async () => {
    const product = await start({ script: null });
    const { db } = database();
    retryAtOnce(4);
    await sql`alter table cases add constraint refuse check (alert not like '%db-9%')`.execute(db);
    const stuck = await product.sendAt(0, ALERT.replace("db-1", "db-9"));
    await product
      .until(await product.sendAt(1, ALERT), "awaiting_approval")
      .finally(() => sql`alter table cases drop constraint refuse`.execute(db));
    await sql`update inbox set not_before = now()`.execute(db);
    expect((await product.until(stuck, "awaiting_approval")).alert.text).toContain("db-9");
  });
});
