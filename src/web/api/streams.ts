import type { Response } from "express";
import type { EventLog } from "../../domain/case-events.js";
import { warning, type Logger } from "../../domain/logger.js";
import { coalescing } from "../../domain/timing.js";
import { HttpError } from "../errors.js";
import { createWatcher } from "./watch.js";

/** Well within the minute after which proxies commonly drop a silent connection. */
const HEARTBEAT_MS = 15_000;
const MOST_STREAMS = 500;
const PAGE = 200;

/** Asked again before anything is sent, and at each heartbeat. A no ends the stream. */
type IsAllowed = () => Promise<boolean>;

export interface Streams {
  /** Sends the case's events that follow number `after`, and then each new one, until the client leaves. */
  open(response: Response, caseId: number, after: number, isAllowed: IsAllowed): void;
  /** Ends every stream, and waits for the queries under way. */
  close(): Promise<void>;
}

export function createStreams(log: EventLog, logger: Logger, heartbeatMs = HEARTBEAT_MS): Streams {
  const watcher = createWatcher(log, logger);
  const releases = new Set<() => Promise<void>>();
  let isClosed = false;

  function follow(response: Response, caseId: number, after: number, isAllowed: IsAllowed): void {
    let last = after;
    // For a client that is not reading, the rest stays in the database instead of in memory.
    const mayWrite = (): boolean => !response.writableNeedDrain && !response.writableEnded;

    async function sendNews(): Promise<void> {
      if (!mayWrite()) return;
      const events = await log.after(caseId, last, PAGE);
      if (!(await isAllowed())) response.end();
      if (response.writableEnded) return;
      for (const { number, event } of events) {
        response.write(`id: ${number}\ndata: ${JSON.stringify(event)}\n\n`);
        last = number;
      }
      if (events.length === PAGE) sending.trigger();
    }

    const sending = coalescing(sendNews, warning(logger, "A case's events could not be read"));
    const unwatch = watcher.watch(caseId, () => sending.trigger());
    const heartbeat = setInterval(() => {
      if (mayWrite()) response.write(": heartbeat\n\n");
      // In case the last read failed.
      sending.trigger();
    }, heartbeatMs);

    async function release(): Promise<void> {
      clearInterval(heartbeat);
      unwatch();
      response.end();
      await sending.stop();
      releases.delete(release);
    }
    releases.add(release);
    response.on("drain", () => sending.trigger()).once("close", () => void release());
    sending.trigger();
  }

  return {
    open(response, caseId, after, isAllowed) {
      // The client may have left while its request was being checked, and `close` does not come twice.
      if (response.destroyed) return;
      if (releases.size >= MOST_STREAMS)
        throw new HttpError(503, `This server already has ${MOST_STREAMS} event streams open.`);

      response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
      response.write("retry: 1000\n\n");
      if (isClosed || response.req.method === "HEAD") response.end();
      else follow(response, caseId, after, isAllowed);
    },

    async close() {
      isClosed = true;
      await Promise.all([watcher.stop(), ...[...releases].map((release) => release())]);
    },
  };
}
