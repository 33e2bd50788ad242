// The alerts and labels that a replay's flags name.
import { InputError } from "../../domain/errors.js";
import type { PastAlert } from "../../domain/past-alert.js";
import { DAY_MS } from "../../domain/time/stamp.js";
import type { Verdict } from "../../domain/verdict.js";
import type { TimeSettings } from "../../formats/types.js";
import { alertsIn, notAlerts, type AlertsRead } from "../../replay/alerts.js";
import { marksIn, reactionMarks, settle, parseVerdict } from "../../replay/labels.js";
import { readSheet } from "../../replay/rows.js";
import { timeReader } from "../../replay/times.js";
import { canonicalName } from "../../slack/inbound/reaction-events.js";
import { readChannel } from "../../slack/past-alerts.js";
import { tell } from "../terminal.js";
import type { Context } from "../wiring/database.js";

export interface InputOptions extends TimeSettings {
  channel?: string;
  alerts?: string[];
  since?: number;
  labels?: string;
  reaction?: string[];
}

export interface ReplayInput extends Omit<AlertsRead, "marks"> {
  labels: Map<PastAlert, Verdict>;
  /** Earlier alerts are there only so that their repeats can join them. */
  since: number;
}

export async function readInput(context: Context, options: InputOptions): Promise<ReplayInput> {
  const meanings = new Map(options.reaction?.map(meaningOf));
  const sheet = options.labels === undefined ? undefined : await readSheet(options.labels);
  const since = options.since ?? (options.alerts ? 0 : Date.now() - 30 * DAY_MS);
  const reads = options.alerts
    ? await Promise.all(options.alerts.map(async (path) => alertsIn(await readSheet(path, true), options)))
    : [await fromChannel(context, options.channel, since)];
  const alerts = reads.flatMap((read) => read.alerts);

  const written = sheet && alerts.length > 0 && marksIn(sheet, alerts, await timeReader(sheet.rows, options));
  const given = written ? [...reads, written] : reads;
  const { labels, problems } = settle([
    ...given.flatMap(({ marks }) => marks),
    ...reactionMarks(alerts, meanings),
  ]);
  const unused = [...meanings.keys()].filter(
    (name) => !alerts.some(({ reactions }) => reactions?.includes(name)),
  );
  return {
    alerts,
    labels,
    since,
    notes: reads.flatMap(({ notes }) => notes),
    problems: [
      ...given.flatMap((each) => each.problems),
      ...problems,
      ...unused.map((name) => `No alert has the reaction :${name}:.`),
    ],
  };
}

function meaningOf(flag: string): [string, Verdict] {
  const [, name, label = ""] = /^:?([^=:\s]+):?=(.*)$/.exec(flag) ?? [];
  const verdict = parseVerdict(label);
  if (name && verdict) return [canonicalName(name.toLowerCase()), verdict];
  throw new InputError(
    `--reaction ${flag} must be like white_check_mark=benign or rotating_light=malicious.`,
  );
}

async function fromChannel(
  { settings, logger }: Context,
  channel: string | undefined,
  since: number,
): Promise<AlertsRead> {
  if (channel === undefined) throw new InputError("Name the alerts with --channel ID or --alerts FILE.");
  if (!settings.slack)
    throw new InputError("--channel needs Slack. Set SLACK_BOT_TOKEN, or use --alerts FILE.");
  tell(`Reading ${channel} since ${new Date(since).toISOString().slice(0, 16)}Z.`);
  // From midnight, so that a steady stream of repeats falls into the same cases when the replay is resumed.
  const { alerts, others } = await readChannel(settings.slack, channel, since - (since % DAY_MS), logger);
  return { alerts, marks: [], problems: [], notes: notAlerts(others) };
}
