import { describe, expect, it } from "vitest";
import { toAlert } from "../../src/alerts/alert.js";
import { COMMANDS } from "../../src/domain/commands.js";
import { readCommand } from "../../src/domain/read-command.js";
import { isQuestion } from "../../src/domain/reply-kinds.js";
import { valuesIn } from "../../src/sweep/leads.js";

describe("a reply", () => {
  it.each([
    ["stop", { name: "stop" }],
    [" `STOP` ", { name: "stop" }],
    ["please stop.", { name: "stop" }],
    ["status?", { name: "status" }],
    ["reopen", { name: "reopen", text: "" }],
    ["Re-open: check web-1\nand web-2", { name: "reopen", text: "check web-1\nand web-2" }],
    ["verdict Benign - my load test", { name: "verdict", verdict: "benign", text: "my load test" }],
    ["verdict benign: was our pen test", { name: "verdict", text: "was our pen test" }],
    ["verdict benign see https://jira.example/t?id=3", { name: "verdict" }],
    ['vouch I asked "was it you?" and it was', { name: "vouch" }],
    ["verdict benign was our test", { name: "hint", text: expect.stringContaining("colon after benign") }],
    ["verdict malicious - has to be, db-1 is not ours", { name: "hint" }],
    ["verdict benign", { name: "hint" }],
    ["verdict", { name: "hint" }],
    ["verdict bengin our test", { name: "hint", text: expect.stringContaining("Did you mean benign?") }],
    ["verdict false positive, our test", { name: "hint" }],
    ["verdcit benign our test", { name: "hint", text: expect.stringContaining('"verdict benign our test"') }],
    ["stop the investigation now", { name: "stop", caseId: null }],
    ["reopen 3 more hosts did it", { name: "reopen", caseId: null, text: "3 more hosts did it" }],
    ["reopen: is web-1 affected?", { name: "reopen" }],
    ["approve, looks good", { name: "approve", version: null }],
    ["approve?", { name: "hint" }],
    ["approved", { name: "hint" }],
    ["approve, it was the deploy job", { name: "hint" }],
    ["reject: 10.0.0.1 is not ours", { name: "hint" }],
    ["ask 10.0.0.1, who is it?", { name: "ask", caseId: null, text: "10.0.0.1, who is it?" }],
    ["aks who ran it", { name: "hint" }],
    ["ask", { name: "hint" }],
    ["please remember that db-1 is ours", { name: "remember", text: "that db-1 is ours" }],
    ["remeber db-1 is ours", { name: "hint" }],
    ["forget fact #3", { name: "forget", fact: 3 }],
    ["vouch: I called her", { name: "vouch", text: "I called her" }],
    ["vouch", { name: "hint" }],
    ["pre-approve for a month", { name: "preapprove", term: "for a month" }],
    ["merge 41, same address", { name: "hint" }],
    ["split from incident 41", { name: "hint" }],
  ])("%j is a command", (text, command) => {
    expect(readCommand(text, "thread")).toMatchObject(command);
  });

  it.each([
    "stop looking at the proxy",
    "status of db-2?",
    "reopened tickets too",
    "verdict seems wrong to me",
    "verdict benign? I doubt it",
    "Verdict benign is wrong, that address is a Tor exit",
    "Verdict: benign - are you sure?",
    "don't stop",
    "stop, look at the proxy instead",
    "Reopen is not needed here",
    "reopen, no need",
    "reopen?",
    "reopen shouldnt be needed",
    "ask the user whether it was them",
    "ack",
    "as root?",
    "list hosts",
    "help me understand this",
    "show me the rows",
    "remember to check staging",
    "remember the outage on db-1?",
    "forget the proxy",
    "facts first",
    "member of admins did it",
    "touch /etc/passwd ran too",
  ])("%j steers", (text) => expect(readCommand(text, "thread")).toBeNull());

  it.each([
    ["which hosts did it touch", true],
    ["can you show me the rows", true],
    ["did web-1 run it too?", true],
    ["what else did web-1 do", true],
    ["did web-1 run it too", true],
    ["what did we see from 10.0.0.1?", true],
    ["hey, can I see the rows?", true],
    ["10.0.0.1 touched which hosts?", true],
    ["has anyone else used it? thanks", true],
    ["isn't 10.0.0.1 our VPN?", false],
    ["can you check web-1?", false],
    ["did not run on web-1", false],
    ["that job is disabled. Any idea?", false],
    ["what about web-1?", false],
    ["did you check staging?", false],
    ["backups run at four", false],
  ])("%j is a question: %s", (text, expected) => expect(isQuestion(text)).toBe(expected));

  it.each([
    ["what did maya.chen do today?", ["maya.chen"]],
    ["who ran mimikatz?", ["mimikatz"]],
    ["maya", ["maya"]],
    ["did cron start it on db-1?", ["db-1"]],
    ["did anyone else sign in?", []],
    ["why?", []],
  ])("%j asks about %j", (text, values) => expect(valuesIn(text)).toEqual(values));
});

describe("text in a channel", () => {
  it.each([
    ["list all", { name: "list" }],
    ["help stop", { name: "help" }],
    ["remember 41 is fine", { name: "remember", text: "41 is fine" }],
    ["facts about VPN", { name: "facts", word: "vpn" }],
    ["forget the VPN fact", { name: "hint" }],
    ["vouch 41 I called her", { name: "vouch", caseId: 41, text: "I called her" }],
    ["stop3", { name: "stop", caseId: 3 }],
    ["hey, approve 71 :+1:", { name: "approve", caseId: 71 }],
    ["--help", { name: "help" }],
    ["hello!", { name: "help" }],
    ["case 3 stop", { name: "stop", caseId: 3 }],
    ["hand over", { name: "handover" }],
    ["incident 41", { name: "status", caseId: 41 }],
    ["take incident 41", { name: "take", caseId: 41 }],
    ["71", { name: "status", caseId: 71 }],
    ["stop case #3 please", { name: "stop", caseId: 3 }],
    ["approve 71 v2", { name: "approve", caseId: 71, version: 2 }],
    ["verdict 7 benign our test", { name: "verdict", caseId: 7, text: "our test" }],
    ["reopen 7", { name: "reopen", caseId: 7, text: "" }],
    ["ask 3 hosts or more?", { name: "ask", caseId: null }],
    ["ask case 3 who ran it?", { name: "ask", caseId: 3, text: "who ran it?" }],
  ])("%j is a command", (text, command) => expect(readCommand(text, "channel")).toMatchObject(command));

  it.each([
    "stop",
    "stop all",
    "approve v2",
    "stop 3 it was a test",
    "reject 71: 10.0.0.1 is not ours",
    "reject 71 the IP 1.2.3.4 is not ours",
    "Reject 500 connections from 203.0.113.9",
    "take 71 since db-1 is mine",
    "stop case 3 since db-1 is a test host",
    "verdict 3 benign was our test",
    "cancel 3",
    "stop 3?",
    "approve 71 and 72",
    "verdict benign our test",
    "revoke",
    "approve incident 41",
    "handover last 8 hours",
    "list page 2",
  ])("%j gets a hint", (text) => expect(readCommand(text, "channel")?.name).toBe("hint"));

  it.each([
    "list of odd logins",
    "lost laptop",
    "Ransomware incident 41",
    "500 errors",
    "status 500 from a & b",
    "Stop service on db-1",
    "help desk reset a password",
    "Rejected 500 connections from 203.0.113.9",
    "Verdict: malicious\nFile: x.exe",
    "stop.exe ran",
    "Approved sign-in from Lagos",
  ])("%j is an alert", (text) => expect(readCommand(text, "channel")).toBeNull());

  it.each(COMMANDS)("gets a hint for any two letters of $name swapped", ({ name, onCase }) => {
    for (let at = 1; at < name.length; at++) {
      const slip = name.slice(0, at - 1) + name[at] + name[at - 1] + name.slice(at + 1);
      if (slip === name) continue;
      expect(readCommand(`${slip}${onCase ? " 3" : ""}`, "channel")).toMatchObject({
        name: "hint",
        text: expect.stringContaining(`"/investigate ${name}`),
      });
    }
  });
});

describe("an alert", () => {
  it.each([
    ["[High] Root login", "high"],
    ["[FIRING:3] Burst (bastion-2 critical)", "critical"],
    ["*High severity detection on LT-042*", "high"],
    ["Finding\n*Severity*\nHIGH", "high"],
    ["Shell opened\npriority: Warning", "medium"],
    ["Service stopped\nRule ID: 100231 _(Level 3)_", "low"],
    ["Rootkit\nRule ID: 510 _(Level 12)_", "high"],
    ['{"title": "Key used", "severity": 8.0}', "high"],
    ["High CPU use on db-1", "unknown"],
    ["SEV1 Ransomware on fs-2", "critical"],
    ["[Low] Odd login\nSeverity: critical", "critical"],
    ["Login to a non-critical system\nSeverity: Low", "low"],
    ["Odd login\nSeverity: :red_circle: Very High", "high"],
    ["Odd login\nRisk level: Low\nalertSeverity=high", "high"],
    ["Odd login\nSeverity: pending: high load", "unknown"],
    ['{"title": "Key used", "severity": 8}', "high"],
  ])("%j has the severity %s", (text, severity) => {
    expect(toAlert(text).severity).toBe(severity);
  });

  it("takes its title from the first line that says something", () => {
    expect(toAlert("\n@here\n*:rotating_light: Key used from 2001:db8:a::1*\nMore").title).toBe(
      "Key used from 2001:db8:a::1",
    );
  });

  it("is never cut inside a character", () => {
    expect(toAlert(`${"x".repeat(99_999)}😀`)).toMatchObject({ cut: 2, text: "x".repeat(99_999) });
  });
});
