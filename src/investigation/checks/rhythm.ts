// Whether a source's records cover a window, going by how often it usually records.
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../domain/time/stamp.js";
import { unique } from "../../domain/text.js";
import { activityIn, MEMORY, type Activity, type Count, type Stretch } from "./activity.js";
import type { Recorder } from "./recorders.js";
import type { Search } from "./searcher.js";
import { AFTERMATH, type Sought } from "./sought.js";

/** Any source may pause for a third of the window, within these bounds. */
const PAUSE = { least: 5 * MINUTE_MS, most: 20 * MINUTE_MS };
/** A silence of this many average gaps is unusual. At `OUTAGE`, no other source can make up for it. */
const UNUSUAL = 4;
const OUTAGE = 12;
/** Fewer records than this, or all within one moment, have no rhythm. */
const FEWEST = 3;
const MOMENT = 2 * MINUTE_MS;
const NIGHT = 16 * HOUR_MS;
/** How far past the window to look for a sign that the logs go on. */
const BEYOND = 12 * HOUR_MS;
/** A source that dwindles to this share of its last minutes' records has ended. */
const STRAGGLERS = 0.1;
/** A steady source never records this many times as much in one stretch as in the next. */
const UNEVEN = 1.5;
const PARTS = 3;
const EARLIER_PARTS = 4;

export interface Cover {
  recorder: Recorder;
  /** `quiet` neither proves an absence nor stands in the way of another source's proof. */
  state: "covers" | "quiet" | "silent";
  /** What it does not cover. */
  silence?: Stretch;
  /** Where the logs end, if that is well inside the window. */
  logsEnd?: number;
  /** Where its records begin, if that is well inside the window. */
  begins?: number;
}

/** The calls are the same for every source with the same selection, so each is made once. */
export async function coverOf(
  search: Search,
  recorder: Recorder,
  { window, ends }: Sought,
  alertedAt: number,
  now: number,
): Promise<Cover> {
  const { lately, host } = recorder;
  const length = window.to - window.from;
  const pause = Math.max(PAUSE.least, Math.min(PAUSE.most, length / 3));
  // Only a record from this moment on shows that the source lasted into what matters.
  const anchor = alertedAt > window.from && alertedAt < window.to - MINUTE_MS ? alertedAt : window.from;
  const hasLasted = lately.to >= anchor;
  const gap = usualGap(lately);

  const parts =
    lately.to < window.from ? [lately] : await partsOf(search, recorder, cutsIn(window, alertedAt));
  const silences = silencesBetween(parts);
  let end = Math.min(window.to, now);
  if (end - lately.to > pause) {
    const everything = await activityIn(search, {}, { from: window.from, to: window.to + BEYOND });
    const logsEnd = Math.max(hasLasted ? lately.to : anchor + AFTERMATH, ...everything.map(({ to }) => to));
    end = Math.min(end, logsEnd);
  }
  silences.push({ from: lately.to, to: Math.max(end, anchor) });

  for (const silence of silences) {
    const inside = silence.to - Math.max(silence.from, window.from);
    const isUnbroken = !hasLasted && silence.from === lately.to;
    const isNearAlert = silence.to > alertedAt && silence.from < alertedAt + AFTERMATH;
    const allowed = length > NIGHT && !isNearAlert ? Math.max(NIGHT, length / 2) : pause;
    if (inside <= allowed && !isUnbroken) continue;

    const lasted = silence.to - silence.from;
    if (gap !== undefined && lasted <= UNUSUAL * gap) continue;
    if (hasLasted && silence.from === lately.to && (await allEndAt(search, lately.to, pause, window))) {
      end = lately.to;
      continue;
    }
    if (gap === undefined) {
      // A host may appear just now and then in a source that was running long before.
      const isOccasional = host === undefined || lately.from - recorder.began > pause;
      return { recorder, silence, state: isOccasional ? "quiet" : "silent" };
    }
    const isLull = lasted <= OUTAGE * gap && (silence.from < lately.to || !isNearAlert);
    if (await isHabit(search, recorder, silence, { mayRest: host === undefined || !isUnbroken, isLull }))
      continue;
    return { recorder, silence, state: lasted > OUTAGE * gap && inside > pause ? "silent" : "quiet" };
  }

  const isLate = lately.from > anchor + pause && anchor === alertedAt;
  if (isLate) return { recorder, state: "quiet", silence: { from: window.from, to: lately.from } };
  if (lately.count === 1 && ends === 2 && length > PAUSE.most) return { recorder, state: "quiet" };
  return {
    recorder,
    state: "covers",
    ...(window.to - end > MINUTE_MS && { logsEnd: end }),
    ...(lately.from - window.from > pause && { begins: lately.from }),
  };
}

/** It recorded in the last week, and has been silent for far longer than it usually is, even at night or on this day. */
export async function hasStopped(search: Count, lately: Activity, now: number): Promise<boolean> {
  const [gap, lasted] = [usualGap(lately), now - lately.to];
  if (gap === undefined || lasted <= Math.max(OUTAGE * gap, HOUR_MS) || lasted > MEMORY) return false;
  const recorder = { selection: { source: lately.source }, lately, began: lately.from };
  const weekAgo = [lately.to - MEMORY + lasted / 4, now - MEMORY - lasted / 4];
  if (lately.from < lately.to - MEMORY && (await partsOf(search, recorder, weekAgo)).length === 0)
    return false;
  return !(await isHabit(search, recorder, { from: lately.to, to: now }, { mayRest: true, isLull: false }));
}

function usualGap({ from, to, count }: Activity): number | undefined {
  return count >= FEWEST && to - from >= MOMENT ? (to - from) / (count - 1) : undefined;
}

/** An export may trail off in a few records, such as the ends of sessions that began in it. */
async function allEndAt(search: Search, end: number, pause: number, window: Stretch): Promise<boolean> {
  const before = await activityIn(search, {}, { from: end - pause, to: end + MOMENT });
  const after = await activityIn(search, {}, { from: end + MOMENT, to: window.to + BEYOND });
  const isStraggler = ({ source, count }: Activity): boolean =>
    count <= STRAGGLERS * (before.find((each) => each.source === source)?.count ?? 0);
  return after.every(isStraggler);
}

/** The week before, and the window in parts. A long one is cut finer after the alert. */
function cutsIn({ from, to }: Stretch, alertedAt: number): number[] {
  const finer = to - from > 2 * AFTERMATH ? evenCuts(alertedAt, alertedAt + AFTERMATH, 2) : [];
  const inside = [...evenCuts(from, to, PARTS), ...finer.filter((cut) => cut > from && cut < to)];
  return unique([from - MEMORY, ...inside]).sort((a, b) => a - b);
}

function evenCuts(from: number, to: number, parts: number): number[] {
  return Array.from({ length: parts + 1 }, (_, nth) => Math.round(from + ((to - from) * nth) / parts));
}

/** Its activity between each cut and the next, where it has any. */
async function partsOf(search: Count, { selection, lately }: Recorder, cuts: number[]): Promise<Activity[]> {
  const parts: Activity[] = [];
  for (const [nth, to] of cuts.entries()) {
    const from = cuts[nth - 1];
    if (from === undefined || to < lately.from || from > lately.to) continue;
    const found = await activityIn(search, selection, { from, to });
    parts.push(...found.filter(({ source }) => source === lately.source));
  }
  return parts;
}

function silencesBetween(parts: readonly Activity[]): Stretch[] {
  return parts.flatMap(({ from: to }, nth) => {
    const from = parts[nth - 1]?.to;
    return from === undefined ? [] : [{ from, to }];
  });
}

/**
 * It records in bursts, with such silences between them, or went quiet at this time of the day before too. A lull,
 * which is short and has ended or is far from the alert, is unusual only for a source with a steady beat.
 */
async function isHabit(
  search: Count,
  recorder: Recorder,
  { from, to }: Stretch,
  { mayRest, isLull }: { mayRest: boolean; isLull: boolean },
): Promise<boolean> {
  const lasted = to - from;
  if (lasted > MEMORY / 2) return false;
  const before = await partsOf(
    search,
    recorder,
    evenCuts(from - EARLIER_PARTS * lasted, from, EARLIER_PARTS),
  );
  if (silencesBetween(before).some((silence) => silence.to - silence.from > lasted / 2)) return true;
  const counts = before.map(({ count }) => count);
  if (isLull && Math.max(...counts) > UNEVEN * Math.min(...counts) + 1) return true;
  if (!mayRest || lasted >= DAY_MS) return false;
  const [yesterday] = await partsOf(search, recorder, [
    from - DAY_MS - 2 * HOUR_MS,
    to - DAY_MS - lasted / 4,
  ]);
  return yesterday !== undefined && yesterday.to + DAY_MS < from + lasted / 2;
}
