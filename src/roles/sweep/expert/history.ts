// Whether the alerted activity, and where it came from, are new or usual.
import type { FindingDraft } from "../../../domain/findings.js";
import { count } from "../../../domain/text.js";
import type { Facets } from "../../../domain/tools.js";
import { clock, listOf, shorten } from "../wording.js";
import { finding } from "./cite.js";
import { actionName, baseName, isRun, shortName } from "./describe.js";
import { type Hit, type Logs, repeatsOf } from "./queries.js";

type Condition = { field: string; equals: string };

export async function history(logs: Logs, alerted: Hit): Promise<FindingDraft[]> {
  return [...(await addressesOfIdentity(logs, alerted)), ...(await sameActivity(logs, alerted))];
}

export function whereAll(conditions: Record<string, string | undefined>): Condition[] {
  return Object.entries(conditions).flatMap(([field, equals]) =>
    equals === undefined || equals.length > 2000 ? [] : [{ field, equals }],
  );
}

/** "a (12 times since 09:00:00 UTC)" for each value that was counted. */
export function tally(hits: Hit[], anchor: string | null, max: number): string {
  const items = hits.map((hit) => {
    const times = repeatsOf(hit);
    const { at } = hit.record;
    const since = at === null ? "" : `${times === 1 ? " at" : " since"} ${clock(at, anchor)}`;
    return `${shortName(`${hit.computed.value}`)} (${times === 1 ? "once" : count(times, "time")}${since})`;
  });
  return listOf(items, max);
}

async function addressesOfIdentity(logs: Logs, { record }: Hit): Promise<FindingDraft[]> {
  const { user, address, destination } = record.facets;
  if (user === undefined || address === undefined || destination !== undefined) return [];
  const { hits, whole } = await logs.countBy({ field: "address", where: whereAll({ user }), limit: 50 });
  const own = hits.filter(({ computed }) => computed.value === address);
  const others = hits.filter((hit) => !own.includes(hit));
  if (others.length === 0) {
    const text = `${shortName(user)} was only ever seen from ${tally(own, record.at, 1)}.`;
    return whole ? finding("History", text, own) : [];
  }
  const here = own.length > 0 ? `${tally(own, record.at, 1)}, and otherwise from ` : "";
  const text = `${shortName(user)} came from ${here}${tally(others, record.at, 3)}.`;
  return finding("History", text, [...own, ...others]);
}

async function sameActivity(logs: Logs, { record }: Hit): Promise<FindingDraft[]> {
  const { action, process, command, target, host } = record.facets;
  if (action === undefined && process === undefined) return [];
  const runs = isRun(record.facets);
  const detail = runs ? command : process === undefined ? undefined : target;
  const terms = detail === undefined || detail.length > 500 ? undefined : [detail];
  const field = host !== undefined && (runs || record.facets.user === undefined) ? "host" : "user";
  const { hits, whole } = await logs.countBy({
    field,
    where: whereAll({ action, process }),
    terms,
    limit: 50,
  });
  const [first] = hits;
  if (!first) return [];

  const name = activityName(record.facets);
  if (whole && hits.length === 1 && repeatsOf(first) === 1) {
    return finding("History", `${name} appears only this once in the logs.`, hits);
  }
  const isOwn = ({ computed }: Hit): boolean => computed.value === record.facets[field];
  const ordered = hits.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  const text = `${name} was logged ${field === "host" ? "on" : "for"} ${tally(ordered, record.at, 4)}.`;
  return finding("History", text, ordered);
}

function activityName(facets: Facets): string {
  const { action = "", process, target } = facets;
  if (isRun(facets)) return "this command";
  if (process === undefined) return actionName(action);
  const object = target === undefined ? "" : ` on ${shorten(baseName(target), 60)}`;
  return `“${actionName(action)}”${object} by ${shorten(baseName(process), 60)}`;
}
