import { sql } from "kysely";
import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import type { Approval, CaseFile } from "../../src/domain/case.js";
import type { ListQuery } from "../../src/domain/case-search.js";
import { VERDICTS, type Verdict } from "../../src/domain/verdict.js";
import type { Period } from "../../src/domain/overview.js";
import { createDashboardReader } from "../../src/store/dashboard.js";
import { aCase, aConclusion, aFinding, aModelCall, aRound, MAYA } from "../support/case-files.js";
import { useDatabase } from "../support/database.js";
import { storeCase } from "./dashboard-cases.js";

const database = useDatabase();
const NOW = new Date("2026-03-04T10:30:00Z");
const OPENED = Date.parse(aCase().createdAt);

const overview = (period: Period = "7d") => createDashboardReader(database().db).overview(period, NOW);
const add = (changes: Partial<CaseFile>) => storeCase(database(), aCase(changes));
const titled = (title: string) => ({ alert: toAlert(title) });
const after = (seconds: number) => new Date(OPENED + seconds * 1000).toISOString();

function concluded(...verdicts: (Verdict | `set ${Verdict}`)[]): Partial<CaseFile> {
  const conclusions = verdicts.map((words, index) =>
    aConclusion({
      version: index + 1,
      verdict: words.replace("set ", "") as Verdict,
      setBy: words.startsWith("set ") ? MAYA : null,
    }),
  );
  const { version, verdict } = conclusions.at(-1)!;
  return { state: "awaiting_approval", version, verdict, conclusions };
}

function decided(...decisions: [number, Approval["decision"]][]): Partial<CaseFile> {
  const approvals = decisions.map(([version, decision]) => ({
    version,
    decision,
    by: MAYA,
    emoji: null,
    at: "",
    withdrawnAt: null,
  }));
  return { approvals, state: approvals.at(-1)!.decision };
}

it("has no figures, and no invented zeros, with no cases", async () => {
  const empty = await overview("24h");
  expect(empty).toMatchObject({
    cases: 0,
    secondsToVerdict: { cases: 0, median: null, p90: null },
    costUsd: { cases: 0, median: null },
    overturned: { decided: 0, cases: 0, latest: [] },
    issues: [],
    rules: [],
  });
  expect(empty.verdicts).toHaveLength(24);
});

it("counts standing verdicts by UTC day, whatever the database's time zone", async () => {
  await add({ ...concluded("malicious"), createdAt: "2026-02-25T23:59:59Z" });
  await add({ ...concluded("benign"), createdAt: "2026-02-26T00:00:00Z", repeats: 3 });
  await add({ ...concluded("benign"), createdAt: "2026-02-26T23:59:59Z" });
  await add(concluded("suspicious"));
  await add({ ...concluded("benign"), ...decided([1, "rejected"]) });
  await add({ state: "failed" });

  const week = await database()
    .db.transaction()
    .execute(async (trx) => {
      await sql`set local time zone 'Asia/Kolkata'`.execute(trx);
      return createDashboardReader(trx).overview("7d", NOW);
    });
  expect(week).toMatchObject({ cases: 5, repeats: 3, from: "2026-02-26T00:00:00.000Z" });
  expect(week.verdicts[0]).toMatchObject({ benign: 2, malicious: 0 });
  expect(week.verdicts[6]).toMatchObject({
    start: "2026-03-04T00:00:00.000Z",
    suspicious: 1,
    benign: 0,
    none: 2,
  });

  expect((await overview("24h")).verdicts.at(-2)).toMatchObject({
    start: "2026-03-04T09:00:00.000Z",
    none: 2,
  });
  expect((await overview("1y")).verdicts.at(-2)).toMatchObject({
    start: "2026-02-23T00:00:00.000Z",
    malicious: 1,
    benign: 2,
  });
});

it("times a case to its first conclusion, unless a person set that", async () => {
  for (const seconds of [4, 30, 50]) await add({ conclusions: [aConclusion({ at: after(seconds) })] });
  await add({
    conclusions: [aConclusion({ at: after(1000) }), aConclusion({ version: 2, at: after(9000) })],
  });
  await add({ conclusions: [aConclusion({ at: after(1), setBy: MAYA })] });
  await add({ state: "investigating" });

  const { ranges, ...figures } = (await overview()).secondsToVerdict;
  expect(figures).toEqual({ cases: 4, median: 40, p90: 1000 });
  expect(ranges.filter(({ cases }) => cases > 0)).toEqual([
    { below: 10, cases: 1 },
    { below: 60, cases: 2 },
    { below: null, cases: 1 },
  ]);
});

it("leaves running, unpriced and model-free cases out of the cost per case, but not out of the total", async () => {
  const costing = (...costs: (number | null)[]) => costs.map((costUsd) => aModelCall({ costUsd }));
  const outage = aModelCall({ costUsd: null, inputTokens: 0, outputTokens: 0 });
  await add({ state: "approved", modelCalls: costing(0.125, 0.25) });
  await add({ state: "failed", modelCalls: [...costing(0.125), outage] });
  await add({ state: "investigating", modelCalls: costing(1) });
  await add({ state: "approved", modelCalls: costing(2, null) });
  await add({ state: "approved", mode: "sweep" });
  await add({ state: "approved", mode: "sweep", modelCalls: [outage, { ...outage, costUsd: 0 }] });

  expect(await overview()).toMatchObject({
    costUsd: { cases: 2, median: 0.25, p90: 0.375 },
    spending: { totalUsd: 3.5, unpricedCases: 1 },
  });
});

it("puts each scored finding in its band", async () => {
  const scored = [1, 0.9, 0.89, 0.7, 0.5, 0.29, null].map((score) => aFinding({ score }));
  await add({ findings: [...scored, aFinding({ verified: false, score: 0 })] });

  const { bands, failedCheck } = await overview();
  expect(bands.map(({ label, findings }) => `${label} ${findings}`)).toEqual([
    "Trustworthy 2",
    "Highly plausible 2",
    "Plausible 1",
    "Speculative 0",
    "Misguided 2",
  ]);
  expect(failedCheck).toBe(1);
});

it("counts a verdict as overturned when a person rejected or replaced it, and did not come back to it", async () => {
  const rejected = await add({ ...concluded("benign"), ...decided([1, "rejected"]) });
  const replaced = await add({ ...concluded("benign", "set malicious"), ...decided([2, "approved"]) });
  const twice = await add({
    ...concluded("suspicious", "malicious", "set benign"),
    ...decided([1, "rejected"], [2, "rejected"], [3, "approved"]),
  });
  await add({ ...concluded("benign"), ...decided([1, "approved"]) });
  await add({ ...concluded("benign", "set benign"), ...decided([2, "approved"]) });
  await add({ ...concluded("benign", "benign"), ...decided([1, "rejected"], [2, "approved"]) });
  await add({ ...concluded("set benign", "set malicious"), ...decided([2, "approved"]) });
  await add(concluded("benign", "malicious"));

  expect((await overview()).overturned).toMatchObject({
    decided: 6,
    cases: 3,
    latest: [
      { caseId: twice, to: "benign" },
      { caseId: replaced, from: "benign", to: "malicious", by: MAYA.name },
      { caseId: rejected, from: "benign", to: null },
    ],
  });
});

it("ranks the Critic's issues, taking those that differ only in ids, case or punctuation as one", async () => {
  const raising = (...issues: string[]) => ({
    rounds: [
      aRound({
        packets: [{ expert: "cloud", attempt: 1, ok: false, assign: "stop", evidenceIds: [], issues }],
      }),
    ],
  });
  await add(
    raising("F1: quote not in E2", "F2: quote not in E14", "Wrong time window.", "EC2 was not searched."),
  );
  const last = await add(raising("F7: quote not in E3", "wrong time window"));

  expect((await overview()).issues).toEqual([
    { text: "quote not in [evidence]", times: 3, cases: 2, latestCaseId: last },
    { text: expect.stringMatching(/wrong time window/i), times: 2, cases: 2, latestCaseId: last },
    { text: "EC2 was not searched.", times: 1, cases: 1, latestCaseId: last - 1 },
  ]);
});

it("ranks rules by their alerts, repeats included, whatever their counts", async () => {
  await add({
    ...titled("12 failed logins"),
    ...concluded("benign"),
    repeats: 2,
    modelCalls: [aModelCall({ costUsd: 0.25 }), aModelCall({ costUsd: 0.5 })],
  });
  await add({ ...titled("40 failed logins"), ...concluded("malicious") });
  await add(titled("12 failed logins"));
  await add({ ...titled("Root shell"), repeats: 9, modelCalls: [aModelCall({ costUsd: null })] });
  await add({ ...titled("Long ago"), repeats: 20, createdAt: "2025-01-01T00:00:00Z" });

  expect((await overview()).rules).toEqual([
    { title: "Root shell", firstCaseId: 4, alerts: 10, cases: 1, benign: 0, costUsd: 0, unpricedCases: 1 },
    {
      title: "12 failed logins",
      firstCaseId: 1,
      alerts: 5,
      cases: 3,
      benign: 1,
      costUsd: 0.75,
      unpricedCases: 0,
    },
  ]);
});

it("lists a verdict only where it stands, and a call for a person only until it is settled", async () => {
  const needsPerson = "Only the user can say.";
  await add({ ...concluded("benign"), needsPerson });
  await add({ ...concluded("benign"), ...decided([1, "approved"]), needsPerson });
  await add({ ...concluded("benign"), ...decided([1, "rejected"]) });
  async function list(query: Partial<ListQuery>) {
    const { cases, ...rest } = await createDashboardReader(database().db).list({ limit: 2, ...query }, NOW);
    return { ids: cases.map(({ id }) => id), ...rest };
  }

  expect(await list({ standing: VERDICTS })).toMatchObject({ ids: [2, 1], total: 2, next: null });
  expect(await list({ standing: ["none"] })).toMatchObject({ ids: [3], total: 1 });
  expect(await list({ needsPerson: true })).toMatchObject({ ids: [1], total: 1 });
  expect(await list({ sameRuleAs: 99 })).toMatchObject({ ids: [], total: 0 });
  expect(await list({})).toMatchObject({ ids: [3, 2], total: 3, next: 2 });
  expect(await list({ before: 2 })).toMatchObject({ ids: [1], total: 3, next: null });
});
