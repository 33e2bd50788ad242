import type { Receiver } from "@slack/bolt";
import type { Router } from "express";

/** How events reach the Bolt app. */
export interface Transport {
  receiver: Receiver;
  router: Router | null;
  /** `onReconnect` is called whenever events arrive again after a break. */
  start(onReconnect: () => void): Promise<void>;
  connected(): boolean;
  stop(): Promise<void>;
}
