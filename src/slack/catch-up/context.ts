import type { CatchUpStore } from "../../domain/catch-up.js";
import type { Inbox, MessageRef } from "../../domain/inbound.js";
import type { Logger } from "../../domain/logger.js";
import type { Redactor } from "../../domain/redactor.js";
import type { Identity } from "../identity.js";
import type { History } from "./history.js";

export interface CatchUpDeps {
  store: CatchUpStore;
  /** The inbox's own, so that a message can be compared with what was stored of it. */
  redactor: Redactor;
  alertChannels: readonly string[];
  /** How long the inbox is sure to keep an event. Anything older could be handled twice. */
  memoryMs: number;
}

export interface Context extends CatchUpDeps {
  inbox: Inbox;
  history: History;
  us: Identity;
  logger: Logger;
  signal: AbortSignal;
  /** Runs one piece of work at a time on a message's reactions. */
  inTurn(this: void, message: MessageRef, work: () => Promise<void>): Promise<void>;
}

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
const LONGEST_LOOK_BACK_MS = 7 * DAY_MS;

/** The earliest time from which anything is taken in. */
export function horizon({ memoryMs }: Context): number {
  return Date.now() - Math.min(LONGEST_LOOK_BACK_MS, memoryMs);
}

export function idOf({ channel, ts }: MessageRef): string {
  return `${channel}:${ts}`;
}

export function takingTurns(): Context["inTurn"] {
  const lastInLine = new Map<string, Promise<void>>();
  return async (message, work) => {
    const id = idOf(message);
    const turn = (lastInLine.get(id) ?? Promise.resolve()).then(work, work);
    lastInLine.set(id, turn);
    try {
      await turn;
    } finally {
      if (lastInLine.get(id) === turn) lastInLine.delete(id);
    }
  };
}
