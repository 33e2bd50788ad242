// Was the source recording? A search that found nothing shows nothing until that is known.
import { z } from "zod";
import type { Control } from "../../domain/checks.js";
import type { Evidence } from "../../domain/evidence.js";
import { firstSeen, queryTime, searchLogs } from "../../domain/log-queries.js";
import { clip, unique } from "../../domain/text.js";
import { extractEntities, mentions } from "../../evidence/entities/index.js";
import { between, isAnswered, type Search } from "./searcher.js";

const MINUTE = 60_000;
/** Two clocks may differ by this much. */
const SKEW = MINUTE;
const AFTERMATH = 60 * MINUTE;
/** A source that recorded the subject this recently is expected to go on doing so. */
const MEMORY = 7 * 24 * 60 * MINUTE;
const MOST_SOURCES = 6;

const text = z.string().optional().catch(undefined);
const searchSchema = z.object({
  source: text,
  from: text,
  to: text,
  host: text,
  where: z.array(z.object({ field: z.string(), equals: z.coerce.string() })).catch([]),
});
type Searched = z.infer<typeof searchSchema>;

type Outcome = Omit<Control, "evidenceIds">;
/** The time of each source's last matching record. */
type LastRecords = Map<string, string>;

interface Subject {
  kind: "host" | "account";
  name: string;
  /** The search or the claim names it, and not only the alert. */
  isNamed: boolean;
}

export interface Negative {
  /** The search that found nothing. */
  call: Evidence;
  claim: string;
  alert: string;
  alertedAt: number;
}

export async function runControl(search: Search, negative: Negative): Promise<Control> {
  const calls: Evidence[] = [];
  const noting: Search = async (tool, args) => {
    const call = await search(tool, args);
    calls.push(call);
    return call;
  };
  const outcome = await control(noting, negative);
  const evidenceIds = unique(calls.map(({ id }) => id));
  const failed = calls.find((call) => !isAnswered(call));
  if (!failed) return { ...outcome, evidenceIds };
  const why = `Whether the source was recording is not known: ${clip(failed.notes.join(" "), 200)}`;
  return { proven: false, text: why, evidenceIds };
}

async function control(search: Search, negative: Negative): Promise<Outcome> {
  const searched = searchSchema.catch({ where: [] }).parse(JSON.parse(negative.call.arguments));
  const { source } = searched;
  const { from, to } = windowOf(searched, negative.alertedAt);
  const during = between(from, to);
  const when = `between ${second(during.from)} and ${second(during.to)}`;
  const latest = async (within?: string): Promise<LastRecords> =>
    lastRecords(
      await search(searchLogs.name, {
        source: within,
        ...during,
        near: during.to,
        collapse: false,
        limit: 1,
      }),
    );
  const proven = (seen: LastRecords, whom: string): Outcome => {
    const [until = during.from] = [...seen.values()].sort();
    return {
      proven: true,
      text: `${listed([...seen.keys()])} was recording${whom} until at least ${second(until)}.`,
    };
  };

  const subject = subjectOf(searched, negative);
  const sightings = async (window: object): Promise<LastRecords> =>
    subject
      ? lastRecords(await search(firstSeen.name, { values: [subject.name], source, ...window }))
      : new Map();
  const expected = await sightings(between(from - MEMORY, to));

  if (!subject || expected.size === 0) {
    const place = source ?? negative.call.toolset;
    if (subject?.isNamed) {
      return {
        proven: false,
        text: `${place} has no record of ${subject.name} ${when}, or in the week before.`,
      };
    }
    const alive = await latest(source);
    return alive.size > 0 ? proven(alive, "") : { proven: false, text: `${place} recorded nothing ${when}.` };
  }

  const recording = await sightings(during);
  const quiet = (): string[] => [...expected.keys()].filter((name) => !recording.has(name));
  // A running host is never quiet for long. An account may be, while its source records others.
  for (const name of subject.kind === "account" ? quiet().slice(0, MOST_SOURCES) : []) {
    for (const at of (await latest(name)).values()) recording.set(name, at);
  }
  if (quiet().length === 0) return proven(recording, ` ${subject.name}`);
  return { proven: false, text: `${listed(quiet())} was not recording ${subject.name} ${when}.` };
}

/** A search that spans the alert is judged on the hour after it, so that yesterday's records prove nothing. */
function windowOf(searched: Searched, alertedAt: number): { from: number; to: number } {
  const timeOr = (written: string | undefined, open: number): number =>
    (written === undefined ? Number.NaN : queryTime(written)) || open;
  const [from, to] = [timeOr(searched.from, -Infinity), timeOr(searched.to, Infinity)];
  if (to <= alertedAt + SKEW) return { from: Math.max(from, to - MEMORY), to };
  if (from >= alertedAt + AFTERMATH) return { from, to: Math.min(to, from + MEMORY) };
  return {
    from: Math.min(Math.max(from, alertedAt - SKEW), alertedAt),
    to: Math.min(to, alertedAt + AFTERMATH),
  };
}

function subjectOf(searched: Searched, { call, claim, alert }: Negative): Subject | undefined {
  const filtered = (pattern: RegExp): string | undefined =>
    searched.where.find(({ field }) => pattern.test(field))?.equals;
  const host = searched.host ?? filtered(/^(?:host(?:\.?name)?|computer)$/i);
  const account = filtered(/^user(?:\.?name)?$/i);
  const ofAlert = extractEntities(alert).flatMap(({ kind, value }): Subject[] => {
    if (kind !== "host" && kind !== "user" && kind !== "email") return [];
    const named = subject(kind === "host" ? "host" : "account", value, false);
    return [{ ...named, isNamed: mentions(`${call.arguments}\n${claim}`, named.name) }];
  });
  const candidates = [
    ...(host ? [subject("host", host, true)] : []),
    ...(account ? [subject("account", account, true)] : []),
    ...ofAlert,
  ];
  const rank = ({ kind, isNamed }: Subject): number => 2 * Number(isNamed) + Number(kind === "host");
  return candidates.sort((a, b) => rank(b) - rank(a))[0];
}

/** Without its domain, which sources write differently. */
function subject(kind: Subject["kind"], written: string, isNamed: boolean): Subject {
  const isAddress = /^[\d.]+$|:/.test(written);
  const short = kind === "host" ? (isAddress ? written : written.split(".")[0]) : written.split("\\").at(-1);
  return { kind, name: clip(short || written, 300), isNamed };
}

function lastRecords({ rows }: Evidence): LastRecords {
  return new Map(
    rows.flatMap(({ record, computed }) =>
      record?.at ? [[record.source, String(computed.last ?? record.at)]] : [],
    ),
  );
}

function second(time: string): string {
  return `${time.slice(0, 19)}Z`;
}

function listed(names: readonly string[]): string {
  return names.slice(0, 3).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
}
