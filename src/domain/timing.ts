export interface Coalesced {
  /** Runs the task now or, if it is running, once more when it has finished. */
  trigger(): void;
  /** Waits for the runs that have been asked for so far. */
  done(): Promise<void>;
  /** Waits for the run under way. There will be no more. */
  stop(): Promise<void>;
}

export function coalescing(task: () => Promise<void>, onError: (error: unknown) => void): Coalesced {
  let last = Promise.resolve();
  let isWaiting = false;
  let stopped = false;

  return {
    trigger() {
      if (isWaiting) return;
      isWaiting = true;
      last = last.then(() => {
        isWaiting = false;
        return stopped ? undefined : task().catch(onError);
      });
    },
    done: () => last,
    stop() {
      stopped = true;
      return last;
    },
  };
}

/** Runs the task now and at each interval, never two at once. Gives the function that stops it. */
export function repeating(
  intervalMs: number,
  task: () => Promise<void>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const runs = coalescing(task, onError);
  const timer = setInterval(() => runs.trigger(), intervalMs);
  runs.trigger();
  return () => {
    clearInterval(timer);
    return runs.stop();
  };
}

/** Doubles from `firstMs` with each failure, up to `longestMs`. */
export function backoffMs(failures: number, firstMs: number, longestMs: number): number {
  return Math.min(longestMs, firstMs * 2 ** failures);
}

/** A `Retry-After` header, in seconds or as a date. 0 if there is none that can be read. */
export function retryAfterMs(header: string | null | undefined): number {
  const least = header ?? "";
  return Math.max(0, (/^[\d.]+$/.test(least) ? Number(least) * 1000 : Date.parse(least) - Date.now()) || 0);
}

/** Calls that come while the task is running share that run. */
export function sharing<T>(task: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | undefined;
  return () => (running ??= task().finally(() => (running = undefined)));
}

/**
 * Gives the work a signal that is aborted with any of `outer`, or after `timeoutMs`. `AbortSignal.any` would leave a
 * reference on a long-lived signal for every call.
 */
export async function withSignal<T>(
  outer: AbortSignal[],
  work: (signal: AbortSignal) => Promise<T>,
  timeoutMs?: number,
): Promise<T> {
  const linked = new AbortController();
  const follow = (): void => linked.abort(outer.find(({ aborted }) => aborted)?.reason);
  const expire = (ms: number): void => linked.abort(new Error(`No answer within ${ms / 1000} s.`));
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs, timeoutMs);
  for (const signal of outer) signal.addEventListener("abort", follow);
  try {
    for (const signal of outer) signal.throwIfAborted();
    return await work(linked.signal);
  } finally {
    clearTimeout(timer);
    for (const signal of outer) signal.removeEventListener("abort", follow);
  }
}

/** Ends on time even if the work ignores its signal. */
export function untilAborted<T>(run: (signal: AbortSignal) => Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    run(signal).then(resolve, reject);
  });
}
