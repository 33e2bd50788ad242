import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { readEdit } from "../../src/alerts/edit.js";
import { fingerprintOf } from "../../src/alerts/fingerprint.js";
import { growthOf } from "../../src/alerts/growth.js";
import { placeOf } from "../../src/cases/grouping.js";
import { alertColumns, alertOf } from "../../src/store/alerts.js";
import { both } from "./both.js";

const grown = (before: string, after: string) =>
  growthOf(toAlert(before).quantities, toAlert(after).quantities)?.text;

describe("an alert's quantities", () => {
  it.each([
    ["maya copied 900 GB", 900e9, "byte"],
    ["1.5 GiB left", 1.5 * 2 ** 30, "byte"],
    ["Sent 2,5 MB", 2.5e6, "byte"],
    ["Sent 3 terabytes", 3e12, "byte"],
    ["Saw 12 failures in 5 minutes", 12, "failure"],
    ["18,400 TXT queries", 18_400, "query"],
    ["Blocked 1.5k requests", 1500, "request"],
    ["*Matches*\n7", 7, "match"],
    ["Tunnel open for 1h 30m", 5400, "second"],
    ["Lasted 1 hour and 5 minutes", 3900, "second"],
  ])("are read from %j", (text, value, unit) => {
    expect(toAlert(text).quantities).toMatchObject([{ value, unit }]);
  });

  it.each(["uid 1000 logins", "Risk: 95%", "Command: head -c 900 MB", "Incident 4822 needs a look"])(
    "are not in %j",
    (text) => expect(toAlert(text).quantities).toEqual([]),
  );

  it("are read again from an alert that was stored with fewer", () => {
    const alert = toAlert("Uploaded 2 MB for 5 minutes");
    const { alert_details: stored, ...columns } = alertColumns(alert);
    const { growth: _growth, ...old } = JSON.parse(stored);
    const details = { ...old, quantities: [{ value: 2, unit: "MB" }] };
    expect(alertOf({ ...columns, alert_details: details })).toEqual(alert);
  });
});

describe("growth", () => {
  it.each([
    ["Uploaded {2 MB|900 GB}", "from 2 MB to 900 GB"],
    ["Egress spike {900kb|1.5 GiB} to 203.0.113.9", "from 900kb to 1.5 GiB"],
    ["Transfer {512 B|2 gigabytes}", "from 512 B to 2 gigabytes"],
    ["Uploaded `{2 MB|20 MB}`", "from 2 MB to 20 MB"],
    ["Sent {2,048 bytes|3TB}", "from 2,048 bytes to 3TB"],
    ["bytes_out={2048|900000000000}", "from bytes_out=2048 to bytes_out=900000000000"],
    ['{"sentBytes":{10|5000},"user":"maya"}', "from sentBytes:10 to sentBytes:5000"],
    ["bytes_in=900GB bytes_out={2000|800GB}", "from bytes_out=2000 to 800GB"],
    ["Size (MB): {2|9000}", "from Size (MB): 2 to Size (MB): 9000"],
    ["File size: {2M|9G}", "from size: 2M to size: 9G"],
    ["maya copied {1 file|1,200 files}", "from 1 file to 1,200 files"],
    ["Exported {40|1.2M} customer records", "from 40 customer records to 1.2M customer records"],
    ["*Files deleted*\n{3|4000}", "from Files deleted: 3 to Files deleted: 4000"],
    ["Event count: {3|4000}", "from Event count: 3 to Event count: 4000"],
    ["Failed logins\nCount: {5|5000}", "from Count: 5 to Count: 5000"],
    ['{"title":"Failed logins","count":{300|3000}}', "from count:300 to count:3000"],
    ["Login failed {3|300} times", "from 3 times to 300 times"],
    ["Session lasted {5 minutes|9 hours}", "from 5 minutes to 9 hours"],
    ["Duration: {45s|2h}", "from Duration: 45s to Duration: 2h"],
    ["Duration: {00:05:00|19:00:00}", "from 00:05:00 to 19:00:00"],
    ["Egress at {20 Mbps|9 Gbps}", "from 20 Mbps to 9 Gbps"],
    ["Uploaded _{2 MB|9 GB}_", "from 2 MB to 9 GB"],
    ["upload_mb={20|9000}", "from upload_mb=20 to upload_mb=9000"],
    ["CPU at {4|95}%", "from 4% to 95%"],
    ["Value: A={94|9412}, C=1", "from A=94 to A=9412"],
    ["Sent {1|20} MB and {2|50} files", "from 1 MB to 20 MB, and from 2 files to 50 files"],
  ])("is seen in %j, and shrinking is not", (template, text) => {
    const [small, large] = both(template);
    expect(fingerprintOf(small)).toBe(fingerprintOf(large));
    expect([grown(small, large), grown(large, small)]).toEqual([text, undefined]);
  });

  it.each([
    "Uploaded {2 MB|19.9 MB}",
    "Uploaded {900 MB|1.1 GB}",
    "maya copied {300|1,200} files",
    "[FIRING:{1|200}] Disk wiped",
    "*Count*\n{1|200}",
    "Severity: high Count: {1|200}",
    "alert_count={1|200} occurrences={1|200}",
    "Rule raised {1 alert|200 alerts}, and fired {2|200} times",
    "Firing for {1 minute|3 hours 20 minutes}, last seen {2s|5h} ago",
    "12 failures in {10s|5m}",
    "Alert ID: {7|90210}",
    "src_port={1025|61234}",
    "Connection from 198.51.100.8 (port {51234|40112})",
    "From: 198.51.100.8:{51234|40112}",
    "Time: {1772355600|1772355600123}",
  ])("is not in %j", (template) => {
    const [first, second] = both(template);
    expect(fingerprintOf(first)).toBe(fingerprintOf(second));
    expect(grown(first, second)).toBeUndefined();
  });

  it.each([
    "Log retention changed to {365|1} days",
    "MFA coverage dropped to {99|3}%",
    "Saw {200|90.000} failed logins",
  ])("cannot be judged in %j, which is no repeat", (template) => {
    const [first, second] = both(template);
    expect(fingerprintOf(first)).not.toBe(fingerprintOf(second));
  });

  it("is measured against the case, so that creep adds up", () => {
    const cases: Parameters<typeof placeOf>[1][number][] = [];
    const places = [2, 6, 18, 54, 160, 1, 540].map((size) => {
      const place = placeOf(toAlert(`Uploaded ${size} MB`), cases);
      if ("joins" in place) return place.joins;
      cases.unshift({ id: cases.length + 1, state: "approved", alert: place.alert });
      return place.alert.growth;
    });
    expect(places).toEqual([
      null,
      1,
      1,
      "This is not a repeat of case 1: it has grown from 2 MB to 54 MB.",
      2,
      2,
      "This is not a repeat of case 2: it has grown from 54 MB to 540 MB.",
    ]);
  });
});

describe("an edit", () => {
  it.each([
    ["Uploaded {2 MB|900 GB}", "The alert has grown from 2 MB to 900 GB."],
    ["Odd upload{|\nSent: 900 GB}", "The alert has grown to 900 GB."],
    ["Read 900 GB\nSent {2 MB|800 GB\nLogged 1 kB}", "The alert has grown from 2 MB to 800 GB."],
    [
      "Saw {0 successful logins|1 successful login}",
      "The alert has grown from 0 successful logins to 1 successful login.",
    ],
    ["Malware on {2|300} laptops", "The alert has grown from 2 laptops to 300 laptops."],
    ["maya ran an export of {2 MB|9 GB}", "The alert has grown from 2 MB to 9 GB."],
    ["Odd upload\nSeverity: {low|critical}", "Its sender now rates it critical."],
    ["Odd upload\nSeverity: {critical|high}", undefined],
    ["Uploaded {900 GB|2 MB}", undefined],
    ["Odd upload{|\nDuration: 25m\nConfidence: 90%\nCount: 40}", undefined],
    ["10.0.0.1:{1025|61234} -> 203.0.113.9:443", undefined],
  ])("%j is news: %j", (template, why) => {
    const [before, after] = both(template);
    expect(readEdit(toAlert(before), after).news?.why).toBe(why);
  });

  function editAll(texts: string[]) {
    let alert = toAlert(texts[0]!);
    const said = texts.flatMap((text) => {
      const { news } = readEdit(alert, text);
      alert = news?.alert ?? alert;
      return news?.why ?? [];
    });
    return { alert, said };
  }

  it("is measured against the most that was news, however the numbers swing", () => {
    const pairs = ["1 1", "20 4", "1 8", "20 12", "1 1", "20 12"].map((pair) => pair.split(" "));
    expect(editAll(pairs.map(([files, size]) => `Read ${files} files\nSent ${size} MB`)).said).toEqual([
      "The alert has grown from 1 files to 20 files.",
      "The alert has grown from 1 MB to 12 MB.",
    ]);
  });

  it("keeps every name, and a list that gets longer only once", () => {
    const hosts = ["web-1", "web-2", "web-3", "web-4"];
    const lists = [1, 2, 3, 4].map((size) => hosts.slice(0, size)).concat([["db-1"]]);
    const { alert } = editAll(lists.map((list) => `[FIRING:${list.length}] Wipe (${list.join(" ")})`));
    expect(alert.text.split("\n").slice(2)).toEqual([
      "Added later by the sender:",
      "[FIRING:4] Wipe (web-1 web-2 web-3 web-4)",
      "[FIRING:1] Wipe (db-1)",
    ]);
  });
});
