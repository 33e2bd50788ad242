import fc from "fast-check";
import { expect, it } from "vitest";
import { fitAxis, layAxis, markersAt } from "../../src/web/page/case/time-axis.js";
import { duration } from "../../src/web/page/format.js";

const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];
const labels = (times: number[], width: number) =>
  markersAt(layAxis(times, width).positions).map(({ label }) => label);

it.each([330, 860])("tells apart events a second apart beside one a month before, at %i px", (width) => {
  const times = [0, 30 * DAY, 30 * DAY + SECOND, 30 * DAY + 2 * SECOND, 30 * DAY + 4 * SECOND];
  expect(layAxis(times, width).cuts).toMatchObject([{ before: 1, ms: 30 * DAY }]);
  expect(labels(times, width)).toEqual(["1", "2", "3", "4", "5"]);
});

it("cuts nothing from events that are spread evenly, however far apart", () => {
  for (const step of [SECOND, 30 * DAY]) {
    const { cuts, positions } = layAxis([0, step, 2 * step, 4 * step], 844);
    expect({ cuts, positions: positions.map(Math.round) }).toEqual({
      cuts: [],
      positions: [22, 222, 422, 822],
    });
  }
});

it("cuts out each silence between several bursts", () => {
  const times = [0, DAY, 2 * DAY].flatMap((start) => [start, start + MINUTE, start + 2 * MINUTE]);
  expect(layAxis(times, 860).cuts.map(({ before }) => before)).toEqual([3, 6]);
});

it("outgrows a phone only when its events would run together there", () => {
  const burst = [0, 1, 2, 3, 4, 5].map((n) => 60 * DAY + n * SECOND);
  expect(fitAxis([0, ...burst], 330).width).toBe(330);
  const { width, positions } = fitAxis([0, 30 * DAY, ...burst, 61 * DAY], 330);
  expect(width).toBeGreaterThan(330);
  expect(markersAt(positions)).toHaveLength(9);
});

it("centres a single moment, under one marker", () => {
  expect(layAxis([5, 5, 5], 300).positions).toEqual([150, 150, 150]);
  expect(labels([5, 5, 5], 300)).toEqual(["1–3"]);
});

it("keeps any events in order and on the axis, under markers that do not overlap", () => {
  const step = fc.tuple(fc.nat(9), fc.nat(9)).map(([digit, power]) => digit * 10 ** power);
  const steps = fc.array(step, { minLength: 1, maxLength: 40 });
  const property = fc.property(steps, fc.integer({ min: 240, max: 1200 }), (gaps, width) => {
    const times = gaps.map((_, index) => gaps.slice(0, index + 1).reduce((sum, gap) => sum + gap));
    const { positions } = layAxis(times, width);
    expect([0, ...positions, width]).toEqual([0, ...positions, width].toSorted((a, b) => a - b));

    const markers = markersAt(positions);
    const edges = markers.flatMap(({ x, width: size }) => [x - size / 2, x + size / 2]);
    expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    expect(markers.reduce((sum, { first, last }) => sum + last - first + 1, 0)).toBe(times.length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("says a length of time in at most two units", () => {
  const lengths = [40, 999.7, 1540, 59_700, 152_000, 3_601_000, 30 * DAY + 250 * MINUTE];
  expect(lengths.map(duration)).toEqual(["40 ms", "1 s", "1.5 s", "1 min", "2 min 32 s", "1 h", "30 d 4 h"]);
});
