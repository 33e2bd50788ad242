import { STATES } from "../../domain/case.js";
import { CALL_KINDS } from "../../domain/outbound.js";
import type { Totals } from "../../domain/totals.js";
import { VERDICTS } from "../../domain/verdict.js";
import { findingLabel } from "../../domain/findings.js";

type Labels = Record<string, string>;
export type Sample = [labels: Labels, value: number];

/** Names follow `casethread_`. One that ends in `_total` is a counter's, and any other a gauge's. */
export const HELP = {
  cases: "Cases in each state.",
  cases_needing_person: "Cases that ask for a person to look.",
  conclusions_total: "Conclusions, counting each version.",
  repeats_total: "Alerts that joined an earlier case.",
  queue_depth: "Slack events, cases, posts and outbound calls that are waiting.",
  queue_age_seconds: "How long the oldest item in each queue has waited.",
  model_calls_total: "Model calls.",
  tokens_total: "Tokens sent to models and received from them.",
  cost_usd_total: "What model calls have cost, where the price is known.",
  model_seconds_total: "Time spent in model calls.",
  findings: "Findings in each credibility band.",
  critic_cannot_write_total: "Calls by the Critic that were refused, being outside its four tools.",
  critic_assignments_total: "Where the Critic sent Experts' work.",
  tool_errors_total: "Tool calls that failed or were refused.",
  slack_posts: "Posts to Slack in each state of delivery.",
  slack_rate_limits: "Rate limits that are holding posts back.",
  slack_events_failed: "Stored Slack events that were given up on.",
  slack_connected: "1 while this server is taking Slack's events.",
};

const QUEUES = ["inbox", "investigate", "deliver", ...CALL_KINDS];
const ROLES = ["director", "critic"];
const POST_STATES = ["pending", "retrying", "folded", "sent", "undeliverable"];
const BANDS = [0.9, 0.7, 0.5, 0.3, 0, null].map(bandOf);

function bandOf(score: number | null): string {
  return findingLabel(score).toLowerCase().replace(" ", "_");
}

/** Every known value has a series from the start, so that an alert on it never meets an absent one. */
function by<Row>(
  label: string,
  known: readonly string[],
  rows: Row[],
  pick: (row: Row) => [string, number],
): Sample[] {
  const pairs = [...known.map((value): [string, number] => [value, 0]), ...rows.map(pick)];
  return pairs.map(([value, amount]) => [{ [label]: value }, amount]);
}

function sum(amounts: number[]): Sample[] {
  return [[{}, amounts.reduce((total, amount) => total + amount, 0)]];
}

/** Samples with the same labels add up. `isConnected` is null for a server without Slack. */
export function samplesOf(totals: Totals, isConnected: boolean | null): Record<keyof typeof HELP, Sample[]> {
  const { cases, conclusions, queues, modelCalls, findings, assignments, failedToolCalls, posts } = totals;
  const calls = [
    ...ROLES.map((role) => ({ role, outcome: "ok", count: 0, inputTokens: 0, outputTokens: 0 })),
    ...modelCalls,
  ];
  const failures = [{ toolset: null, code: "unknown_tool", count: 0 }, ...failedToolCalls];
  const writes = failedToolCalls.filter(({ code }) => code === "critic_cannot_write");
  return {
    cases: by("state", STATES, cases, (row) => [row.state, row.count]),
    cases_needing_person: sum(cases.map((row) => row.needingPerson)),
    conclusions_total: by("verdict", VERDICTS, conclusions, (row) => [row.verdict, row.count]),
    repeats_total: sum([totals.repeats]),
    queue_depth: by("queue", QUEUES, queues, (row) => [row.queue, row.count]),
    queue_age_seconds: by("queue", QUEUES, queues, (row) => [row.queue, row.oldestSeconds]),
    model_calls_total: calls.map(({ role, outcome, count }) => [{ role, outcome }, count]),
    tokens_total: calls.flatMap(({ role, inputTokens, outputTokens }): Sample[] => [
      [{ role, direction: "input" }, inputTokens],
      [{ role, direction: "output" }, outputTokens],
    ]),
    cost_usd_total: by("role", ROLES, modelCalls, (row) => [row.role, row.costUsd]),
    model_seconds_total: by("role", ROLES, modelCalls, (row) => [row.role, row.seconds]),
    findings: by("band", BANDS, findings, (row) => [bandOf(row.score), row.count]),
    critic_cannot_write_total: sum(writes.map((row) => row.count)),
    critic_assignments_total: by("assign", ["worker", "stop", "human"], assignments, (row) => [
      row.assign,
      row.count,
    ]),
    // Not by tool, since a model may make up any name.
    tool_errors_total: failures.map((row) => [
      { toolset: row.toolset ?? "none", code: row.code ?? "none" },
      row.count,
    ]),
    slack_posts: by("state", POST_STATES, posts, (row) => [row.state, row.count]),
    slack_rate_limits: sum([totals.rateLimits]),
    slack_events_failed: sum([totals.failedEvents]),
    slack_connected: isConnected === null ? [] : sum([Number(isConnected)]),
  };
}
