import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { onTestFinished } from "vitest";
import { createAccess, type AccessSettings } from "../../src/cases/access.js";
import type { CaseFilter } from "../../src/domain/case-reader.js";
import type { CaseFile } from "../../src/domain/case.js";
import type { Evidence } from "../../src/domain/evidence.js";
import type { Inbound } from "../../src/domain/inbound.js";
import type { Logger } from "../../src/domain/logger.js";
import {
  IDS,
  startSlackStandIn,
  type SlackStandIn,
  type StandInOptions,
} from "../../src/sandbox/slack/index.js";
import { connectSlack, type SlackSettings } from "../../src/slack/index.js";
import { aCase } from "../support/case-files.js";
import { setSlackDeadlines } from "../support/time.js";

export const MODES = ["socket", "http"] as const;
type Mode = (typeof MODES)[number];

export async function standIn(options: StandInOptions = {}): Promise<SlackStandIn> {
  const slack = await startSlackStandIn({ ackTimeoutMs: 20_000, ...options });
  onTestFinished(() => slack.close());
  return slack;
}

export function settingsFor(slack: SlackStandIn, mode: Mode = "socket"): SlackSettings {
  const { botToken, appToken, signingSecret, apiUrl } = slack;
  const transport = mode === "socket" ? { mode, appToken } : { mode, signingSecret };
  return { botToken, transport, apiUrl, onCall: null };
}

interface Options {
  standIn?: StandInOptions;
  access?: Partial<AccessSettings>;
  files?: CaseFile[];
  evidence?: Evidence[];
}

/** The real Bolt app and access rules against the stand-in, with storage in memory. Ends with the test. */
export async function runApp(mode: Mode, options: Options = {}) {
  setSlackDeadlines();
  const slack = await standIn(options.standIn);
  const log: string[] = [];
  const record = (details: object, message: string) => void log.push(JSON.stringify([message, details]));
  const logger: Logger = { debug: record, info: record, warn: record, error: record };
  const connection = await connectSlack(settingsFor(slack, mode), logger);

  const stored = new Map<string, Inbound>();
  const inbox = {
    /** Replace it to make writes slow or failing. */
    beforeWrite: (): Promise<unknown> => Promise.resolve(),
    offered: [] as { key: string; event: Inbound }[],
    async accept(key: string, event: Inbound) {
      inbox.offered.push({ key, event });
      await inbox.beforeWrite();
      if (!stored.has(key)) stored.set(key, event);
    },
  };
  const rules = { alertChannels: [IDS.alerts], approvers: [], investigators: [], sharedChannels: [] };
  const access = createAccess(connection.chat, { ...rules, ...options.access });
  const cases = readerOf(options.files ?? [], options.evidence ?? []);
  const homes = {
    async opened(user: string) {
      await connection.publishHome({ cases, access }, user, { hash: null, pages: {} });
    },
  };
  const fatal: Error[] = [];
  const listener = await connection.listen({
    inbox,
    cases,
    access,
    sessions: { newLink: () => Promise.reject(new Error("There is no database.")) },
    onHomeOpened: (user) => homes.opened(user),
    onFatal: (error) => fatal.push(error),
  });
  onTestFinished(() => listener.stop());

  const url = listener.router && (await serve(listener.router));
  slack.setRequestUrl(url);
  return { slack, inbox, cases, homes, listener, log, fatal, url, events: () => [...stored.values()] };
}

async function serve(router: express.Router): Promise<string> {
  const server = express().use(router).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`;
}

function readerOf(files: CaseFile[], evidence: Evidence[]) {
  return {
    read: async (id: number) => files.find((file) => file.id === id),
    byMessage: async () => [],
    channels: async () => [...new Set(files.flatMap((file) => file.thread?.channel ?? []))],
    evidence: async (_: number, ids?: string[]) => evidence.filter(({ id }) => ids?.includes(id) ?? true),
    list: async ({ states, channels, limit }: CaseFilter) =>
      files
        .filter((file) => states?.includes(file.state) ?? true)
        .filter((file) => channels?.includes(file.thread?.channel ?? "") ?? true)
        .toReversed()
        .slice(0, limit),
  };
}

export function caseIn(channel: string | null, id: number, changes: Partial<CaseFile> = {}): CaseFile {
  const title = `Title ${id}`;
  const at = "2026-03-01T09:00:00.000Z";
  return aCase({
    id,
    state: "investigating",
    alert: { ...aCase().alert, text: title, title, rule: title, severity: "high", cut: 0 },
    thread: channel === null ? null : { channel, ts: `1772355600.00000${id}` },
    turn: 1,
    createdAt: at,
    updatedAt: at,
    ...changes,
  });
}

/** Posts as our own bot. */
export async function postAsBot(slack: SlackStandIn, message: object) {
  const response = await fetch(`${slack.apiUrl}chat.postMessage`, {
    method: "POST",
    headers: { authorization: `Bearer ${slack.botToken}`, "content-type": "application/json" },
    body: JSON.stringify({ channel: IDS.alerts, text: "Conclusion", ...message }),
  });
  const { channel, ts } = (await response.json()) as { channel: string; ts: string };
  await slack.settled();
  return { channel, ts };
}

export const databaseDown = (): Promise<never> => Promise.reject(new Error("The database is down."));
