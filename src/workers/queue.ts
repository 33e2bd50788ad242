// pg-boss hands each job to one worker, and gives up on it when that worker falls silent.
import { PgBoss, type ConstructorOptions } from "pg-boss";
import { messageOf } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import { QUEUES, type QueueName, type Work } from "../store/work.js";

const DUE_WORK_INTERVAL_MS = 2_000;

export interface Handler {
  queue: QueueName;
  concurrency: number;
  /** Resolves with a wait in milliseconds if it left work that will be due after it. */
  run(key: string, signal: AbortSignal): Promise<number | undefined>;
}

export interface Queue {
  nudge: (work: Work) => void;
  /** Starts the handlers, and from then on sends a job for whatever is due and has none. */
  work(handlers: readonly Handler[], dueWork: () => Promise<Work[]>): Promise<void>;
  /** Aborts the running jobs and waits for them. What they left undone is due at the next start. */
  stop(): Promise<void>;
}

/** `alone`: no other process can be running a job, so those left by a crash need not wait to time out. */
export async function startQueue(
  connection: ConstructorOptions,
  alone: boolean,
  logger: Logger,
): Promise<Queue> {
  const boss = await startBoss(connection, alone, logger);
  const stopping = new AbortController();
  const running = new Set<Promise<unknown>>();
  const warn = (message: string) => (error: unknown) => {
    if (!stopping.signal.aborted) logger.warn({ error: messageOf(error) }, message);
  };

  function track(task: Promise<unknown>): void {
    running.add(task);
    void task.finally(() => running.delete(task));
  }

  function nudge({ queue, key }: Work): void {
    if (stopping.signal.aborted) return;
    track(boss.send(queue, { key }, { singletonKey: key }).catch(warn("A job could not be sent")));
  }

  async function runJob(handler: Handler, key: string, lost: AbortSignal): Promise<void> {
    const { queue } = handler;
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    for (const signal of [lost, stopping.signal]) signal.addEventListener("abort", abort);
    try {
      const waitMs = stopping.signal.aborted ? undefined : await handler.run(key, controller.signal);
      if (waitMs !== undefined) setTimeout(() => nudge({ queue, key }), waitMs).unref();
    } catch (error) {
      warn(`A job on ${queue} failed, and will run again`)(error);
    } finally {
      for (const signal of [lost, stopping.signal]) signal.removeEventListener("abort", abort);
    }
  }

  return {
    nudge,

    async work(handlers, dueWork) {
      for (const handler of handlers)
        await startHandler(boss, handler, (key, lost) => runJob(handler, key, lost));
      const sendDue = (): void => {
        if (stopping.signal.aborted) return;
        const sent = dueWork().then((due) => due.forEach(nudge), warn("Due work could not be listed"));
        track(sent.finally(() => setTimeout(sendDue, DUE_WORK_INTERVAL_MS).unref()));
      };
      sendDue();
    },

    async stop() {
      stopping.abort();
      await Promise.all(running);
      await boss.stop({ graceful: true, timeout: 20_000 });
    },
  };
}

async function startBoss(connection: ConstructorOptions, alone: boolean, logger: Logger): Promise<PgBoss> {
  const boss = new PgBoss({
    useListenNotify: true,
    ...connection,
    schedule: false,
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
    maintenanceIntervalSeconds: 600,
  });
  boss.on("error", (error) => logger.warn({ error: messageOf(error) }, "The job queue had an error"));
  await boss.start();
  for (const queue of QUEUES) {
    // "stately" allows one running and one waiting job for each key. Work that a failed job left is still due.
    await boss.createQueue(queue, {
      policy: "stately",
      notify: true,
      retryLimit: 0,
      heartbeatSeconds: 10,
      expireInSeconds: 12 * 3600,
      deleteAfterSeconds: 600,
    });
    if (alone) await boss.deleteAllJobs(queue);
  }
  return boss;
}

async function startHandler(
  boss: PgBoss,
  { queue, concurrency }: Handler,
  run: (key: string, lost: AbortSignal) => Promise<void>,
): Promise<void> {
  for (let slot = 0; slot < concurrency; slot++) {
    const polling = { pollingIntervalSeconds: 1, notifyPollingIntervalSeconds: 5 };
    const id: string = await boss.work<{ key: string }>(queue, polling, async ([job]) => {
      if (job) await run(job.data.key, job.signal);
      // A job that waited behind this one sends no notification of its own.
      boss.notifyWorker(id);
    });
  }
}
