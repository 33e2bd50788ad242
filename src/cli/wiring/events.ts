import { redactingInbox } from "../../cases/intake.js";
import type { SlackListener } from "../../slack/index.js";
import { createCatchUpStore, eventLifeMs } from "../../store/catch-up.js";
import { createSessions } from "../../store/sessions.js";
import type { Context } from "./database.js";
import type { Workers } from "./workers.js";

/** Starts taking Slack's events. Undefined when Slack is not configured. */
export async function startEvents(
  { settings, logger, closers }: Context,
  { database, store, redactor, chat, digest }: Workers,
  onFatal: (error: unknown) => void,
): Promise<SlackListener | undefined> {
  if (!chat) {
    logger.warn({}, "Slack is not configured, so no alerts will arrive. Use --sandbox to try it out");
    return undefined;
  }
  if (settings.access.alertChannels.length === 0) {
    logger.warn({}, "CASETHREAD_ALERT_CHANNELS is not set, so no alert will be investigated by itself");
  }
  const inbox = redactingInbox(store.inbox, redactor);
  const catchUp = {
    store: createCatchUpStore(database.db),
    redactor,
    alertChannels: settings.access.alertChannels,
    memoryMs: eventLifeMs(settings.retentionDays),
  };
  const events = await chat.slack.listen({
    inbox,
    cases: store.cases,
    access: chat.access,
    sessions: createSessions(database.db),
    onHomeOpened: store.homes.opened,
    digest,
    catchUp,
    onFatal,
  });
  closers.add(() => events.stop());
  return events;
}
