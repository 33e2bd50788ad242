import type { AddressInfo } from "node:net";
import { App, LogLevel, type AppOptions } from "@slack/bolt";
import { WebAPIPlatformError, WebClient } from "@slack/web-api";
import { onTestFinished } from "vitest";
import {
  startSlackStandIn,
  type SlackStandIn,
  type StandInOptions,
} from "../../../src/sandbox/slack/index.js";

export const MODES = ["socket", "http"] as const;

const ignore = (): void => undefined;
const logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export function clientFor(slack: SlackStandIn, token = slack.botToken): WebClient {
  const once = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
  return new WebClient(token, { slackApiUrl: slack.apiUrl, logger, ...once });
}

/** A stand-in that subscribes to nothing, for tests with no app behind it. */
export async function startApi(
  options: StandInOptions = {},
): Promise<{ slack: SlackStandIn; client: WebClient }> {
  const slack = await startSlackStandIn({ events: [], ...options });
  onTestFinished(() => slack.close());
  return { slack, client: clientFor(slack) };
}

export async function startBolt(
  mode: (typeof MODES)[number],
  options: StandInOptions = {},
  appOptions: AppOptions = {},
): Promise<{ slack: SlackStandIn; app: App }> {
  const slack = await startSlackStandIn({ ackTimeoutMs: 20_000, ...options });
  const transport =
    mode === "socket"
      ? { socketMode: true, appToken: slack.appToken }
      : { signingSecret: slack.signingSecret };
  const app = new App({
    token: slack.botToken,
    clientOptions: { slackApiUrl: slack.apiUrl, retryConfig: { retries: 0 } },
    ignoreSelf: false,
    logger,
    ...transport,
    ...appOptions,
  });
  const server = await app.start({ port: 0, host: "127.0.0.1" });
  if (mode === "http") {
    slack.setRequestUrl(`http://127.0.0.1:${(server.address() as AddressInfo).port}/slack/events`);
  }
  onTestFinished(async () => {
    await slack.settled();
    await app.stop();
    await slack.close();
  });
  return { slack, app };
}

/** Slack's error code for a call, or "ok". */
export async function outcome(call: Promise<unknown>): Promise<string> {
  try {
    await call;
    return "ok";
  } catch (error) {
    if (error instanceof WebAPIPlatformError) return error.data.error;
    throw error;
  }
}

export const plain = (text: string) => ({ type: "plain_text" as const, text });
export const section = (text: string) => ({ type: "section" as const, text: plain(text) });
export const button = (action_id: string, value = "v") => ({
  type: "button" as const,
  text: plain(action_id),
  action_id,
  value,
});
export const table = (rows: (string | object)[][]) => ({
  type: "table",
  rows: rows.map((row) => row.map((text) => (typeof text === "string" ? { type: "raw_text", text } : text))),
});
