// Holds what was sent against what Slack shows, what the model was asked, and what the database kept.
import { setTimeout as sleep } from "node:timers/promises";
import type { Message, MessageRef } from "../../src/sandbox/slack/index.js";
import { WAKING_MS, type Freeze } from "./mishaps.js";
import type { Rig } from "./rig.js";
import { accountIn, type Traffic } from "./traffic.js";

/** Longer than the five minutes between two readings of history. */
const STUCK_MS = 330_000;

/** Waits until all is done, or nothing has moved for so long that the rest must be lost. */
export async function drained({ postgres }: Rig, { alerts, replies }: Traffic) {
  const query = `select
    (select count(*) from cases where state not in ('queued', 'investigating'))::int as ended,
    (select count(*) from replies where read)::int as read,
    (select count(*) from model_calls)::int as calls,
    ((select count(*) from inbox where state = 'pending') + (select count(*) from outbox where state = 'pending')
      + (select count(*) from cases where incident_due < now() + interval '1 minute')
      + (select count(*) from leases where expires_at > now()))::int as waiting`;
  const seen = new Set<string>();
  for (let movedAt = Date.now(); Date.now() - movedAt < STUCK_MS; await sleep(250)) {
    const now = (await postgres.rows(query))[0]!;
    if (now.ended >= alerts.length && now.read >= replies.length && now.waiting === 0) return;
    if (seen.size < seen.add(JSON.stringify(now)).size) movedAt = Date.now();
  }
}

/** What a post of ours is, such that two of the same are copies. */
function labelOf({ metadata, files }: Message) {
  if (!metadata) return `file ${(files as { name: string }[])[0]!.name}`;
  const { round, version, outboxId } = metadata.event_payload;
  const type = metadata.event_type.replace("casethread_", "");
  return type === "status" ? type : `${type} ${String(round ?? version ?? outboxId)}`;
}

const named = ({ channel, ts }: MessageRef) => `${channel}/${ts}`;

export async function auditThreads({ slack, postgres }: Rig, { alerts, replies }: Traffic) {
  const found = { alertsLost: [] as string[], repliesLost: [] as string[], duplicatePosts: [] as string[] };
  const cases = await postgres.rows(`
    select id, channel, thread_ts as ts, folded, version, (select count(*)::int from rounds where case_id = id) as rounds,
      array(select ts from replies where case_id = id and read and outcome is not null) as answered
    from cases`);

  for (const root of alerts) {
    const stored = cases.find(({ channel, ts }) => channel === root.channel && ts === root.ts);
    const ours = slack.thread(root).filter(({ bot_id }) => bot_id === slack.botId);
    const labels = ours.map(labelOf);
    const rounds = Array.from({ length: stored?.rounds ?? 0 }, (_, index) => `round ${index + 1}`);
    const shown = [...new Set(labels)].filter((label) => !/^(?:notice|incident)/.test(label));
    // A case that a backlog folded keeps what had been sent by then.
    const wanted = stored?.folded
      ? [...["status", ...rounds].slice(0, Math.max(0, shown.length - 1)), "conclusion 1"]
      : ["status", ...rounds, "conclusion 1", `file case-${stored?.id}-v1.md`];
    const state = ours[labels.indexOf("status")]?.metadata?.event_payload["state"] ?? "awaiting_approval";
    const reactions = slack.message(root)!.reactions?.map(({ name }) => name) ?? [];
    // An incident's cases may be reopened, and a follower's thread is then filled in below its one line.
    const versions = Array.from({ length: stored?.version ?? 1 }, (_, index) => index + 1);
    const ofAllVersions = [
      ...versions.map((version) => `conclusion ${version}`),
      ...(stored?.folded
        ? []
        : ["status", ...rounds, ...versions.map((n) => `file case-${stored?.id}-v${n}.md`)]),
    ];
    const isShown =
      versions.length > 1
        ? ofAllVersions.every((label) => shown.includes(label))
        : shown.join() === wanted.join();
    const isWhole = isShown && state === "awaiting_approval";
    if (!isWhole || !/^\w+_circle$/.test(reactions.join())) {
      found.alertsLost.push(`${named(root)}: ${JSON.stringify({ shown, state, reactions })}`);
    }

    const said = replies.filter(({ channel, rootTs }) => channel === root.channel && rootTs === root.ts);
    const receipts = ours.filter(({ text }) => text?.startsWith("Heard ")).length;
    const lost = said.filter(({ ts }, index) => !stored?.answered.includes(ts) || index >= receipts);
    found.repliesLost.push(...lost.map(named));

    const copies = labels.filter((label, index) => labels.indexOf(label) < index);
    if (receipts > said.length) copies.push("a receipt");
    found.duplicatePosts.push(...copies.map((label) => `${named(root)}: ${label}`));
  }
  return found;
}

export async function auditCalls({ postgres, requests }: Rig, freezes: Freeze[]) {
  const stored = await postgres.rows(`
    select case_id, model, output_tokens as serial, started_at, pg_xact_commit_timestamp(xmin) as stored_at
    from model_calls`);
  const storedAt = new Map<string, number>();
  for (const { serial, stored_at } of stored.filter((row) => row.serial > 0)) {
    const { digest } = requests[serial - 1]!;
    storedAt.set(digest, Math.min(storedAt.get(digest) ?? Infinity, stored_at.getTime()));
  }
  const again = requests.filter(({ digest, at }) => at > (storedAt.get(digest) ?? Infinity));

  // No check can stop a worker that froze just before it sent a request. That is one for each case it held.
  const sentOnWaking = new Set(
    freezes.flatMap(({ name, to }) => {
      const woken = requests.filter((one) => one.name === name && one.at >= to && one.at < to + WAKING_MS);
      const firstOfEachCase = new Map(woken.reverse().map((one) => [accountIn(one.prompt), one]));
      return [...firstOfEachCase.values()].filter((one) => again.includes(one));
    }),
  );
  // A step taken again with another prompt, or a tool call, shows when its result is stored a second time.
  const storedTwice = postgres.log().match(/duplicate key .*"(?:model_calls|evidence)_.*\n.*/g) ?? [];

  const lateWrites = freezes.flatMap(({ name, from, caseId }) =>
    stored.filter(
      (row) =>
        row.case_id === caseId &&
        row.model === `local/${name}` &&
        row.started_at <= from &&
        row.stored_at > from,
    ),
  );
  const repeated = again.filter((request) => !sentOnWaking.has(request));
  return {
    storedCalls: stored.length,
    sentOnWaking: sentOnWaking.size,
    storedCallsRepeated: [
      ...repeated.map(({ name, task, prompt }) => `${name}: ${task} for ${accountIn(prompt)}`),
      ...storedTwice,
    ],
    lateWrites,
  };
}
