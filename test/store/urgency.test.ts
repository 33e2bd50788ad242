// Delivery is held, posts are queued, and the order in which they then go is counted.
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { halt } from "../../src/cases/control.js";
import { announce } from "../../src/cases/new-case.js";
import { reopen } from "../../src/cases/reopen.js";
import { addReply } from "../../src/cases/steering.js";
import type { CaseChange } from "../../src/domain/change.js";
import type { Inbound } from "../../src/domain/inbound.js";
import type { Person } from "../../src/domain/journal.js";
import { createStore } from "../../src/store/index.js";
import { aConclusion, aRound, MAYA } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";

type Step = (change: CaseChange) => unknown;

const database = useDatabase();
const fold: Step = (change) => change.update({ folded: "incident" });
const note: Step = (change) => change.post({ kind: "notice", text: "The logs are still loading." });
const reply: Step = (change) => addReply(change, { kind: "reply", author: MAYA, text: "Look again", ts: "" });
const round: Step = (change) =>
  change.saveRound(aRound({ number: change.file.rounds.length + 1, timeline: null }));
const conclude =
  (escalate = false): Step =>
  (change) => {
    change.addConclusion(aConclusion({ version: change.file.version, escalate }));
    change.update({ state: "awaiting_approval" });
  };

function channel() {
  const store = createStore(database().db);
  let opened = 0;
  const inOne = (steps: Step[]) => async (change: CaseChange) => {
    for (const step of steps) await step(change);
  };

  async function open(severity: string, steps: Step[] = [], startedBy: Person | null = null) {
    const thread = { channel: "C1", ts: startedBy ? null : `${++opened}.0` };
    const input = { alert: toAlert(`[${severity}] An alert`), thread, startedBy, mode: "sweep" } as const;
    return (await store.writer.open(input, inOne([announce, ...steps])))!;
  }

  /** Sends up to so many messages and files, and names each as `case:kind`. Reactions go unnamed. */
  async function send(most = Infinity) {
    const sent: string[] = [];
    while (sent.length < most) {
      const item = await store.outbox.take("C1");
      if (!item) break;
      const { caseId, post, editTs } = item;
      const name = `${caseId}:${post.kind}${"round" in post ? post.round : ""}${editTs ? " edit" : ""}`;
      if (post.kind !== "reaction") sent.push(name);
      await store.outbox.sent(item, ["reaction", "report"].includes(post.kind) ? null : `ts-${item.id}`);
    }
    return sent;
  }

  async function change(id: number, ...steps: Step[]) {
    for (const step of steps) await store.writer.change(id, step);
  }
  const folded = async (id: number) => (await store.cases.read(id))?.folded;
  return { store, open, send, change, folded };
}

describe("a folded case", () => {
  it("posts only its conclusion, and the rest in order once a person replies", async () => {
    const { open, send, change } = channel();
    await change(await open("Low", [fold]), round, note, round, conclude(true));
    expect(await send()).toEqual(["1:conclusion"]);
    await change(1, (edit) => edit.update({ state: "approved" }));
    expect(await send()).toEqual([]);

    await change(1, reply);
    const sent = await send();
    expect(sent).toContain("1:conclusion edit");
    expect(sent.filter((name) => !name.endsWith("edit")).join()).toBe(
      "1:status,1:round1,1:notice,1:round2,1:report",
    );
  });

  it("keeps back what was queued, and brings a card that was sent, or being sent, up to date", async () => {
    const { store, open, send, change } = channel();
    await open("Low");
    await send();
    await open("Low");
    const sending = (await store.outbox.take("C1"))!;
    for (const id of [1, 2]) await change(id, round, note, fold, conclude());
    await store.outbox.sent(sending, "2.1");
    expect((await send()).sort()).toEqual(["1:conclusion", "1:status edit", "2:conclusion", "2:status edit"]);
  });

  it("says that it failed, and unfolds when a person reopens it", async () => {
    const { open, send, change } = channel();
    await change(await open("Low", [fold]), round, (edit) => halt(edit, "failed", "No logs."));
    expect(await send()).toEqual(["1:notice"]);
    await change(1, (edit) => reopen(edit, { by: MAYA, why: "", maxReopens: 1 }));
    expect(await send()).toEqual(["1:status", "1:round1", "1:notice"]);
  });

  it("loses a standing approval's line when it escalates or is reopened", async () => {
    const { open, send, change, folded } = channel();
    const covered: Step = (edit) => edit.update({ folded: "standing approval" });
    await change(await open("Low", [covered]), round, conclude(true));
    expect(await send()).toEqual(["1:status", "1:round1", "1:conclusion", "1:report"]);
    await change(await open("Low", [covered]), conclude(), (edit) =>
      reopen(edit, { why: "", maxReopens: 1 }),
    );
    expect(await folded(2)).toBeNull();
  });
});

describe("a backed-up channel", () => {
  it("folds minor cases only, until they turn out not to be minor or it has drained", async () => {
    const { open, send, change, folded } = channel();
    for (let times = 0; times < 30; times++) await open("Medium");
    const [low, worse, high, own] = [
      await open("Low"),
      await open("Medium"),
      await open("High"),
      await open("Low", [], MAYA),
    ];
    const before = await Promise.all([30, low, worse, high, own].map(folded));
    expect(before).toEqual([null, "backlog", "backlog", null, null]);

    for (const id of [30, low]) await change(id, round, conclude());
    await change(worse, round, conclude(true));
    const sent = await send();
    const of = (id: number) => sent.filter((name) => name.startsWith(`${id}:`)).join();
    expect([30, low, worse].map(of)).toEqual([
      "30:conclusion",
      "31:conclusion",
      "32:status,32:round1,32:conclusion,32:report",
    ]);
    const cards = sent.filter((name) => name.endsWith("status"));
    expect(cards.slice(0, 3)).toEqual([own, worse, high].map((id) => `${id}:status`));
    expect(await folded(await open("Low"))).toBeNull();
  });

  it("lets at most five posts go before a critical conclusion or a person, and starves nothing", async () => {
    const { store, open, send, change } = channel();
    const mild = await open("Low");
    await send();
    await change(mild, conclude());
    for (let times = 0; times < 50; times++) await open("High", [note, round, conclude(true)]);

    // Each is tried at another point between two turns for the oldest post.
    const all: string[] = [];
    for (const rounds of [0, 1, 2, 3, 8]) {
      const id = await open("Critical");
      await change(id, ...Array.from({ length: rounds }, () => round), conclude(rounds % 2 === 1));
      all.push(...(await send(5)));
      expect(all).toContain(`${id}:conclusion`);
      all.push(...(await send(rounds)));
    }

    const own = await open("Low", [], MAYA);
    await change(own, round, conclude());
    const started = await send(5);
    expect(started.filter((name) => name.startsWith(`${own}:`))).toEqual(
      ["root", "status", "round1", "conclusion"].map((kind) => `${own}:${kind}`),
    );

    await store.inbox.accept("press", { kind: "revoke", channel: "C1", user: MAYA.id, caseId: 40 });
    await store.inbox.writerFor((await store.inbox.next("C1"))!).change(40, note);
    const answered = await send(5);
    expect(answered.filter((name) => name.startsWith("40:")).at(-1)).toBe("40:notice");

    // Most of the escalations are still waiting.
    all.push(...started, ...answered, ...(await send(20)));
    expect(all).toEqual(expect.arrayContaining(["1:status edit", "1:conclusion", "1:report"]));
    const rest = await send();
    expect(rest.filter((name) => name.endsWith("conclusion")).length).toBeGreaterThan(30);
    expect([...all, ...rest].filter((name) => name.startsWith(`${own - 1}:round`))).toEqual(
      [1, 2, 3, 4, 5, 6, 7, 8].map((number) => `${own - 1}:round${number}`),
    );
  });

  it("holds no urgent message behind its own case's report", async () => {
    const { open, send, change } = channel();
    await change(await open("High"), conclude());
    await send(2);
    await change(1, (edit) => edit.post({ kind: "retraction", version: 1, ping: true }));
    expect(await send()).toEqual(["1:retraction", "1:report"]);
  });

  it("reads each of thousands of waiting posts only a few times, though the planner expects none", async () => {
    const { db } = database();
    const { open, send } = channel();
    await open("Low");
    await send();
    await sql`insert into cases (title, rule, alert, alert_cut, severity, mode)
      select title, rule, alert, alert_cut, severity, mode from cases, generate_series(1, 499)`.execute(db);
    const add = (method: string, state: string) => sql`
      insert into outbox (case_id, channel, post, method, ordered, priority, state)
      select id, 'C1', '{}', ${method}, true, 11, ${state} from cases, generate_series(1, 2)`;
    const limit = sql`insert into rate_limits values ('post:C1', now() + interval '1 hour')`;
    const storm = [add("post:C1", "pending"), add("file", "pending"), limit];
    for (const statement of [add("edit", "sent"), sql`analyze outbox`, ...storm]) await statement.execute(db);

    const read = sql<{ rows: number }>`
      select sum(pg_stat_get_xact_tuples_returned(oid))::integer as rows from pg_class where relname like 'outbox%'`;
    await db.transaction().execute(async (trx) => {
      const before = (await read.execute(trx)).rows[0]!.rows;
      const store = createStore(trx);
      expect(await store.outbox.take("C1")).toBeUndefined();
      expect(await store.dueWork()).not.toContainEqual({ queue: "deliver", key: "C1" });
      expect((await read.execute(trx)).rows[0]!.rows - before).toBeLessThan(20 * 2000);
    });
  });
});

it("takes a person's /investigate from the inbox first, then critical alerts, then the rest in order", async () => {
  const { inbox } = channel().store;
  const alert = (text: string): Inbound => ({ kind: "alert", channel: "C1", ts: text, text });
  const events: Inbound[] = [
    alert("[Low] One"),
    alert("[High] Two"),
    alert("[Critical] Three"),
    { kind: "command", channel: "C1", user: MAYA.id, text: "approve 1" },
    { kind: "start", channel: "C1", user: MAYA.id, text: "An odd sign-in" },
  ];
  for (const [index, event] of events.entries()) await inbox.accept(String(index), event);
  const taken = [];
  for (let item = await inbox.next("C1"); item; item = await inbox.next("C1")) {
    taken.push(item.event);
    await inbox.done(item);
  }
  expect(taken).toEqual([4, 2, 0, 1, 3].map((index) => events[index]));
});
