import { describe, expect, it } from "vitest";
import { readCommandText } from "../../../src/slack/inbound/command-text.js";

const LINK = "https://example.slack.com/archives/C12/p1772355600000100";
const message = { channel: "C12", ts: "1772355600.000100" };

describe("the text after /investigate", () => {
  it.each([
    ["  ", { kind: "form" }],
    ["Help", { kind: "command", text: "Help", command: { name: "help", caseId: null } }],
    [
      "status case #41",
      { kind: "command", text: "status case #41", command: { name: "status", caseId: 41 } },
    ],
    ["list of odd logins", { kind: "text", text: "list of odd logins" }],
    ["status 500 from a &amp; b", { kind: "text", text: "status 500 from a & b" }],
    ["<https://example.test/archives/x>", { kind: "text", text: "https://example.test/archives/x" }],
    [LINK, { kind: "link", message, note: "" }],
    [
      `<${LINK}?thread_ts=1.000001&amp;cid=C12> is it <@U1|ana>?`,
      { kind: "link", message, note: "is it @ana?" },
    ],
    [`why did <${LINK}|this one> fire`, { kind: "link", message, note: "why did fire" }],
  ])("reads %j", (text, request) => {
    expect(readCommandText(text)).toEqual(request);
  });
});
