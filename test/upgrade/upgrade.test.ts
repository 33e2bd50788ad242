// What commit 4607b5c, the first release, left behind must work in every later build.
//
// That build made fixture/, from the sample incident, the scripted team and the Slack stand-in. Its database was dumped
// while model calls, a post and an event were held, as after a crash. Prompts were then removed as retention does, and
// the schema that pg-boss keeps for itself was emptied. data.json and keys.json are what that build gave in this test,
// less the keys inside prompts, tool arguments and log records.
// The fixture is never regenerated or edited: if this test fails, mend the product or add a migration.
import { createHmac } from "node:crypto";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { loadSettings } from "../../src/cli/config/settings.js";
import { createClosers } from "../../src/cli/wiring/closers.js";
import { startServer } from "../../src/cli/wiring/server.js";
import type { CaseFile } from "../../src/domain/case.js";
import { silentLogger } from "../../src/domain/logger.js";
import { IDS, startSlackStandIn, type Message } from "../../src/sandbox/slack/index.js";
import { startReceiver } from "../support/receiver.js";
import { callsTools, startScriptedTeam, usual, type Call } from "../support/scripted-team.js";
import { expectTotalsToMatchTables } from "../support/totals.js";
import { restoreInstallation, type Installation } from "./installation.js";
import { expectReleasedData, expectReleasedKeys, fixturePath, readFixture, valuesIn } from "./released.js";

const CASES = {
  /** Approved. Its checks are a precedent, and are due to run again. */
  precedent: 1,
  /** The same, but a record that fails one of its checks has come in since. */
  disproved: 2,
  /** It has a repeat. */
  awaiting: 3,
  rejected: 4,
  stopped: 5,
  /** A person set its verdict. Its webhook is unsent too. */
  ruled: 6,
  fromApi: 7,
  /** The Expert's tool loop is stored, and its findings are not. */
  midRound: 8,
  /** Cut during the challenge. */
  drafted: 9,
  /** Cut during finalise, with a reply that came after the draft. */
  unreadReply: 10,
  /** Sam's `verdict` reply is still in the inbox. */
  pendingEvent: 11,
  pendingWebhook: 12,
  /** Slack took its round, but never said so. Its conclusion and report wait behind that. */
  unsent: 13,
};
const TOKEN = "a-token-for-the-upgrade-test";
const ALERT = readFixture("cases/backup/alert.txt").trim();

let installation: Installation;
beforeAll(async () => void (installation = await restoreInstallation()));
afterAll(() => installation.close());

const exported = (id: number) => installation.json("export", String(id));

/** Starts today's server on the released database and Slack workspace. */
async function serve() {
  const slack = await startSlackStandIn({ stateFile: installation.stateFile, ackTimeoutMs: 20_000 });
  onTestFinished(() => slack.close());
  const messagesAtStart = slack.messages();
  const receiver = await startReceiver();
  const team = await startScriptedTeam({
    expertTools: (call) =>
      call.prompt.includes("Host: db-3")
        ? callsTools(["process_tree", { process: "4102", host: "db-3" }])(call)
        : usual(call),
  });
  const env = {
    ...installation.env,
    ...receiver.env,
    ...team.env,
    PORT: "0",
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    CASETHREAD_ALERT_CHANNELS: "alerts",
    CASETHREAD_ON_CALL: IDS.onCall,
    CASETHREAD_API_TOKEN: TOKEN,
  };
  const settings = await loadSettings({ folder: installation.folder, env });
  const closers = createClosers();
  onTestFinished(() => closers.closeAll());
  const url = await startServer({ settings, logger: silentLogger, closers }, installation.database, {
    sandbox: false,
    onFatal: (error) => expect.unreachable(String(error)),
  });

  const request = (path: string, body?: object) =>
    fetch(`${url}${path}`, {
      headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  const api = async (path: string, body?: object) => JSON.parse(await (await request(path, body)).text());

  /** Waits until the case passes the test, and has no post left to send. */
  async function until(id: number, test: (file: CaseFile) => unknown): Promise<CaseFile> {
    const isSettled = (file: CaseFile & { posts: { state: string }[] }) =>
      Boolean(test(file)) && file.posts.every(({ state }) => state === "sent");
    await expect.poll(() => exported(id), { interval: 250 }).toSatisfy(isSettled);
    return exported(id);
  }

  const posts = ({ thread }: CaseFile, type: string) =>
    slack.thread(thread!).filter(({ metadata }) => metadata?.event_type === `casethread_${type}`);
  const callsAbout = ({ alert }: CaseFile) => team.calls.filter(({ prompt }) => prompt.includes(alert.title));
  const webhooksOf = (id: number) => receiver.received.filter(({ body }) => JSON.parse(body).caseId === id);

  return { slack, messagesAtStart, env, request, api, until, posts, callsAbout, webhooksOf };
}

type Server = Awaited<ReturnType<typeof serve>>;

const isAwaiting = ({ state }: CaseFile) => state === "awaiting_approval";
const tasksOf = (calls: Call[]) => calls.map(({ task }) => task);

async function finishesInvestigations({ until, posts, callsAbout }: Server) {
  const midRound = await until(CASES.midRound, isAwaiting);
  expect(tasksOf(callsAbout(midRound))[0]).toBe("expert");
  expect(tasksOf(callsAbout(midRound))).not.toContain("askAll");
  expect(tasksOf(callsAbout(midRound))).not.toContain("expertTools");
  expect(midRound.evidence.filter(({ tool }) => tool === "process_tree")).toHaveLength(1);

  const drafted = await until(CASES.drafted, isAwaiting);
  expect(tasksOf(callsAbout(drafted))).toEqual(["challenge", "finalise"]);

  const replied = await until(CASES.unreadReply, isAwaiting);
  const directors = callsAbout(replied).filter(({ task }) => ["decide", "draft", "finalise"].includes(task));
  expect(directors.at(-1)?.prompt).toContain("that job was disabled last week");
  expect(directors.map(({ prompt }) => prompt).join()).toMatch(/R1 \(new\): maya/);
  expect(tasksOf(callsAbout(replied))).not.toContain("askAll");
  expect(replied.replies).toMatchObject([
    { read: true, outcome: { text: "That was checked, and changes nothing." } },
  ]);

  for (const file of [midRound, drafted, replied]) {
    const entries = file.journal.map(({ text }) => text);
    expect(entries).toContain("Start from the process.");
    expect(entries).toEqual([...new Set(entries)]);
    expect(file).toMatchObject({ mode: "team", verdict: "benign", conclusions: [{ version: 1 }] });
    expect(posts(file, "status")).toHaveLength(1);
    expect(posts(file, "round")).toHaveLength(file.rounds.length);
    expect(posts(file, "conclusion")).toHaveLength(1);
  }
}

async function sendsWhatWasWaiting({ slack, env, until, posts, callsAbout, webhooksOf }: Server) {
  const unsent = await until(CASES.unsent, isAwaiting);
  for (const type of ["status", "round", "conclusion"]) expect(posts(unsent, type), type).toHaveLength(1);
  expect(slack.thread(unsent.thread!).filter(({ files }) => files)).toHaveLength(1);
  expect(callsAbout(unsent)).toEqual([]);

  const ruled = await until(CASES.pendingEvent, ({ verdict }) => verdict === "suspicious");
  expect(ruled.conclusions).toHaveLength(2);

  const [{ headers, body }] = await slack.waitFor(() => {
    const [first] = webhooksOf(CASES.pendingWebhook);
    return first && ([first] as const);
  });
  expectReleasedData("pending webhook", { key: headers["idempotency-key"], body: JSON.parse(body) });
  const signed = `${String(headers["x-casethread-timestamp"])}.${body}`;
  const signature = createHmac("sha256", env.CASETHREAD_WEBHOOK_SECRET).update(signed).digest("hex");
  expect(headers["x-casethread-signature"]).toBe(`v1=${signature}`);
}

async function runsRechecks({ slack, until, callsAbout, webhooksOf }: Server) {
  const rechecked = ({ checkRuns }: CaseFile) =>
    checkRuns.filter(({ occasion }) => occasion === "recheck").map(({ outcome }) => outcome);

  const held = await until(CASES.precedent, (file) => rechecked(file).length > 0);
  expect(rechecked(held)).toEqual(["held", "held"]);
  expect(held).toMatchObject({ state: "approved", rechecks: [{ state: "done" }, { state: "waiting" }] });
  expect(callsAbout(held)).toEqual([]);

  const disproved = await until(CASES.disproved, isAwaiting);
  expect(rechecked(disproved)).toEqual(["held", "failed"]);
  expect(disproved.version).toBe(2);
  const { body } = await slack.waitFor(() => webhooksOf(CASES.disproved)[0]);
  expect(JSON.parse(body).type).toBe("case.retracted");
  expectReleasedKeys("case.retracted webhook", JSON.parse(body));
}

async function takesNewWork({ slack, api, until, posts, webhooksOf }: Server) {
  const awaiting = await until(CASES.awaiting, isAwaiting);
  await slack.postAlert(awaiting.alert.text);
  await until(CASES.awaiting, ({ repeats }) => Array.isArray(repeats) && repeats.length === 2);

  await slack.react(IDS.maya, posts(awaiting, "conclusion")[0]!, "white_check_mark");
  await until(CASES.awaiting, ({ state }) => state === "approved");
  const { body } = await slack.waitFor(() => webhooksOf(CASES.awaiting)[0]);
  expectReleasedKeys("case.approved webhook", JSON.parse(body));

  await slack.postAlert(ALERT.replace("02:00:05", "05:00:05").replace("db-1", "db-2"));
  const id = CASES.unsent + 1;
  await slack.waitFor(async () => (await api("/api/cases?limit=1")).cases[0].id === id);
  const next = await until(id, isAwaiting);
  expect(next).toMatchObject({ verdict: "benign", precedent: { caseId: CASES.precedent } });
  expect(next.modelCalls.filter(({ role }) => role === "endpoint")).toEqual([]);
  expectReleasedKeys("export of a new case", next);
  expectReleasedKeys("report of a new case", await api(`/api/cases/${id}`));
  const metadata = slack.thread(next.thread!).flatMap((message) => message.metadata ?? []);
  expectReleasedKeys(
    "Slack metadata",
    metadata.map(({ event_type, event_payload }) => ({ [event_type]: event_payload })),
  );
}

/** A stream stays open, so this reads as far as the event that says where the case stands. */
async function eventsUntilState(response: Response) {
  let text = "";
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (/"type":"state".*\n\n/.test(text)) break;
  }
  return [...text.matchAll(/^data: (.*)\n/gm)].map(([, data]) => JSON.parse(data!));
}

async function answersOnItsRoutes({ request, api }: Server) {
  for (const id of [CASES.rejected, CASES.stopped, CASES.ruled, CASES.fromApi]) {
    expectReleasedData(`show ${id}`, await api(`/api/cases/${id}`));
    expectReleasedData(`case ${id} in the API's list`, await api(`/api/cases?limit=1&cursor=${id + 1}`));
  }
  const again = { alert: (await exported(CASES.fromApi)).alert.text, idempotencyKey: "finding-8841" };
  expectReleasedData("POST with a used key", await api("/api/cases", again));
  expectReleasedData("healthz", await api("/healthz"));
  expectReleasedKeys("an API error", await api("/api/cases/999"));

  const events = await eventsUntilState(await request(`/api/cases/${CASES.precedent}/events`));
  expectReleasedKeys(
    "events",
    events.map((event) => ({ [event.type]: event })),
  );

  const samples = (await (await request("/metrics")).text()).matchAll(/^(casethread_\w+)(.*)/gm);
  const labelsIn = (text: string) => [...text.matchAll(/(\w+)="/g)].map(([, label]) => ({ [label!]: true }));
  expectReleasedKeys(
    "metrics",
    [...samples].map(([, name, rest]) => ({ [name!]: labelsIn(rest!) })),
  );
}

describe("the released database", () => {
  it("gives the same data, and its open work is carried on", async () => {
    expectReleasedData("list", await installation.json("list", "--json"));
    expectReleasedData("precedents", await installation.json("precedents", "--json"));
    for (const id of Object.values(CASES))
      expectReleasedData(`show ${id}`, await installation.json("show", String(id), "--json"));
    for (const id of [CASES.precedent, CASES.awaiting, CASES.ruled, CASES.unreadReply, CASES.unsent]) {
      const audit = await exported(id);
      // The migration starts a new turn where a reply is unread, so that the Director is asked with it in view.
      const turn = id === CASES.unreadReply ? audit.turn - 1 : audit.turn;
      expectReleasedData(`export ${id}`, { ...audit, turn, exportedAt: "now" });
    }
    await expectTotalsToMatchTables(installation.database);

    const server = await serve();
    const stored: Message[] = JSON.parse(readFixture("slack.json")).messages;
    expect(server.messagesAtStart).toMatchObject(stored);

    await finishesInvestigations(server);
    await sendsWhatWasWaiting(server);
    await runsRechecks(server);
    await takesNewWork(server);
    await answersOnItsRoutes(server);

    // What was finished is not done again.
    for (const id of [CASES.rejected, CASES.stopped, CASES.ruled]) {
      const file: CaseFile = await exported(id);
      const before = stored.filter(({ ts, thread_ts }) => (thread_ts ?? ts) === file.thread?.ts);
      expect(server.slack.thread(file.thread!)).toHaveLength(before.length);
      expect(server.callsAbout(file)).toEqual([]);
    }
    const sent = Object.values(CASES).flatMap((id) => server.webhooksOf(id).map(() => id));
    expect(sent).toEqual([
      CASES.disproved,
      CASES.awaiting,
      CASES.ruled,
      CASES.pendingEvent,
      CASES.pendingWebhook,
    ]);
  });
});

describe("the released commands", () => {
  it("score stored evaluation results the same", async () => {
    const args = [fixturePath("cases"), "--out", fixturePath("results"), "--stored", "--setup", "sweep"];
    expectReleasedData("eval", await installation.json("eval", ...args, "--json"));
  });

  it("keep the keys of their JSON", async () => {
    const { json, env, folder } = installation;
    const found = await json("investigate", ALERT, "--json");
    // Only a Timeline with something missing has gaps.
    const { gaps } = (await json("investigate", "Something looks wrong", "--json")).timeline;
    expectReleasedKeys("investigate", { ...found, timeline: { ...found.timeline, gaps } });
    expectReleasedKeys("doctor", await json("doctor", "--json"));
    expectReleasedKeys("logs inspect", await json("logs", "inspect", env.CASETHREAD_LOGS, "--json"));
    const generate = ["--generate", join(folder, "generated"), "--records", "100"];
    expectReleasedKeys("eval --generate", await json("eval", ...generate, "--json"));
  });
});

describe("the released casethread.yml", () => {
  it("is accepted, and none of its values is dropped", async () => {
    const env = { AZURE_KEY: "azure-key", SIEM_TOKEN: "siem-token" };
    const settings = await loadSettings({ folder: fixturePath(""), env });
    const filledIn = readFixture("casethread.yml")
      .replace("${AZURE_KEY}", env.AZURE_KEY)
      .replace("${SIEM_TOKEN}", env.SIEM_TOKEN)
      .replace("${CONCURRENCY:-7}", "7")
      .replace("$${NAME}", "${NAME}");

    const kept = valuesIn(settings);
    const dropped = valuesIn(parse(filledIn)).filter(
      (value) => !kept.includes(value) && !kept.includes(fixturePath(value)),
    );
    expect(dropped).toEqual([]);
    expect(settings).toMatchObject({
      budgets: { rounds: 5, tokens: 1_500_000, usd: 2.5, minutes: 17, reopens: 2, dailyUsd: 75 },
      concurrency: 7,
      groupMinutes: 45,
      recheckMinutes: [11, 90],
      precedentDays: 21,
      retentionDays: 180,
    });
  });
});
