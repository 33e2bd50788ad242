import { useEffect, useState, useSyncExternalStore } from "react";
import type { z } from "zod";
import { messageOf } from "../../domain/errors.js";
import { coalescing } from "../../domain/timing.js";
import { Refusal, request } from "./server.js";

const LEAST_PAUSE_MS = 300;
const RETRY_MS = 3000;

export interface Loaded<T> {
  /** The last good answer. It stays through an outage, and while another path loads. */
  data?: T;
  /** `data` is for an earlier path. */
  isStale: boolean;
  error?: string;
  /** Asking again would not help. */
  isRefused?: boolean;
}

/** Calls back whenever the data may have changed. Gives the function that stops it. */
export type Watch = (onChange: () => void) => () => void;

export function every(intervalMs: number): Watch {
  return (onChange) => {
    const timer = setInterval(onChange, intervalMs);
    return () => clearInterval(timer);
  };
}

/** A browser reconnects by itself after a lost connection, but not after an error status. */
export function stream(path: string): Watch {
  return (onChange) => {
    let source: EventSource;
    let timer: number | undefined;
    function connect(): void {
      source = new EventSource(path);
      for (const name of ["open", "message", "error"]) source.addEventListener(name, onChange);
      source.addEventListener("error", () => {
        if (source.readyState === EventSource.CLOSED) timer = window.setTimeout(connect, RETRY_MS);
      });
    }
    connect();
    return () => {
      clearTimeout(timer);
      source.close();
    };
  };
}

function onVisibility(onChange: () => void): () => void {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}

/** `schema` and `watch` must keep their identity between renders. */
export function useData<T>(path: string, schema: z.ZodType<T>, watch?: Watch): Loaded<T> {
  const [state, setState] = useState<Omit<Loaded<T>, "isStale"> & { path?: string }>({});
  // A browser has six connections to a server, so a hidden tab must not hold one for its stream.
  const isPaused = useSyncExternalStore(onVisibility, () => watch !== undefined && document.hidden);

  useEffect(() => {
    const ending = new AbortController();
    const { signal } = ending;
    let retry: number | undefined;

    async function load(): Promise<void> {
      clearTimeout(retry);
      const data = await request(path, schema, { signal });
      if (!signal.aborted) setState({ path, data });
      await new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MS));
    }

    const loads = coalescing(load, (error) => {
      if (signal.aborted) return;
      if (error instanceof Refusal) {
        setState({ path, error: error.message, isRefused: true });
        unwatch?.();
      } else {
        setState((last) => ({ ...last, error: messageOf(error), isRefused: false }));
        retry = window.setTimeout(() => loads.trigger(), RETRY_MS);
      }
    });
    const unwatch = isPaused ? undefined : watch?.(() => loads.trigger());
    loads.trigger();

    return () => {
      ending.abort();
      clearTimeout(retry);
      unwatch?.();
      void loads.stop();
    };
  }, [path, schema, watch, isPaused]);

  return { ...state, isStale: state.path !== path };
}
