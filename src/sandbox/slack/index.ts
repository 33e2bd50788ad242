// A strict local Slack for the real Bolt app. It shares no code with src/slack, so it is a check on it.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { silentLogger } from "../../domain/logger.js";
import { webApi } from "./api/server.js";
import { createEventSender } from "./event-sender.js";
import { IDS } from "./directory.js";
import { createFaults } from "./faults.js";
import { createInteractionDriver } from "./interaction-driver.js";
import { readManifest } from "./manifest.js";
import { createMessageDriver } from "./message-driver.js";
import { createReader, waitFor } from "./reader.js";
import { serveSocketMode } from "./socket-mode.js";
import { keepInFile } from "./state-file.js";
import type { ApiCall, SlackStandIn, StandInOptions } from "./types.js";
import { newId, Workspace, type Settings } from "./workspace.js";

export { IDS } from "./directory.js";
export type { Ephemeral, Message, MessageRef, UploadedFile, View } from "./records.js";
export type { AlertMessage, ApiCall, Delivered, Sent, SlackStandIn, StandInOptions } from "./types.js";

function settingsFrom(options: StandInOptions): Settings {
  const manifest = readManifest();
  return {
    ...manifest,
    scopes: options.scopes ?? manifest.scopes,
    events: options.events ?? manifest.events,
    ackTimeoutMs: options.ackTimeoutMs ?? 3000,
    retryDelaysMs: options.retryDelaysMs ?? [0, 500, 2000],
    maxPageSize: options.maxPageSize ?? 200,
  };
}

async function listen(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  if (address === null || typeof address === "string") throw new Error("The Slack stand-in got no port.");
  return `http://127.0.0.1:${address.port}`;
}

function serve(server: Server, workspace: Workspace): SlackStandIn {
  const tokens = { botToken: newId("xoxb-sandbox-"), appToken: newId("xapp-sandbox-") };
  const signingSecret = newId("");
  const calls: ApiCall[] = [];
  const socketMode = serveSocketMode(server, workspace.origin);
  const sender = createEventSender(workspace, socketMode, signingSecret);
  const { faults, takeFault } = createFaults(workspace, sender, socketMode);
  server.on("request", webApi({ workspace, sender, socketMode, takeFault, calls, ...tokens }));

  return {
    ...tokens,
    ...createMessageDriver(workspace, sender),
    ...createInteractionDriver(workspace, sender),
    ...createReader(workspace, { calls, deliveries: sender.log }),
    apiUrl: `${workspace.origin}/api/`,
    signingSecret,
    teamId: IDS.team,
    botUserId: IDS.botUser,
    botId: IDS.bot,
    users: workspace.users,
    channels: workspace.channels,
    groups: workspace.groups,
    faults,
    connections: () => socketMode.connections(),
    reinstall({ add = [], remove = [], messagesTab }) {
      const { settings } = workspace;
      settings.scopes = [...new Set([...settings.scopes, ...add])].filter((scope) => !remove.includes(scope));
      settings.messagesTab = messagesTab ?? settings.messagesTab;
    },
    setRequestUrl: (url) => sender.setRequestUrl(url),
    settled: () => sender.settled(),
    waitFor: (predicate, timeoutMs = 60_000) => waitFor(predicate, timeoutMs, calls),
    onChange(listener) {
      workspace.listeners.add(listener);
      return () => workspace.listeners.delete(listener);
    },
    async close() {
      faults.clear();
      sender.close();
      await socketMode.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export async function startSlackStandIn(options: StandInOptions = {}): Promise<SlackStandIn> {
  const settings = settingsFrom(options);
  // A client that reuses a connection just as the server times it out would see a reset.
  const server = createServer({ keepAliveTimeout: 0 });
  const origin = await listen(server);
  const workspace = new Workspace(settings, (await options.publicOrigin?.(origin)) ?? origin);
  const slack = serve(server, workspace);
  try {
    if (options.stateFile) keepInFile(workspace, options.stateFile, options.logger ?? silentLogger);
  } catch (error) {
    await slack.close();
    throw error;
  }
  return slack;
}
