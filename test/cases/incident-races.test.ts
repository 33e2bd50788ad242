// Two workers, each with a store of its own. On a Postgres server their transactions truly overlap.
import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { actOn } from "../../src/cases/acts.js";
import { mayPing } from "../../src/cases/escalation.js";
import { decideIncident } from "../../src/cases/incidents/approval.js";
import { linking } from "../../src/cases/incidents/link.js";
import { refreshIncident } from "../../src/cases/incidents/refresh.js";
import type { CaseServices } from "../../src/cases/services.js";
import type { Act } from "../../src/domain/acts.js";
import { investigate } from "../../src/investigation/loop.js";
import type { Investigator } from "../../src/investigation/run.js";
import { createStore } from "../../src/store/index.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import { openCase } from "../support/run-case.js";
import { final, type Script } from "../support/scripted-team.js";

const database = useDatabase();
const MAYA = { id: "U0MAYA", name: "Maya" };

/** Lets nobody pass until two have come. */
function meeting() {
  const waiting: (() => void)[] = [];
  return () =>
    new Promise<void>((resolve) => {
      if (waiting.push(resolve) >= 2) for (const pass of waiting) pass();
    });
}

async function twoWorkers(script: Script | null) {
  const { investigator } = await openCase(database(), { script, config: { incidentMinutes: 120 } });
  const stores = [createStore(database().db), createStore(database().db)];
  const whispers: string[] = [];
  const chat = {
    channel: async (id: string) => ({ id, isPrivate: id === "C0PRIVATE", isExternal: false }),
    profile: async () => ({ ...MAYA, accounts: [] }),
    whisper: async (_to: unknown, text: string) => void whispers.push(text),
  };
  const access = { mayApprove: async () => ({ allowed: true }) };
  const settings = { webhookKeyPrefix: null, precedentDays: 30, maxReopens: 3, mayWeighReplies: () => true };
  const on = (n: number) => ({ ...stores[n % 2]!, ...settings, chat, access }) as unknown as CaseServices;

  async function open(n: number, channel = `C0PUBLIC${n % 2}`) {
    const link = await linking(investigator, on(n).chat, channel);
    const input = { alert: toAlert(ALERT), thread: { channel, ts: `${n}.1` }, startedBy: null };
    return (await on(n).writer.open({ ...input, mode: script ? "team" : "sweep" }, link))!;
  }
  const work = async (id: number, changes: Partial<Investigator> = {}) =>
    investigate(
      { ...investigator, ...changes },
      await stores[id % 2]!.claim(id),
      new AbortController().signal,
    );
  return {
    investigator,
    on,
    open,
    work,
    read: async (id: number) => (await stores[0]!.cases.read(id))!,
    refresh: (id: number) => on(id).writer.changeWide(id, refreshIncident),
    act: (id: number, act: Act) => actOn(on(id), id, { identify: async () => MAYA }, act),
  };
}

it("makes one incident and one ping of two alerts that link and conclude at the same moment", async () => {
  const [judged, written] = [meeting(), meeting()];
  const rig = await twoWorkers({
    finalise: (call) => written().then(() => final(call, {}, { verdict: "malicious" })),
  });
  const ids = (await Promise.all([rig.open(0), rig.open(1)])).sort((a, b) => a - b);
  const prevalence: Investigator["prevalence"] = (...given) =>
    judged().then(() => rig.investigator.prevalence(...given));
  await Promise.all(ids.map((id) => rig.work(id, { prevalence })));

  const files = await Promise.all(ids.map(rig.read));
  expect(files.map(({ incidentId, verdict }) => [incidentId, verdict])).toEqual(
    ids.map(() => [ids[0], "malicious"]),
  );
  expect(files.filter(({ conclusions }) => conclusions[0]?.ping)).toHaveLength(1);

  const retractions = ids.map((id) =>
    rig.on(id).writer.change(id, (change) => mayPing(change, "retraction")),
  );
  expect((await Promise.all(retractions)).filter(Boolean)).toHaveLength(1);
});

it("approves only what was shown, once, while members join, change, split and cross channels", async () => {
  const rig = await twoWorkers(null);
  const ids: number[] = [];
  for (let n = 0; n < 4; n++) ids.push(await rig.open(n));
  const hidden = await rig.open(9, "C0PRIVATE");
  for (const id of [...ids, hidden]) await rig.work(id);
  const [first, second, third, fourth] = ids as [number, number, number, number];
  await rig.refresh(first);
  const seen = { number: (await rig.read(first)).summary!.number };
  await rig.act(second, { name: "reopen", text: "" });
  await rig.work(second);

  const press = {
    kind: "decision",
    channel: "C0PUBLIC0",
    ts: "9.9",
    user: MAYA.id,
    emoji: null,
    seen,
  } as const;
  const [late, inward, outward] = await Promise.all([
    rig.open(5).then(async (id) => (await rig.work(id), await rig.refresh(id), id)),
    rig.act(third, { name: "merge", other: hidden }),
    rig.act(hidden, { name: "merge", other: first }),
    ...[0, 1].map((n) => decideIncident(rig.on(n), first, { ...press, decision: "approved" })),
    rig.act(third, { name: "status" }),
    rig.refresh(fourth),
  ]);
  const approvals = async (id: number) => (await rig.read(id)).approvals.length;
  expect(await Promise.all([...ids, late, hidden].map(approvals))).toEqual([1, 0, 1, 1, 0, 0]);
  expect((await rig.read(first)).incidentCases).toEqual([...ids, late]);
  expect([inward.status, outward.status]).toEqual(["refused", "refused"]);
  const missing = await rig.act(third, { name: "merge", other: 999 });
  expect(missing.text.replace("999", String(hidden))).toBe(inward.text);

  await Promise.all([
    rig.act(first, { name: "split" }),
    rig.act(third, { name: "split" }),
    rig.refresh(late),
  ]);
  await rig.refresh(late);
  expect(await rig.read(second)).toMatchObject({
    incidentId: second,
    incidentCases: [second, fourth, late],
    summary: { incidentId: second },
  });
  expect((await rig.read(first)).summary).toMatchObject({ covers: [] });

  await database().db.deleteFrom("cases").where("id", "=", second).execute();
  await rig.refresh(late);
  expect((await rig.read(fourth)).summary?.title).toContain("2 alerts");
});

it("finds the case that shares an address, behind a crowd that is nearer in time and shares only a host", async () => {
  const { writer } = createStore(database().db);
  const open = async (minute: number, more = "") => {
    const alert = toAlert(`Odd\nTime: 2026-03-04T02:${minute}:00Z\nHost: db-1${more}`);
    const link = await linking({ incidentWindowMs: 7_200_000 }, null, null);
    return (await writer.open({ alert, thread: null, startedBy: null, mode: "sweep" }, link))!;
  };
  const first = await open(10, "\nSource IP: 203.0.113.9");
  for (let n = 0; n < 51; n++) await open(30);
  const second = await open(30, "\nSource IP: 203.0.113.9");
  const { cases } = await writer.changeWide(second, (change) => change.surroundings(7_200_000));
  expect(cases.map(({ id }) => id)).toContain(first);
});
