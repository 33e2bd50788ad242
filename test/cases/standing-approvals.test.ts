// The rules, and the engine with no Slack. On a Postgres server the races' transactions truly overlap.
import { sql } from "kysely";
import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { actOn } from "../../src/cases/acts.js";
import { takeBack } from "../../src/cases/approval.js";
import { judgeGiver, type Giver } from "../../src/cases/in-advance.js";
import { linking } from "../../src/cases/incidents/link.js";
import { retract } from "../../src/cases/retraction.js";
import { readTerm } from "../../src/cases/standing-approvals.js";
import type { Act } from "../../src/domain/acts.js";
import type { CaseFile } from "../../src/domain/case.js";
import { surpriseIn } from "../../src/domain/familiarity.js";
import { memberOf } from "../../src/domain/incident.js";
import { readCommand } from "../../src/domain/read-command.js";
import { whyNotCovered } from "../../src/domain/standing-approval.js";
import { investigate } from "../../src/investigation/loop.js";
import { createStore } from "../../src/store/index.js";
import { MAYA } from "../support/case-files.js";
import { JOB_RAN, naming, NO_UPLOAD } from "../support/checks.js";
import { SERVER_URL, useDatabase } from "../support/database.js";
import { addLines } from "../support/incident.js";
import { openCase } from "../support/run-case.js";
import type { Script } from "../support/scripted-team.js";
import { alertOn, backups, drawing, script, upload } from "../support/standing.js";

const database = useDatabase();
const PREAPPROVE = { name: "preapprove", term: "" } as const;
const APPROVE = { name: "approve", version: 1, emoji: "white_check_mark" } as const;
const APPROVER = async (): Promise<Giver> => ({ accounts: [] });

async function given(own: Script = script, incidentWindowMs = 0) {
  const { investigator, logs, store } = await openCase(database(), { script: own });
  await addLines(logs.processes, ...backups());
  drawing();
  const settings = { webhookKeyPrefix: null, precedentDays: 30, maxReopens: 3, mayWeighReplies: () => true };
  const act = (id: number, what: Act) =>
    actOn({ ...store, ...settings, chat: null }, id, { identify: async () => MAYA }, what);
  let opened = 0;
  async function open(text: string, channel = "C1") {
    const input = { alert: toAlert(text), thread: { channel, ts: `${++opened}.0` }, startedBy: null };
    return (await store.writer.open(
      { ...input, mode: "team" },
      await linking({ incidentWindowMs }, null, channel),
    ))!;
  }
  async function run(host: number, judge = APPROVER, channel = "C1") {
    const id = await open(alertOn(host), channel);
    await investigate(
      { ...investigator, incidentWindowMs, judgeGiver: judge },
      await createStore(database().db).claim(id),
      new AbortController().signal,
    );
    return (await store.cases.read(id))!;
  }
  const ids: number[] = [];
  for (const host of [1, 2, 3]) {
    const { id, conclusions } = await run(host);
    expect(conclusions[0]?.heldBack).toEqual([]);
    ids.push(id);
    await act(id, APPROVE);
  }
  expect(await act(ids[2]!, PREAPPROVE)).toMatchObject({ status: "done" });
  const endReason = async () => (await store.cases.standingApprovals())[0]?.endReason;
  return { store, logs, act, open, run, ids, endReason };
}

it("never covers what calls for a person", async () => {
  const file = await (await given()).run(4);
  const { alert, links, precedent, checkRuns } = file;
  const reply = { kind: "reply", author: MAYA, text: "It was me", read: true, approver: { vouches: true } };
  const changes: [object, string][] = [
    [{ alert: { ...alert, severity: "high" } }, "severity"],
    [{ alert: { ...alert, severity: "critical" } }, "severity"],
    [{ alert: { ...alert, growth: "It has grown." } }, "grown"],
    [{ alert: { ...alert, cut: 1 } }, "cut"],
    [{ concerns: 1 }, "another concern"],
    [{ mode: "sweep" }, "no model"],
    [{ verdict: "inconclusive" }, "not benign"],
    [{ replies: [reply] }, "replied"],
    [{ replies: [{ ...reply, read: false, approver: null }] }, "replied"],
    [{ owner: MAYA }, "took it"],
    [{ version: 2 }, "reopened"],
    [{ needsPerson: "Only the user can say." }, "asks for a person"],
    [{ links: { ...links, against: "suspicious" } }, "incident"],
    [
      { checkRuns: [...checkRuns, { ...checkRuns[0], occasion: "draft", outcome: "failed" }] },
      "did not pass",
    ],
    [{ checkRuns: checkRuns.filter(({ occasion }) => occasion !== "precedent") }, "no precedent"],
    [{ precedent: null }, "no precedent"],
    [{ precedent: { ...precedent, revokedAt: file.updatedAt } }, "no precedent"],
    [{ precedent: { ...precedent, expiresAt: file.createdAt } }, "no precedent"],
  ];
  expect([file.state, whyNotCovered(file)]).toEqual(["approved", null]);
  for (const [change, why] of changes)
    expect(whyNotCovered({ ...file, ...change } as CaseFile)).toContain(why);

  const beside = (change: object) => whyNotCovered(file, [{ ...memberOf(file), ...change }]) === null;
  const running = { state: "investigating", last: null };
  const peers = [{}, running, { ...running, severity: "high" }, { state: "queued" }, { state: "rejected" }];
  expect(peers.map(beside)).toEqual([true, true, false, false, false]);
});

it("leaves a new host to a person once the rule's hosts have settled, and then knows it", async () => {
  const { open, run } = await given(script, 60_000);
  const cleared = async (host: number, day: number) => {
    const id = await open(alertOn(host).replace("03-04", `02-${String(day).padStart(2, "0")}`));
    await sql`update cases set state = 'approved', verdict = 'benign', links = links || '{"role": "own"}'
      where id = ${id}`.execute(database().db);
  };
  expect((await run(4)).state).toBe("approved");
  for (let day = 5; day < 29; day++) await cleared(5, day);
  expect((await run(5)).state).toBe("approved");

  const { state, journal } = await run(6);
  expect([state, journal.at(-1)?.text]).toEqual([
    "awaiting_approval",
    expect.stringContaining("the host db-6 is new"),
  ]);
  await cleared(7, 28);
  expect((await run(7)).state).toBe("approved");
});

it("finds a value surprising only if the rule seldom has a new one of its kind", () => {
  const values = [
    { kind: "address", name: "203.0.113.9" },
    { kind: "account", name: "maya" },
  ] as const;
  const named = (...familiar: string[]) => ({ values: [...values], familiar, common: [] });
  const [usual, travelling] = [named("address 203.0.113.9", "account maya"), named("account maya")];
  const recent = (trips: number, of = 10) =>
    Array.from({ length: of }, (_, n) => (n < trips ? travelling : usual));
  expect([
    surpriseIn(travelling, recent(2)),
    surpriseIn(travelling, recent(3)),
    surpriseIn(named(), recent(10)),
    surpriseIn(travelling, recent(0, 9)),
    surpriseIn({ ...travelling, common: ["address 203.0.113.9"] }, recent(0)),
  ]).toEqual([values[0], undefined, values[1], undefined, undefined]);
});

it("holds for one channel, until it expires, and only while its giver may approve the case", async () => {
  const { run, act, ids, endReason } = await given();
  const why = async (giver: Giver) => (await run(4, async () => giver)).journal.at(-1)?.text;
  expect((await run(4, APPROVER, "C2")).state).toBe("awaiting_approval");
  expect(await why("unknown")).toContain("could not be asked");
  expect(await why({ accounts: ["db-4"] })).toContain("about their own account");
  expect(await endReason()).toBeNull();
  expect(await why("no approver")).toContain("has ended");
  expect((await run(4)).state).toBe("awaiting_approval");

  await act(ids[2]!, PREAPPROVE);
  await sql`update standing_approvals set expires_at = now()`.execute(database().db);
  expect([(await run(4)).state, await endReason()]).toEqual(["awaiting_approval", "it expired"]);
});

it("counts no approval that was given in advance or taken back", async () => {
  const { run, act, ids, store, endReason } = await given();
  await run(4);
  await act(ids[0]!, { name: "reopen", text: "" });
  expect((await act(ids[2]!, PREAPPROVE)).text).toContain("It has 2");
  const reaction = { user: MAYA.id, emoji: APPROVE.emoji, version: 1 };
  await store.writer.change(ids[1]!, (change) => takeBack(change, reaction));
  expect(await endReason()).toContain("taken back");
});

it("keeps the precedent's checks though the Director names its own, and is still gated", async () => {
  const own = { ...script };
  const { run, logs, act, endReason } = await given(own);
  Object.assign(own, naming(JOB_RAN));
  expect((await run(4)).conclusions[0]?.wrongIf).toMatchObject([JOB_RAN, NO_UPLOAD]);
  await addLines(logs.processes, upload(5));
  expect((await run(5)).state).toBe("awaiting_approval");

  Object.assign(own, naming(JOB_RAN, NO_UPLOAD));
  const elsewhere = await run(5, APPROVER, "C2");
  expect([elsewhere.verdict, await endReason()]).toEqual(["inconclusive", null]);
  await act(elsewhere.id, { name: "reject", version: 1 });
  expect(await endReason()).toContain("rejected");
});

describe("a retraction while another case is being covered", () => {
  const retracting = (store: ReturnType<typeof createStore>, id: number) =>
    store.writer.change(id, (change) => retract(change, [], null));

  it("leaves it to people, though the standing approval was in force when its conclusion was ready", async () => {
    const { run, store } = await given();
    const { id } = await run(4);
    const late = await run(5, () => retracting(store, id).then(APPROVER));
    expect(late).toMatchObject({ state: "awaiting_approval", approvals: [] });
  });

  it("makes it wait for a retraction that has not committed", async () => {
    const { run, store, endReason } = await given();
    const { id } = await run(4);
    const isWaitedFor = async () =>
      !SERVER_URL ||
      (await sql`select from pg_locks where not granted`.execute(database().db)).rows.length > 0;
    let retraction: Promise<void> | undefined;
    const late = await run(
      5,
      () =>
        new Promise((judged) => {
          retraction = store.writer.change(id, async (change) => {
            await retract(change, [], null);
            judged({ accounts: [] });
            await expect.poll(isWaitedFor).toBe(true);
          });
        }),
    );
    await retraction;
    expect(late).toMatchObject({ state: "awaiting_approval", approvals: [] });
    expect(await endReason()).toContain("retracted");
  });
});

it("tells a giver who may not approve from a look-up that failed", async () => {
  const judged = (answer: object) =>
    judgeGiver(
      { mayApprove: async () => answer } as never,
      { profile: async () => ({ accounts: ["maya"] }) } as never,
      { by: MAYA } as never,
    );
  const answers = [{ allowed: true }, { allowed: false }, { allowed: false, unsure: true }];
  expect(await Promise.all(answers.map(judged))).toEqual([{ accounts: ["maya"] }, "no approver", "unknown"]);
});

it("reads the command and its term", () => {
  const now = Date.UTC(2026, 2, 4);
  const days = (said: string) => {
    const command = readCommand(said, "thread");
    const end = command?.name === "preapprove" ? readTerm(command.term, now) : command?.name;
    return typeof end === "number" ? Math.round((end - now) / 864e5) : end;
  };
  const terms = ["", " this rule for 2 weeks", " 7 days", " until 2026-03-13", " off"];
  expect(terms.map((term) => days(`preapprove${term}`))).toEqual([30, 14, 7, 10, "endPreapproval"]);
  for (const term of [" for a year", " until 2026-01-01", " until further notice", " nothing yet", "?"])
    expect(days(`preapprove${term}`)).toContain("Give an end within 90 days");
});
