import { join } from "node:path";
import { expect, it } from "vitest";
import type { PastAlert } from "../../src/domain/past-alert.js";
import type { TimeSettings } from "../../src/formats/types.js";
import { alertsIn } from "../../src/replay/alerts.js";
import { marksIn, reactionMarks, settle, parseVerdict } from "../../src/replay/labels.js";
import { readSheet } from "../../src/replay/rows.js";
import { timeReader } from "../../src/replay/times.js";
import { folderWith } from "../toolsets/call-tool.js";

const AT = Date.parse("2026-03-04T02:00:05Z");

async function sheetOf(content: string | Uint8Array, mayBeText = false) {
  return readSheet(join(folderWith({ file: content }), "file"), mayBeText);
}

const alertsOf = async (content: string, settings: TimeSettings = {}) =>
  alertsIn(await sheetOf(content, true), settings);
const withoutPath = (problems: string[]) => problems.map((text) => text.replace(/\S*file, /g, ""));

it.each([
  ["JSON Lines", '{"text":"Odd login, twice","time":"2026-03-04T02:00:05Z"}\n\n'],
  ["a code fence", '```json\n{"text":"Odd login, twice","at":1772589605}\n```\n'],
  ["an array", '[{"Alert":"Odd login, twice","ts":1772589605}]'],
  ["a list in an object", '{"alerts":[{"message":"Odd login, twice","createdAt":1772589605000}]}'],
  ["CSV under a title", "March;\n\nAlert Text;Time (UTC)\r\nOdd login, twice;04.03.2026 02:00:05\r\n;\r\n"],
  ["a date and a clock", 'Date,Time,Message\n2026-03-04,03:00:05 +01:00,"Odd login, twice"'],
])("reads an alert from %s", async (_form, content) => {
  const { alerts, problems } = await alertsOf(content);
  expect({ alerts, problems }).toMatchObject({
    alerts: [{ at: AT, text: "Odd login, twice" }],
    problems: [],
  });
});

it("makes an alert of a row's columns, and keeps people's later words from it", async () => {
  const { alerts, marks, notes } = await alertsOf(
    "ID,Created,Rule Name,Host,Key made,Updated at,Status,Analyst notes,Disposition\n" +
      "A-1,2026-03-04 03:00:05,Odd login,db-1,2025-01-01 10:00,2026-04-01 09:00,Closed,Only the backup,False Positive",
    { zone: "Europe/Paris" },
  );
  expect(alerts).toMatchObject([
    {
      at: AT,
      id: "A-1",
      text: "Odd login\nTime: 2026-03-04T02:00:05.000Z\nHost: db-1\nKey made: 2025-01-01 10:00",
    },
  ]);
  expect(marks).toMatchObject([{ verdict: "benign" }]);
  expect(notes).toEqual([expect.stringContaining("Disposition, Status, Analyst notes")]);
});

it.each([
  ["Custom field (Verdict),Comment,Comment", "Benign,Asked Sam,Only the backup"],
  ["Classification,ClassificationReason", "BenignPositive,SuspiciousButExpected"],
  ["Tags", "False Positive"],
])("takes the label from %s, and keeps them out of the alert", async (names, cells) => {
  const { alerts, marks } = await alertsOf(
    `Summary,Created,${names}\nOdd login,2026-03-04T02:00:05Z,${cells}`,
  );
  expect([alerts, marks]).toMatchObject([[{ text: "Odd login" }], [{ verdict: "benign" }]]);
});

const LINES = ["Odd login, at 2026-03-04T02:00:05Z", "[HIGH] Key leaked at 2026-03-05T02:00:05Z"];
const PARAGRAPHS = [
  "Odd login\nTime: 2026-03-04T02:00:05Z",
  "Key leaked\nUser: sam\nTime: 2026-03-05T02:00:05Z",
];

it.each([
  ["lines", `${LINES.join("\n")}\n`, LINES],
  ["paragraphs", `${PARAGRAPHS.join("\n\n")}\n`, PARAGRAPHS],
  ["one paragraph", PARAGRAPHS[0]!, PARAGRAPHS.slice(0, 1)],
  ["lines of JSON strings", LINES.map((line) => JSON.stringify(line)).join("\n"), LINES],
  ["a named list of strings", JSON.stringify({ alerts: PARAGRAPHS }), PARAGRAPHS],
])("reads alerts that are only text from %s", async (_form, content, texts) => {
  const { alerts, problems } = await alertsOf(content);
  expect([alerts.map(({ text }) => text), problems]).toEqual([texts, []]);
});

it.each([{}, { bot_id: "B1" }])(
  "takes a message's label and reactions out of it, with %j",
  async (sender) => {
    const judged = { label: "FP", reactions: [{ name: "thumbsup", users: ["U1"] }] };
    const message = { ts: "1772589605.000200", text: "Odd login", ...sender, ...judged };
    expect(await alertsOf(JSON.stringify(message))).toMatchObject({
      alerts: [{ text: "Odd login", reactions: ["+1"] }],
      marks: [{ verdict: "benign" }],
    });
  },
);

it("takes a time from the text, and names each row that it cannot use", async () => {
  const { alerts, problems } = await alertsOf(
    [
      '{"text":"Odd login, at 2026-03-04T02:00:05Z"}',
      '{"text":"Odd login"}',
      '{"text":"Odd login","time":"07/08/2026 10:00"}',
      '{"text":"Odd login","time":"2026-05-04"}',
      '{"text":"Cut sh',
      '{"time":"2026-05-04T02:00:05Z"}',
    ].join("\n"),
    {},
  );
  expect(alerts.map(({ at }) => at)).toEqual([AT]);
  expect(withoutPath(problems)).toEqual([
    "line 5: it is not a JSON object.",
    expect.stringMatching(/^line 2: it has no time/),
    expect.stringMatching(/^line 3: .*--date-order/),
    expect.stringMatching(/^line 4: it has no time of day/),
    expect.stringMatching(/^line 6: it has no text/),
  ]);
});

it("takes only senders' alerts from a Slack export", async () => {
  const bot = { type: "message", bot_id: "B1", ts: "1772589605.000200" };
  const { alerts, notes } = await alertsOf(
    JSON.stringify([
      {
        ...bot,
        attachments: [{ title: "Odd &lt;login&gt;" }],
        reactions: [{ name: "thumbsup::skin-tone-2" }],
      },
      { ...bot, text: "[RESOLVED] Odd login" },
      { ...bot, text: "In a thread", thread_ts: "1772589000.000100" },
      { ...bot, text: "Our own", metadata: { event_type: "casethread_notice" } },
      { type: "message", user: "U1", ts: "1772589700.000100", text: "Lunch?" },
    ]),
  );
  expect(alerts).toMatchObject([{ text: "Odd <login>", ts: bot.ts, reactions: ["+1"] }]);
  expect(notes).toEqual([expect.stringContaining("Left out 4 messages")]);
});

it.each([
  ["False Positive", "benign"],
  ["F.P.", "benign"],
  ["FP - the nightly backup", "benign"],
  ["True positive - benign", "benign"],
  ["not malicious", "benign"],
  ["true_positive", "malicious"],
  ["True Positive - suspicious activity", "malicious"],
  ["not a false positive", undefined],
  ["not benign", undefined],
  ["TP/FP", undefined],
  ["Closed - False Positive", "benign"],
  ["Resolved (true positive)", "malicious"],
  ["Informational, expected activity", "benign"],
  ["Confirmed", "malicious"],
  ["Confirmed attack", "malicious"],
  ["Confirmed false positive", "benign"],
  ["Confirmed - it was the user", undefined],
])("reads the label %s as %s", (text, verdict) => {
  expect(parseVerdict(text)).toBe(verdict);
});

const ALERTS: PastAlert[] = [
  { at: AT, ts: "1772589605.000200", text: "Odd login\nUser: maya", reactions: ["x"] },
  { at: AT + 3_600_000, ts: "1772593205.123456", text: "Odd login\nUser: sam", reactions: ["x", "fire"] },
  { at: AT + 7_200_000, ts: "1772596805.000100", text: "Café key leaked\nFinding: f-20417-abc" },
];

async function labelsOf(content: string | Uint8Array) {
  const sheet = await sheetOf(content);
  const { marks, problems } = marksIn(sheet, ALERTS, await timeReader(sheet.rows, {}));
  const { labels, problems: more } = settle(marks);
  return { labels: ALERTS.map((each) => labels.get(each)), problems: withoutPath([...problems, ...more]) };
}

it.each([
  ["a link", "Link,Verdict\nhttps://corp.slack.com/archives/C1/p1772593205123456,TP"],
  ["a reply's link", "https://corp.slack.com/archives/C1/p1772599999000001?thread_ts=1772593205.123456,TP"],
  ["a ts that a spreadsheet rounded", "Triage log;\n;\nTS;LABEL\n1772593205,12346;tp\n;\n"],
  ["a ts with thousands marks", "ts;label\n1.772.593.205,123456;TP"],
  ["its title and a spreadsheet's serial time", "title,time,label\nOdd login,46085.1250578704,TP"],
  ["its text", 'alert,label\n"odd login\nuser: SAM",malicious'],
  ["its title and time", "Title|Time|Outcome\nOdd login|2026-03-04 03:00|True positive"],
  ["its time alone", "date,time,verdict\n2026-03-04,03:00,TP"],
  ["the end of its link", "ts,label\np1772593205123456,TP"],
  ["its title and user", "Title,User,False positive?\nOdd login,sam,No"],
  ["UTF-16", Buffer.from("\ufeffts\tlabel\r\n1772593205.123456\tTP\r\n", "utf16le")],
])("finds a label's alert by %s", async (_form, content) => {
  expect(await labelsOf(content)).toEqual({ labels: [undefined, "malicious", undefined], problems: [] });
});

it("names each label that is unknown, matches nothing or is contradicted", async () => {
  const { labels, problems } = await labelsOf(
    [
      "Alert,Link,Label",
      "Odd login,,FP",
      ",https://corp.slack.com/archives/C1/p1772593205123456,TP",
      "Odd login,https://corp.slack.com/archives/C1/p1772000000000001,TP",
      "",
      "Café key leaked,,maybe",
      "f-20417-abc,,Suspicious",
      "Café key leaked,,",
    ].join("\n"),
  );
  expect(labels).toEqual(["benign", undefined, "suspicious"]);
  expect(problems).toEqual([
    expect.stringMatching(/^row 4: no alert matches/),
    expect.stringMatching(/^row 6: the label "maybe" is not known/),
    "row 8: it has no label.",
    expect.stringMatching(/contradict.*row 2 says benign; row 3 says malicious/),
  ]);
});

it("does not give a label to an alert that is only like the one named", async () => {
  const { labels, problems } = await labelsOf("title,user,label\nOdd login,lee,FP\nFinding: f-2041,,FP");
  expect(labels).toEqual([undefined, undefined, undefined]);
  expect(problems).toHaveLength(2);
  expect((await labelsOf("time,label\n2026-03-05 03:30,FP")).labels).toEqual(labels);
});

it("refuses a file with no labels", async () => {
  await expect(labelsOf("ts,note\n1772593205.123456,looked at")).rejects.toThrow("No column");
});

it("takes labels from reactions, unless they contradict each other", () => {
  const meanings = new Map([
    ["x", "benign"],
    ["fire", "malicious"],
  ] as const);
  const { labels, problems } = settle(reactionMarks(ALERTS, meanings));
  expect([...labels]).toEqual([[ALERTS[0], "benign"]]);
  expect(problems).toEqual([expect.stringContaining(":x: says benign; :fire: says malicious")]);
});
