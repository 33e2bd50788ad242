import type { Inbound } from "../../domain/inbound.js";

/** An event for the inbox. Every delivery of one happening has the same key. */
export interface Keyed {
  key: string;
  event: Inbound;
}
