import { App, type AppOptions, type ReceiverEvent } from "@slack/bolt";
import { z } from "zod";
import { messageOf } from "../domain/errors.js";
import type { Inbox } from "../domain/inbound.js";
import type { Logger } from "../domain/logger.js";
import { within } from "./deadline.js";
import type { Identity } from "./identity.js";
import { readEvent } from "./inbound/events.js";
import type { Keyed } from "./inbound/keyed.js";

/** Slack waits 3 s for an answer. */
const WRITE_TIMEOUT_MS = 2_500;

const callbackSchema = z.object({
  type: z.literal("event_callback"),
  event_id: z.string().optional(),
  event: z.unknown(),
});

interface Intake {
  us: Identity;
  inbox: Inbox;
  logger: Logger;
}

/**
 * Bolt acknowledges an event before any listener runs, so a crash would lose it. This app stores the
 * event first. If that fails it throws, the event stays unacknowledged, and Slack sends it again.
 */
export class StoringApp extends App {
  readonly #intake: Intake;
  readonly #underWay = new Set<Promise<void>>();

  constructor(options: AppOptions, intake: Intake) {
    super(options);
    this.#intake = intake;
  }

  override async processEvent(event: ReceiverEvent): Promise<void> {
    const handling = this.#store(event.body).then(() => super.processEvent(event));
    this.#underWay.add(handling);
    try {
      await handling;
    } finally {
      this.#underWay.delete(handling);
    }
  }

  /** Resolves once everything that has arrived so far is handled. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  async #store(body: unknown): Promise<void> {
    const { inbox, logger } = this.#intake;
    const keyed = this.#read(body);
    if (keyed === null) return;
    try {
      const written = await within(WRITE_TIMEOUT_MS, inbox.accept(keyed.key, keyed.event));
      if (written === null) throw new Error("The database did not answer in time.");
    } catch (error) {
      logger.error({ key: keyed.key, error: messageOf(error) }, "Could not store an event; Slack will retry");
      throw error;
    }
  }

  #read(body: unknown): Keyed | null {
    const callback = callbackSchema.safeParse(body).data;
    if (callback === undefined) return null;
    try {
      return readEvent(callback.event, this.#intake.us);
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      // It is acknowledged, since a retry would be just as malformed.
      const fields = error.issues.map((issue) => issue.path.join("."));
      this.#intake.logger.warn({ eventId: callback.event_id, fields }, "Ignored a malformed Slack event");
      return null;
    }
  }
}
