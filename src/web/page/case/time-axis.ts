// Places events on a time axis. Logs mix seconds with months, so long silences are cut out of it.

const CUT_WIDTH = 76;
/** The least room for each stretch between cuts. */
const LEAST_STRETCH = 44;
/** A silence is cut if it is this many times longer than the usual step between the remaining events... */
const UNUSUAL = 20;
/** ...and would take up this share of the axis. */
const LARGE_SHARE = 0.35;
const SHORTEST_CUT_MS = 60_000;
const MARKER_SPACING = 3;

const ROOMY_WIDTH = 860;

export interface Axis {
  width: number;
  /** Where each event is. Time runs at one scale everywhere but in the cuts. */
  positions: number[];
  /** Each comes just before the event at `before`. */
  cuts: { before: number; x: number; width: number; ms: number }[];
}

/** An axis for this much room, or a wider one to scroll if that would tell many more events apart. */
export function fitAxis(times: readonly number[], room: number): Axis {
  const fitted = layAxis(times, room);
  const roomy = layAxis(times, Math.max(room, ROOMY_WIDTH));
  return markersAt(roomy.positions).length >= 2 * markersAt(fitted.positions).length ? roomy : fitted;
}

/** `times` are in order. Positions run from 0 to `width`. */
export function layAxis(times: readonly number[], width: number): Axis {
  const steps = times.map((time, index) => time - (times[index - 1] ?? time));
  const mostCuts = Math.floor((width - LEAST_STRETCH) / (CUT_WIDTH + LEAST_STRETCH));
  const cutBefore = silences(steps, mostCuts);
  const shownMs = steps.reduce((sum, ms, index) => sum + (cutBefore.has(index) ? 0 : ms), 0);

  // Every stretch has a margin at each end, so that one with a single event still has room.
  const room = width - cutBefore.size * CUT_WIDTH;
  const margin = (shownMs > 0 ? Math.min(LEAST_STRETCH, room) : room / (cutBefore.size + 1)) / 2;
  const scale = shownMs > 0 ? (room - 2 * margin * (cutBefore.size + 1)) / shownMs : 0;

  const axis: Axis = { width, positions: [], cuts: [] };
  let x = margin;
  for (const [index, ms] of steps.entries()) {
    if (cutBefore.has(index)) axis.cuts.push({ before: index, x: x + margin, width: CUT_WIDTH, ms });
    x += cutBefore.has(index) ? CUT_WIDTH + 2 * margin : ms * scale;
    axis.positions.push(x);
  }
  return axis;
}

/** The longest steps, down to the last one that dwarfs those that are left. */
function silences(steps: readonly number[], most: number): Set<number> {
  const longestFirst = [...steps.entries()].filter(([, ms]) => ms > 0).sort((a, b) => b[1] - a[1]);
  const last = longestFirst.slice(0, Math.max(0, most)).findLastIndex(([, ms], rank) => {
    const rest = longestFirst.slice(rank + 1).map(([, other]) => other);
    const usual = rest[Math.floor(rest.length / 2)] ?? Infinity;
    const total = rest.reduce((sum, other) => sum + other, ms);
    return ms >= SHORTEST_CUT_MS && ms >= UNUSUAL * usual && ms >= LARGE_SHARE * total;
  });
  return new Set(longestFirst.slice(0, last + 1).map(([index]) => index));
}

/** Stands for the events from `first` to `last`. */
export interface Marker {
  first: number;
  last: number;
  label: string;
  x: number;
  width: number;
}

/** One numbered marker for each event, or for each run of events too close to tell apart. */
export function markersAt(positions: readonly number[]): Marker[] {
  function marker(first: number, last: number): Marker {
    const label = first === last ? `${first + 1}` : `${first + 1}–${last + 1}`;
    const x = ((positions[first] ?? 0) + (positions[last] ?? 0)) / 2;
    return { first, last, label, x, width: first === last ? 22 : 12 + 6.4 * label.length };
  }
  const overlap = (a: Marker, b: Marker): boolean => b.x - a.x < (a.width + b.width) / 2 + MARKER_SPACING;

  const markers: Marker[] = [];
  for (const index of positions.keys()) {
    let next = marker(index, index);
    for (let before = markers.at(-1); before && overlap(before, next); before = markers.at(-1)) {
      next = marker(before.first, index);
      markers.pop();
    }
    markers.push(next);
  }
  return markers;
}
