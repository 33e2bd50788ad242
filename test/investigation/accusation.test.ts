import { expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { reasonsAgainstAccusation } from "../../src/investigation/accusation.js";
import { aCase, aCitation, aFinding } from "../support/case-files.js";

const found = (id: string, claim: string, changes: object = {}) =>
  aFinding({ id, claim, citations: [aCitation({ quote: claim })], ...changes });
const file = aCase({
  alert: toAlert("[High] Memory read\nHost: files-01\nUser: maya"),
  findings: [
    found("F1", "At 2026-03-04T09:11:04Z maya ran procdump.exe -ma lsass.exe on files-01.", {
      opening: true,
    }),
    found("F2", "curl uploaded out.dmp to 203.0.113.7.", { score: 0.5 }),
    found("F3", "Ransomware encrypted the disks.", { verified: false, score: 0 }),
    found("F4", "No ticket covers the change.", { kind: "absence" }),
  ],
});
const fact = (text: string, ...findingIds: string[]) => ({ text, findingIds });
const DUMP = fact("procdump dumped the memory of LSASS.", "F1");
const RANSOM = fact("At 2026-03-04T09:11:04Z maya encrypted files-01 with ransomware.", "F1");

it.each([
  ["no facts", [], /No evidence shows/],
  ["a finding that fell", [fact("Ransomware encrypted the disks.", "F3", "F9")], /No evidence shows/],
  ["an absence alone", [fact("No ticket covers the change.", "F4")], /No evidence shows/],
  ["a real id on an invented sentence", [RANSOM], /does not say/],
  ["an invented program", [fact("procdump read lsass for locker.exe.", "F1")], /does not say/],
  ["an invented address", [fact("procdump sent lsass to 198.51.100.9.", "F1")], /does not say/],
  ["an invented story beside the alerted record", [DUMP, RANSOM], /Half or more/],
])("holds back an attack that rests on %s", (_name, facts, reason) => {
  expect(reasonsAgainstAccusation(facts, file)).toEqual([expect.stringMatching(reason)]);
});

it.each([
  ["the alerted record alone", [DUMP]],
  [
    "a finding that was not reviewed, among weak facts",
    [fact("The dump went to 203.0.113.7.", "[f2]"), RANSOM],
  ],
  ["a fact in another language", [fact("攻撃者はprocdumpでlsassを読み取った。", "F1")]],
])("lets an attack stand on %s", (_name, facts) => {
  expect(reasonsAgainstAccusation(facts, file)).toEqual([]);
});
