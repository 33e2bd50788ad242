import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fingerprintOf, newEntities, subjectOf } from "../../src/alerts/fingerprint.js";
import { readEvent } from "../../src/slack/inbound/events.js";
import { both } from "./both.js";

const US = { teamId: "T1", enterpriseId: null, botId: "BUS", botUserId: "UUS" };
const FIXTURES = new URL("../fixtures/alerts/", import.meta.url);

function textOf(name: string): string {
  const { event } = JSON.parse(readFileSync(new URL(`${name}.json`, FIXTURES), "utf8"));
  const inbound = readEvent(event, US)?.event;
  return inbound && "text" in inbound ? (inbound.text ?? "") : "";
}

const isSame = ([a, b]: [string, string]) => fingerprintOf(a) === fingerprintOf(b);

describe("each sender's alert", () => {
  /** What differs in a repeat, and what makes it another alert. */
  const SENDERS: Record<string, [string[], string[]]> = {
    "alertmanager-firing": [
      ["FIRING:{3|12}"],
      ["bastion-{2|3}", "2.{14|15}", ":{9100|9101}", "{critical|warning}"],
    ],
    "aws-guardduty-nested-blocks": [
      ["fId={3ac41e|77b0d2}", "*\n{6|7}\n", "03:{53|58}"],
      ["{111122223333|111122224444}", "6071{8|9}", "113.{200|201}", "{HIGH|LOW}", "west-{1|2}"],
    ],
    "crowdstrike-defanged": [
      [],
      ["LT-{042|043}", "t.{moreau|morel}", "SHA256: {5|6}", ":{8443|8444}", "inv/{2291|2292}"],
    ],
    "custom-escaped-mention": [["{310|1,204} requests"], ["113.{131|132}", "anomaly-{7|8}"]],
    "datadog-retriggered": [
      ["{18,400|950}", "{5|10} minutes"],
      ["mail-{2|3}", "{t|u}.example.net"],
    ],
    "elastalert-document": [
      ["04:{12|17}:09", "hits: {41|7}"],
      ["100.{23|24}", "{k|j}.lindqvist"],
    ],
    "email-file": [[], ["{archive|drop}@", "113.{58|59}"]],
    "falcosidekick-fields": [
      ["03:{43:58.120394811|44:02.5}"],
      ["user={root|app}", "bash -{i|l}", "node-a{4|5}", "{Warning|Critical}"],
    ],
    "grafana-firing-and-resolved": [
      ["A={9412|8000.5}", "{9.4|8} GB", "FIRING:{1|2}"],
      ["= db-replica-{3|4}", "3Ddb-replica-{3|4}", "113.{77|78}"],
    ],
    "kibana-link-markup": [["{2 alerts|1 alert}"], ["{r|s}.okafor", "id={77|78}", "{2|1}>&1"]],
    "pagerduty-triggered": [["#{4822|4823}", "{Q3A1|Q9ZZ}"], ["{audit|vpc}-trail"]],
    "panther-bot": [[], ["ci-{runner|runner2}", "{High|Critical}"]],
    "panther-webhook": [["{9f31|a0c7}"], ["deploy-{admin|bot}", "{INFO|HIGH}"]],
    "sentry-rich-text": [["{5521|5522}"], ["113.{19|20}", "{shadow|passwd}"]],
    "splunk-result-row": [[], ["WS-{118|119}", "helpdesk{2|3}"]],
    "wazuh-green-low-level": [
      ["Dec {25 03:45:57|26 11:02:00}"],
      ["build-{9|8}", "({014|015})", "Level {3|12}", "{100231|100232}", " {auditd|sshd}"],
    ],
  };

  it.each(Object.entries(SENDERS))("%s repeats, and differs, where it should", (name, [repeats, news]) => {
    const text = textOf(name);
    const changed = (template: string) => text.replaceAll(...both(template));
    expect([...repeats, ...news].filter((template) => changed(template) === text)).toEqual([]);
    expect(repeats.filter((template) => !isSame([text, changed(template)]))).toEqual([]);
    expect(news.filter((template) => isSame([text, changed(template)]))).toEqual([]);
  });

  it("is like no other sender's", () => {
    const texts = readdirSync(FIXTURES).map((name) => textOf(name.replace(".json", "")));
    expect(new Set(texts.map(fingerprintOf)).size).toBe(new Set(texts).size);
  });
});

describe("a repeat", () => {
  it.each([
    "Seen {Mon, 2 Mar 2026 09:00:01 +0000|Tue, 3 Mar 2026 23:10:00 +0100}",
    "Seen {March 2nd, 2026 at 9:05 AM|April 13th, 2026 at 11:50 PM}",
    '203.0.113.9 [{02/Mar/2026:09:00:01|03/Mar/2026:10:00:07} +0000] "GET /admin"',
    '"timestamp": {1772355600123|1772355900456}, "user": "maya"',
    "type=EXECVE msg=audit({1772355600.123:41|1772355900.456:977}): argc=2",
    "Mar 2 {09:00:01 web-01 sshd[411|09:05:00 web-01 sshd[9022}]: Invalid user admin from 203.0.113.9",
    "User: maya, {5|12} failed logins in {4m30s|5m}",
    "Disk at {91|97.5}%, firing for {5m|1h 5m}",
    "maya ran sudo su at {2026-03-02T09:00:01Z|2026-03-02T09:05:00Z}",
    "Value: [ var='A' labels=(host=web-01) value={5|19.5} ]",
    "Alert ID: {0b0e6a52-7c1d-4f7e-9a55-1c2d3e4f5a6b|9d8c7b6a-1111-4222-8333-abcdefabcdef}",
    "Detection ID: ldt:{4f3a9c1b22e04d11:8812|4f3a9c1b22e04d11:9907}",
    "_id: {Xk3_bYwB9-aZ1qLm0pQe|aaB_bYwB9-aZcqLmxpQf}",
    "View: https://grafana.example.com/d/k1?var-host=web-01&from={1772355600000|1772355900000}&to=now",
    "View: https://splunk.example.com/app/search/@go?sid=scheduler__admin__search_at_{1772355600_41|1772355900_77}",
    "View: https://kibana.example.com/app/discover#/?_g=(time:(from:%272026-03-02T{09%3A00|10%3A30}%3A00Z%27",
    "https://datadog.example.com/monitors/771?event_id={7301|7355}&to_ts={1772355600000|1772355900000}",
    "https://sentry.example.com/issues/5521/events/{9f31aa00|0b77c2d1}/?notification_uuid={1a2b3c4d|5e6f7a8b}",
    "src_port={51234|40001} dst_port=443",
    "SRC=10.0.0.1 DST=10.0.0.2 SPT={51234|999} DPT=22",
    "sport {51234|40001} dport 22",
    "*Source Port*\n`{51234|40001}`",
    '"id.orig_p":{51234|40001},"id.resp_p":22',
    '"source.port": {51234|40001}, "sourcePort": "{51234|40001}", "IpPort": "{51234|40001}"',
    '"source": {"ip": "10.0.0.1", "port": {51234|40001}}',
    "(TCP) 10.0.0.1:{51234|1025} -> 203.0.113.9:443",
    "[2001:db8::1]:{51234|40001} → [2001:db8::2]:443",
    "web-01:{51234|40001}->db-1:5432",
    "IP 10.0.0.1.{51234|40001} > 203.0.113.9.443",
    "Deny tcp src outside:203.0.113.9/{51234|40001} dst inside:10.0.0.1/22",
    "client 10.0.0.1#{51234|40001}: refused",
    "Source: 10.0.0.1:{51234|40001}",
    "Source: 10.0.0.1 port {51234|4001}",
    "Blocked src 10.0.0.1 port {51234|4001} dst 10.0.0.2 port 22",
    "Connection from 10.0.0.1 port {51234|4001} to db-1 port 22",
    "10.0.0.1 port {51234|4001} -> 10.0.0.2 port 22",
    "Login from 203.0.113.9:{51234|40001}.",
    "Failed password for root from 203.0.113.9 port {51234|4001} ssh2",
    "Invalid user admin from 2001:db8::1 port {51234|40001}",
    "Connection closed by 203.0.113.9 port {51234|40001} [preauth]",
  ])("is %s", (template) => {
    expect(isSame(both(template))).toBe(true);
  });

  it.each([
    "Login on web-{01|02}",
    "uid {1000|1001} logins",
    "Login by {1001|1002} failed",
    "User: {1001|1002} failed logins",
    "*User*\n{1001|1002} failed logins",
    "Employee: {1001|1002} login denied",
    "Access denied to {1001|1002} session closed",
    "Account: {111122223333|444455556666}",
    "AWS subaccount={1001|1002}",
    "User ID: {1772355600|1772355601}",
    "User: {0:10|0:20}",
    "Host: {12-mar|13-mar}",
    "Published ports: {22:22|23:23}",
    "{0|1} successful logins",
    "Got {401|500} errors",
    "Event ID: {4624|4625}",
    "Risk: {10|95}%",
    "Connection to 203.0.113.9:{4444|5555}",
    "Downloaded from 203.0.113.9:{8080|8081}",
    "Shell to 203.0.113.9 port {44440|44441}",
    "Downloaded a script from 203.0.113.9:{44440|44441}",
    "Login from 203.0.113.9 on port {22022|22023}",
    "Login from 203.0.113.9 to 10.0.0.2 port {22022|22023}",
    "src_port=51234 dst_port={443|4444}",
    "SPT=51234 DPT={22|23}",
    "10.0.0.1:51234 -> 203.0.113.9:{44440|44441}",
    "10.0.0.1:51234 -> 10.0.0.2:{8080|8081} -> 203.0.113.9:443",
    "10.0.0.{1|2}:51234 -> 203.0.113.9:443",
    "10.0.0.0/{24|16} -> 203.0.113.9",
    "fe80::10:{20|21} -> fe80::1",
    "Source: 10.0.0.{1|2}",
    "Remote port: {44440|44441}",
    "Source: 10.0.0.1, port {22|3389}",
    "10.0.0.1 port 51234 -> 10.0.0.2 port {22|23}",
    "transport={6|17}",
    "Ports opened: {22|23}",
    "Key size: {2048|512}",
    "Redirect to {8443|8444} fails",
    "Command: iptables -A INPUT --sport {53|54}",
    "Peer fe80::{10:20|10:21}",
    "Secret pushed in {123456d|654321d}",
    "Value: uid: {1000|1001}, A=5",
    "Alert ID: disk-full-web-{01|02}",
    "Finding ID: aws:iam::{111122223333|444455556666}:root",
    "Command: kill -9 {411|412}",
    "Command: shutdown {02:00|03:00}",
    "Command:\necho start\nping for {5s|9s}",
    "Parent: dd if=/dev/sda count={1|9999}",
    "maya ran `head -c {5|900} MB`",
    "File: /tmp/dump {2026-03-02|2026-03-03}",
    "URL: https://grafana.example.com/alerts/{41|42}",
    "Details: https://files.example.net/get/{41|42}",
    "View: https://kibana.example.com/app/discover#/?q=203.0.113.{9|10}",
    "View: https://grafana.example.com/d/k1?var-host=web-{01|02}",
    "View: https://siem.example.com/search?user={maya|sam}",
    "View: https://siem.example.com/search?user_id={1001|1002}",
    "View: https://siem.example.com/user?id={1001|1002}",
    "View: https://siem.example.com/search?from=203.0.113.{9|10}",
    "View: https://siem.example.com/alerts/web-{01|02}",
    "View: https://siem.example.com/alerts/{WEB01|WEB02}",
    "View: https://siem.example.com/alerts/{db01|db02}",
    "View: https://siem.example.com/employees/{1001|1002}/alerts",
    "View: https://console.example.com/findings/{111122223333|444455556666}",
    "View: https://siem.example.com/sample/{5f2c9a71d03be846|6f2c9a71d03be846}",
    "View: https://203.0.113.{9|10}/alerts/41",
  ])("is not %s", (template) => {
    expect(isSame(both(template))).toBe(false);
  });
});

describe("any alert", () => {
  const int = (min: number, max: number) => fc.integer({ min, max });
  const hex = (length: number) =>
    fc.string({
      unit: fc.constantFrom(..."0123456789abcdef".split("")),
      minLength: length,
      maxLength: length,
    });
  const name = fc
    .tuple(
      fc.constantFrom("web", "db", "mar", "may", "u", "EC2AMAZ"),
      fc.constantFrom("", "-", ".", "_"),
      int(0, 99),
    )
    .map((parts) => parts.join(""));
  const FACTS = {
    user: fc.oneof(name, int(0, 2e9).map(String)),
    host: name,
    account: int(1e11, 1e12 - 1).map(String),
    address: fc.oneof(fc.ipV4(), fc.ipV6()),
    port: int(1, 65_535).map(String),
    command: fc
      .tuple(
        fc.constantFrom("kill", "sleep", "at", "dd count="),
        int(1, 59),
        fc.constantFrom("", "m", ":30", " days"),
      )
      .map(([program, number, unit]) => `${program} ${number}${unit}`),
    hash: hex(64),
    severity: fc.constantFrom("low", "high", "critical", "P1", "P2", "3", "7.5", "8.9"),
  };
  const facts = fc.record(FACTS);
  const noise = fc.record({
    time: int(1.7e9, 1.9e9).map((seconds) => new Date(seconds * 1000)),
    count: int(1, 5e6),
    id: hex(32),
  });
  type Of<A> = A extends fc.Arbitrary<infer T> ? T : never;

  const SHAPES: ((fact: Of<typeof facts>, vary: Of<typeof noise>) => string)[] = [
    (f, { time, count, id }) =>
      `Odd login\nSeverity: ${f.severity}\nTime: ${time.toISOString()}\nUser: ${f.user}\nHost: ${f.host}\n` +
      `Account: ${f.account}\nSource: ${f.address}\nPort: ${f.port}\nSHA256: ${f.hash}\nCommand: ${f.command}\n` +
      `Count: ${count}\nhttps://siem.example.com/alerts/${id}`,
    (f, { time, count, id }) =>
      `[${f.severity}] ${f.user} made ${count.toLocaleString("en-US")} failed attempts on ${f.host} in ${f.account} ` +
      `to ${f.address} port ${f.port} at ${time.toUTCString()}, then \`${f.command}\` (${f.hash}). ` +
      `View (https://siem.example.com/findings?id=${id})`,
    (f, { time, count, id }) => JSON.stringify({ timestamp: time.getTime(), ...f, count, event_id: id }),
    ({ command, ...f }, { time, count }) =>
      `${time.toISOString().slice(11, 23)}: hits=${count} ${Object.entries(f)
        .map((pair) => pair.join("="))
        .join(" ")} cmdline=${command}`,
    (f, { time, count, id }) =>
      `[FIRING:${count}] Odd login\nSource: https://grafana.example.com/alerts/${id}?from=${time.getTime()}&` +
      new URLSearchParams(f).toString(),
  ];
  const shape = fc.constantFrom(...SHAPES);

  it("keeps its fingerprint through other times, counts and link ids", () => {
    const property = fc.property(shape, facts, noise, noise, (write, fact, first, second) => {
      expect([write(fact, first), write(fact, second)]).toSatisfy(isSame);
    });
    fc.assert(property, { seed: 5, numRuns: 500 });
  });

  it.each(Object.keys(FACTS) as (keyof typeof FACTS)[])("gets another with a new %s", (key) => {
    const property = fc.property(shape, facts, FACTS[key], noise, (write, fact, other, vary) => {
      fc.pre(other !== fact[key]);
      expect([write(fact, vary), write({ ...fact, [key]: other }, vary)]).not.toSatisfy(isSame);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });

  // A pattern that took quadratic time would not finish.
  it.each([
    "1",
    "1,",
    "1:",
    "1 ",
    "5m",
    "a",
    "a.",
    "*",
    "`",
    "`a``",
    "\n",
    "User: ",
    "cmd=",
    '"cmd":"a"',
    "(",
    "Value: ",
    "http://siem/",
    "https://siem.example.com/alerts/1?id=1 ",
    "assigned to ",
    "from a.b ",
    "a-",
    "1 MB ",
    "1.1.1.1:1 ",
  ])("is read to its end through 100,000 characters of %j", (unit) => {
    const [a, b] = both(`${unit.repeat(100_000 / unit.length)}\nHost: web-{01|02}`);
    expect(isSame([a, b])).toBe(false);
    expect(subjectOf(`Title\n${a}`)).toBe(subjectOf("Title"));
    expect(newEntities(a, a)).toEqual([]);
  });
});

describe("a resolved notice", () => {
  it.each([
    ["alertmanager-firing", "alertmanager-resolved"],
    ["datadog-retriggered", "datadog-recovered"],
  ])("has the subject of %s, and names nothing new", (alert, notice) => {
    expect(subjectOf(textOf(notice))).toBe(subjectOf(textOf(alert)));
    expect(newEntities(textOf(alert), textOf(notice))).toEqual([]);
  });

  it("has another subject for another host", () => {
    expect(subjectOf("[RESOLVED] Disk full on web-01")).not.toBe(subjectOf("[FIRING:1] Disk full on web-02"));
  });
});

describe("an edit", () => {
  it.each([
    ["Hosts: {web-01|web-01, web-02}", ["web-02"]],
    ["[FIRING:{1|2}] Wipe ({web-01|web-01 web-02} critical)", ["web-02"]],
    ["Login{| from 203.0.113.9}", ["203.0.113.9"]],
    ["Command: sleep {5|6}", ["sleep 6"]],
    ["User: {1001|1002}", ["1002"]],
    ["Host: web-01\nCount: {1|2}", []],
    ["Host: web-01\nStatus: {Triggered|Acknowledged by maya@example.com}", []],
    ["Host: web-01\nAssignee: {nobody|maya@example.com}", []],
  ])("%j names %j", (template, names) => {
    expect(newEntities(...both(template))).toEqual(names);
  });
});
