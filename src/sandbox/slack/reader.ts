import { setTimeout as sleep } from "node:timers/promises";
import { directChannel, IDS } from "./directory.js";
import { permalinkOf } from "./permalink.js";
import type { ApiCall, Delivery, Reader } from "./types.js";
import { viewOf } from "./views.js";
import { isAt, messageAt, repliesTo, type Workspace } from "./workspace.js";

const POLL_MS = 15;

type Truthy<T> = Exclude<T, false | null | undefined | 0 | "">;

export function createReader(
  workspace: Workspace,
  { calls, deliveries }: { calls: ApiCall[]; deliveries: Delivery[] },
): Omit<Reader, "connections"> {
  const copy = structuredClone;
  const messages: Reader["messages"] = (channel = IDS.alerts) =>
    copy(workspace.messages.filter((one) => one.channel === channel));
  return {
    messages,
    directMessages: (user) => messages(directChannel(user).id),
    message: (ref) => copy(workspace.messages.find(isAt(ref))),
    thread: (root) => copy([...workspace.messages.filter(isAt(root)), ...repliesTo(workspace, root)]),
    permalink: (ref) => permalinkOf(messageAt(workspace, ref)),
    ephemerals: (user) => copy(workspace.ephemerals.filter(({ recipient }) => !user || recipient === user)),
    files: () => copy(workspace.files),
    modal: (user) => copy(viewOf(workspace, user, "modal")),
    home: (user) => copy(viewOf(workspace, user, "home")),
    calls: (method) => copy(calls.filter((call) => !method || call.method === method)),
    deliveries: () => copy(deliveries),
  };
}

function isTruthy<T>(value: T): value is Truthy<T> {
  return Boolean(value);
}

/** A time-out names the calls that were last refused, which are the usual cause. */
export async function waitFor<T>(
  predicate: () => T | Promise<T>,
  timeoutMs: number,
  calls: ApiCall[],
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const askedAt = Date.now();
    const value: T = await predicate();
    if (isTruthy(value)) return value;
    if (Date.now() > deadline) break;
    // A costly look must leave most of the time to the work that it waits for.
    await sleep(POLL_MS + Math.min(4 * (Date.now() - askedAt), 200));
  }
  const refused = calls.filter(({ error }) => error).slice(-5);
  const lines = refused.map(({ method, error, details = [] }) =>
    ["Refused:", method, error, ...details].join(" "),
  );
  throw new Error([`Still waiting after ${timeoutMs} ms for ${predicate.toString()}`, ...lines].join("\n"));
}
