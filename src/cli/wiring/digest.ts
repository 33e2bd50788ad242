import type { CaseReader } from "../../domain/case-reader.js";
import type { ReadDigest } from "../../domain/digest.js";
import { warning } from "../../domain/logger.js";
import type { ExpertDefinition } from "../../domain/team.js";
import { unique } from "../../domain/text.js";
import { repeating } from "../../domain/timing.js";
import { watchSources } from "../../investigation/checks/silent-sources.js";
import { digestReader } from "../../report/digest.js";
import type { Slack } from "../../slack/index.js";
import { createDigestFigures, createDigests } from "../../store/digests.js";
import type { Db } from "../../store/tables.js";
import { digestHandler, latestDue } from "../../workers/digest.js";
import type { Handler } from "../../workers/scheduler.js";
import type { Context } from "./database.js";

const LOOK_EVERY_MS = 30_000;

/** Gives the digest's reader and, if a daily one is set, the job that posts it. */
export function startDigests(
  { settings, logger, closers }: Context,
  { db, cases, experts }: { db: Db; cases: CaseReader; experts: ExpertDefinition[] },
  slack: Slack | null,
): { read: ReadDigest; handlers: Handler[] } {
  const billed = Object.keys(settings.toolsets).filter((name) => settings.toolsets[name]?.type === "athena");
  const silences = watchSources(unique(experts.flatMap(({ toolsets }) => toolsets)), billed);
  const read = digestReader({ cases, figures: createDigestFigures(db), silences });
  const daily = settings.digest;
  if (!daily || !slack) return { read, handlers: [] };

  const { chat, deliverDigest: deliver } = slack;
  const digests = createDigests(db);
  const wanted = daily.channel ? [daily.channel] : settings.access.alertChannels;
  const schedule = async (): Promise<void> => {
    const channels = await chat.channelIds(wanted);
    if (channels.length === 0)
      throw new Error(`The bot is not in ${wanted.join(" or ") || "an alert channel"}.`);
    await digests.schedule(channels, latestDue(daily, new Date()));
  };
  closers.add(repeating(LOOK_EVERY_MS, schedule, warning(logger, "The digest could not be scheduled")));
  return { read, handlers: [digestHandler({ digests, cases, chat, read, deliver, logger })] };
}
