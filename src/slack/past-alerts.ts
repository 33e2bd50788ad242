// The alerts among past messages, read as they would have been when they arrived.
import { z } from "zod";
import { InputError } from "../domain/errors.js";
import type { Logger } from "../domain/logger.js";
import type { PastAlert } from "../domain/past-alert.js";
import { createHistory, timeOf } from "./catch-up/history.js";
import { lookUpClient } from "./client.js";
import { createDirectory } from "./directory.js";
import { identify, type Identity } from "./identity.js";
import { asSenderWord } from "./inbound/meaning.js";
import { messageSchema } from "./inbound/message.js";
import { canonicalName } from "./inbound/reaction-events.js";
import type { SlackSettings } from "./settings.js";
import { threadUrl } from "./thread-url.js";

const NOBODY: Identity = { teamId: "", enterpriseId: null, botId: "", botUserId: "" };

const pastSchema = messageSchema.extend({
  ts: z.string().regex(/^\d{9,10}\.\d{1,6}$/),
  reactions: z.array(z.object({ name: z.string(), users: z.array(z.string()).catch([]) })).catch([]),
  metadata: z.object({ event_type: z.string() }).catch({ event_type: "" }),
});

/** Null for all but a sender's alert. An export does not say who we are, but our posts' metadata does. */
export function pastAlertOf(entry: unknown, us = NOBODY): PastAlert | null {
  const message = pastSchema.safeParse(entry).data;
  if (!message || message.metadata.event_type.startsWith("casethread_")) return null;
  const { ts, edited, reactions } = message;
  const word = asSenderWord(message, "", us);
  // One that was edited to say that it is over had fired first.
  if (!word || (word.kind === "resolved" && !edited)) return null;
  const others = reactions.filter(({ users }) => users.join() !== us.botUserId || users.length === 0);
  const names = others.map(({ name }) => canonicalName(name));
  return { at: timeOf(ts), text: word.text, ts, isEdited: edited !== undefined, reactions: names };
}

/** It only reads, and opens no socket, so a running server loses no event. */
export async function readChannel(
  settings: SlackSettings,
  named: string,
  from: number,
  logger: Logger,
): Promise<{ alerts: PastAlert[]; others: number }> {
  const client = lookUpClient(settings.botToken, settings, logger);
  const us = await identify(client);
  const [channel] = await createDirectory(client, us).channelIds([named]);
  const reading =
    channel && (await createHistory(client, new AbortController().signal).channel(channel, from));
  if (!reading) {
    const fix = "Check its id, add Casethread to it with /invite, and run casethread doctor.";
    throw new InputError(`The channel ${named} cannot be read. ${fix}`);
  }
  const alerts = reading.messages
    .flatMap((message) => pastAlertOf(message, us) ?? [])
    .map((alert) => ({ ...alert, link: threadUrl({ channel, ts: alert.ts ?? null }, us.url) }));
  return { alerts, others: reading.messages.length - alerts.length };
}
