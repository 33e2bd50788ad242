import type { EventLog } from "../../domain/case-events.js";
import { warning, type Logger } from "../../domain/logger.js";
import { coalescing } from "../../domain/timing.js";
import { describeCase } from "./describe.js";

const POLL_MS = 250;
/** After a failure, so that an outage does not fill the log. */
const REST_MS = 2_000;

export interface Watcher {
  /** Calls `onNews` whenever the case's log may have grown. Gives the function that ends the watch. */
  watch(caseId: number, onNews: () => void): () => void;
  stop(): Promise<void>;
}

/** Polls, since another process may be investigating: one query for all watched cases, and none for none. */
export function createWatcher(log: EventLog, logger: Logger): Watcher {
  const watched = new Map<number, { listeners: Set<() => void>; stamp?: string }>();
  let timer: NodeJS.Timeout | undefined;
  let restUntil = 0;

  async function look(): Promise<void> {
    if (watched.size === 0 || Date.now() < restUntil) return;
    for (const [caseId, stamp] of await log.stamps([...watched.keys()])) {
      const entry = watched.get(caseId);
      if (!entry || entry.stamp === stamp) continue;
      await log.catchUp(caseId, describeCase);
      entry.stamp = stamp;
      for (const listener of entry.listeners) listener();
    }
  }

  const looking = coalescing(look, (error) => {
    restUntil = Date.now() + REST_MS;
    warning(logger, "Watched cases could not be read")(error);
  });

  function stopPolling(): void {
    clearInterval(timer);
    timer = undefined;
  }

  return {
    watch(caseId, onNews) {
      const entry = watched.get(caseId) ?? { listeners: new Set() };
      watched.set(caseId, entry);
      entry.listeners.add(onNews);
      timer ??= setInterval(() => looking.trigger(), POLL_MS);
      looking.trigger();
      return () => {
        if (entry.listeners.delete(onNews) && entry.listeners.size === 0) watched.delete(caseId);
        if (watched.size === 0) stopPolling();
      };
    },
    stop() {
      stopPolling();
      return looking.stop();
    },
  };
}
