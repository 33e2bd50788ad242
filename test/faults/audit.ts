// Holds what was sent against what Slack shows, what the model was asked, and what the database kept.
import { setTimeout as sleep } from "node:timers/promises";
import type { Message, MessageRef } from "../../src/sandbox/slack/index.js";
import { WAKING_MS, type Freeze } from "./mishaps.js";
import type { Rig } from "./rig.js";
import { accountIn, type Traffic } from "./traffic.js";

/** Longer than the five minutes between two readings of history. */
const STUCK_MS = 330_000;
/** Fewer than make a backlog, since the product also counts those that it does not yet know to have arrived. */
const NEAR_BACKLOG = 25;

/** Waits until all is done, or nothing has moved for so long that the rest must be lost. */
export async function drained({ postgres }: Rig, { alerts, replies }: Traffic) {
  const query = `select
    (select count(*) from cases where state not in ('queued', 'investigating'))::int as ended,
    (select count(*) from replies where read)::int as read,
    (select count(*) from model_calls)::int as calls,
    ((select count(*) from inbox where state = 'pending') + (select count(*) from outbox where state = 'pending')
      + (select count(*) from cases where incident_due < now() + interval '1 minute')
      + (select count(*) from digests where not done)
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

interface Stored extends MessageRef {
  id: number;
  folded: string | null;
  version: number;
  /** The version of each. */
  rounds: number[];
  /** It began as an incident's follower. */
  followed: boolean;
  /** Its channel was backed up as it ran. */
  crowded: boolean;
  answered: string[];
}

/** Whether the thread has all of its posts and no others, and each follows all that it must. */
function isInOrder(shown: string[], { id, folded, version, rounds, followed, crowded }: Stored) {
  const versions = Array.from({ length: version }, (_, index) => index + 1);
  const roundsOf = (n: number) => rounds.flatMap((of, index) => (of === n ? `round ${index + 1}` : []));
  const [conclusion, report] = [(n: number) => `conclusion ${n}`, (n: number) => `file case-${id}-v${n}.md`];
  // A folded case keeps what had been sent by then.
  if (folded) {
    const sent = ["status", ...roundsOf(1)].slice(0, Math.max(0, shown.length - 1));
    return version === 1 && shown.join() === [...sent, conclusion(1)].join();
  }

  const messages = ["status", ...versions.flatMap((n) => [...roundsOf(n), conclusion(n)])];
  // A follower's thread is filled in below its one line, and in a backlog a conclusion may pass its rounds.
  const early = crowded ? versions.map(conclusion) : followed ? [conclusion(1)] : [];
  const orders = [
    messages.filter((label) => !early.includes(label)),
    versions.map(conclusion),
    // A report holds up no later message.
    ...versions.map((n) => [conclusion(n), report(n)]),
  ];
  return (
    shown.length === messages.length + version &&
    orders.every((order) => shown.filter((label) => order.includes(label)).join() === order.join())
  );
}

export async function auditThreads({ slack, postgres }: Rig, { alerts, replies }: Traffic) {
  const found = { alertsLost: [] as string[], repliesLost: [] as string[], duplicatePosts: [] as string[] };
  const cases = await postgres.rows<Stored>(`
    select id, channel, thread_ts as ts, folded, version,
      array(select version from rounds where case_id = id order by number) as rounds,
      incident_id is not null
        and exists (select from rounds where case_id = id and number = 1 and mode = 'sweep') as followed,
      exists (select from outbox as own where case_id = cases.id and ${NEAR_BACKLOG} <= (
        select count(*) from outbox where channel = own.channel and created_at <= own.created_at
          and to_timestamp(ts::float8) > own.created_at)) as crowded,
      array(select ts from replies where case_id = id and read and outcome is not null) as answered
    from cases`);

  for (const root of alerts) {
    const stored = cases.find(({ channel, ts }) => channel === root.channel && ts === root.ts);
    const ours = slack.thread(root).filter(({ bot_id }) => bot_id === slack.botId);
    const labels = ours.map(labelOf);
    const shown = [...new Set(labels)].filter((label) => !/^(?:notice|incident)/.test(label));
    const state = ours[labels.indexOf("status")]?.metadata?.event_payload["state"] ?? "awaiting_approval";
    const reactions = slack.message(root)!.reactions?.map(({ name }) => name) ?? [];
    const isWhole = stored && isInOrder(shown, stored) && state === "awaiting_approval";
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
