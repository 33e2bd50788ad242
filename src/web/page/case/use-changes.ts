import { useEffect, useSyncExternalStore } from "react";
import { coalescing } from "../../../domain/timing.js";
import { RETRY_MS } from "../server.js";

const LEAST_PAUSE_MS = 300;

function onVisibility(onChange: () => void): () => void {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}

/** Reloads whenever the stream of events at `path` says anything, one load at a time. */
export function useChanges(path: string | null, reload: () => Promise<unknown>): void {
  // A browser has six connections to a server, so a hidden tab must not hold one for its stream.
  const isHidden = useSyncExternalStore(onVisibility, () => document.hidden);
  useEffect(() => {
    if (path === null || isHidden) return undefined;
    const loads = coalescing(async () => {
      await reload();
      await new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MS));
    }, reportError);
    let source: EventSource;
    let timer: number | undefined;
    const connect = (): void => {
      source = new EventSource(path);
      for (const name of ["open", "message", "error"]) source.addEventListener(name, () => loads.trigger());
      // A browser reconnects by itself after a lost connection, but not after an error status.
      source.addEventListener("error", () => {
        if (source.readyState === EventSource.CLOSED) timer = window.setTimeout(connect, RETRY_MS);
      });
    };
    connect();
    return () => {
      clearTimeout(timer);
      source.close();
      void loads.stop();
    };
  }, [path, reload, isHidden]);
}
