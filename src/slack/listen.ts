import type { WebClient } from "@slack/web-api";
import type { Router } from "express";
import type { Access, Chat } from "../domain/chat.js";
import { messageOf } from "../domain/errors.js";
import type { Inbox } from "../domain/inbound.js";
import type { Logger } from "../domain/logger.js";
import type { CaseFinder } from "../domain/store.js";
import { StoringApp } from "./app.js";
import { createCatchUp, type CatchUpDeps } from "./catch-up/index.js";
import { lookUpOptions } from "./client.js";
import { within } from "./deadline.js";
import type { Installation } from "./identity.js";
import { handleButtons } from "./interactions/buttons.js";
import { handleCommand } from "./interactions/command.js";
import type { Context } from "./interactions/context.js";
import { handleForm } from "./interactions/form.js";
import { handleHome } from "./interactions/home.js";
import { handleQueue } from "./interactions/queue.js";
import { handleShortcut } from "./interactions/shortcut.js";
import type { SlackSettings } from "./settings.js";
import { httpTransport } from "./transport/http.js";
import { socketTransport } from "./transport/socket.js";
import { vendorLogger } from "./vendor-logger.js";

const DRAIN_TIMEOUT_MS = 3_000;

export interface ListenDeps {
  inbox: Inbox;
  cases: CaseFinder;
  access: Access;
  sessions: Context["sessions"];
  onHomeOpened: Context["onHomeOpened"];
  digest: Context["digest"];
  /** Without it, no history is read back. */
  catchUp?: CatchUpDeps;
  /** The connection is lost for good, as when the app token is revoked. */
  onFatal(this: void, error: Error): void;
}

export interface SlackListener {
  /** In HTTP mode, serves `/slack/events`. Mount it before any body parser. */
  router: Router | null;
  connected(): boolean;
  stop(): Promise<void>;
}

interface Connection {
  settings: SlackSettings;
  us: Installation;
  client: WebClient;
  chat: Chat;
  logger: Logger;
}

export async function listen(connection: Connection, deps: ListenDeps): Promise<SlackListener> {
  const { settings, us, logger } = connection;
  const transport =
    settings.transport.mode === "socket"
      ? socketTransport(settings.transport.appToken, settings, logger, deps.onFatal)
      : httpTransport(settings.transport.signingSecret, logger);

  const catchUp = deps.catchUp && createCatchUp(connection, deps.inbox, deps.catchUp);
  const inbox = catchUp?.inbox ?? deps.inbox;

  const app = new StoringApp(
    {
      receiver: transport.receiver,
      token: settings.botToken,
      botId: us.botId,
      botUserId: us.botUserId,
      convoStore: false,
      logger: vendorLogger(logger),
      clientOptions: lookUpOptions(settings, logger),
    },
    { us, inbox, logger },
  );
  app.error(async (error) => logger.error({ error: messageOf(error) }, "A Slack interaction failed"));
  for (const handle of [handleCommand, handleForm, handleShortcut, handleButtons, handleHome, handleQueue]) {
    handle(app, { ...connection, ...deps, inbox });
  }

  await transport.start(() => catchUp?.onConnected());
  catchUp?.onConnected();
  return {
    router: transport.router,
    connected: () => transport.connected(),
    async stop() {
      // First, because a command's answer travels on the socket and Slack does not send commands again.
      await within(DRAIN_TIMEOUT_MS, app.settled());
      await Promise.all([transport.stop(), catchUp?.stop()]);
    },
  };
}
