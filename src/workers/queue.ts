// pg-boss hands each job to one worker, and gives up on it when that worker falls silent.
import { PgBoss, type ConstructorOptions } from "pg-boss";
import { warning, type Logger } from "../domain/logger.js";
import { QUEUES, type Work } from "../store/work.js";
import { repeating } from "../domain/timing.js";
import { createLane, SILENCE_MS, type Handler } from "./lane.js";

const DUE_WORK_MS = 2_000;

export interface Queue {
  nudge: (work: Work) => void;
  /** Starts the handlers, and from then on sends a job for whatever is due and has none. */
  work(handlers: readonly Handler[], dueWork: () => Promise<Work[]>): void;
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
  const lanes = new Map(QUEUES.map((queue) => [queue, createLane(boss, queue, logger)]));
  const timers: (() => Promise<void>)[] = [];
  const nudge = (work: Work): void => lanes.get(work.queue)?.send(work);

  return {
    nudge,

    work(handlers, dueWork) {
      for (const handler of handlers) lanes.get(handler.queue)?.start(handler);
      const sendDue = async (): Promise<void> => (await dueWork()).forEach(nudge);
      timers.push(repeating(DUE_WORK_MS, sendDue, warning(logger, "Due work could not be listed")));
    },

    async stop() {
      await Promise.all([...timers.map((stop) => stop()), ...[...lanes.values()].map((lane) => lane.stop())]);
      await boss.stop({ graceful: false });
    },
  };
}

async function startBoss(connection: ConstructorOptions, alone: boolean, logger: Logger): Promise<PgBoss> {
  const intervals = {
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
    maintenanceIntervalSeconds: 600,
  };
  const boss = new PgBoss({ ...connection, ...intervals, schedule: false });
  boss.on("error", warning(logger, "The job queue had an error"));
  await boss.start();
  for (const queue of QUEUES) {
    // "stately" allows one running and one waiting job for each key. Work that a failed job left is still due.
    await boss.createQueue(queue, {
      policy: "stately",
      retryLimit: 0,
      heartbeatSeconds: SILENCE_MS / 1000,
      expireInSeconds: 12 * 3600,
      deleteAfterSeconds: 600,
    });
    if (alone) await boss.deleteAllJobs(queue);
  }
  return boss;
}
