import type { Alert } from "../../domain/alert.js";
import type { Entity } from "../../domain/entity.js";
import { accountName } from "../../domain/subject.js";
import { DAY_MS, exactInstant, instantsOf } from "../../domain/time/stamp.js";
import type { Evidence } from "../../domain/evidence.js";
import { grouped } from "../../domain/text.js";
import { matchesAlert, matchScore } from "../../alerts/match.js";
import { alertLeads } from "../leads.js";
import { bestFirst, type Hit, type Logs, secondsAfter, type Sources } from "./queries.js";

const MAX_SINGLE_SEARCHES = 5;
/** What finding the record must leave for following it. */
const CALLS_KEPT = 30;
const SAME_EVENT_SECONDS = 3;

/** The records that match the alert, in any source, best first. Searches go from narrow to wide. */
export async function locate(sources: Sources, alert: Alert, near: string | undefined): Promise<Hit[]> {
  const terms = alertLeads(alert)
    .filter(({ kind }) => kind !== "pid")
    .map(searchTerm)
    .filter((term) => term.trim() !== "");
  if (terms.length === 0) return [];

  const singles = terms.slice(0, MAX_SINGLE_SEARCHES).map((term) => [term]);
  const matches: Hit[] = [];
  for (const group of [terms.slice(0, 10), terms.slice(0, 2), ...singles]) {
    const hadMatch = matches.length > 0;
    for (const logs of sources.logs) {
      const hits = await candidates(logs, group, near);
      matches.push(...hits.filter(({ record }) => matchesAlert(alert, record)));
    }
    // A match at another time may be a lookalike, so it gets one wider search.
    const isOnTime = matches.some(({ record }) => Math.abs(secondsAfter(record, near ?? null)) < 60);
    if (isOnTime || hadMatch || sources.callsLeft() <= CALLS_KEPT) break;
  }
  const latestFirst = bestFirst(matches, ({ record }) => secondsAfter(record, near ?? null));
  return bestFirst(latestFirst, ({ record }) => matchScore(alert, record));
}

/** Other sensors' records of the same event. */
export function twinsOf({ record }: Hit, matches: Hit[]): Hit[] {
  const close = matches.filter((hit) => Math.abs(secondsAfter(hit.record, record.at)) <= SAME_EVENT_SECONDS);
  const bySource = grouped(close, (hit) => hit.record.source);
  return [...bySource].flatMap(([source, hits]) => (source === record.source ? [] : hits.slice(0, 1)));
}

async function candidates(logs: Logs, terms: string[], near: string | undefined): Promise<Hit[]> {
  const query = { terms, near, collapse: false, limit: 25 };
  const exact = await logs.search(query);
  // An alert may cut a value short.
  const substring =
    terms.length <= 2 && exact.hits.length === 0 && !exact.whole && exact.evidence?.status !== "error";
  const { hits, whole } = substring ? await logs.search({ ...query, substring }) : exact;
  // Searches go by a record's main time. If the alert went by another clock, its record is that much away.
  const [skew] = hits.flatMap(({ record: { at, clocks = {} } }) =>
    Object.values(clocks).flatMap((other) => (at === null ? [] : Date.parse(at) - Date.parse(other))),
  );
  if (whole || skew === undefined || near === undefined) return hits;
  const shifted = new Date(Date.parse(near) + skew).toISOString();
  return [...hits, ...(await logs.search({ ...query, substring, near: shifted })).hits];
}

/** Without a user's domain or a path's drive, which sources write in different ways. */
function searchTerm({ kind, value }: Entity): string {
  if (kind === "user") return accountName(value);
  return kind === "path" ? value.replace(/^[a-z]:/i, "") : value;
}

/** The alert's time, in the year and date order that the logs suggest. With no time, the logs' end. */
export async function alertMoment(all: Logs[], alert: Alert): Promise<string | undefined> {
  const [time] = alert.times;
  const exact = exactInstant(time);
  if (exact !== undefined) return new Date(exact).toISOString();

  const described: Evidence[] = [];
  for (const logs of all) described.push(...[(await logs.sources({})).evidence].flatMap((one) => one ?? []));
  // A live server may not know where its records begin and end. They run up to the present.
  const now = described[0]?.at;
  const spans = described
    .flatMap(({ rows }) => rows)
    .map(({ computed: { first, records, last = records === undefined ? now : undefined } }) => ({
      first: first === undefined ? -Infinity : Date.parse(`${first}`),
      last: Date.parse(`${last}`),
    }))
    .filter(({ last }) => !Number.isNaN(last))
    .sort((a, b) => b.last - a.last);
  const moments = spans.map(({ first, last }) => {
    const middle = Math.max((first + last) / 2, last - 180 * DAY_MS);
    const moment = (time && instantsOf(time, middle)[0]) ?? last;
    return { moment, covered: moment >= first && moment <= last };
  });
  const chosen = moments.find(({ covered }) => covered) ?? moments[0];
  return chosen && !Number.isNaN(chosen.moment) ? new Date(chosen.moment).toISOString() : undefined;
}
