// Whose an inside address was at a given time.
import { shortHost } from "../../alerts/match.js";
import { addressesIn } from "../../domain/indicators/find.js";
import { grouped } from "../../domain/text.js";
import type { SourceRecord } from "../../domain/tools.js";
import { loggedMessage } from "./describe.js";
import type { Lead, Link } from "./links.js";
import { isLocal, isOutgoing } from "./nature.js";
import { around, bestFirst, DAY, type Hit, repeatsOf, secondsAfter, totalOf } from "./queries.js";

const LEASE =
  /dhcp|\blease|assigned.?(?:ip|addr|\d)|\bpool\b|framed|(?:vpn|tunnel|virtual|inner|internal).?(?:ip|addr)/i;
const OWN_ADDRESS = /^(?:host|agent|device|endpoint|local|private)[._]?(?:ip|address)/i;
const SOURCE_PORT = /(?:s(?:ou)?rc(?:e)?|client|ip)[._]?port$|orig_p$/i;
/** Two sensors stamp one connection this far apart only if a clock is wrong. */
const SKEW_SECONDS = 180;

/** `hits` are the records that hold the address, which is `lead.via`. */
export async function holders(hits: Hit[], lead: Lead): Promise<Link[]> {
  const { via: address = "", weight } = lead;
  if (!isLocal(address)) return [];
  const skew = clockSkew(hits, lead);
  const at = skew?.hit.record.at ?? lead.at;
  const link = (hit: Hit, note: string, share = 1): Link => {
    return { hit, topic: "Holder", weight: weight * share, followAt: at, note };
  };

  const isOwnLease = ({ record }: Hit): boolean => isLeaseOf(address, record);
  const seen = hits.filter(isOwnLease);
  // A row stands for several leases, so a later one may hide the one that matters.
  const hiding = seen.find((hit) => repeatsOf(hit) > 1 && secondsAfter(hit.record, at) > 0);
  const query = { terms: [address], ...around(at, 7 * DAY, 0), near: at ?? undefined, collapse: false };
  const earlier = hiding ? (await hiding.logs.search({ ...query, source: hiding.record.source })).hits : [];
  const leases = nearestFirst([...seen, ...earlier.filter(isOwnLease)], at);
  const last = leases.find(({ record }) => secondsAfter(record, at) <= 0);
  const next = leases.find(({ record }) => secondsAfter(record, at) > 0);
  const isNextClose = next !== undefined && secondsAfter(next.record, at) < 3600;
  const named = last ?? namer(hits, address, at) ?? next;
  const name = !last && named && hostAt(named.record, address);
  const lease = `This is the ${last ? "last" : "next"} lease record of ${address}${last ? " before it was used" : ""}.`;
  return [
    ...(skew ? [skew] : []),
    ...(named ? [link(named, name ? `${address} is the address of ${name}.` : lease)] : []),
    ...(last && isNextClose && next.record.facets.action === undefined
      ? [link(next, `This is the next lease record of ${address}.`, 0.7)]
      : []),
  ];
}

function isLeaseOf(address: string, record: SourceRecord): boolean {
  const { source, fields, facets } = record;
  // A lease also names the server that gave it, after the address that was given.
  const message = loggedMessage(record) ?? "";
  const [given = address] = addressesIn(message).filter(isLocal);
  if (facets.destination === address || (given !== address && /dhc/i.test(message))) return false;
  const holding = Object.keys(fields).filter((name) => fields[name] === address);
  const namesHolder = (facets.host ?? facets.user) !== undefined || facets.action === undefined;
  const words = [source, facets.action, message, ...holding].join(" ");
  return namesHolder && record.meaning !== "connection" && LEASE.test(words);
}

function nearestFirst(hits: Hit[], at: string | null): Hit[] {
  return bestFirst(hits, ({ record }) => -Math.abs(secondsAfter(record, at)));
}

/** The host whose own address the record shows this to be. */
function hostAt(record: SourceRecord, address: string): string | undefined {
  const { fields, facets } = record;
  const isOwn = Object.entries(fields).some(([name, value]) => value === address && OWN_ADDRESS.test(name));
  const isInbound = Object.values(fields).some((value) => /^(?:inbound|%%14592)$/i.test(value));
  const near = isInbound ? facets.destination : facets.address;
  return isOwn || (isOutgoing(record) && near === address) ? facets.host : undefined;
}

/** The nearest record of the host that most often has the address. */
function namer(hits: Hit[], address: string, at: string | null): Hit | undefined {
  const byHost = grouped(hits, ({ record }) => shortHost(hostAt(record, address)));
  byHost.delete(undefined);
  const [own = []] = bestFirst([...byHost.values()], totalOf);
  return nearestFirst(own, at)[0];
}

/** Another source's record of the same connection, known by its source port, if its time is not the same. */
function clockSkew(hits: Hit[], { from, via, weight }: Lead): Link | undefined {
  const port = from && sourcePort(from);
  if (port === undefined || from === undefined || from.facets.address !== via) return undefined;
  const same = hits.filter(({ record }) => record.source !== from.source && sourcePort(record) === port);
  const gaps = same.map(({ record }) => Math.abs(secondsAfter(record, from.at)));
  const hit = same.find(({ record }) => record.meaning === "connection");
  if (!hit || Math.min(...gaps) < SKEW_SECONDS || Math.min(...gaps) > 14 * 3600) return undefined;
  const minutes = Math.round(secondsAfter(hit.record, from.at) / 60);
  const stamp = `${Math.abs(minutes)} minutes ${minutes < 0 ? "later" : "earlier"}`;
  const note = `${from.facets.host ?? from.source} logged the same source port, ${port}, ${stamp}, so a clock may be wrong.`;
  return { hit, topic: "Linked", weight, note };
}

function sourcePort(record: SourceRecord): string | undefined {
  const named = Object.entries(record.fields).find(([name]) => SOURCE_PORT.test(name));
  return named?.[1] ?? /from \S+ port (\d+)/.exec(loggedMessage(record) ?? "")?.[1];
}
