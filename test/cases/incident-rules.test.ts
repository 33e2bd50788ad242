import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { batchOf } from "../../src/cases/incidents/refresh.js";
import { isWorse, placementOf, roleOf } from "../../src/cases/incidents/rules.js";
import { alertValues, recordValues, activityTime } from "../../src/cases/incidents/values.js";
import { isSameValue, type Member } from "../../src/domain/incident.js";
import { keyOf, NO_LINKS, type Links } from "../../src/domain/links.js";
import { readCommand } from "../../src/domain/read-command.js";
import type { Verdict } from "../../src/domain/verdict.js";
import { trustedRecord } from "../../src/evidence/outsider-text.js";
import { summaryOf } from "../../src/report/incident.js";
import { summaryMessage } from "../../src/slack/blocks/incident.js";
import { aCase } from "../support/case-files.js";

const HOUR = 3_600_000;
const HASH = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
const valuesOf = (lines: string) => alertValues(toAlert(`Odd activity\n${lines}`));

describe("an alert's values", () => {
  it.each([
    ["User: CORP\\Maya.Lin", "User: maya.lin@corp.example.com", true],
    ["User: arn:aws:sts::111122223333:assumed-role/Admin/maya", "Account: MAYA", true],
    ["Host: DB-7.prod.example.com", "Host: db-7", true],
    ["Host: db-7.prod.example.com", "Host: db-7.test.example.com", false],
    ["User: john@corp.example", "Sender: john@other.example", false],
    ["Source IP: 203.0.113[.]9", "Client: 203.0.113.9", true],
    ["Source IP: 10.4.7.19", "Source IP: 10.4.7.19", true],
    ["Access key: AKIAIOSFODNN7EXAMPLE", "Used AKIAIOSFODNN7EXAMPLE", true],
    [`File: /tmp/x/run\nHash: ${HASH}`, `SHA256: ${HASH.toUpperCase()}`, true],
    ["Command: curl https://evil.example/a", "Domain: evil.example", true],
    ["User: Maya Lin", "User: maya.lin@acme.com", true],
    ["User: maya@acme.local", "User: maya@acme.com", true],
    ["User: maya@eu.acme.com", "User: maya@acme.com", true],
    ["Host: ACME\\LAPTOP", "User: laptop", false],
    ["User: John Smith", "User: John Doe", false],
    ["Accepted password for mlin from 192.0.2.4 port 22", "Malware found (user: mlin)", true],
    ["ACME\\mlin ran it", "User: mlin (uid=1001)", true],
    ['{"user":"ACME\\\\mlin"}', '{"user":{"name":"mlin"}}', true],
    ["A shell ran on host ws-042.acme.local", "Connection from WS-042 to 192.0.2.4", true],
    ["User: ACME\\WS-042$", '{"host":{"name":"ws-042"}}', true],
    ["Host: ACME\\WEB01", "Host: web01:8080", true],
    ["Host: ip-10-2-3-44.ec2.internal", "Source IP: 10.2.3.44", true],
    ["Principal: arn:aws:sts::111122223333:assumed-role/app/i-0abc123d", "Instance: i-0abc123d", true],
    ["DNS query: evil.example", "Domain: evil.example", true],
    ["From a non-corporate IP 192.0.2.4", "IP: 192.0.2.4 (Office 365)", true],
    ["User: arn:aws:sts::111122223333:assumed-role/A/ann@acme.com", "Domain: acme.com", false],
    ["URL: hxxp://192.0.2[.]4/a.sh", "URL: hxxp://192.0.2[.]5/a.sh", false],
  ])("of %j and %j are the same: %s", (a, b, expected) => {
    expect(valuesOf(a).some((one) => valuesOf(b).some((other) => isSameValue(one, other)))).toBe(expected);
  });

  it.each([
    "User: root",
    "User: NT AUTHORITY\\SYSTEM",
    "User: NT AUTHORITY\\NETWORK SERVICE",
    "Group: ACME\\Domain Admins",
    "User: svc_backup",
    "User: ci-deploy",
    "User: arn:aws:sts::111122223333:assumed-role/github-actions/run77",
    "User: ssm-user",
    "User: Local System",
    "User: system:serviceaccount:shop:web",
    "User: arn:aws:sts::111122223333:assumed-role/app/botocore-session-123",
    "Account: acme-prod (111122223333)",
    "Host: undefined",
    "Domain: ACME.LOCAL",
    "User domain: acme.com",
    "Contact: it@acme.com",
    "cc sam@acme.com",
    "Questions? Email secops@acme.com",
    "splunk_server=idx-01",
    "Sensor version: 7.10.18.1",
    "reg save HKLM\\SAM ran",
    "Copied from us-east-1",
    "Office IP: 198.51.100.20",
    "Seen from the office address 198.51.100.20",
    "Source IP: 198.51.100.20 (corporate VPN)",
    "Source IP: 10.0.0.1",
    "DNS server: 10.20.0.17",
    "Destination: 8.8.8.8",
    "Host: bastion-2",
    "Domain: login.microsoftonline.com",
    "See https://sec.corp.example/a/123",
    "On-call: sam@corp.example",
    "User agent: curl 203.0.113.9",
    `Process: C:\\Windows\\System32\\cmd.exe\nHash: ${HASH}`,
    "Seen: a.one@corp.example b.two@corp.example c.three@corp.example d.four@corp.example",
  ])("leave out %j", (lines) => expect(valuesOf(lines)).toEqual([]));

  it.each([
    ["Login failed\nUser: priya\nDomain: acme.com", []],
    ["Sign-in to vpn.acme.com by tom@acme.com", []],
    ["Sign-in by tom@acme.com\nCommand: curl https://evil.example/a", ["evil.example"]],
    ["Fake login page visited\nUser: priya\nDomain: evil.example", ["evil.example"]],
    ["Odd download\nUser: priya\nDomain: evil.example", ["evil.example"]],
  ])("tell the company's domain from a place that was visited in %j", (text, domains) => {
    expect(alertValues(toAlert(text)).flatMap(({ kind, name }) => (kind === "domain" ? name : []))).toEqual(
      domains,
    );
  });

  it("take from a record only what no outsider wrote, and no firewall's own name", () => {
    const facets = { host: "edge-4", address: "203.0.113.9", destination: "10.1.2.30", user: "maya" };
    const record = { source: "fw", at: null, fields: facets, facets, outsider: ["user"] };
    expect(recordValues(trustedRecord(record)).map(keyOf)).toEqual(["address 203.0.113.9"]);
  });

  it("go by its own time only if that is sound", () => {
    const sent = Date.parse("2026-03-04T12:00:00Z");
    const times = ["2026-03-04T02:00:00Z", "2027-01-01T00:00:00Z", "03/04/2026 02:00", "soon"];
    expect(times.map((time) => activityTime(toAlert(`Odd\nTime: ${time}`), sent))).toEqual([
      sent - 10 * HOUR,
      sent,
      sent,
      sent,
    ]);
  });
});

type Parts = Partial<Omit<Member, "links">> & Partial<Links> & { verdict?: Verdict };

/** Its values have been judged rare, unless `rare` says otherwise. */
function member(id: number, lines: string, { verdict, ...parts }: Parts = {}): Member {
  const values = valuesOf(lines);
  return {
    id,
    incidentId: null,
    state: verdict ? "awaiting_approval" : "investigating",
    version: 1,
    mode: "team",
    thread: null,
    needsPerson: null,
    rule: "odd",
    severity: "high",
    last: verdict ? { verdict, escalate: verdict === "malicious", at: new Date(HOUR).toISOString() } : null,
    ...parts,
    links: { ...NO_LINKS, audience: "public", values, rare: values.map(keyOf), ...parts },
  };
}

const [MAYA, SAM, ADDRESS, HOST] = ["User: maya\n", "User: sam\n", "IP: 203.0.113.9\n", "Host: db-7\n"];

function placed(me: Member, cases: Member[], past = {}, names: string[] = []) {
  const { joins, leaves, doubt } = placementOf(me, { cases, past }, [{ names }], 2 * HOUR);
  return { joins: joins.map(({ id }) => id), leaves: leaves.map(({ id }) => id), doubt };
}

describe("linking", () => {
  const first = member(1, ADDRESS);

  it("waits for the logs' word on a value, and then keeps to it", () => {
    const unjudged = { rare: [], at: HOUR };
    expect(placed(member(2, ADDRESS, unjudged), [member(1, ADDRESS, { rare: [] })])).toMatchObject({
      joins: [],
      doubt: { values: [{ name: "203.0.113.9" }], before: 0 },
    });
    expect(placed(member(2, ADDRESS, unjudged), [first])).toMatchObject({ joins: [1], doubt: null });
  });

  it("stops at the window, the audience, a habit, a fact, the logs' word and a split", () => {
    const me = member(2, ADDRESS);
    const results = [
      placed(member(2, ADDRESS, { at: 2 * HOUR + 1 }), [first]),
      placed(member(2, ADDRESS, { audience: "C0PRIVATE" }), [first]),
      placed(me, [first], { "address 203.0.113.9": { days: 3, benign: 0 } }),
      placed(me, [first], {}, ["203.0.113.0/24"]),
      placed(member(2, ADDRESS, { common: ["address 203.0.113.9"] }), [first]),
      placed(me, [member(1, ADDRESS, { apartFrom: [2] })]),
    ];
    expect(results.flatMap(({ joins }) => joins)).toEqual([]);
  });

  it("learns within a day that an account is noisy, but not that an outside address is", () => {
    const joins = (lines: string, key: string, benign: number) =>
      placed(member(2, lines), [member(1, lines)], { [key]: { days: 1, benign } }).joins;
    expect([joins(MAYA, "account maya", 9), joins(MAYA, "account maya", 10)]).toEqual([[1], []]);
    expect(joins(ADDRESS, "address 203.0.113.9", 50)).toEqual([1]);
  });

  it("follows a chain, but not through a benign member of an incident that is not benign", () => {
    const chain = (verdict: Verdict) => [
      member(1, MAYA, { incidentId: 1, verdict: "malicious" }),
      member(2, MAYA + HOST, { incidentId: 1, verdict }),
    ];
    expect(placed(member(3, SAM + HOST), chain("suspicious")).joins).toEqual([1]);
    expect(placed(member(3, SAM + HOST), chain("benign")).joins).toEqual([]);
  });

  it("makes one of two intrusions only on strong ties, and never undoes a split to do so", () => {
    const both = (other: string, parts?: Parts) => [
      member(1, MAYA, { verdict: "malicious" }),
      member(2, other, { verdict: "malicious", ...parts }),
    ];
    expect(placed(member(3, MAYA + ADDRESS), both(ADDRESS))).toMatchObject({ joins: [2, 1] });
    expect(placed(member(3, MAYA + HOST), both(HOST))).toMatchObject({ joins: [1], leaves: [2] });
    expect(placed(member(3, MAYA + SAM), both(SAM))).toMatchObject({ joins: [1], leaves: [2] });
    expect(placed(member(3, MAYA + ADDRESS), both(ADDRESS, { apartFrom: [1] })).joins).toEqual([2]);
  });

  it("closes an incident to a drip after a day", () => {
    const joins = (hours: number) =>
      placed(member(3, ADDRESS, { at: hours * HOUR }), [
        member(1, ADDRESS, { incidentId: 1 }),
        member(2, ADDRESS, { incidentId: 1, at: 23 * HOUR }),
      ]).joins;
    expect([joins(24), joins(24.5)]).toEqual([[1], []]);
  });
});

const three = (...verdicts: Verdict[]) =>
  [1, 2, 3].map((id) => member(id, "", { incidentId: 1, verdict: verdicts[id - 1] }));

it("spares a newcomer its investigation only in an incident that knows its kind and is not benign", () => {
  const me = (parts?: Parts) => member(4, "", { incidentId: 1, ...parts });
  expect([
    roleOf(me(), three("benign", "malicious")),
    roleOf(me(), three()),
    roleOf(me(), three("benign")),
    roleOf(me(), three("malicious").slice(0, 2)),
    roleOf(me({ rule: "other" }), three("malicious")),
    roleOf(me({ severity: "critical" }), three("malicious")),
  ]).toEqual(["follows", "waits", "own", "own", "own", "own"]);
});

it("pings again only for something worse, or once people have overruled the last ping", () => {
  const alarm = { verdict: "suspicious", severity: "high" } as const;
  const pinged = (parts?: Parts) => [member(1, "", { verdict: "suspicious", pinged: [alarm], ...parts })];
  expect([
    isWorse(alarm, pinged()),
    isWorse({ ...alarm, verdict: "malicious" }, pinged()),
    isWorse({ ...alarm, severity: "critical" }, pinged()),
    isWorse(alarm, pinged({ state: "rejected" })),
    isWorse(alarm, pinged({ verdict: "benign" })),
  ]).toEqual([false, true, true, true, true]);
});

it("takes followers in by a few growing batches, and never undoes an approval for one", () => {
  const followers = [4, 5].map((id) => member(id, "", { role: "follows", verdict: "inconclusive" }));
  const batch = (parts?: Parts) => batchOf([member(1, "", { verdict: "malicious", ...parts }), ...followers]);
  const taken = { version: 2, caseIds: [4] };
  expect(batch()).toEqual({ takerId: 1, caseIds: [4, 5], at: 0 });
  expect(batch({ batches: [taken] })).toEqual({ takerId: 1, caseIds: [5], at: 1.25 * HOUR });
  expect(batch({ batches: [taken, taken, taken, taken] })).toBeNull();
  expect(batch({ state: "approved" })).toBeNull();
});

it("sums up 300 hostile members within Slack's limits, naming every version and showing the worst", () => {
  const members = Array.from({ length: 300 }, (_, index) => ({
    ...member(2 * index + 1, "", { verdict: index === 250 ? "malicious" : "inconclusive" }),
    title: "<!channel> é".repeat(40),
    headline: "https://evil.example/".repeat(20),
    events: [
      { at: new Date(index * HOUR).toISOString(), text: "&<>".repeat(200), isAlert: true, inferred: false },
    ],
  }));
  const { text, blocks } = summaryMessage(aCase(), { ...summaryOf({ id: 1, members }), number: 1 });
  const drawn = JSON.stringify(blocks);
  expect(drawn.length).toBeLessThanOrEqual(9000);
  expect(Buffer.byteLength(text)).toBeLessThan(4000);
  expect(drawn + text).not.toMatch(/<!channel>|https:\/\/evil/);
  expect(drawn).toMatch(/Incident 1: malicious, 300 alerts.*Case 501.*version 1 of cases 1, 3, .* 599\./);
});

it.each([
  ["merge 41", "thread", { name: "merge", other: 41, caseId: null }],
  ["merge with case #41", "thread", { name: "merge", other: 41, caseId: null }],
  ["merge 44 into 41", "channel", { name: "merge", other: 41, caseId: 44 }],
  ["merge 41", "channel", { name: "hint" }],
  ["merge", "thread", { name: "hint" }],
  ["split", "thread", { name: "split", caseId: null }],
  ["merge the two timelines", "thread", null],
  ["Merge request 12 pushed to main by ci-3", "channel", null],
] as const)("reads %j in a %s", (text, place, command) => {
  expect({ command: readCommand(text, place) }).toMatchObject({ command });
});
