// How strongly a record bears on the alert.
import { mentions } from "../../domain/indicators/mentions.js";
import { loginOf } from "../../domain/subject.js";
import { grouped, unique } from "../../domain/text.js";
import type { SourceRecord } from "../../domain/tools.js";
import type { Topic } from "../topics.js";
import { interestOf, isAkin } from "./interest.js";
import { hasFailed, isSignIn, isSystemAccount, isWritable } from "./nature.js";
import { bestFirst, type Hit, repeatsOf, secondsAfter, totalOf } from "./queries.js";

/** How many of a move's records are followed in their turn. */
const MAX_FOLLOWED = 3;
/** A value that more people than this use, such as an office's address, says little about any one. */
const FEW_USERS = 4;
/** A value with more kinds of activity than this is busy. */
const FEW_KINDS = 25;
const AT_ONCE_SECONDS = 3;
const ROUTINE_SECONDS = 2 * 3600;
/** A column that names somebody whom the row is not about. */
export const OTHER_PARTY = /manager|assign|approv|supervisor|reports.?to/i;

export interface Link {
  hit: Hit;
  /** 1 for the alerted record, and less with every hop. */
  weight: number;
  topic: Topic;
  /** The value that led to it. */
  via?: string;
  /** Its own values are followed, around this time. */
  followAt?: string | null;
  /** What joining it showed, as a sentence. Such a link is always told. */
  note?: string;
  /** Its ancestors are known already. */
  isInTree?: boolean;
}

/** Why a search is made. */
export interface Lead {
  topic: Topic;
  weight: number;
  at: string | null;
  via?: string;
  from?: SourceRecord;
  /** The value is not the alerted record's own, so "same" would mislead. */
  isIndirect?: boolean;
}

/** Weighs what a search found: the rare, the near, the striking and the twice linked count for most. */
export function weigh(hits: Hit[], lead: Lead, known: { named: string[]; links: Link[] }): Link[] {
  const { via = "", from, topic } = lead;
  const bySource = grouped(hits, ({ record }) => record.source);
  const users = unique(hits.flatMap(({ record }) => (hasFailed(record) ? [] : (personOf(record) ?? []))));
  const isShared = users.length > FEW_USERS || topic === "Same host";
  const isBusy = hits.length > FEW_KINDS;
  const signIns = known.links.filter(({ hit, weight }) => weight >= 0.6 && hit.record.meaning === "sign-in");
  const others = known.named.filter((value) => !mentions(via, value) && !mentions(value, via));

  const [first] = bestFirst(hits, ({ record }) => -secondsAfter(record, lead.at));
  const links = hits.map((hit): Link => {
    const { record, computed } = hit;
    const { action, destination, process, host, pid } = record.facets;
    const seconds = Math.abs(secondsAfter(record, lead.at));
    const isAtOnce = seconds <= AT_ONCE_SECONDS && record.at !== null;
    // Time matters little where a source has only a record or two with the value. A sensor's few are chance.
    const isSensors = (destination ?? pid ?? (hit.isRow ? undefined : host)) !== undefined;
    const records = totalOf(isSensors ? hits : (bySource.get(record.source) ?? []));
    const commonness = Math.min(1, Math.log10(1 + records) / 1.5);
    const since = -secondsAfter({ ...record, at: `${computed.firstAt}` }, lead.at);
    const isRoutine = repeatsOf(hit) > 2 && since > ROUTINE_SECONDS;
    const isSimilar = isAkin(action, from?.facets.action);
    const interest = interestOf(record) + (isSimilar ? 4 : 0);
    // What is striking and new stays in sight for longer.
    const fading = commonness * (interest >= 5 && !isRoutine ? 0.6 : 1);
    const nearness = Math.max(0.2, 1 - 0.17 * Math.log10(1 + seconds / 5)) ** fading;
    const text = Object.values(record.fields).join("\n").toLowerCase();
    const leadsToSignIn = signIns.some(({ hit: { record: other } }) => {
      const before = -secondsAfter(record, other.at);
      return (
        before > 0 && before <= AT_ONCE_SECONDS && other.source !== record.source && repeatsOf(hit) === 1
      );
    });
    const isTwiceLinked = leadsToSignIn || others.some((value) => text.includes(value.toLowerCase()));
    const isStrangers = isShared && !hit.isRow && personOf(record) !== (from && personOf(from));
    const isTraffic = (destination !== undefined || record.meaning === "connection") && !isSignIn(record);
    const factors: [boolean, number][] = [
      [true, interest < 0 ? 0.3 : Math.min(1.15, 0.62 + 0.08 * interest)],
      [isRoutine, isAtOnce ? 0.8 : 0.6],
      [isStrangers && !isAtOnce, isSensors ? 0.8 : 0.5],
      [hit.isRow && namesOnlyAsOther(record, via), 0.3],
      [isBusy && isTraffic && !isTwiceLinked && !isWritable(process ?? ""), isAtOnce ? 0.85 : 0.7],
      [commonness < 0.5 && interest >= 0, hit.isRow ? 1.45 : 1.25],
      [isTwiceLinked || isSimilar, 1.2],
      // How a short run of activity began is worth telling, even if it began with a plain read.
      [!isBusy && hit === first && seconds < ROUTINE_SECONDS, 1.35],
    ];
    const fit = factors.reduce((product, [applies, factor]) => product * (applies ? factor : 1), nearness);
    // Among the many records of a busy value, most share it by chance, and lead astray.
    const isChance = isSensors ? isBusy : isStrangers;
    const isSure =
      !isChance ||
      (isAtOnce && isSensors) ||
      isTwiceLinked ||
      (isSensors && interest >= 4 && !isRoutine && !isTraffic);
    // An old ticket or an entry in a staff list names things that matter at the time of the alert.
    const at = record.at === null || seconds > 6 * 3600 ? lead.at : record.at;
    return {
      hit,
      topic: lead.isIndirect ? "Linked" : topic,
      via: lead.via,
      weight: lead.weight * Math.min(0.97, fit),
      followAt: isSure ? at : undefined,
    };
  });
  const ranked = bestFirst(links, ({ weight }) => weight);
  const sure = ranked.filter(({ followAt }) => followAt !== undefined);
  const firsts = [...grouped(sure, ({ hit }) => hit.record.source).values()].map(([best]) => best);
  const followed = new Set([...sure.slice(0, MAX_FOLLOWED), ...firsts]);
  return ranked.map((link) => (followed.has(link) ? link : { ...link, followAt: undefined }));
}

function namesOnlyAsOther({ fields }: SourceRecord, value: string): boolean {
  const holding = Object.entries(fields).filter(([, text]) => mentions(text, value));
  return holding.length > 0 && holding.every(([name]) => OTHER_PARTY.test(name));
}

export function personOf({ facets: { user } }: SourceRecord): string | undefined {
  return user === undefined || isSystemAccount(user) ? undefined : loginOf(user);
}
