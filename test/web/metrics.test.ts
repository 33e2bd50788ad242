import { sql } from "kysely";
import { expect, it, onTestFinished, vi } from "vitest";
import { cachedIfSlow } from "../../src/web/metrics/cached-if-slow.js";
import { passTime } from "../logs/support.js";
import { useDatabase } from "../support/database.js";
import { ALERT } from "../support/incident.js";
import {
  callsTools,
  evidenceId,
  finding,
  pause,
  soundFindings,
  type Script,
} from "../support/scripted-team.js";
import { BEARER, startAlone, startWithSlack } from "./support.js";

const database = useDatabase();

/** Our own series, without their prefix. */
async function scrape(url: string): Promise<Record<string, number>> {
  const response = await fetch(`${url}/metrics`, { headers: BEARER });
  expect(response.headers.get("content-type")).toMatch(/^text\/plain; version=0\.0\.4/);
  const series = (await response.text()).matchAll(/^casethread_(\S+) (\S+)$/gm);
  return Object.fromEntries([...series].map(([, name, value]) => [name!.replaceAll('"', ""), Number(value)]));
}

it("counts what a case did, and gives the same figures from a server that did none of it", async () => {
  const script: Script = {
    expert: (call) => ({
      findings: [
        ...soundFindings(call),
        finding("It was approved.", evidenceId(call, "process_tree"), "approved"),
      ],
    }),
    criticTools: callsTools(["journal", {}], ["a_name_made_up", {}]),
  };
  const config = { models: { prices: { "local/scripted": { input: 2, output: 10 } } } };
  const product = await startWithSlack(database(), { script, config });
  expect(await scrape(product.url)).toMatchObject({ "cases{state=failed}": 0, critic_cannot_write_total: 0 });
  const { file } = await product.concluded();
  // The figures of a slow scrape are kept for up to a minute.
  passTime(1);

  const metrics = await scrape(product.url);
  const packets = file.rounds.flatMap((round) => round.packets);
  expect(metrics).toMatchObject({
    "cases{state=awaiting_approval}": 1,
    "cases{state=investigating}": 0,
    "conclusions_total{verdict=benign}": 1,
    "findings{band=trustworthy}": 2,
    "findings{band=misguided}": 1,
    "findings{band=not_reviewed}": 0,
    critic_cannot_write_total: 2,
    "tool_errors_total{toolset=none,code=critic_cannot_write}": 2,
    [`critic_assignments_total{assign=${packets[0]!.assign}}`]: 1,
    "queue_depth{queue=deliver}": 0,
    "slack_posts{state=sent}": 5,
    "slack_posts{state=folded}": 0,
    "slack_posts{state=undeliverable}": 0,
    slack_connected: 1,
  });
  for (const role of ["director", "endpoint", "critic"]) {
    const calls = file.modelCalls.filter((call) => call.role === role);
    const total = (field: "inputTokens" | "outputTokens") =>
      calls.reduce((sum, call) => sum + call[field], 0);
    expect(total("inputTokens")).toBeGreaterThan(0);
    expect(metrics).toMatchObject({
      [`model_calls_total{role=${role},outcome=ok}`]: calls.length,
      [`tokens_total{role=${role},direction=input}`]: total("inputTokens"),
      [`tokens_total{role=${role},direction=output}`]: total("outputTokens"),
      [`cost_usd_total{role=${role}}`]: expect.closeTo(
        (total("inputTokens") * 2 + total("outputTokens") * 10) / 1e6,
        9,
      ),
    });
  }
  expect(Object.keys(metrics).join()).not.toContain("made_up");

  const other = await startAlone(database(), { script: null });
  expect({ ...(await scrape(other.url)), slack_connected: 1 }).toEqual(metrics);
});

it("shows how many cases wait, and for how long", async () => {
  const asking = pause();
  const { url, api } = await startAlone(database(), {
    script: { askAll: asking.step },
    config: { concurrency: 1 },
  });
  await api.post({ alert: ALERT });
  await asking.reached;
  await api.post({ alert: ALERT });
  await api.post({ alert: ALERT });
  await sql`update cases set updated_at = now() - id * interval '1 hour'`.execute(database().db);

  const metrics = await scrape(url);
  expect(metrics).toMatchObject({ "cases{state=investigating}": 1, "queue_depth{queue=investigate}": 2 });
  expect(Math.floor(metrics["queue_age_seconds{queue=investigate}"]! / 3600)).toBe(3);
});

it("reads afresh while that is quick, rests after a slow read, and keeps no failure", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const takes = [0, 1000, NaN, 0];
  let reads = 0;
  const read = cachedIfSlow(async () => {
    const ms = takes[reads++]!;
    if (Number.isNaN(ms)) throw new Error("Down.");
    vi.setSystemTime(Date.now() + ms);
    return reads;
  });

  expect(await Promise.all([read(), read()])).toEqual([1, 1]);
  expect([await read(), await read()]).toEqual([2, 2]);
  vi.setSystemTime(Date.now() + 30_000);
  await expect(read()).rejects.toThrow("Down.");
  expect(await read()).toBe(4);
});
