// Whether the alerted activity, and where it came from, are new or usual.
import { count } from "../../domain/text.js";
import type { Facets } from "../../domain/tools.js";
import { clock, listOf, shorten } from "../wording.js";
import { finding, type Found } from "./cite.js";
import { eventName, baseName, accountLabel } from "./describe.js";
import { isRun } from "./nature.js";
import { type Hit, repeatsOf, totalOf, whereAll } from "./queries.js";

const NEW_WITHIN_MS = 3_600_000;

/** "a ×12, b and 3 more" */
export function counted(hits: Hit[], max: number): string {
  const items = hits.map((hit) => {
    const times = repeatsOf(hit);
    return `${accountLabel(`${hit.computed.value}`)}${times > 1 ? ` ×${times}` : ""}`;
  });
  return listOf(items, max);
}

function since(hits: Hit[], anchor: string | null): string {
  const [first] = hits.flatMap(({ record }) => record.at ?? []).sort();
  return first === undefined ? "" : ` since ${clock(first, anchor)}`;
}

/** Whether the record's address is new or usual for its user. */
export async function addressesOfUser({ logs, record: { at, facets } }: Hit): Promise<Found[]> {
  const { user, address } = facets;
  if (user === undefined || address === undefined) return [];
  const { hits, whole } = await logs.countBy({ field: "address", where: whereAll({ user }), limit: 50 });
  const own = hits.filter(({ computed }) => computed.value === address);
  const others = hits.filter((hit) => !own.includes(hit));
  const firstAt = own[0]?.record.at;
  if (!firstAt || at === null || (others.length === 0 && !whole)) return [];

  const [name, from] = [accountLabel(user), shorten(address, 80)];
  const records = `${count(totalOf(own), "record")}${since(own, at)}`;
  if (others.length === 0)
    return finding("History", `${from} is the only address of ${name} (${records}).`, own);
  const isRecent = Date.parse(at) - Date.parse(firstAt) < NEW_WITHIN_MS;
  const isNew = isRecent && others.some(({ record }) => (record.at ?? firstAt) < firstAt);
  const standing = isNew ? `${from} is new for ${name}` : `${name} has used ${from}`;
  return finding("History", `${standing} (${records}); otherwise seen from ${counted(others, 3)}.`, [
    ...own,
    ...others,
  ]);
}

/** How often the same thing was done, and where or by whom. */
export async function sameActivity({ logs, record: alerted }: Hit): Promise<Found[]> {
  const { at, facets } = alerted;
  const { action, process, command, host, user } = facets;
  if ((action ?? process) === undefined || (host ?? user) === undefined) return [];
  const runs = isRun(alerted);
  const detail = runs ? command : fileActedOn(facets);
  const terms = detail === undefined || detail.length > 500 ? undefined : [detail];
  const field = host !== undefined && (runs || user === undefined) ? "host" : "user";
  const where = whereAll({ action, process });
  const { hits, whole } = await logs.countBy({ field, where, terms, limit: 50 });

  const name = runs ? "this command" : activityName(facets);
  const total = totalOf(hits);
  if (whole && total === 1) return finding("History", `${name} appears only this once in the logs.`, hits);
  const times = `${whole ? "" : "at least "}${count(total, "time")}${since(hits, at)}`;
  const preposition = field === "host" ? "on" : "for";
  const only = hits.length === 1 ? accountLabel(`${hits[0]?.computed.value}`) : undefined;
  const who = only === undefined ? `${preposition} ${counted(hits, 5)}` : `always ${preposition} ${only}`;
  return finding("History", `${name} was logged ${times}, ${who}.`, hits);
}

function fileActedOn({ process, target }: Facets): string | undefined {
  return process !== undefined && /[\\/]/.test(target ?? "") ? target : undefined;
}

function activityName(facets: Facets): string {
  const { action = "", process } = facets;
  const file = fileActedOn(facets);
  const name = action.includes(" ") ? `“${eventName(action)}”` : eventName(action) || "activity";
  const object = file === undefined ? "" : ` on ${shorten(baseName(file), 60)}`;
  return `${name}${object}${process === undefined ? "" : ` by ${shorten(baseName(process), 60)}`}`;
}
