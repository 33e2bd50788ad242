// What reaches a channel in a storm, while Slack takes only so many posts a second. All of these are counts.
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { IDS, type Message } from "../../src/sandbox/slack/index.js";
import { writeLogs } from "../logs-data.js";
import { report, type Check } from "../report.js";
import { withRig, type Rig, type Stage } from "./rig.js";

export interface Storm {
  alerts: number;
  /** Posts a second. */
  pace: number;
}

export const INTRUDER = "203.0.113.77";
const MOST_AHEAD = 5;
const SEPARATE_CASES = 3;
const WAIT_MS = 10 * 60_000;

/** The storm is in one channel, so one allowance serves. */
function holdToPace({ slack }: Rig, pace: number): void {
  let recent: number[] = [];
  function isTooSoon(): boolean {
    recent = recent.filter((at) => at > Date.now() - 1000);
    if (recent.length >= pace) return true;
    recent.push(Date.now());
    return false;
  }
  slack.faults.rateLimit("chat.postMessage", { times: Infinity, when: isTooSoon });
}

/** Uploaded reports are among them. */
function postsOf({ slack }: Rig): Message[] {
  return slack.messages().filter(({ bot_id }) => bot_id === slack.botId);
}

export function benchUrgency(stage: Stage, { alerts, pace }: Storm): Promise<Check[]> {
  return withRig(stage, { config: {} }, async (rig) => {
    const { slack } = rig;
    await rig.casethread("serve");
    holdToPace(rig, pace);
    // A high alert is never folded, so a third of these go on adding to the backlog.
    for (let host = 0; host < alerts; host++)
      await slack.postAlert(`[${["Low", "Medium", "High"][host % 3]}] Odd sign-in\nHost: web-${host}`);
    await slack.waitFor(async () => (await rig.numbers("select count(*) from cases"))[0] === alerts, WAIT_MS);

    async function postsAhead(name: string, readyAt: number, post: Message): Promise<Check> {
      const postedAt = Number(post.ts);
      const ahead = postsOf(rig).filter(({ ts }) => Number(ts) >= readyAt && Number(ts) < postedAt);
      const [waiting = 0] = await rig.numbers(
        "select count(*) from outbox where state = 'pending' and method like 'post:%'",
      );
      if (waiting <= MOST_AHEAD) throw new Error("The channel was not backed up. Give more --alerts.");
      const detail = `after ${(postedAt - readyAt).toFixed(1)} s, with ${waiting} still waiting`;
      return report({ name: `posts before ${name}`, value: ahead.length, most: MOST_AHEAD, detail });
    }

    async function conclusionUnder(root: { ts: string }, name: string): Promise<Check> {
      const isIt = ({ thread_ts, metadata }: Message): boolean =>
        thread_ts === root.ts && metadata?.event_type === "casethread_conclusion";
      const post = await slack.waitFor(() => postsOf(rig).find(isIt), WAIT_MS);
      const [readyAt = 0] = await rig.numbers(`select extract(epoch from at)
        from conclusions join cases on id = case_id where thread_ts = '${root.ts}'`);
      return postsAhead(name, readyAt, post);
    }

    const critical = await slack.postAlert("[Critical] Backups deleted\nHost: vault-1");
    const checks = [await conclusionUnder(critical, "a critical conclusion")];

    const askedAt = Date.now() / 1000;
    await slack.command(IDS.maya, "/investigate Odd sign-in on laptop-7");
    const isRoot = ({ thread_ts, ts }: Message): boolean => (thread_ts ?? ts) === ts;
    const root = await slack.waitFor(() => postsOf(rig).find(isRoot), WAIT_MS);
    checks.push(await postsAhead("a person's /investigate", askedAt, root));
    return [...checks, await conclusionUnder(root, "that person's conclusion")];
  });
}

/** One address opens a shell on host after host. Each alert has its record, after a month of other activity. */
async function writeIntrusion(logs: string, hosts: number): Promise<string[]> {
  await writeLogs(logs, 2000);
  const records = Array.from({ length: hosts }, (_, host) => ({
    eventVersion: "1.09",
    userIdentity: { type: "IAMUser", arn: "arn:aws:iam::111122223333:user/svc-deploy" },
    eventTime: new Date(Date.UTC(2026, 2, 30, 12, 0, host)).toISOString(),
    eventSource: "ssm.amazonaws.com",
    eventName: "StartSession",
    sourceIPAddress: INTRUDER,
    requestParameters: { target: `app-${host}` },
  }));
  await appendFile(logs, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return records.map(
    ({ eventTime, requestParameters: { target } }) =>
      `[High] Remote shell opened\nTime: ${eventTime}\nHost: ${target}\nSource IP: ${INTRUDER}`,
  );
}

export async function benchIntrusion(stage: Stage, { alerts, pace }: Storm): Promise<Check[]> {
  const logs = join(stage.folder, "intrusion.jsonl");
  const texts = await writeIntrusion(logs, alerts);

  const run = (
    sent: string[],
    config: object,
  ): Promise<Record<"calls" | "mentions" | "posts" | "edits", number>> =>
    withRig({ ...stage, logs }, { config }, async (rig) => {
      await rig.casethread("serve");
      holdToPace(rig, pace);
      for (const text of sent) await rig.slack.postAlert(text);
      await rig.concluded(sent.length);
      const [accused] = await rig.numbers("select count(*) from cases where verdict = 'malicious'");
      if (accused === 0) throw new Error("The intrusion was not found malicious.");
      const accepted = (method: string): string[] =>
        rig.slack.calls(method).flatMap(({ args, error }) => (error ? [] : JSON.stringify(args)));
      const [calls = 0] = await rig.numbers("select count(*) from model_calls");
      const mentions = accepted("chat.postMessage").filter((args) => args.includes(IDS.onCall)).length;
      return { calls, mentions, posts: postsOf(rig).length, edits: accepted("chat.update").length };
    });
  const apart = await run(texts.slice(0, SEPARATE_CASES), { incidentMinutes: 0 });
  const { calls, mentions, posts, edits } = await run(texts, { incidentMinutes: undefined });
  if (mentions === 0) throw new Error("The intrusion mentioned nobody.");

  const each = apart.calls / SEPARATE_CASES;
  return [
    { name: "mentions for one intrusion", value: mentions, most: 1, detail: `of ${alerts} alerts` },
    {
      name: "posts for each of its alerts",
      value: posts / alerts,
      most: 1.2,
      detail: `${posts} posts and ${edits} edits`,
    },
    {
      name: "its model calls over separate cases'",
      value: calls / (each * alerts),
      most: 0.1,
      detail: `${calls} against ${alerts} x ${each.toFixed(1)}`,
    },
  ].map(report);
}
