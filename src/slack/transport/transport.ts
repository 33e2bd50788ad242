import type { Receiver } from "@slack/bolt";
import type { Router } from "express";

/** How events reach the Bolt app. */
export interface Transport {
  receiver: Receiver;
  router: Router | null;
  start(): Promise<void>;
  connected(): boolean;
  stop(): Promise<void>;
}
