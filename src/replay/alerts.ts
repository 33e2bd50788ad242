// Alerts from a file: a Slack export's messages, or rows with a text or a title and a time.
import { timesOf } from "../alerts/times.js";
import type { PastAlert } from "../domain/past-alert.js";
import { count, unique } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import type { Fields } from "../domain/tools.js";
import type { TimeSettings } from "../formats/types.js";
import { canonicalName } from "../slack/inbound/reaction-events.js";
import { pastAlertOf } from "../slack/past-alerts.js";
import { cellFor, columnsFor } from "./columns.js";
import { slackTsIn } from "./find.js";
import { verdictsIn, type Mark } from "./labels.js";
import { namesIn, type Row, type Sheet } from "./rows.js";
import { timeIn, timeReader, type TimeReader } from "./times.js";

const REACTIONS = /^reactions?(?:\.\d+(?:\.name)?)?$/i;
/** A column with such a cell gives the answer away, whatever it is called. */
const TRIAGED = /^(?:(?:true|false|benign)[ _-]?positive|[TF]P)$/i;

export interface AlertsRead {
  alerts: PastAlert[];
  /** The labels that the file itself gives. */
  marks: Mark[];
  problems: string[];
  notes: string[];
}

export async function alertsIn({ path, rows, problems }: Sheet, settings: TimeSettings): Promise<AlertsRead> {
  const read: AlertsRead = { alerts: [], marks: [], problems: [...problems], notes: [] };
  const own = rows.filter((row) => !isSlackMessage(row));
  const readTime = await timeReader(own, settings);
  const telling = namesIn(own).filter((name) => own.some(({ cells }) => TRIAGED.test(cells[name] ?? "")));
  const withheld = unique([...columnsFor(namesIn(own), "label", "hindsight"), ...telling]);
  const labelOf = verdictsIn(rows, [...columnsFor(namesIn(rows), "label"), ...telling]);
  let others = 0;

  for (const row of rows) {
    const found = isSlackMessage(row) ? pastAlertOf(row.entry) : alertOf(row.cells, withheld, readTime);
    if (found === null) others += 1;
    else if (typeof found === "string") read.problems.push(`${row.place}: ${found}`);
    else {
      read.alerts.push(found);
      const label = labelOf?.(row);
      if (typeof label === "string") read.problems.push(label);
      else if (label) read.marks.push({ ...label, alert: found });
    }
  }

  if (read.alerts.some(({ lacksZone }) => lacksZone))
    read.notes.push(`Times with no zone in ${path} were read as UTC. --zone changes that.`);
  if (withheld.length > 0)
    read.notes.push(`Kept from the investigation, as hindsight: ${withheld.join(", ")}.`);
  return { ...read, notes: [...read.notes, ...notAlerts(others)] };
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
function alertOf(all: Fields, withheld: string[], readTime: TimeReader): PastAlert | string {
  const cells = Object.fromEntries(Object.entries(all).filter(([name]) => !withheld.includes(name)));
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
  const said = [words.startsWith(heading) ? "" : heading, words].filter(Boolean).join("\n");

  const stated = timesOf([said, ...details].join("\n")).times[0]?.text;
  const times = [timeIn(cells), stated].flatMap((written) => (written ? readTime(written) : []));
  const time = times.find((each) => typeof each === "string" || each.span < DAY_MS);
  if (typeof time !== "object") return time ?? "it has no time of day, in a column or in its text.";
  // A message reads as it did. Any other row states its time, or another column's would pass for it.
  const isWhole = (stated !== undefined && said.includes(stated)) || (said === words && details.length === 0);
  const { at, hasZone } = time;
  const text = [said, isWhole ? [] : `Time: ${new Date(at).toISOString()}`, details].flat().join("\n");
  const reactions = Object.entries(all).flatMap(([name, value]) =>
    REACTIONS.test(name) ? (value.match(/[\w+-]+/g) ?? []).map(canonicalName) : [],
  );
  return { at, text, id: cellFor(cells, "id"), ts: slackTsIn(cells), reactions, lacksZone: !hasZone };
}
