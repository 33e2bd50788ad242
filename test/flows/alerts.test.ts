import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { SAMPLE_SECRET, SAMPLES, writeSampleData } from "../../src/sandbox/samples/index.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { ALERT, scratchFolder, TAR } from "../support/incident.js";
import { MODE, shownText, startProduct } from "../support/product.js";
import {
  callsTools,
  decision,
  evidenceId,
  final,
  finding,
  pause,
  raw,
  review,
  type Call,
} from "../support/scripted-team.js";

const database = useDatabase();

describe(`an alert over ${MODE}`, () => {
  it("is investigated in its thread, and the Journal and Timeline are in the database", async () => {
    const product = await startProduct(database(), MODE);
    const { root, file, conclusion } = await product.concluded();
    const [card, round] = product.slack.thread(root).slice(1);

    expect(card?.metadata).toMatchObject({
      event_type: "casethread_status",
      event_payload: { caseId: file.id, state: "awaiting_approval" },
    });
    expect(round?.metadata).toMatchObject({ event_type: "casethread_round", event_payload: { round: 1 } });
    expect(shownText(round)).toMatch(
      /What started tar\?.*0\.90 Trustworthy.*nightly backup job.*The findings hold/,
    );
    expect(conclusion.metadata?.event_payload).toMatchObject({ version: 1, verdict: "benign" });
    expect(shownText(conclusion)).toMatch(/Cron ran the nightly backup.*What to do.*Details/);
    expect([product.posts(root, "status").length, product.posts(root, "round").length]).toEqual([1, 1]);
    expect(product.slack.files()).toMatchObject([
      { thread_ts: root.ts, content: expect.stringMatching(/Verdict: benign.*02:00:01.*02:00:05/s) },
    ]);
    expect(product.slack.message(root)?.reactions?.map(({ name }) => name)).toEqual(["large_green_circle"]);

    const { db } = database();
    expect(await db.selectFrom("journal_entries").select("text").execute()).toEqual([
      { text: "Start from the process." },
    ]);
    expect(await db.selectFrom("timeline_events").select("is_alert").orderBy("position").execute()).toEqual([
      { is_alert: false },
      { is_alert: true },
    ]);
    expect(await (await fetch(`${product.url}/healthz`)).json()).toEqual({
      ok: true,
      database: true,
      slack: true,
    });
  });

  it("opens one case however often it is delivered, and none outside an alert channel", async () => {
    const product = await startProduct(database(), MODE, { script: null });
    const root = await product.slack.postAlert(ALERT);
    await Promise.all([product.slack.faults.redeliver(root), product.slack.postAlert(ALERT, IDS.private)]);
    await product.until(root, "awaiting_approval");

    expect(await product.store.cases.list({ limit: 9 })).toMatchObject([
      { thread: { ts: root.ts }, mode: "sweep" },
    ]);
    expect(shownText(product.posts(root, "conclusion")[0])).toMatch(/no model was used/i);
  });
});

describe("alerts", () => {
  it("from every sender open a case, or do not, as their fixtures expect", async () => {
    const folder = new URL("../fixtures/alerts/", import.meta.url);
    const fixtures = readdirSync(folder).map((name) =>
      JSON.parse(readFileSync(new URL(name, folder), "utf8")),
    );
    const product = await startProduct(database(), "socket", { script: null });
    for (const { event } of fixtures) await product.slack.deliver(event);
    await product.quiet(["investigate"], 150_000);

    for (const { event, expect: expected } of fixtures) {
      const file = await product.read(event);
      expect({ why: expected.why, state: file?.state }).toEqual({
        why: expected.why,
        state: expected.investigate ? "awaiting_approval" : undefined,
      });
      for (const text of expected.contains) expect(file?.alert.text).toContain(text);
    }
    const ours = product.slack.messages().filter(({ bot_id }) => bot_id === IDS.bot);
    expect(JSON.stringify(ours)).not.toMatch(/<[!@]/);
  }, 180_000);

  it("over 100,000 characters are cut with a notice", async () => {
    const product = await startProduct(database(), "socket", { script: null });
    const { root, file } = await product.concluded(`${ALERT}\n${"x".repeat(120_000)}`);
    expect(file.alert.text).toHaveLength(100_000);
    expect(product.notices(root)[0]).toContain(
      `last ${(ALERT.length + 20_001).toLocaleString("en-US")} were cut`,
    );
  });

  it("carry on after a restart, repeating only the call in flight", async () => {
    const held = pause();
    const product = await startProduct(database(), "socket", { script: { timeline: held.step } });
    const root = await product.slack.postAlert(ALERT);
    await held.reached;
    await product.restart();

    expect((await product.until(root, "awaiting_approval")).modelCalls).toHaveLength(11);
    expect(product.calls).toHaveLength(12);
    expect(product.slack.thread(root).flatMap(({ metadata }) => metadata?.event_type ?? [])).toEqual([
      "casethread_status",
      "casethread_round",
      "casethread_conclusion",
    ]);
  });

  it("are posted once and in order through a rate limit and an unclear failure", async () => {
    const product = await startProduct(database(), "socket");
    product.slack.faults.rateLimit("chat.postMessage");
    product.slack.faults.acceptThenFail("chat.postMessage", { times: 2 });
    const { root } = await product.concluded();
    expect(
      product.slack.thread(root).flatMap(({ metadata }) => metadata?.event_type.slice(11) ?? []),
    ).toEqual(["status", "round", "conclusion"]);
  });

  it("show a person the work that the Critic could not get mended", async () => {
    const packets = [{ expert: "endpoint", issues: ["Wrong window."], assign: "worker", evidenceIds: [] }];
    const product = await startProduct(database(), "socket", {
      script: { review: (call) => review(call, { packets }) },
    });
    const { root } = await product.concluded();
    expect(product.notices(root)).toEqual([
      expect.stringContaining("Needs a person: The Critic could not confirm"),
    ]);

    await product.slack.openHome(IDS.sam);
    expect(shownText(await product.slack.waitFor(() => product.slack.home(IDS.sam)))).toContain(
      "Wrong window.",
    );
  });

  it("say so in the thread when the sweep takes over", async () => {
    const product = await startProduct(database(), "socket", {
      script: { askAll: () => raw({ refusal: "Not this." }) },
    });
    const { root } = await product.concluded();
    expect(product.notices(root)).toEqual([expect.stringMatching(/refused.*The sweep takes over/)]);
  });
});

describe("an escalation", () => {
  it("pings the on-call group and the channel once an hour for the same entities", async () => {
    const script = {
      finalise: (call: Call) =>
        final(call, {}, { verdict: "malicious", summary: "<!channel> <@U0SAM> @here" }),
    };
    const product = await startProduct(database(), "socket", { script, config: { groupMinutes: 0 } });
    const conclusions = [];
    for (const alert of [ALERT, ALERT, ALERT.replace("db-1", "db-2")])
      conclusions.push((await product.concluded(alert)).conclusion);

    const mentions = (message: object) => JSON.stringify(message).match(/S0ONCALL|<[!@](?!subteam)/g) ?? [];
    expect(conclusions.map((message) => [message.subtype, new Set(mentions(message))])).toEqual([
      ["thread_broadcast", new Set(["S0ONCALL"])],
      [undefined, new Set()],
      ["thread_broadcast", new Set(["S0ONCALL"])],
    ]);
  });
});

describe("an exposed credential", () => {
  it("is noticed by the Critic when the Expert misses it, the Director turns to it, and the secret goes nowhere", async () => {
    const sample = SAMPLES.find(({ id }) => id === "exposed-credential")!;
    const { logs } = await writeSampleData(await scratchFolder());
    const marker = (call: Call) => /\[REDACTED:[a-z-]+:[0-9a-f]{8}\]/.exec(call.prompt)?.[0];
    const labelled = (call: Call, name: RegExp) =>
      new RegExp(`${name.source}\\W+([\\w-]+)`, "i").exec(call.prompt.split("# Alert")[1]!)![1]!;

    const product = await startProduct(database(), "socket", {
      env: { CASETHREAD_LOGS: logs.join(",") },
      script: {
        expertTools(call) {
          if (call.expert !== "Endpoint") return raw({ text: "Not my data." });
          if (marker(call) && call.prompt.includes("Where else"))
            return callsTools(["follow_entity", { value: marker(call) }])(call);
          const at = /\d{4}-\d\d-\d\dT[\d:]+Z/.exec(call.prompt.split("# Alert")[1]!)![0];
          return callsTools(["process_tree", { process: labelled(call, /\bpid/), at }])(call);
        },
        expert(call) {
          if (call.expert !== "Endpoint") return { findings: [] };
          if (call.nth > 1)
            return {
              findings: [
                finding("The secret is in a command line.", evidenceId(call, "follow_entity"), marker(call)!),
              ],
            };
          return { findings: [finding("A harmless command ran.", evidenceId(call, "process_tree"), "self")] };
        },
        criticTools: (call) =>
          call.nth > 2
            ? raw({ text: "" })
            : callsTools(["get_tool_result", { evidenceId: evidenceId(call, "process_tree") }])(call),
        review(call) {
          if (call.nth > 1) return review(call);
          const point = finding(
            `An ancestor's command line holds ${marker(call)}.`,
            evidenceId(call, "process_tree"),
            marker(call)!,
          );
          return review(call, { missed: [{ ...point, score: 0.9, reason: "It is in the row." }] });
        },
        decide: (call) => decision(call.nth === 1 && marker(call) ? "trace" : "conclude"),
        askEach: (call) => ({
          journal: [],
          questions: [{ expert: "endpoint", question: `Where else is ${marker(call)}?` }],
          replyOutcomes: [],
        }),
        finalise: (call) =>
          final(call, {}, { otherConcerns: [{ text: "A credential is exposed.", findingIds: ["F2"] }] }),
      },
    });
    const { root, file, conclusion } = await product.concluded(sample.message);

    expect(file.findings).toMatchObject([
      { expert: "endpoint", claim: "A harmless command ran." },
      { expert: "critic", verified: true, citations: [{ basis: "primary" }] },
      { expert: "endpoint", round: 2, verified: true },
    ]);
    expect(file.rounds[1]?.questions[0]?.text).toMatch(/^Where else is \[REDACTED:/);
    expect(conclusion.subtype).toBe("thread_broadcast");

    await product.slack.reply(IDS.maya, root, `is it password=${SAMPLE_SECRET} ?`);
    await product.until(root, ({ replies }) => replies[0]?.read);
    const written = product.slack.calls().map(({ args }) => args);
    const everywhere = JSON.stringify([
      product.calls.map(({ request }) => request.body),
      written,
      product.slack.files(),
    ]);
    expect(everywhere + (await dumpTables(database()))).not.toContain(SAMPLE_SECRET);
    expect(logs.map((path) => readdirOrRead(path)).join()).toContain(SAMPLE_SECRET);
  });

  it("in an alert is gone before the event is stored", async () => {
    const secret = ["hunter", "2", "Xy9!"].join("");
    const product = await startProduct(database(), "http");
    const { file } = await product.concluded(`${ALERT}\nParent: PGPASSWORD=${secret} ${TAR}`);
    expect(file.alert.text).toContain("PGPASSWORD=[REDACTED:");
    expect(JSON.stringify(product.calls) + (await dumpTables(database()))).not.toContain(secret);
  });
});

function readdirOrRead(path: string) {
  return path.endsWith(".jsonl") ? readFileSync(path, "utf8") : "";
}
