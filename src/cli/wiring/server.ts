import { createDashboardReader } from "../../store/dashboard.js";
import { isConnectionLoss, type Database } from "../../store/database.js";
import { readTotals } from "../../store/totals.js";
import { createApp } from "../../web/app.js";
import { dashboardRouter } from "../../web/dashboard/index.js";
import { startListener } from "../../web/listener.js";
import { metricsRouter } from "../../web/metrics/index.js";
import { withDashboardLink } from "../config/settings.js";
import { generatedToken } from "./api-token.js";
import { guardOf, startApi } from "./api.js";
import type { Context } from "./database.js";
import { startEvents } from "./events.js";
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
  const sandbox = options.sandbox ? await (await import("./sandbox.js")).startSandbox(given) : null;
  const { logger, closers } = given;
  const token = given.settings.apiToken ?? (sandbox ? null : await generatedToken(given.settings));

  // The port is taken first, so that a clash is reported before any event is accepted.
  const listener = await startListener(given.settings.host, given.settings.port);
  closers.add(() => listener.close());
  const settings = withDashboardLink(sandbox?.settings ?? given.settings, listener.url);
  const context = { ...given, settings };

  const alone = settings.databaseUrl === null;
  const workers = await startWorkers(context, database, { sandbox: options.sandbox, alone, serves: true });
  const events = await startEvents(context, workers, options.onFatal);

  const health = {
    database: () => database.files?.check() ?? workers.store.ping(),
    slack: () => events?.connected() ?? null,
  };
  const metrics = metricsRouter(() => readTotals(database.db), health.slack);
  const dashboard = dashboardRouter(createDashboardReader(database.db), workers.acts, workers.redactor);
  const app = createApp({
    fence: sandbox?.fence,
    health,
    open: [events?.router, sandbox?.page].flatMap((router) => router ?? []),
    guard: guardOf(context, workers, token),
    guarded: [startApi(context, workers), metrics, dashboard],
    isOutage: isConnectionLoss,
    logger,
  });
  listener.serve(app);
  await sandbox?.postSample();
  return listener.url;
}
