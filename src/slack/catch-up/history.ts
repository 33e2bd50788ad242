import { setTimeout as sleep } from "node:timers/promises";
import { WebAPIRateLimitedError, type WebClient } from "@slack/web-api";
import { z } from "zod";
import type { MessageRef } from "../../domain/inbound.js";
import { nullOn } from "../client.js";
import { messageSchema } from "../inbound/message.js";
import { pages } from "../pages.js";

const PAGE_SIZE = 200;
/** Asking again soon would not help. */
const UNREADABLE = [
  "channel_not_found",
  "not_in_channel",
  "thread_not_found",
  "missing_scope",
  "access_denied",
];

const pastMessageSchema = messageSchema.extend({
  latest_reply: z.string().optional().catch(undefined),
  reply_users: z.array(z.string()).optional().catch(undefined),
  reply_users_count: z.number().optional().catch(undefined),
  reactions: z
    .array(z.object({ name: z.string(), users: z.array(z.string()), count: z.number() }))
    .default([]),
});
export type PastMessage = z.infer<typeof pastMessageSchema>;

export interface Reading {
  /** Oldest first. */
  messages: PastMessage[];
  /** How long ago the reading began. An event younger than that may know better. */
  ageMs(): number;
}

/** Both give null when the bot may not read it, or it is gone. */
export interface History {
  channel(channel: string, oldestMs: number): Promise<Reading | null>;
  thread(root: MessageRef): Promise<Reading | null>;
}

interface Page {
  messages?: unknown[];
  response_metadata?: { next_cursor?: string };
}

export function createHistory(client: WebClient, signal: AbortSignal): History {
  const [askHistory, askReplies] = [patient(signal), patient(signal)];
  return {
    channel(channel, oldestMs) {
      const range = { channel, oldest: (oldestMs / 1000).toFixed(6), limit: PAGE_SIZE };
      return read((cursor) => askHistory(() => client.conversations.history({ ...range, cursor })));
    },
    thread: ({ channel, ts }) =>
      read((cursor) =>
        askReplies(() => client.conversations.replies({ channel, ts, cursor, limit: PAGE_SIZE })),
      ),
  };
}

export function timeOf(ts: string): number {
  return Number(ts) * 1000;
}

async function read(fetchPage: (cursor: string | undefined) => Promise<Page>): Promise<Reading | null> {
  const began = performance.now();
  const messages = await nullOn(UNREADABLE, allMessages(fetchPage));
  return messages && { messages, ageMs: () => performance.now() - began };
}

async function allMessages(fetchPage: (cursor: string | undefined) => Promise<Page>): Promise<PastMessage[]> {
  // By ts, since a thread's root is on every page.
  const found = new Map<string, PastMessage>();
  for await (const page of pages(fetchPage)) {
    for (const entry of page.messages ?? []) {
      const message = pastMessageSchema.safeParse(entry).data;
      if (message) found.set(message.ts, message);
    }
  }
  return [...found.values()].sort((a, b) => Number(a.ts) - Number(b.ts));
}

/** Makes the calls of one method. A `Retry-After` holds them all back, and the refused one is made again. */
function patient(signal: AbortSignal): (call: () => Promise<Page>) => Promise<Page> {
  let notBefore = 0;
  return async (call) => {
    for (;;) {
      while (Date.now() < notBefore) await sleep(notBefore - Date.now(), undefined, { signal });
      try {
        return await unlessAborted(signal, call);
      } catch (error) {
        if (!(error instanceof WebAPIRateLimitedError)) throw error;
        notBefore = Math.max(notBefore, Date.now() + Math.max(1, error.retryAfter) * 1000);
      }
    }
  };
}

/** So that a shutdown does not wait for Slack. */
function unlessAborted<T>(signal: AbortSignal, call: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Error("Stopped."));
    signal.addEventListener("abort", abort);
    void call()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
