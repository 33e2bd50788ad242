import { redactingInbox } from "../../cases/intake.js";
import type { Database } from "../../store/database.js";
import { startListener } from "../../web/listener.js";
import type { Context } from "./database.js";
import { startSandbox } from "./sandbox.js";
import { startWorkers } from "./workers.js";

export interface ServerOptions {
  sandbox: boolean;
  /** Slack's connection is lost for good. */
  onFatal: (error: unknown) => void;
}

/** Everything in one process. Gives the address that it listens on. */
export async function startServer(
  given: Context,
  database: Database,
  options: ServerOptions,
): Promise<string> {
  const sandbox = options.sandbox ? await startSandbox(given) : null;
  const context = { ...given, settings: sandbox?.settings ?? given.settings };
  const { settings, logger, closers } = context;

  // The port is taken first, so that a clash is reported before any event is accepted.
  const listener = await startListener(settings.host, settings.port);
  closers.add(() => listener.close());

  const alone = settings.databaseUrl === null;
  const { store, redactor, chat } = await startWorkers(context, database, {
    sandbox: options.sandbox,
    alone,
  });
  const inbox = redactingInbox(store.inbox, redactor);
  const events = await chat?.slack.listen({
    inbox,
    cases: store.cases,
    access: chat.access,
    onFatal: options.onFatal,
  });
  if (events) closers.add(() => events.stop());

  if (!chat)
    logger.warn({}, "Slack is not configured, so no alerts will arrive. Use --sandbox to try it out");
  else if (settings.access.alertChannels.length === 0) {
    logger.warn({}, "CASETHREAD_ALERT_CHANNELS is not set, so no alert will be investigated by itself");
  }

  listener.serve({
    routers: [events?.router, sandbox?.page].flatMap((router) => router ?? []),
    health: { database: () => store.ping(), slack: () => events?.connected() ?? null },
  });
  await sandbox?.postSample();
  return listener.url;
}
