// How the user got in, and whether failed attempts ended in success.
import { accountName } from "../../domain/subject.js";
import { count } from "../../domain/text.js";
import type { Meaning, SourceRecord } from "../../domain/tools.js";
import { absence, finding, type Found } from "./cite.js";
import { accountLabel } from "./describe.js";
import { counted } from "./history.js";
import { personOf } from "./links.js";
import { isRemote } from "./nature.js";
import {
  around,
  bestFirst,
  type Condition,
  DAY,
  type Hit,
  secondsAfter,
  totalOf,
  whereAll,
} from "./queries.js";

const MAX_SUCCESSES = 2;
/** One failure before a success is a slip of the finger. */
const MIN_FAILURES = 2;

/** Attempts are tied together by their address, or failing that by their user. */
function attemptsLike(
  { facets }: SourceRecord,
  meaning: Meaning,
): { who: string; where: Condition[] } | null {
  const { address, user } = facets;
  if (isRemote(address)) return { who: address, where: whereAll({ meaning, address }) };
  if (user === undefined) return null;
  return { who: accountLabel(user), where: whereAll({ meaning, user: accountName(user) }) };
}

/** The sign-ins that followed a failed one, or the finding that there were none. */
export async function successesAfter({ logs, record: failed }: Hit): Promise<{ hits: Hit[]; none: Found[] }> {
  const attempts = attemptsLike(failed, "sign-in");
  if (!attempts) return { hits: [], none: [] };
  const scope = { ...around(failed.at, 10, DAY), near: failed.at ?? undefined };
  const { hits, whole, evidence } = await logs.search({ where: attempts.where, ...scope, limit: 40 });
  const likeness = ({ record }: Hit): number =>
    Number(record.facets.user === failed.facets.user) - Math.abs(secondsAfter(record, failed.at)) / 1e6;
  const text = `none for ${attempts.who} from ten minutes before the alert to a day after it.`;
  return {
    hits: bestFirst(hits, likeness).slice(0, MAX_SUCCESSES),
    none: whole && evidence && hits.length === 0 ? [absence("Successful sign-in", text, evidence)] : [],
  };
}

export async function failuresBefore({ logs, record: success }: Hit): Promise<Found[]> {
  const attempts = attemptsLike(success, "failed sign-in");
  if (!attempts || success.at === null) return [];
  // In one source, since two sensors may log each attempt.
  const filter = { source: success.source, where: attempts.where, ...around(success.at, 60, 0) };
  const { hits, whole } = await logs.countBy({ field: "user", ...filter, limit: 100 });
  if (totalOf(hits) < MIN_FAILURES) return [];
  const failures = `${whole ? "" : "at least "}${count(totalOf(hits), "failed sign-in")}`;
  const text = `${attempts.who} had ${failures} in the hour before it succeeded, for ${counted(hits, 4)}.`;
  return finding(isRemote(success.facets.address) ? "Same address" : "Same user", text, hits);
}

/** Of the sign-ins on a host, the one that most likely began the session of what was done there. */
export function wayIn(hits: Hit[], done: SourceRecord, at: string | null): Hit | undefined {
  const person = personOf(done);
  const fit = ({ record }: Hit): number =>
    (isRemote(record.facets.address) ? 2 : 0) +
    (personOf(record) === person ? (person === undefined ? 1 : 3) : 0) +
    (done.facets.session !== undefined && record.facets.session === done.facets.session ? 3 : 0) -
    Math.log10(10 + Math.abs(secondsAfter(record, at)));
  const earlier = hits.filter(({ record }) => {
    const isSomebody = personOf(record) !== undefined || record.facets.user === "root";
    return record.meaning === "sign-in" && isSomebody && secondsAfter(record, at) <= 2;
  });
  return bestFirst(earlier, fit).find((hit) => fit(hit) > -1.6);
}
