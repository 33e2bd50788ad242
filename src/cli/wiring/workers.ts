import { outboundHandler } from "../../actions/handler.js";
import { createAccess } from "../../cases/access.js";
import { reportSilence } from "../../cases/employee.js";
import { judgeGiver, refreshAndUncover } from "../../cases/in-advance.js";
import type { ActServices } from "../../cases/services.js";
import type { Access } from "../../domain/chat.js";
import type { ReadDigest } from "../../domain/digest.js";
import { warning } from "../../domain/logger.js";
import type { Redactor } from "../../domain/redactor.js";
import { configuredMode, type Investigator } from "../../investigation/run.js";
import { connectSlack, type Slack } from "../../slack/index.js";
import type { Database } from "../../store/database.js";
import { createStore, type Store } from "../../store/index.js";
import { claimWorkspace, SANDBOX_WORKSPACE } from "../../store/installation.js";
import { createLeases } from "../../store/leases.js";
import { subscribe } from "../../store/outbound.js";
import { deliverHandler } from "../../workers/deliver.js";
import { inboxHandler } from "../../workers/inbox.js";
import { investigateHandler } from "../../workers/investigate.js";
import { startRetention } from "../../workers/retention.js";
import { startUpkeep } from "../../workers/upkeep.js";
import { createScheduler, type Handler } from "../../workers/scheduler.js";
import { actServices } from "./acts.js";
import { redactorFor, type Context } from "./database.js";
import { startDigests } from "./digest.js";
import { createInvestigator } from "./investigator.js";
import { outsideServices } from "./outbound.js";
import { openSources, verifySources } from "./sources.js";

export interface Workers {
  database: Database;
  store: Store;
  redactor: Redactor;
  acts: ActServices;
  digest: ReadDigest;
  /** Null with no Slack. Such a process investigates, and leaves events and posts to one that has Slack. */
  chat: { slack: Slack; access: Access } | null;
}

interface Options {
  sandbox: boolean;
  /** No other process can be running jobs on this database. */
  alone: boolean;
  /** It is the server, whose settings say which outbound calls every process queues. */
  serves?: boolean;
}

export async function startWorkers(
  context: Context,
  database: Database,
  { sandbox, alone, serves }: Options,
): Promise<Workers> {
  const { settings, logger, closers } = context;
  const slack = settings.slack && (await connectSlack(settings.slack, logger));
  const workspace = sandbox ? SANDBOX_WORKSPACE : slack?.teamId;
  if (workspace) await claimWorkspace(database.db, workspace);

  const redactor = await redactorFor(settings, database);
  const sources = await openSources(context, redactor, "background");
  await verifySources(sources);
  const leases = createLeases(database.db);
  const scheduler = createScheduler(leases, logger);
  const store = createStore(database.db, scheduler.nudge);
  const acts = await actServices(settings, database.db, store, slack?.chat);
  const chat = slack && { slack, access: createAccess(slack.chat, settings.access) };
  const investigator: Investigator = {
    ...(await createInvestigator(settings, sources.experts, redactor)),
    recheckMinutes: settings.recheckMinutes,
    webhookKeyPrefix: acts.webhookKeyPrefix,
    actions: acts.actions,
    ...(chat && { judgeGiver: (standing) => judgeGiver(chat.access, chat.slack.chat, standing) }),
  };
  // So that the first alert does not wait for the logs to load.
  sources.logs.refresh().catch(warning(logger, "Logs did not load"));

  if (alone) await leases.releaseAll();
  closers.add(() => scheduler.stop());
  const outside = outsideServices(settings, database.db, store, redactor, slack?.url);
  const wanted = outside.flatMap(({ types }) => types);
  if (serves) await subscribe(database.db, wanted);
  const handlers: Handler[] = [
    investigateHandler(store, investigator, settings.concurrency, logger),
    { queue: "silence", concurrency: 1, run: ({ key }) => store.writer.change(Number(key), reportSilence) },
    {
      queue: "incident",
      concurrency: 1,
      run: ({ key }) =>
        store.writer.changeWide(Number(key), (change) => refreshAndUncover(change, acts.webhookKeyPrefix)),
    },
    ...outside.map((service) => outboundHandler(store, service, logger)),
  ];

  if (chat) {
    const services = {
      ...acts,
      facts: store.facts,
      incidents: store.incidents,
      incidentWindowMs: investigator.incidentWindowMs,
      askEmployee: investigator.askEmployee,
      chat: chat.slack.chat,
      access: chat.access,
      redactor,
      alertChannels: settings.access.alertChannels,
      groupWindowMs: settings.groupMinutes * 60_000,
      mode: configuredMode(investigator),
    };
    handlers.push(inboxHandler(store.inbox, services, logger), deliverHandler(store, chat.slack, logger), {
      queue: "home",
      concurrency: 2,
      run: ({ key: user }) =>
        store.homes.redraw(user, (shown) => chat.slack.publishHome(services, user, shown)),
    });
  }
  const digests = startDigests(context, { db: database.db, cases: store.cases, ...sources }, slack);
  scheduler.start([...handlers, ...digests.handlers]);
  closers.add(startUpkeep(database, logger));
  if (settings.retentionDays !== undefined)
    closers.add(startRetention(store, database.files, settings.retentionDays, logger));
  return { database, store, redactor, acts, chat, digest: digests.read };
}
