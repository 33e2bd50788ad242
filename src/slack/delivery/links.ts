import type { WebClient } from "@slack/web-api";
import type { MessageRef } from "../../domain/inbound.js";
import { cached } from "../cache.js";
import { refusalOf } from "../client.js";

const REMEMBER_MS = 3_600_000;

/** Null when Slack refuses, as it does for a deleted message. Throws when Slack does not answer. */
export type LinkTo = (message: MessageRef) => Promise<string | null>;

export function createLinks(client: WebClient): LinkTo {
  const lookUp = cached(REMEMBER_MS, async (key) => {
    const [channel = "", ts = ""] = key.split(":");
    return (await client.chat.getPermalink({ channel, message_ts: ts })).permalink ?? null;
  });
  return ({ channel, ts }) =>
    lookUp(`${channel}:${ts}`).catch((error: unknown) => {
      if (refusalOf(error) === null) throw error;
      return null;
    });
}
