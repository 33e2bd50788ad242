// One queue's jobs in this process. They are sent and fetched in batches: with a pg-boss worker for each slot,
// every idle slot would query the database for every new job.
import type { PgBoss } from "pg-boss";
import { warning, type Logger } from "../domain/logger.js";
import { coalescing, repeating } from "../domain/timing.js";
import type { QueueName, Work } from "../store/work.js";

/** A job that this process sends is fetched at once. Polling is for those that others send. */
const POLL_MS = 500;
const HEARTBEAT_MS = 3_000;
/** A worker loses its jobs when it has been silent for this long. */
export const SILENCE_MS = 10_000;

export interface Handler {
  queue: QueueName;
  concurrency: number;
  /**
   * Resolves with a wait in milliseconds if it left work that will be due after it. A job that pg-boss has given
   * to another worker is not aborted, so the handler's own writes must be fenced. Before what cannot be, it asks
   * `isHeld`: after a yes, nobody else gets the job for some seconds.
   */
  run(key: string, signal: AbortSignal, isHeld: () => Promise<boolean>): Promise<number | undefined>;
}

export interface Lane {
  send(work: Work): void;
  start(handler: Handler): void;
  stop(): Promise<void>;
}

export function createLane(boss: PgBoss, queue: QueueName, logger: Logger): Lane {
  const unsent = new Map<string, Work>();
  const running = new Map<string, { controller: AbortController; ended: Promise<void> }>();
  /** Has every key that is running here, with the work that was asked for since. */
  const followUps = new Map<string, Work | null>();
  const timers: (() => Promise<void>)[] = [];
  let handler: Handler | undefined;
  let stopping = false;

  const fetching = coalescing(fetchJobs, warning(logger, `Jobs could not be fetched from ${queue}`));
  const sending = coalescing(sendJobs, warning(logger, `Jobs could not be sent to ${queue}`));

  function send(work: Work): void {
    // A key's next job cannot start before the running one ends, so it is sent then, once.
    if (followUps.has(work.key)) return void followUps.set(work.key, work);
    unsent.set(work.key, work);
    sending.trigger();
  }

  async function sendJobs(): Promise<void> {
    const jobs = [...unsent.values()].map(({ key, priority }) => ({
      data: { key },
      singletonKey: key,
      priority,
    }));
    unsent.clear();
    if (jobs.length > 0) await boss.insert(queue, jobs);
    fetching.trigger();
  }

  async function fetchJobs(): Promise<void> {
    const current = handler;
    const batchSize = (current?.concurrency ?? 0) - running.size;
    if (!current || batchSize <= 0) return;
    const askedAt = Date.now();
    for (const { id, data } of await boss.fetch<{ key: string }>(queue, { batchSize })) {
      const controller = new AbortController();
      followUps.set(data.key, null);
      const run = current.run(data.key, controller.signal, holding(id, askedAt));
      running.set(id, { controller, ended: closeJob(id, data.key, run) });
    }
  }

  /** Asks the database only when its last answer is too old to go by. */
  function holding(id: string, fetchedAt: number): () => Promise<boolean> {
    let heldAt = fetchedAt;
    return async () => {
      // A loop, since the process may be frozen again while the answer is on its way.
      while (Date.now() - heldAt > SILENCE_MS / 2) {
        const askedAt = Date.now();
        const touched = await boss.touch(queue, id).catch(() => null);
        if (!touched?.affected) return false;
        heldAt = askedAt;
      }
      return true;
    };
  }

  async function closeJob(id: string, key: string, run: Promise<number | undefined>): Promise<void> {
    const waitMs = await run.catch((error: unknown) => {
      if (!stopping) warning(logger, `A job on ${queue} failed, and will run again`)(error);
    });
    if (typeof waitMs === "number") setTimeout(() => send({ queue, key }), waitMs).unref();
    await boss.deleteJob(queue, id).catch(warning(logger, `A job on ${queue} could not be closed`));
    running.delete(id);
    const followUp = followUps.get(key);
    followUps.delete(key);
    if (followUp && !stopping) send(followUp);
    fetching.trigger();
  }

  async function beat(): Promise<void> {
    if (running.size > 0) await boss.touch(queue, [...running.keys()]);
  }

  return {
    send,

    start(given) {
      handler = given;
      const onError = warning(logger, `Jobs on ${queue} could not be kept alive`);
      timers.push(
        repeating(POLL_MS, async () => fetching.trigger(), onError),
        repeating(HEARTBEAT_MS, beat, onError),
      );
    },

    async stop() {
      stopping = true;
      await Promise.all([sending.stop(), fetching.stop()]);
      for (const { controller } of running.values()) controller.abort();
      await Promise.all([...running.values()].map(({ ended }) => ended));
      await Promise.all(timers.map((stop) => stop()));
    },
  };
}
