import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { actOn } from "../../src/cases/acts.js";
import type { Toolset } from "../../src/domain/tools.js";
import { IDS, type MessageRef } from "../../src/sandbox/slack/index.js";
import { csvOf } from "../../src/report/csv.js";
import { searchCases } from "../../src/store/case-search.js";
import { readTotals } from "../../src/store/totals.js";
import { budgetLeft } from "../../src/investigation/budget.js";
import { investigate } from "../../src/investigation/loop.js";
import { useDatabase } from "../support/database.js";
import { addLines, ALERT, CRON_JOB, exec } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import { runCase } from "../support/run-case.js";
import { callsTools, evidenceId, finding, pause, raw, usual, type Call } from "../support/scripted-team.js";

const database = useDatabase();
type Product = Awaited<ReturnType<typeof startProduct>>;

const FORMULA = '=HYPERLINK("http://198.51.100.77")';
const clock = (n: number) => new Date(Date.UTC(2026, 2, 4, 3, 0, n)).toISOString().slice(11, 19);
/** Records that name one address, on four hosts. A search folds those of each host into one row. */
const beacons = (length: number) =>
  Array.from({ length }, (_, n) =>
    exec(clock(n), `app-${n % 4}`, 900, 1, "curl https://198.51.100.77/x", { note: FORMULA }),
  );

const isLookUp = ({ prompt }: Call) => prompt.includes("You answer an on-call engineer's question");
const searching = (call: Call) =>
  isLookUp(call) ? callsTools(["search_logs", { terms: ["198.51.100.77"] }])(call) : usual(call);
const found = (call: Call) =>
  finding(
    "Four hosts fetched from 198.51.100.77.",
    evidenceId(call, "search_logs"),
    "curl https://198.51.100.77/x",
  );

async function answerTo(product: Product, root: MessageRef, text: string) {
  const before = (await product.read(root))!.questions.length;
  await product.slack.reply(IDS.maya, root, text);
  await product.until(root, ({ questions }) => questions[before]?.answer);
  return shownText(product.posts(root, "answer").at(-1));
}

function lastCsv({ slack }: Product): Record<string, string>[] {
  const file = slack.files().findLast(({ name }) => name.endsWith(".csv"));
  return parse(file?.content ?? "", { columns: true });
}

describe(`questions over ${MODE}`, () => {
  it("answers in three calls with every row, or in one from the case, and leaves the approval alone", async () => {
    const plans = [
      { experts: ["endpoint"], text: "Which hosts reached 198.51.100.77?" },
      { text: "The nightly job started tar.", findingIds: ["F2"] },
      { text: "", findingIds: ["F1"], showRows: true },
    ];
    const product = await startProduct(database(), MODE, {
      script: {
        followUp: ({ nth }) => ({ journal: [], action: "question", ...plans[nth - 1] }),
        expertTools: (call) =>
          isLookUp(call)
            ? callsTools(
                ["search_logs", { terms: ["198.51.100.77"] }],
                ["follow_entity", { value: "db-1" }],
              )(call)
            : usual(call),
        lookUp: (call) => ({
          findings: [
            found(call),
            finding("An aside on the nightly job.", evidenceId(call, "follow_entity"), CRON_JOB),
            finding("It ran mimikatz.", evidenceId(call, "search_logs"), "mimikatz.exe"),
          ],
          contradicts: true,
        }),
      },
    });
    await addLines(product.logs.processes, ...beacons(240));
    const { root, conclusion } = await product.concluded();
    await product.slack.react(IDS.maya, conclusion, "white_check_mark");
    const approved = await product.until(root, "approved");
    const calls = product.calls.length;

    product.slack.faults.acceptThenFail("chat.postMessage", {
      when: (args) => JSON.stringify(args).includes("casethread_answer"),
    });
    const answer = await answerTo(product, root, "which hosts did that address touch?");
    expect(product.calls.length - calls).toBe(3);
    expect(answer).toMatch(
      /Four hosts fetched[^]*against the verdict of benign. Say "reopen"[^]*8 of 24\d rows/,
    );
    expect(answer).toMatch(/Left out 1 statement[^]*time \(UTC\) host [^]*03-04 03:00:00 app-0/);
    expect(answer).toMatch(/Searched endpoint logs for 198.51.100\[.\]77, db-1 /);
    expect(answer.split("time (UTC)")[1]).not.toContain("db-1");
    expect(answer).not.toMatch(/mimikatz|cut short/);
    expect(product.posts(root, "answer")).toHaveLength(1);
    const rows = lastCsv(product).filter(({ host }) => host !== "db-1");
    expect(new Set(rows.map(({ time }) => time)).size).toBe(240);
    expect(rows[0]).toMatchObject({ host: "app-0", note: `'${FORMULA}` });

    const { evidence } = (await product.read(root))!;
    expect(await answerTo(product, root, "why benign?")).toContain(CRON_JOB);
    expect(await answerTo(product, root, "show me the rows")).toContain("3 rows, attached");
    expect(lastCsv(product).map(({ command }) => command)).toContain(CRON_JOB);
    expect(product.calls.length - calls).toBe(5);

    const { state, verdict, version, approvals, conclusions, rounds, findings } = approved;
    const file = (await product.read(root))!;
    expect(file).toMatchObject({
      state,
      verdict,
      version,
      approvals,
      conclusions,
      rounds,
      findings,
      evidence,
    });
    expect(file.journal.map(({ text }) => text).join()).toContain("Four hosts fetched");
  });

  it("answers `ask` before the conclusion, and repeats no call after a restart", async () => {
    const review = pause();
    const lookUp = (call: Call) =>
      call.nth === 1 ? raw({ hang: true }) : { findings: [found(call)], contradicts: true };
    const product = await startProduct(database(), MODE, {
      script: { review: review.step, expertTools: searching, lookUp },
    });
    await addLines(product.logs.processes, ...beacons(4));
    const root = await product.slack.postAlert(ALERT);
    await review.reached;
    await product.slack.reply(IDS.maya, root, "ask who reached 198.51.100.77?");
    await product.quiet();
    review.release();
    await product.slack.waitFor(() => product.callsOf("lookUp").length);
    await product.restart();

    const file = await product.until(root, "awaiting_approval");
    expect(file).toMatchObject({ verdict: "benign", version: 1, replies: [], rounds: { length: 1 } });
    expect(product.callsOf("planAnswer")).toHaveLength(1);
    expect(product.callsOf("expertTools").filter(isLookUp)).toHaveLength(1);
    const [answer, ...more] = product.posts(root, "answer");
    expect(more).toEqual([]);
    expect(shownText(answer)).not.toContain("against the verdict");
    expect(Number(answer!.ts)).toBeLessThan(Number(product.posts(root, "conclusion")[0]!.ts));
  });

  it("holds a wayward model to three calls, and goes on with none when it invents, fails or is out of budget", async () => {
    const plans = [
      raw({ text: "not JSON" }),
      { experts: ["endpoint"], text: "Who?" },
      { experts: [], text: "It came from 192.0.2.66." },
      raw({ text: "no" }),
      raw({ text: "no" }),
      { experts: [], text: "Nothing else is known." },
    ];
    const product = await startProduct(database(), MODE, {
      config: { budgets: { questions: 2 } },
      script: { planAnswer: ({ nth }) => plans[nth - 1], expertTools: searching },
    });
    await addLines(product.logs.processes, ...beacons(4));
    const { root } = await product.concluded();
    const calls = product.calls.length;
    const ask = () => answerTo(product, root, "ask who reached 198.51.100.77?");

    expect(await ask()).toMatch(/4 rows, attached[^]*no answer in the 3 calls/);
    expect(product.calls.length - calls).toBe(3);
    const invented = await ask();
    expect(invented).toMatch(/is in 4 records[^]*Left out 1 statement/);
    expect(invented).not.toContain("192.0.2");
    expect(await ask()).toMatch(/is in 4 records[^]*malformed answer/);
    expect(await ask()).toContain("This cites no record.");
    expect(await ask()).toMatch(/is in 4 records[^]*budget of 2 questions is spent/);
    expect(product.calls.length - calls).toBe(7);
  });

  it("with no model follows the values named, in a case that waits or was rejected, for investigators only", async () => {
    const product = await startProduct(database(), MODE, { script: null, cloud: true });
    await addLines(product.logs.processes, ...beacons(1010));
    const { root, conclusion } = await product.concluded();

    expect(await answerTo(product, root, "which hosts did 203.0.113.9 touch?")).toMatch(
      /1 record[^]*Hosts: web-1/,
    );
    expect(await answerTo(product, root, "ask is anything odd?")).toContain("names nothing to search for");
    expect(await answerTo(product, root, "ask show me the rows")).toContain("attached as CSV");
    await product.slack.react(IDS.maya, conclusion, "x");
    await product.until(root, "rejected");
    expect(await answerTo(product, root, "did 192.0.2.200 connect?")).toContain("No record names");
    expect(await answerTo(product, root, "ask 198.51.100.77")).toMatch(
      /1,000 rows[^]*cut short[^]*1,010 matching/,
    );

    await product.slack.reply(IDS.guest, root, "ask 203.0.113.9");
    await product.quiet();
    expect(product.whispers(IDS.guest)).toEqual([expect.stringContaining("guest account")]);
    expect(await product.read(root)).toMatchObject({
      state: "rejected",
      version: 1,
      questions: { length: 5 },
    });
  });

  it("hunts in a thread of its own, with no verdict, signal or place among the cases", async () => {
    const product = await startProduct(database(), MODE, { script: null, cloud: true });
    const { slack } = product;
    expect((await slack.command(IDS.guest, "/investigate ask 203.0.113.9")).text).toContain("guest");
    await slack.command(IDS.maya, "/investigate ask who used 198.51.100.7?");
    const root = await slack.waitFor(() => slack.messages().find(({ text }) => text.includes("Hunt 1")));
    await product.until(root, ({ questions }) => questions[0]?.answer);
    expect(shownText(product.posts(root, "answer")[0])).toMatch(/Users: backup[^]*PutObject/);

    for (const text of ["thanks", "verdict benign fine", "reopen"]) await slack.reply(IDS.maya, root, text);
    expect(await answerTo(product, root, "and web-1")).toContain("curl");
    expect(product.whispers(IDS.maya).filter((text) => text.includes("is a hunt"))).toHaveLength(2);
    const types = slack.thread(root).flatMap(({ metadata }) => metadata?.event_type ?? []);
    expect(types.slice(1)).toEqual(["casethread_answer", "casethread_answer"]);
    expect(slack.message(root)?.reactions ?? []).toEqual([]);

    const mention = await slack.say(IDS.maya, "@casethread ask who used 203.0.113.9?");
    await product.until(mention, ({ questions }) => questions[0]?.answer);
    expect(product.posts(mention, "answer")).toHaveLength(1);
    expect((await slack.command(IDS.maya, "/investigate list")).text).toContain("There are no cases");
    expect(await searchCases(database().db, { limit: 9 })).toEqual([]);
    expect((await readTotals(database().db)).cases).toEqual([]);
  });
});

it("asks and approves by id in a case that has no thread", async () => {
  const { store, caseId, work, read } = await runCase(database(), { script: null });
  const limits = { maxReopens: 3, mayWeighReplies: () => true, webhookKeyPrefix: null, precedentDays: 0 };
  const act = (what: Parameters<typeof actOn>[3], who: object | string = { id: "U1", name: "ana" }) =>
    actOn({ ...store, ...limits, chat: null }, caseId, { identify: async () => who }, what);

  expect(await act({ name: "approve", version: 1 }, "No.")).toEqual({ status: "denied", text: "No." });
  expect(await act({ name: "approve", version: 2 })).toMatchObject({ status: "refused" });
  await act({ name: "ask", text: "203.0.113.9" });
  expect(await act({ name: "approve", version: 1 })).toEqual({
    status: "done",
    text: expect.stringContaining("ana approved version 1"),
  });
  expect(await store.dueWork()).toEqual([{ queue: "investigate", key: String(caseId) }]);
  await work();
  expect(await read()).toMatchObject({ state: "approved", questions: [{ answer: { rowCount: 1 } }] });
});

it.each([
  [{ questionsUsd: 0.3 }, "budget of $0.3 for questions is spent"],
  [{ dailyUsd: 1.5 }, "model budget of $1.5 is spent"],
])(
  "pays for questions apart from the case, within %j, and tells of logs that it could not read",
  async (budgets, why) => {
    // Each call costs $0.12, and the case takes eleven.
    const config = { budgets, models: { prices: { scripted: { input: 1000, output: 1000 } } } };
    const script = {
      expertTools: searching,
      lookUp: (call: Call) => ({ findings: [found(call)], contradicts: false }),
    };
    const lines = [...beacons(1), '{"@timestamp": "2026-03-04T03:'];
    const { store, caseId, work, read, file, investigator } = await runCase(database(), {
      config,
      script,
      lines,
    });
    const asked = { author: { id: "U1", name: "ana" }, text: "198.51.100.77", plan: null, callsUsed: 0 };
    await store.writer.change(caseId, (change) => [1, 2].forEach(() => change.addQuestion(asked)));
    await work();

    const after = await read();
    expect(after.questions.map(({ answer }) => answer)).toMatchObject([
      { mode: "team", rowCount: 1 },
      {
        mode: "sweep",
        rowCount: 1,
        notes: [expect.stringContaining(why), expect.stringContaining("processes")],
      },
    ]);
    expect(budgetLeft(after, investigator.budget)).toEqual(budgetLeft(file, investigator.budget));
  },
);

it("takes a source that is down or fails for a gap, and never for an empty answer", async () => {
  const { store, caseId, read, investigator } = await runCase(database(), { script: null });
  const endpoint = investigator.experts.find(({ name }) => name === "endpoint")!;
  const logs = endpoint.toolsets.find(({ kind }) => kind === "logs")!;
  const ready = await logs.open();
  const run = () => Promise.reject(new Error("No route."));
  const tools = ready.tools.map((tool) => ({ ...tool, prepare: () => ({ run }) }));
  const down: Toolset = {
    ...logs,
    name: "siem",
    open: async () => ({ ...ready, status: "down", summary: "No route." }),
  };
  const failing: Toolset = { ...logs, name: "siem", open: async () => ({ ...ready, tools }) };
  const asked = { author: { id: "U1", name: "ana" }, text: "192.0.2.200", plan: null, callsUsed: 0 };
  for (const toolsets of [[down], [failing], [logs, down], [logs, failing]]) {
    await store.writer.change(caseId, (change) => change.addQuestion(asked));
    const experts = [{ ...endpoint, toolsets }];
    await investigate({ ...investigator, experts }, await store.claim(caseId), new AbortController().signal);
    const { statements, notes } = (await read()).questions.at(-1)!.answer!;
    expect(notes.join()).toMatch(/Could not \w+ siem.*No route/);
    expect(notes.join()).not.toContain("Expert");
    expect(statements).toHaveLength(toolsets.length - 1);
  }
});

it("writes no heading or cell that a spreadsheet would run, however many columns there are", () => {
  const hostile = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\n=1"];
  const wide = Array.from({ length: 300 }, (_, n): [string, string] => [`field${n}`, "x"]);
  const lines: string[][] = parse(
    csvOf([new Map([...hostile.map((text) => [text, text] as const), ...wide])]),
  );
  expect(lines.flat().filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);
  expect(lines[1]?.at(-1)).toContain("field299");
});
