// The large faults. Each resolves once the system is whole again, though it may still have work to catch up on.
import { setTimeout as sleep } from "node:timers/promises";
import type { Random } from "../../src/company/random.js";
import { CHANNELS, WORKERS, type Rig } from "./rig.js";
import { accountIn, type Traffic } from "./traffic.js";
import type { Caught, Moment } from "./traps.js";
import { until } from "./wait.js";

/** How long a worker may take, on a busy machine, to finish what it was doing when it froze. */
export const WAKING_MS = 20_000;

export interface Freeze {
  name: string;
  from: number;
  to: number;
  /** The case whose model call it was waiting for, if that is how it was caught. */
  caseId?: number;
}

export function createMishaps(rig: Rig, traffic: Traffic, dice: Random) {
  const { slack, postgres, count } = rig;
  const freezes: Freeze[] = [];

  /** If no worker comes by, there was too little to do. */
  async function catchWorker(moment: Moment, isSpared = (_name: string) => false) {
    const trap = rig.traps.set(moment, (name) => WORKERS.includes(name) && !isSpared(name));
    for (let tries = 0; tries < 20; tries++) {
      const caught = await Promise.race([trap, sleep(8_000)]);
      if (caught) return caught;
      await traffic.send(2);
    }
    throw new Error(`No worker made a ${moment}.`);
  }

  async function kill(moment: Moment) {
    // Only a worker that has just woken knows of its late post, so killing it now would leave a copy for good.
    const isWaking = (name: string) =>
      freezes.some((one) => one.name === name && Date.now() - one.to < WAKING_MS);
    await restart(await catchWorker(moment, isWaking), `kill -9 of a worker in mid-${moment}`);
  }

  async function restart(caught: Caught, fault: string) {
    await rig.signal(caught.name, "SIGKILL");
    caught.release();
    count(fault);
    await rig.launch(caught.name);
  }

  /** The digest falls due without a wait for the clock. Any process may be killed, so none may have frozen yet. */
  async function killInDigest() {
    const isScheduled = async () => (await postgres.rows("select from digests")).length === CHANNELS.length;
    await until("the digest is scheduled", isScheduled);
    const trap = rig.traps.set("digest", () => true);
    await postgres.rows("update digests set done = false");
    const caught = await Promise.race([trap, sleep(60_000, null, { ref: false })]);
    if (!caught) throw new Error("No process posted the digest.");
    await restart(caught, "kill -9 in mid-digest");
  }

  async function killServe() {
    await sleep(dice.int(0, 1_000));
    await rig.signal("serve", "SIGKILL");
    count("kill -9 of serve");
    // As after a long downtime, these can only be read back from history.
    const stopLosing = slack.faults.loseEvents();
    await Promise.all([traffic.send(1), sleep(2_000)]);
    stopLosing();
    await rig.launch("serve");
  }

  async function whileFrozen(name: string, meanwhile: () => Promise<number | undefined>) {
    const from = Date.now();
    void rig.signal(name, "SIGSTOP");
    const caseId = await meanwhile();
    freezes.push({ name, from, to: Date.now(), caseId });
    void rig.signal(name, "SIGCONT");
  }

  /** It wakes with an answer in hand, for a case that another has taken over. */
  async function freezeInCall() {
    const caught = await catchWorker("call");
    await whileFrozen(caught.name, async () => {
      const query = `select id, (select holder from leases where queue = 'investigate' and key = id::text)
        from cases where strpos(alert, $1) > 0`;
      const read = async () => (await postgres.rows(query, accountIn(caught.text)))[0]!;
      const before = await read();
      caught.release();
      await until(
        "a frozen worker's case is taken over",
        async () => (await read()).holder !== before.holder,
      );
      return before.id;
    });
    count("frozen worker in mid-call");
  }

  /** Its post reaches Slack after another has made the same one, and the first try to delete it is refused. */
  async function freezeInPost() {
    const caught = await catchWorker("post");
    const metadata = new URLSearchParams(caught.text).get("metadata")!;
    const { outboxId } = JSON.parse(metadata).event_payload;
    const arrivals = () =>
      slack.calls("chat.postMessage").filter(({ args }) => JSON.stringify(args["metadata"]) === metadata)
        .length;
    await whileFrozen(caught.name, async () => {
      const query = "select from outbox where id = $1 and ts is not null";
      await until(
        "a frozen worker's post is made",
        async () => (await postgres.rows(query, outboxId)).length,
      );
      slack.faults.rateLimit("chat.delete");
      const before = arrivals();
      caught.release();
      await until("the late post reaches Slack", () => arrivals() > before);
      return undefined;
    });
    count("frozen worker in mid-post");
  }

  async function restartDatabase() {
    const caught = await catchWorker("call");
    caught.release();
    await sleep(dice.int(0, 500));
    await postgres.crash();
    await sleep(1_000 + dice.int(0, 3_000));
    await postgres.start();
    count("database restart");
  }

  async function dropSocket() {
    await until("the socket is open", () => slack.connections() > 0);
    slack.faults.dropSocket();
    count("dropped socket");
  }

  const all = [
    () => kill("call"),
    () => kill("post"),
    killServe,
    freezeInCall,
    freezeInPost,
    restartDatabase,
    dropSocket,
  ];
  return { all, killInDigest, freezes };
}
