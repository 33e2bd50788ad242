import type { Inbound, MessageRef } from "./inbound.js";

/** How far a channel's history has been read, in milliseconds since 1970. */
export interface Cursor {
  /** Nothing from before this is ever taken in. */
  from: number;
  /** Null until the channel has been read once. */
  readTo: number | null;
}

/** An event in the inbox, handled or not. */
export interface Heard {
  key: string;
  event: Inbound;
  at: Date;
  ageMs: number;
}

/** A case's thread. `ts` is its root. */
export interface CaseThread extends MessageRef {
  /** The message that shows the current conclusion, once there is one. */
  conclusionTs: string | null;
  /** Approved, stopped or failed. */
  isClosed: boolean;
  openedAt: Date;
  changedAt: Date;
}

export type Ruling = Extract<Inbound, { kind: "decision" | "retraction" }>;

export interface Held {
  key: string;
  event: Ruling;
}

/** What is needed to tell which parts of a channel's history never arrived as events. */
export interface CatchUpStore {
  /** A channel that has no cursor gets one at `start`. */
  cursor(channel: string, start: number): Promise<Cursor>;
  saveCursor(channel: string, cursor: Cursor): Promise<void>;
  /** Of every open case, and of those that were closed after `closedSince`. */
  threads(closedSince: Date): Promise<CaseThread[]>;
  /** The root of the thread in which this message shows a conclusion. */
  rootOfConclusion(message: MessageRef): Promise<MessageRef | undefined>;
  /** The events about these messages, in the order that they are acted on. */
  heard(channel: string, messages: readonly string[]): Promise<Heard[]>;
  /** Stores the event as the inbox does, but it is not acted on until it is released or the time is up. */
  hold(held: Held, longestMs: number): Promise<void>;
  /** Oldest first. */
  held(): Promise<Held[]>;
  /** Puts a held event behind all that the inbox has now. */
  release(key: string): Promise<void>;
}
