import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import type { PastAlert } from "../../src/domain/past-alert.js";
import type { Verdict } from "../../src/domain/verdict.js";
import { createRedactor } from "../../src/redaction/index.js";
import { planCases, sampleOf } from "../../src/replay/plan.js";
import { scoreOf, type Outcome } from "../../src/replay/score.js";
import { workloadOf, type Replayed } from "../../src/replay/workload.js";

const sent = (minute: number, text: string): PastAlert => ({ at: Date.UTC(2026, 2, 4, 0, minute), text });
const SETTINGS = { incidentWindowMs: 2 * 3_600_000, precedentDays: 30 };
const plan = (alerts: PastAlert[]) => planCases(alerts, createRedactor("test"), 30 * 60_000);

it("groups repeats as intake does: within the first one's window, unless they have grown", async () => {
  const upload = (minute: number, size: string) => sent(minute, `Large upload\nUser: maya\nUploaded ${size}`);
  const cases = await plan([
    upload(20, "3 MB"),
    upload(0, "2 MB"),
    upload(25, "900 GB"),
    upload(200, "2 MB"),
  ]);
  expect(cases.map((each) => [each.sent.length, each.alert.growth !== null])).toEqual([
    [2, false],
    [1, true],
    [1, false],
  ]);
});

it("samples every rule before any twice, the same for one seed, and labelled cases first", async () => {
  const noisy = Array.from({ length: 30 }, (_, hour) => sent(hour * 60, "Port scan"));
  const cases = await plan([...noisy, sent(1, "Root login"), sent(2, "Key leaked")]);
  const ids = (size: number, seed: number, labels = new Map()) =>
    sampleOf(cases, { size, seed }, labels).map(({ id }) => id);
  expect(ids(3, 1)).toEqual(expect.arrayContaining([2, 3]));
  expect(ids(8, 1)).toEqual(expect.arrayContaining(ids(5, 1)));
  expect(ids(8, 2)).not.toEqual(ids(8, 1));
  expect(ids(3, 1, new Map([[noisy[29], "benign"]]))).toEqual([2, 3, 32]);
});

it("puts attacks called benign first, even one that was only a repeat", async () => {
  const alerts = [
    sent(0, "Port scan"),
    sent(60, "Port scan"),
    sent(90, "Root login"),
    sent(95, "Root login"),
  ];
  const cases = await plan([...alerts, sent(200, "Key leaked")]);
  const said: Verdict[] = ["benign", "malicious", "benign", "malicious"];
  const verdicts: Verdict[] = ["suspicious", "suspicious", "benign", "benign"];
  const outcome = (verdict: Verdict): Outcome => {
    const signal = { colour: "green", label: verdict, waitsFor: "approver" } as const;
    return { verdict, summary: "", signal, isCoverable: false, error: null, costUsd: 0.25, report: "" };
  };
  const score = scoreOf(
    cases.map((planned, nth) => ({ planned, outcome: outcome(verdicts[nth]!) })),
    new Map(alerts.map((alert, nth) => [alert, said[nth]!])),
    SETTINGS,
  );
  expect(score).toMatchObject({
    alerts: 5,
    agreement: 1 / 3,
    attacksCalledBenign: 1,
    approvalsLeft: 4,
    costUsd: 1,
  });
  expect(score.disagreements.map(({ title, disagreement }) => [title, disagreement])).toEqual([
    ["Root login", "attack called benign"],
    ["Port scan", "benign called attack"],
  ]);
  expect(score.rules.map(({ rule, agreement }) => [rule, agreement])).toEqual([
    ["root login", 0],
    ["port scan", 0.5],
    ["key leaked", null],
  ]);
});

it("counts the approvals that incidents and standing approvals would have left", () => {
  const on = (hour: number, host = hour, changes: Partial<Replayed> = {}, size = "2 MB"): Replayed => ({
    alert: toAlert(`Upload\nHost: db-${host}\nUploaded ${size}`),
    sentAt: hour * 3_600_000,
    verdict: "benign",
    label: null,
    isCoverable: true,
    ...changes,
  });
  const left = (cases: Replayed[], settings = {}) =>
    workloadOf(cases, { ...SETTINGS, ...settings }).approvalsLeft;
  const noise = Array.from({ length: 23 }, (_, hour) => on(hour));
  const attack = { alert: toAlert("Shell\nHost: db-30"), verdict: "malicious" } as const;

  expect([left(noise), left(noise, { precedentDays: 0 })]).toEqual([5, 23]);
  expect(left([...noise, on(30, 30, { isCoverable: false }), on(31, 31, {}, "900 GB")])).toBe(7);
  expect(left([on(0, 0, { label: "malicious" }), ...noise.slice(1, 6)])).toBe(4);
  const settled = Array.from({ length: 11 }, (_, n) => on(3 * n, 1));
  expect([1, 2].map((host) => left([...settled, on(40, host)]))).toEqual([3, 4]);
  const intrusion = [...noise, on(30), on(31, 30, attack), on(32, 30, attack)];
  expect(workloadOf(intrusion, SETTINGS)).toMatchObject({ approvalsLeft: 6, inAdvance: { length: 18 } });
  expect(left(intrusion, { incidentWindowMs: 0 })).toBe(7);
});
