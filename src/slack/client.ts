import { WebAPIPlatformError, WebClient, type WebClientOptions } from "@slack/web-api";
import type { Logger } from "../domain/logger.js";
import type { SlackSettings } from "./settings.js";
import { vendorLogger } from "./vendor-logger.js";

const DEFAULT_API_URL = "https://slack.com/api/";
const LOOK_UP_TIMEOUT_MS = 5_000;
/** Long enough to upload a report. */
const POST_TIMEOUT_MS = 30_000;

export function apiUrlOf(settings: SlackSettings): string {
  return settings.apiUrl ?? DEFAULT_API_URL;
}

/** The library's defaults have no time-out and retry for half an hour. A person is waiting on these calls. */
export function lookUpOptions(settings: SlackSettings, logger: Logger): WebClientOptions {
  return {
    slackApiUrl: apiUrlOf(settings),
    logger: vendorLogger(logger),
    timeout: LOOK_UP_TIMEOUT_MS,
    retryConfig: { retries: 1, minTimeout: 200 },
    rejectRateLimitedCalls: true,
  };
}

export function lookUpClient(token: string, settings: SlackSettings, logger: Logger): WebClient {
  return new WebClient(token, lookUpOptions(settings, logger));
}

/** It never retries: a repeated post would show twice, so the outbox decides. */
export function postingClient(settings: SlackSettings, logger: Logger): WebClient {
  return new WebClient(settings.botToken, {
    ...lookUpOptions(settings, logger),
    timeout: POST_TIMEOUT_MS,
    retryConfig: { retries: 0 },
  });
}

/** Slack's code for a call that it answered with `ok: false`, such as `channel_not_found`. */
export function refusalOf(error: unknown): string | null {
  return error instanceof WebAPIPlatformError ? error.data.error : null;
}

/** Turns the given refusals into null. Any other failure is thrown. */
export async function nullOn<T>(codes: readonly string[], call: Promise<T>): Promise<T | null> {
  try {
    return await call;
  } catch (error) {
    if (codes.includes(refusalOf(error) ?? "")) return null;
    throw error;
  }
}
