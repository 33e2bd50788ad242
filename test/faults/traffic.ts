// What senders and people do, and the small things that go wrong in Slack as they do it.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { IDS, type MessageRef, type Sent } from "../../src/sandbox/slack/index.js";
import { ALERT } from "../support/incident.js";
import type { Random } from "../../src/company/random.js";
import { deck } from "./deck.js";
import { ATTACKERS } from "./model.js";
import { CHANNELS, type Rig } from "./rig.js";

const SPREAD_MS = 4_000;
const OTHER_METHODS = [
  "chat.update",
  "reactions.add",
  "files.completeUploadExternal",
  "conversations.replies",
];

/** Of twenty alerts, seven are one attacker's (a), three share a harmless address (h), and ten nothing. */
const NETWORKS = "ah-a-a-h-a--a-ha--a-".split("").map((kind) => ({ a: ATTACKERS, h: "198.51.100" })[kind]);

export type Traffic = ReturnType<typeof createTraffic>;

/** What sets one alert apart from the rest, in it and in every prompt of its case. */
export function accountIn(text: string) {
  return /svc-\d+-backup/.exec(text)![0];
}

export function createTraffic({ slack, count }: Rig, dice: Random) {
  const alerts: (MessageRef & { address?: string })[] = [];
  const replies: (MessageRef & { rootTs: string })[] = [];
  const underWay: Promise<unknown>[] = [];
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  onTestFinished(() => ending.abort());

  const nextChannel = deck(dice, CHANNELS);
  const nextReplyCount = deck(dice, [0, 0, 1, 1, 2]);
  const nextIsRedelivered = deck(dice, [true, false, false, false]);
  const nextFault = deck(dice, [
    () => slack.faults.rateLimit("chat.postMessage"),
    () => slack.faults.acceptThenFail("chat.postMessage"),
    () => slack.faults.rateLimit(dice.pick(OTHER_METHODS)),
    () => slack.faults.acceptThenFail(dice.pick(OTHER_METHODS)),
  ]);

  // The first of each of these arrives, but its sender is told otherwise.
  for (const mark of ["casethread_incident", "casethread_digest", IDS.onCall])
    slack.faults.acceptThenFail("chat.postMessage", { when: (args) => JSON.stringify(args).includes(mark) });

  function later(delayMs: number, action: () => unknown) {
    underWay.push(sleep(delayMs, null, { signal: ending.signal }).then(action, () => {}));
  }

  /** Gives the message at once: nobody waits for the bot to acknowledge it. */
  function track(channel: string, sending: Promise<Sent>, isRedelivered: boolean): MessageRef {
    later(0, async () => {
      const sent = await sending;
      if (!sent.acked) count("event that Slack gave up on");
      if (isRedelivered && (await slack.faults.redeliver(sent)).acked) count("redelivered event");
    });
    return { channel, ts: slack.messages(channel).at(-1)!.ts };
  }

  function postAlert() {
    nextFault()();
    const channel = nextChannel();
    const network = NETWORKS[alerts.length % NETWORKS.length];
    const address = network && `${network}.${100 + Math.floor(alerts.length / NETWORKS.length)}`;
    const text = `${ALERT}\nUser: svc-${alerts.length + 1}-backup${address ? `\nSource IP: ${address}` : ""}`;
    const root = track(channel, slack.postAlert(text, channel), nextIsRedelivered());
    alerts.push({ ...root, address });

    for (let left = nextReplyCount(); left > 0; left--) {
      const [user, isRedelivered] = [dice.pick([IDS.maya, IDS.sam]), nextIsRedelivered()];
      later(dice.int(0, SPREAD_MS), () => {
        const sending = slack.reply(user, root, `Is this change ${replies.length + 1}?`);
        replies.push({ ...track(channel, sending, isRedelivered), rootTs: root.ts });
      });
    }
  }

  return {
    alerts,
    replies,
    /** Half in a burst, and the rest over a few seconds. */
    async send(total: number) {
      for (let sent = 0; sent < total && !ending.signal.aborted; sent++) {
        if (sent >= total / 2) await sleep(dice.int(0, Math.ceil((4 * SPREAD_MS) / total)));
        postAlert();
      }
    },
    /** Every reply has been typed, and Slack has delivered or given up on every event. */
    finished: () => Promise.all(underWay).then(() => Promise.all(underWay)),
  };
}
