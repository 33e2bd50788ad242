import { expect, it } from "vitest";
import { z } from "zod";
import { SERVER_URL } from "../support/database.js";
import { auditCalls, auditThreads, drained } from "./audit.js";
import { auditIncidents } from "./audit-incidents.js";
import { seeded } from "../../src/company/random.js";
import { createMishaps } from "./mishaps.js";
import { PROCESSES, startRig } from "./rig.js";
import { createTraffic } from "./traffic.js";

const { CASETHREAD_FAULT_ALERTS: alerts, CASETHREAD_FAULT_SEED: seed } = z
  .object({
    CASETHREAD_FAULT_ALERTS: z.coerce.number().int().min(20).max(1000).default(25),
    CASETHREAD_FAULT_SEED: z.coerce.number().int().default(1),
  })
  .parse(process.env);
const isWanted = Boolean(SERVER_URL ?? process.env.CASETHREAD_FAULT_ALERTS);

/** Every large fault comes once for each of so many alerts. */
const ALERTS_A_PASS = 70;
const FAULTS = [
  "kill -9 of a worker in mid-call",
  "kill -9 of a worker in mid-post",
  "kill -9 of serve",
  "kill -9 in mid-digest",
  "frozen worker in mid-call",
  "frozen worker in mid-post",
  "database restart",
  "dropped socket",
  "redelivered event",
  "event that Slack gave up on",
  "Slack 429",
  "Slack accept-then-500",
  "model 429",
  "model 529",
  "model hang",
];

it(
  `loses and repeats nothing of ${alerts} alerts, whatever fails (seed ${seed})`,
  { timeout: 600_000 + alerts * 10_000 },
  async ({ skip }) => {
    skip(
      !isWanted,
      "The fault run needs Postgres: set CASETHREAD_TEST_DATABASE_URL or CASETHREAD_FAULT_ALERTS",
    );
    const startedAt = Date.now();
    const rig = await startRig(seed);
    const traffic = createTraffic(rig, seeded(`traffic ${seed}`));
    const dice = seeded(`mishaps ${seed}`);
    const { all, killInDigest, freezes } = createMishaps(rig, traffic, dice);

    const passes = Array.from({ length: Math.ceil(alerts / ALERTS_A_PASS) }, () => dice.shuffled(all));
    const plan = [killInDigest, ...passes.flat()];
    for (const [index, mishap] of plan.entries()) {
      const share = Math.ceil((alerts - traffic.alerts.length) / (plan.length - index));
      await Promise.all([mishap(), traffic.send(share)]);
    }
    await traffic.finished();
    await drained(rig, traffic);
    const endings = await Promise.all(PROCESSES.map((name) => rig.signal(name, "SIGTERM")));

    const { storedCalls, sentOnWaking, ...ofCalls } = await auditCalls(rig, freezes);
    const wrong = {
      ...(await auditThreads(rig, traffic)),
      ...(await auditIncidents(rig, traffic, freezes)),
      ...ofCalls,
    };
    console.log({
      seed,
      seconds: Math.round((Date.now() - startedAt) / 1000),
      alerts: traffic.alerts.length,
      replies: traffic.replies.length,
      modelRequests: rig.requests.length,
      storedCalls,
      injected: Object.fromEntries(FAULTS.map((fault) => [fault, rig.injected[fault] ?? 0])),
      byWakingWorkers: { postsTakenDown: rig.takenDown(), requestsSent: sentOnWaking },
      ...Object.fromEntries(Object.entries(wrong).map(([name, list]) => [name, list.length])),
    });

    expect({
      ...wrong,
      faultsNotInjected: FAULTS.filter((fault) => !rig.injected[fault]),
      casesThatThrew: rig.logLines().filter((line) => line.includes("An investigation failed")),
      exitStatuses: endings.map(({ status }) => status),
    }).toEqual({
      alertsLost: [],
      repliesLost: [],
      duplicatePosts: [],
      casesNotEnded: [],
      inWrongIncident: [],
      wrongSummaries: [],
      wrongPings: [],
      wrongDigests: [],
      storedCallsRepeated: [],
      lateWrites: [],
      faultsNotInjected: [],
      casesThatThrew: [],
      exitStatuses: [0, 0, 0],
    });
  },
);
