import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { instantsOf } from "../../src/domain/time/stamp.js";

const NEAR = Date.UTC(2026, 0, 2);

function read(text: string) {
  const { times, timeGap } = toAlert(text);
  const instants = times[0] ? instantsOf(times[0], NEAR) : [];
  return { at: instants.map((at) => new Date(at).toISOString()).sort(), timeGap };
}

describe("an alert's time", () => {
  it.each([
    ["2026-03-04T05:06:07.250Z", "2026-03-04T05:06:07.250Z"],
    ["2026-03-04 05:06:07 +0200", "2026-03-04T03:06:07.000Z"],
    ["March 4, 2026 at 5:06 PM EST", "2026-03-04T22:06:00.000Z"],
    ["[04/Mar/2026:05:06:07 -0100]", "2026-03-04T06:06:07.000Z"],
    ["25/03/2026 05:06", "2026-03-25T05:06:00.000Z"],
    ["Dec 31 23:59:01", "2025-12-31T23:59:01.000Z"],
    ["msg=audit(1772600767.250:9)", "2026-03-04T05:06:07.250Z"],
    ["Since 2026-01-01 00:00\nTime: 2026-03-04 05:06", "2026-03-04T05:06:00.000Z"],
    ["Date: 2026-03-04", "2026-03-04T00:00:00.000Z"],
  ])("is read from %j", (text, expected) => {
    expect(read(text)).toEqual({ at: [expected], timeGap: null });
  });

  const NOON = { at: ["2026-03-02T12:00:00.000Z"], timeGap: null };

  it.each([
    "02.03.2026 12:00:00 UTC",
    "2.3.2026, 13:00 CET",
    "02.03.26 12:00",
    "02.03.2026 um 12.00 Uhr",
    "2026.03.02 12:00",
    "2026/3/2 12:00",
    "2026年3月2日 21:00 JST",
    "20260302T120000Z",
    "2026-03-02 14:00:00 EET",
    "2026-03-02 14:00 (UTC+2)",
    "2026-03-02 12:00:00 +0000 UTC",
    "2026-03-02 17:30 Asia/Kolkata",
    "2026-03-02T13:00:00+01:00[Europe/Berlin]",
    "Mon Mar 02 2026 13:00:00 GMT+0100 (Central European Standard Time)",
    "Mon Mar  2 12:00:00 UTC 2026",
    "Monday, 2nd of March 2026 at 12h00",
    "2 Mar 12:00",
    "02-Mar-26 12:00",
    "Mar 2, 2026 @ 12:00:00.000",
    "March 2, 2026 at 7am EST",
    "Mar 2, 2026, 4:00\u202fAM\u00a0PST",
    "12:00 UTC on 2 March 2026",
    "*2026-03-02* _12:00_",
  ])("is read from %j, in a field or in prose", (time) => {
    expect(read(`Odd login\nTime: ${time}\nHost: web-1`)).toEqual(NOON);
    expect(read(`Odd login at ${time} on web-1`)).toEqual(NOON);
  });

  it.each([
    "Date: 02.03.2026\nTime: 12:00:00",
    "*Time*\n12:00 UTC\n*Date*\n2026-03-02",
    "date=2026-03-02 time=12:00:00 user=maya",
    "time=Mar 2 12:00:00 user=maya",
    '{"eventTime": 1772452800000}',
    "Timestamp: 1772452800",
    "Timestamp: 20260302120000",
    "Last seen: just now\nTime: 2026-03-02 12:00",
    "Password set 03/04/2025 10:00\nTime: 2026-03-02 12:00",
  ])("is read from the fields %j", (text) => {
    expect(read(text)).toEqual(NOON);
  });

  it("says when the year or the zone is missing", () => {
    expect(toAlert("Apr  9 18:42:22").times).toMatchObject([{ year: undefined, offsets: [] }]);
  });

  it.each([
    [
      "02/03/2026 12:00 UTC",
      ["2026-02-03T12:00:00.000Z", "2026-03-02T12:00:00.000Z"],
      "day first or month first",
    ],
    ["2026-03-02 12:00 CST", ["2026-03-02T04:00:00.000Z", "2026-03-02T18:00:00.000Z"], "several meanings"],
  ])("has each reading of %j, and a gap", (time, at, why) => {
    expect(read(`Time: ${time}`)).toEqual({ at, timeGap: expect.stringMatching(`"${time}".*${why}`) });
  });

  it.each([
    ["Time: yesterday evening", "yesterday evening"],
    ["Time: 2 mai 2026 12:00", "2 mai 2026 12:00"],
    ["Time: 2026-03-04 25:00", "2026-03-04 25:00"],
    ["Login 30.02.2026 12:00", "30.02.2026 12:00"],
    ["Login at 10:20:30", "10:20:30"],
    ["Login on 2026-03-04", "2026-03-04"],
    ["03:43:58.120: Shell opened", "03:43:58"],
  ])("is a gap in %j", (text, written) => {
    expect(read(text)).toEqual({
      at: [],
      timeGap: expect.stringContaining(`"${written}" could not be read`),
    });
  });

  it("is a gap even if another time in the text can be read", () => {
    expect(read("When: last night\nAccount created 2025-01-15 10:00").timeGap).toContain('"last night"');
  });

  it.each([
    "Response time: slow\nExpiry date: 2026-06-01",
    "Time: N/A",
    "ping time=0.25 ms",
    "Agent 1.2.24 on 00:11:22:33:44:55, ports 22:22",
    "Policy version 2012-10-17 in /backups/2026-03-02/",
    "Backup 2026-03-02 12.50 GB",
  ])("is neither found nor missed in %j", (text) => {
    expect(read(text)).toEqual({ at: [], timeGap: null });
  });

  it.each(["1 ", "1:", "1.", "Mar ", "Time: x\n", "2026-03-02 "])(
    "is found after 99,000 characters of %j",
    (unit) => {
      const { times } = toAlert(`${unit.repeat(99_000 / unit.length)}\nat 2 March 2026 12:00`);
      expect(times[0]?.text).toBe("2 March 2026 12:00");
    },
  );
});
