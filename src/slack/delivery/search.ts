import { pages } from "../pages.js";
import type { Destination } from "./destination.js";

export interface Posted {
  ts?: string;
  bot_id?: string;
  metadata?: unknown;
  files?: { name?: string }[];
}

type Test = (message: Posted) => boolean;

const PAGE = { limit: 200, include_all_metadata: true };
/** Allows for our clock running ahead of Slack's. */
const CLOCK_MARGIN_S = 600;

/** Throws Slack's `thread_not_found` if the root is gone. */
export function findInThread({ client, channel }: Destination, ts: string, test: Test): Promise<string[]> {
  return all(
    pages((cursor) => client.conversations.replies({ ...PAGE, channel, ts, cursor })),
    test,
  );
}

export function findInChannel(
  { client, channel }: Destination,
  since: string,
  test: Test,
): Promise<string[]> {
  const oldest = String(Math.floor(Date.parse(since) / 1000) - CLOCK_MARGIN_S);
  return all(
    pages((cursor) => client.conversations.history({ ...PAGE, channel, oldest, cursor })),
    test,
  );
}

/** Oldest first, and each once, though Slack repeats a thread's root on every page. */
async function all(found: AsyncIterable<{ messages?: Posted[] }>, test: Test): Promise<string[]> {
  const matches = new Set<string>();
  for await (const { messages = [] } of found) {
    for (const { ts } of messages.filter(test)) if (ts !== undefined) matches.add(ts);
  }
  return [...matches].sort();
}
