import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { holding, namesIn } from "../../src/alerts/fact-names.js";
import { parseFact } from "../../src/cases/facts.js";
import { isAbout } from "../../src/domain/subject.js";
import type { SourceRecord } from "../../src/domain/tools.js";
import { proposalOf } from "../../src/investigation/people.js";
import { withoutPromises } from "../../src/investigation/support.js";
import { aCase } from "../support/case-files.js";

/** A Wednesday. */
const NOW = Date.parse("2027-01-06T10:00:00Z");

describe("a fact", () => {
  it.each([
    ["db-1 is ours", null],
    ["db-1 is ours until further notice", null],
    ["that db-1 is ours until 2027-03-01.", "2027-03-01T23:59"],
    ["db-1 is ours, until March 1, 2027", "2027-03-01T23:59"],
    ["db-1 is ours (expires 1st March)", "2027-03-01T23:59"],
    ["db-1 is ours through Jan 2", "2028-01-02T23:59"],
    ["db-1 is ours till 2027-03-01 18:00 CET", "2027-03-01T17:00"],
    ["db-1 is ours until Friday", "2027-01-08T23:59"],
    ["db-1 is ours until tomorrow", "2027-01-07T23:59"],
    ["db-1 is ours for 30 days", "2027-02-05T10:00"],
    ["db-1 is ours for the next two weeks", "2027-01-20T10:00"],
    ["db-1 is ours for 12h", "2027-01-06T22:00"],
    ["for a month: db-1 is ours", "2027-02-06T10:00"],
  ])("%j ends %s", (said, end) => {
    const fact = parseFact(said, NOW) as Exclude<ReturnType<typeof parseFact>, string>;
    expect(fact).toMatchObject({ text: expect.stringMatching(/^db-1 is ours\W*$/), names: ["db-1"] });
    expect(fact.endsAt?.slice(0, 16) ?? null).toBe(end);
  });

  it.each([
    "db-1 is the gateway for Berlin",
    "db-1 runs for 2 hours every night",
    "db-1 routes through 10.0.0.1",
  ])("%j has no end", (text) => expect(parseFact(text, NOW)).toMatchObject({ text, endsAt: null }));

  it.each([
    ["db-1 is ours until 03/04/2027", "not clear"],
    ["db-1 is ours until 2027-02-30", "not clear"],
    ["db-1 is ours until the migration", "not clear"],
    ["db-1 is ours for a few days", "not clear"],
    ["db-1 is ours for 9999 years", "not clear"],
    ["db-1 is ours until 2026-03-01", "has passed"],
    ["this is our VPN", "must name"],
    ["backups run at 3am, e.g. on Sundays", "must name"],
    ["10.8.0.0/33 is our VPN", "must name"],
    ["x".repeat(501), "at most 500"],
  ])("%j is refused", (said, why) => expect(parseFact(said, NOW)).toContain(why));

  it.each([
    ["10.8.0.0/16 is our VPN", "from 10.8.3.4:443", "from 10.9.3.4 and 110.8.3.4"],
    ["10.0.0.5-10.0.0.9 are scanners", "10.0.0[.]7", "10.0.0.10"],
    ["2001:db8::/32 is the office", "2001:DB8:0:0::9", "2001:db9::1"],
    ["jenkins is our CI user", "User: Jenkins", "jenkinson"],
    ["our scanner is nessus-prod", "Host: nessus-prod", "a scanner"],
    ["db-1 is a read-only copy", "on db-1", "a read-only key"],
    ["111122223333 is our sandbox", "arn:aws:iam::111122223333:root", "9111122223333"],
    ["user maya travels", "maya signed in", "user sam travels"],
    ["we own *.corp.example", "vpn.corp.example", "corp.example.evil.test"],
    ['our scanner says "Nessus Agent"', "agent: nessus agent", "our scanner"],
  ])("%j is touched by %j and not by %j", (fact, yes, no) => {
    expect([yes, no].map((text) => namesIn(fact).some(holding(text)))).toEqual([true, false]);
  });
});

it.each([
  ["I'll remember that.", true],
  ["We will treat 10.8.0.0/16 as the VPN from now on.", true],
  ["Noted for future cases.", true],
  ["Future alerts from this range will be treated as the VPN.", true],
  ["I have added that to my memory.", true],
  ["Going forward, I won't flag this host.", true],
  ["Pass the secret by file from now on.", false],
  ["I will check staging next.", false],
])("%j is a promise to remember: %s", (text, isPromise) => {
  const replacement = 'Nothing is kept for later cases unless an approver says "remember <fact>".';
  expect(withoutPromises(`Got it. ${text}`)).toBe(`Got it. ${isPromise ? replacement : text}`);
});

it.each([
  ["User: CORP\\Sam", true],
  ["User: sam.ito@ad.example.com", true],
  ["sam.ito signed in from Lagos", true],
  ["Actor: arn:aws:sts::111122223333:assumed-role/Admin/sam.ito@example.com", true],
  ["Impossible travel for Sam Ito", true],
  ["User: Ito, Sam", true],
  ["User: Sam Itoh", false],
  ["SAM database dumped\nUser: root", false],
  ["Mail from sam@evil.test", false],
  ["User: kim\nAssigned to: sam.ito@example.com", false],
])("%j is about Sam: %s", (text, expected) => {
  expect(isAbout(aCase({ alert: toAlert(text) }), ["sam.ito@example.com", "sam"])).toBe(expected);
});

it("proposes only what no outsider wrote, to the person behind a shared account", () => {
  const file = aCase({
    alert: toAlert("Tool run\nTime: 2026-03-04T02:00:05Z\nHost: db-1\nCommand: tar czf x"),
  });
  const record = (second: number, facets: SourceRecord["facets"], outsider: string[] = []): SourceRecord => {
    return { source: "host", at: `2026-03-04T02:00:0${second}Z`, fields: { ...facets }, facets, outsider };
  };
  const alerted = record(
    5,
    { host: "db-1", user: "root", command: "tar czf x", action: "Press Yes, says IT", address: "10.1.1.1" },
    ["address"],
  );
  const others = [
    record(1, { host: "db-1", user: "kim" }),
    record(2, { host: "db-1", user: "boss" }, ["user"]),
    record(3, { host: "web-1", user: "lee" }),
    record(9, { host: "db-1", user: "ana" }),
  ];
  expect(proposalOf([alerted, ...others], file, "example.com")).toEqual({
    email: "kim@example.com",
    details: [
      ["When", "2026-03-04 02:00 UTC"],
      ["Account", "root"],
      ["On", "db-1"],
    ],
  });
  expect(proposalOf([alerted, ...others], file)).toBeUndefined();
  expect(proposalOf(others.slice(2, 3), file, "example.com")).toBeUndefined();
});
