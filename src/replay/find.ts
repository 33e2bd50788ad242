// Which alerts a row of labels is about.
import { isIP } from "node:net";
import { titleOf } from "../alerts/title.js";
import { mentions } from "../domain/indicators/mentions.js";
import type { PastAlert } from "../domain/past-alert.js";
import { grouped } from "../domain/text.js";
import { DAY_MS } from "../domain/time/stamp.js";
import type { Fields } from "../domain/tools.js";
import { cellFor, columnsFor, compact, wordsOf } from "./columns.js";
import { timeIn, type TimeReader } from "./times.js";

const SLACK_LINK = /\/archives\/\w+\/p(\d{10})(\d{6})(?:\S*?[?&]thread_ts=([\d.]+))?/;
/** A shorter text would be found inside alerts by chance. */
const SHORTEST_PART = 8;
const SUBJECT = /^(?:host|user|account|ip)[ _.]?(?:name|address)?$/i;

/** From a link to the message or into its thread, or its `ts`, however a spreadsheet has punctuated it. */
export function slackTsIn(cells: Fields): string | undefined {
  // A link among other words need not be the alert's own.
  const links = Object.values(cells).filter((cell) => /^(?:=HYPERLINK\(.*|\S+)$/i.test(cell));
  const [link, seconds, fraction, root] = SLACK_LINK.exec(links.join(" ")) ?? [];
  if (link) return root ?? `${seconds}.${fraction}`;

  const known = columnsFor(Object.keys(cells), "time", "id", "link", "text");
  const numbers = (known.length > 0 ? known : Object.keys(cells))
    .map((name) => (cells[name] ?? "").normalize("NFKC").replace(/^p|E\+0?9$/gi, ""))
    .filter((cell) => /^[\d.,\s='"]+$/.test(cell) && isIP(cell) === 0);
  const digits = numbers.map(compact).find((each) => /^1[5-9]\d{8,14}$/.test(each));
  return digits && `${digits.slice(0, 10)}.${digits.slice(10)}`.replace(/\.$/, "");
}

/** The most exact name decides, so a stale link never falls back on a title. A string is a problem. */
export function finder(alerts: PastAlert[], readTime: TimeReader): (cells: Fields) => PastAlert[] | string {
  const texts = alerts.map((alert) => ({ alert, words: ` ${wordsOf(alert.text)} ` }));
  const byName = (nameOf: (alert: PastAlert) => string | undefined): ((name: string) => PastAlert[]) => {
    const index = grouped(alerts, (alert) => wordsOf(nameOf(alert) ?? "") || undefined);
    return (name) => index.get(wordsOf(name)) ?? [];
  };
  const [byId, byText, byTitle] = [
    byName(({ id }) => id),
    byName(({ text }) => text),
    byName(({ text }) => titleOf(text)),
  ];
  function byPart(name: string): PastAlert[] {
    const part = ` ${wordsOf(name)}${/(?:…|\.{3})$/.test(name) ? "" : " "}`;
    return texts.flatMap(({ alert, words }) =>
      name.length >= SHORTEST_PART && words.includes(part) ? alert : [],
    );
  }

  return (cells) => {
    const [ts, id] = [slackTsIn(cells), cellFor(cells, "id")];
    if (id && byId(id).length > 0) return byId(id);
    if (ts && alerts.some((alert) => alert.ts)) return withTs(alerts, ts);
    if (id && alerts.some((alert) => alert.id)) return [];

    const names = Object.keys(cells);
    const known = columnsFor(names, "text", "title", "id");
    const said = (known.length > 0 ? known : names).flatMap((name) => cells[name] ?? []);
    for (const by of [byId, byText, byTitle, byPart]) {
      const found = said.map((name) => by(name)).find(({ length }) => length > 0);
      if (found) return atTime(withDetails(found, cells), timeIn(cells), readTime);
    }
    const time = known.length === 0 ? timeIn(cells) : undefined;
    return time === undefined ? [] : atTime(withDetails(alerts, cells), time, readTime, 0);
  };
}

function withTs(alerts: PastAlert[], ts: string): PastAlert[] {
  const within = (seconds: number): PastAlert[] =>
    alerts.filter((alert) => Math.abs(Number(alert.ts) - Number(ts)) < seconds);
  const [exact, rounded] = [within(5e-7), within(10 ** -(ts.split(".")[1]?.length ?? 0) - 5e-7)];
  return exact.length > 0 || rounded.length > 1 ? exact : rounded;
}

/** A host or a user in another column tells alerts of one title apart. */
function withDetails(alerts: PastAlert[], cells: Fields): PastAlert[] {
  const apart = columnsFor(Object.keys(cells), "hindsight", "id", "time");
  return Object.entries(cells).reduce((left, [name, value]) => {
    const naming =
      apart.includes(name) || !/\p{L}|\./u.test(value)
        ? []
        : left.filter(({ text }) => mentions(text, value));
    return naming.length > 0 || SUBJECT.test(name) ? naming : left;
  }, alerts);
}

/** Those sent at that time. A sheet may be a little off, so failing that the only one within `slack`. */
function atTime(
  alerts: PastAlert[],
  written: string | undefined,
  readTime: TimeReader,
  slack = DAY_MS,
): PastAlert[] | string {
  if (written === undefined) return alerts;
  const time = readTime(written);
  if (typeof time === "string") return alerts.length === 1 ? alerts : time;
  const then = alerts.filter(({ at }) => at >= time.at && at < time.at + Math.max(time.span, 1000));
  const near = alerts.filter(({ at }) => Math.abs(at - time.at) < slack);
  return then.length > 0 || near.length > 1 ? then : near;
}
