import type { Database } from "../../store/database.js";
import { startListener } from "../../web/listener.js";
import { startDashboard } from "./dashboard.js";
import type { Context } from "./database.js";
import { startEvents } from "./events.js";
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
  const { settings, closers } = context;

  // The port is taken first, so that a clash is reported before any event is accepted.
  const listener = await startListener(settings.host, settings.port);
  closers.add(() => listener.close());

  const alone = settings.databaseUrl === null;
  const workers = await startWorkers(context, database, { sandbox: options.sandbox, alone });
  const events = await startEvents(context, workers, options.onFatal);

  listener.serve({
    routers: [events?.router, startDashboard(workers), sandbox?.page].flatMap((router) => router ?? []),
    health: { database: () => workers.store.ping(), slack: () => events?.connected() ?? null },
  });
  await sandbox?.postSample();
  return listener.url;
}
