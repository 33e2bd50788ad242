// Alerts from a file: a Slack export's messages, or rows with a text or a title and a time.
import { timesOf } from "../alerts/times.js";
import type { PastAlert } from "../domain/past-alert.js";
import { count, unique } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import type { Fields } from "../domain/tools.js";
import type { TimeSettings } from "../formats/types.js";
import { pastAlertOf } from "../slack/past-alerts.js";
import { cellFor, columnsFor } from "./columns.js";
import { slackTsIn } from "./find.js";
import { verdictsIn, type Mark } from "./labels.js";
import type { Row, Sheet } from "./rows.js";
import { timeIn, timeReader, type TimeReader } from "./times.js";

export interface AlertsRead {
  alerts: PastAlert[];
  /** The labels that the file itself gives. */
  marks: Mark[];
  problems: string[];
  notes: string[];
}

export async function alertsIn({ path, rows, problems }: Sheet, settings: TimeSettings): Promise<AlertsRead> {
  const messages = rows.filter(isSlackMessage);
  const own = rows.filter((row) => !isSlackMessage(row));
  const posted = messages.flatMap(({ entry }) => pastAlertOf(entry) ?? []);
  const read: AlertsRead = { alerts: [...posted], marks: [], problems: [...problems], notes: [] };
  const readTime = await timeReader(own, settings);
  const names = unique(own.flatMap(({ cells }) => Object.keys(cells)));
  const withheld = unique(columnsFor(names, "label", "hindsight"));
  const labelOf = verdictsIn(own, columnsFor(names, "label"));
  let hasZones = true;

  for (const row of own) {
    const cells = Object.fromEntries(Object.entries(row.cells).filter(([name]) => !withheld.includes(name)));
    const found = alertOf(cells, readTime);
    if (typeof found === "string") {
      read.problems.push(`${row.place}: ${found}`);
      continue;
    }
    read.alerts.push(found.alert);
    hasZones &&= found.hasZone;
    const label = labelOf?.(row);
    if (typeof label === "string") read.problems.push(label);
    else if (label) read.marks.push({ ...label, alert: found.alert });
  }

  if (!hasZones) read.notes.push(`Times with no zone in ${path} were read as UTC. --zone changes that.`);
  if (withheld.length > 0)
    read.notes.push(`Kept from the investigation, as hindsight: ${withheld.join(", ")}.`);
  return { ...read, notes: [...read.notes, ...notAlerts(messages.length - posted.length)] };
}

export function notAlerts(messages: number): string[] {
  const left = `Left out ${count(messages, "message")} from people, in threads, or only saying "resolved".`;
  return messages > 0 ? [left] : [];
}

function isSlackMessage({ entry, cells }: Row): boolean {
  const hasSender = cells.type === "message" || "bot_id" in cells || "subtype" in cells;
  return entry !== undefined && hasSender && /^\d+\.\d+$/.test(cells.ts ?? "");
}

/** Or why the row is not one. */
function alertOf(cells: Fields, readTime: TimeReader): { alert: PastAlert; hasZone: boolean } | string {
  const names = Object.keys(cells);
  const [heading = "", words = ""] = [cellFor(cells, "title"), cellFor(cells, "text")];
  if (heading + words === "") return "it has no text or title. Name a column text or title.";
  const [sent] = columnsFor(names, "time");
  const apart = columnsFor(names, "id", "link");
  const details = Object.entries(cells)
    .filter(([name, value]) => !apart.includes(name) && value !== heading && value !== words)
    .flatMap(([name, value]) =>
      name === sent || timeIn(cells)?.startsWith(`${value} `) ? [] : `${name}: ${value}`,
    );
  const text = [words.startsWith(heading) ? "" : heading, words, ...details].filter(Boolean).join("\n");

  const stated = timesOf(text).times[0]?.text;
  const times = [timeIn(cells), stated].flatMap((written) =>
    written === undefined ? [] : readTime(written),
  );
  const time = times.find((each) => typeof each === "string" || each.span < DAY_MS);
  if (typeof time !== "object") return time ?? "it has no time of day, in a column or in its text.";
  // A message reads as it did. Other rows have their time only in its column.
  const isWhole = stated !== undefined || text === words;
  const dated = isWhole ? text : `${text}\nTime: ${new Date(time.at).toISOString()}`;
  const alert = { at: time.at, text: dated, id: cellFor(cells, "id"), ts: slackTsIn(cells) };
  return { alert, hasZone: time.hasZone };
}
