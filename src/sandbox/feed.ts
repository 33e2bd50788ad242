import type { Response } from "express";
import { keyOf, PEOPLE, type Update } from "./protocol.js";
import type { Sandbox } from "./types.js";

/** Changes that come close together go out as one update. */
const BATCH_MS = 40;

/** `sent` maps each message's key to its JSON as the page last saw it, and is brought up to date. */
function nextUpdate({ slack, samples, note }: Sandbox, sent: Map<string, string>, isFirst: boolean): Update {
  const messages = [...slack.channels.keys()].flatMap((channel) => slack.messages(channel));
  const changedMessages = messages.filter((message) => sent.get(keyOf(message)) !== JSON.stringify(message));
  const keys = new Set(messages.map(keyOf));
  const removedKeys = [...sent.keys()].filter((key) => !keys.has(key));
  for (const message of changedMessages) sent.set(keyOf(message), JSON.stringify(message));
  for (const key of removedKeys) sent.delete(key);

  return {
    note,
    samples: samples.map(({ id, title, description }) => ({ id, title, description })),
    users: [...slack.users.values()],
    groups: [...slack.groups.values()],
    channels: [...slack.channels.values()],
    ephemerals: slack.ephemerals(),
    views: PEOPLE.flatMap((user) => [slack.modal(user), slack.home(user)]).filter(
      (view) => view !== undefined,
    ),
    isFirst,
    changedMessages,
    removedKeys,
  };
}

/** Streams the workspace as server-sent events until the page goes away. */
export function streamUpdates(sandbox: Sandbox, response: Response): void {
  const sent = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;

  function send(isFirst: boolean): void {
    timer = undefined;
    // A page that is not reading gets one update when it drains, instead of a queue of them.
    if (response.writableNeedDrain) return;
    response.write(`data: ${JSON.stringify(nextUpdate(sandbox, sent, isFirst))}\n\n`);
  }

  function schedule(): void {
    timer ??= setTimeout(send, BATCH_MS, false);
  }

  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });
  send(true);
  const stop = sandbox.slack.onChange(schedule);
  response.on("drain", schedule).on("close", () => {
    stop();
    clearTimeout(timer);
  });
}
