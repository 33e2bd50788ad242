import type { WebClient } from "@slack/web-api";
import type { Logger } from "../../domain/logger.js";

export interface Sender {
  /** It must not retry: a repeated post would show twice. */
  client: WebClient;
  botId: string;
  /** The user or user group that an escalation mentions. */
  onCall: string | null;
  publicUrl?: string | null;
  hasJira?: boolean;
  logger: Logger;
}

export interface Destination extends Sender {
  channel: string;
  /** Null for a message that is not in a thread. */
  rootTs: string | null;
  /** False once another worker may be making the same post. */
  isHeld: () => Promise<boolean>;
}
