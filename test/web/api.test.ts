import { describe, expect, it } from "vitest";
import { LONGEST_ALERT, toAlert } from "../../src/alerts/alert.js";
import { submitAlert, type SubmissionServices } from "../../src/cases/submit.js";
import { createRedactor } from "../../src/redaction/index.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { createStore } from "../../src/store/index.js";
import { dumpTables, useDatabase } from "../support/database.js";
import { ALERT, TAR } from "../support/incident.js";
import { shownText } from "../support/product.js";
import { conclusion, final, pause } from "../support/scripted-team.js";
import { answerOf, BEARER, clientOf, JSON_TYPE, rawRequest, startAlone, startWithSlack } from "./support.js";

const database = useDatabase();
const refusal = (status: number, cause: string) => ({
  status,
  body: { error: expect.stringContaining(cause) },
});

describe("starting a case", () => {
  it("investigates it with no Slack, and keeps its secrets out of every table", async () => {
    const { api } = await startAlone(database());
    const opened = await api.post({ alert: `${ALERT}\npassword=Wint3r-Orchard-88 a\0b` });
    expect(opened).toMatchObject({
      status: 201,
      body: { id: 1, created: true, severity: "medium", channel: null },
    });

    const report = await api.concluded(1);
    expect(report).toMatchObject({ verdict: "benign", mode: "team", markdown: expect.stringContaining(TAR) });
    expect(report.alert).toMatch(/password=\[REDACTED:.*\] a\ufffdb$/);
    expect(await dumpTables(database())).not.toContain("Orchard");
  });

  it("carries on after a restart, but leaves a terminal's case alone", async () => {
    const review = pause();
    const { api, context, start } = await startAlone(database(), { script: { review: review.step } });
    const store = createStore(database().db);
    const input = { alert: toAlert(ALERT), thread: null, startedBy: null, mode: "team" } as const;
    const inTerminal = (await store.writer.open(input, async () => {}))!;
    const { id } = (await api.post({ alert: ALERT })).body;
    await review.reached;
    await context.closers.closeAll();

    expect(await store.dueWork()).toMatchObject([{ queue: "investigate", key: String(id) }]);
    expect((await clientOf(await start()).concluded(id)).verdict).toBe("benign");
    expect((await store.cases.read(inTerminal))?.state).toBe("queued");
  });

  it("gives it a thread in a named channel, where it can be approved", async () => {
    const product = await startWithSlack(database());
    const alert = `${ALERT}\n<!channel>`.padEnd(LONGEST_ALERT + 7, " x");
    const { body } = await product.api.post({ alert, channel: "#alerts" });
    expect(body).toMatchObject({ channel: IDS.alerts, alertCut: alert.trim().length - LONGEST_ALERT });
    await product.api.concluded(body.id);
    await product.quiet();

    const root = product.slack.messages()[0]!;
    expect(shownText(root)).toContain("Archive tool run");
    expect(root.text).not.toContain("<!channel>");
    expect(product.notices(root)).toContainEqual(expect.stringContaining("were cut"));
    await product.slack.react(IDS.maya, product.posts(root, "conclusion")[0]!, "white_check_mark");
    await product.until(root, "approved");
  });

  it("refuses a channel that it cannot or must not post in", async () => {
    const { api, store } = await startWithSlack(database(), { script: null });
    const to = (channel: string) => api.post({ alert: ALERT, channel });
    expect(await Promise.all(["general", "nowhere", "C0NOWHERE", IDS.shared].map(to))).toEqual([
      refusal(422, "not in #general"),
      refusal(422, "no channel nowhere"),
      refusal(422, "no channel C0NOWHERE"),
      refusal(422, "CASETHREAD_SHARED_CHANNELS"),
    ]);
    expect(await store.cases.list({ limit: 1 })).toEqual([]);
  });

  it("asks for a retry when Slack cannot say what the channel is", async () => {
    const directory = { channelIds: () => Promise.reject(new Error("ratelimited")) };
    const services = { directory, redactor: createRedactor("key") } as unknown as SubmissionServices;
    expect(await submitAlert(services, { alert: ALERT, channel: "alerts" })).toMatchObject({
      outcome: "unsure",
    });
  });

  it("accepts a shared channel that is configured", async () => {
    const env = { CASETHREAD_SHARED_CHANNELS: "partner-shared" };
    const { api } = await startWithSlack(database(), { script: null, env });
    expect((await api.post({ alert: ALERT, channel: IDS.shared })).status).toBe(201);
  });

  it("opens one case for a key, however many requests carry it at once", async () => {
    const { api, slack, quiet } = await startWithSlack(database(), { script: null });
    const body = { alert: ALERT, channel: "alerts" };
    const key = { "idempotency-key": "run-7" };
    const answers = await Promise.all(Array.from({ length: 12 }, () => api.post(body, key)));
    answers.push(await api.post({ ...body, idempotencyKey: "run-7" }));
    expect(new Set(answers.map((answer) => answer.body.id)).size).toBe(1);
    expect(answers.map(({ status }) => status).sort((a, b) => b - a)).toEqual([201, ...Array(12).fill(200)]);
    await quiet();
    expect(slack.messages().filter(({ ts, thread_ts }) => (thread_ts ?? ts) === ts)).toHaveLength(1);

    expect(await api.post({ ...body, alert: "Another" }, key)).toEqual(refusal(409, "another alert"));
    expect(await api.post({ alert: ALERT }, key)).toEqual(refusal(409, "or channel"));
    expect([(await api.post(body)).status, (await api.post(body)).status]).toEqual([201, 201]);
  });
});

describe("grouping through the API", () => {
  const upload = (size: string, more = {}) => ({ alert: `${ALERT}\nSent: ${size}`, group: true, ...more });

  it("joins repeats with no channel, once for each key, and only when asked", async () => {
    const { api } = await startAlone(database(), { script: null });
    const atOnce = (bodies: object[]) => Promise.all(bodies.map((body) => api.post(body)));
    const alone = await api.post({ alert: upload("2 MB").alert });
    expect(alone.body).not.toHaveProperty("joined");

    const first = await atOnce([2, 3, 4, 5].map((size) => upload(`${size} MB`)));
    const { id } = first.find(({ status }) => status === 201)!.body;
    const joined = { status: 200, body: { id, created: false, joined: true } };
    expect(first.filter(({ status }) => status !== 201)).toMatchObject([joined, joined, joined]);
    expect(id).not.toBe(alone.body.id);

    const keyed = upload("6 MB", { idempotencyKey: "k" });
    expect(await atOnce([keyed, keyed, keyed])).toMatchObject([joined, joined, joined]);
    expect(await api.post({ alert: "Another", idempotencyKey: "k" })).toEqual(refusal(409, "joined case"));
    expect((await api.send(`/api/cases?q=%23${id}`)).body.cases).toMatchObject([{ repeats: 4 }]);
    const rivals = await atOnce(
      [upload("7 MB"), { alert: "Another" }].map((body) => ({ ...body, idempotencyKey: "l" })),
    );
    expect(rivals.filter(({ status }) => status === 409)).toHaveLength(1);

    const others = await atOnce([upload("900 GB"), upload("2 MB", { group: false })]);
    expect(others).toMatchObject([{ status: 201, body: { joined: false } }, { status: 201 }]);
    expect(others[0]!.body.growth).toContain("MB to 900 GB");
    expect(await api.post(upload("2 MB", { group: "yes" }))).toEqual(refusal(400, "group must be true"));
  });

  it("shares a channel's cases with Slack's alerts, and no other's", async () => {
    const { api, slack, store, quiet, concluded } = await startWithSlack(database(), { script: null });
    const { file } = await concluded(upload("2 MB").alert);
    expect((await api.post(upload("3 MB", { channel: "alerts" }))).body).toMatchObject({ id: file.id });
    expect((await api.post(upload("3 MB"))).status).toBe(201);

    const { id } = (await api.post(upload("9 GB", { channel: "alerts" }))).body;
    const repeat = await slack.postAlert(upload("8 GB").alert);
    await quiet();
    expect(await store.cases.byRepeat(repeat)).toBe(id);
    expect(shownText(slack.thread(repeat)[1])).toContain("Repeat of");
  });
});

describe("listing cases", () => {
  it("filters, searches and pages, newest first", async () => {
    const malicious = (call: Parameters<typeof conclusion>[0]) => final(call, {}, { verdict: "malicious" });
    const { api, store, concluded } = await startWithSlack(database(), { script: { finalise: malicious } });
    await concluded();
    for (const text of [
      "[High] Disk at 100%",
      "[Low] ÉCHEC de connexion\nuser o'brien_x",
      "[High] *Key* made",
    ]) {
      const input = { alert: toAlert(text), thread: null, startedBy: null, mode: "sweep" } as const;
      const needsPerson = text.includes("Low") ? "Look." : null;
      await store.writer.open(input, (change) => change.update({ state: "stopped", needsPerson }));
    }
    const page = async (query: string) => (await api.send(`/api/cases?${query}`)).body;

    expect((await page("verdict=malicious")).cases).toEqual([
      {
        id: 1,
        state: "awaiting_approval",
        title: ALERT.split("\n")[0],
        severity: "medium",
        verdict: "malicious",
        mode: "team",
        phase: "conclude",
        escalate: true,
        concerns: 0,
        signal: { colour: "red", label: "Malicious", waitsFor: "approver" },
        needsPerson: null,
        repeats: 0,
        incidentId: null,
        channel: IDS.alerts,
        costUsd: expect.any(Number),
        createdAt: expect.stringMatching(/Z$/),
        updatedAt: expect.stringMatching(/Z$/),
      },
    ]);
    const expected = {
      "state=&verdict=&severity=&channel=&needsPerson=&q=+&limit=&cursor=": [4, 3, 2, 1],
      "state=stopped&severity=high,medium": [4, 2],
      "severity=low&severity=medium": [3, 1],
      "channel=alerts": [1],
      "channel=C0GENERAL": [],
      "needsPerson=true": [3],
      "needsPerson=false": [4, 2, 1],
      "q=%25": [2],
      "q=_": [3],
      "q=O'BRIEN": [3],
      "q=échec": [3],
      "q=key+made": [4],
      "q=%233": [3],
      "q=4": [4, 1],
      "q=99999999999999999999": [],
    };
    for (const [query, ids] of Object.entries(expected))
      expect([query, (await page(query)).cases.map(({ id }: { id: number }) => id)]).toEqual([query, ids]);

    const first = await page("limit=2");
    await api.post({ alert: "A newer one moves no page." });
    expect(await page(`limit=2&cursor=${first.next}`)).toMatchObject({
      cases: [{ id: 2 }, { id: 1 }],
      next: null,
    });
    expect(await api.send("/api/cases?channel=nowhere")).toEqual(refusal(400, "channel must be"));
  });
});

describe("a bad request", () => {
  it("gets a 4xx that names the cause, and opens no case", async () => {
    const { api } = await startAlone(database(), { script: null });
    const post = (body: string | Buffer, headers = {}) =>
      api.send("/api/cases", { method: "POST", body, headers: { ...JSON_TYPE, ...headers } });
    const cases: [Promise<unknown>, number, string][] = [
      [post('{"alert": "a'), 400, "not valid JSON"],
      [post('{"alert": "a\0"}'), 400, "not valid JSON"],
      [post(""), 400, "empty"],
      [post("[".repeat(200_000) + "]".repeat(200_000)), 400, "JSON object"],
      [post("null"), 400, "JSON object"],
      [post(Buffer.from('{"alert":"\xff"}', "latin1")), 400, "UTF-8"],
      [post('{"alert":"a"}', { "content-type": "text/plain" }), 415, "application/json"],
      [post('{"alert":"a"}', { "content-encoding": "gzip" }), 415, "compressed"],
      [api.post({ alert: "a".repeat(3_000_000) }), 413, "1,048,576 bytes"],
      [api.post({}), 400, "alert must be"],
      [api.post({ alert: 7 }), 400, "alert must be"],
      [api.post({ alert: " \n\0" }), 400, "alert must not be empty"],
      [api.post({ alert: "a", chanel: "x" }), 400, "Unknown name: chanel"],
      [api.post({ alert: "a", channel: "alerts" }), 422, "Slack is not configured"],
      [api.post({ alert: "a", idempotencyKey: "k\0" }), 400, "idempotencyKey must not hold NUL"],
      [api.post({ alert: "a" }, { "idempotency-key": "k".repeat(256) }), 400, "at most 255"],
      [api.post({ alert: "a", idempotencyKey: "k" }, { "idempotency-key": "l" }), 400, "differ"],
      [api.send("/api/cases?state=open"), 400, "state must be one of queued"],
      [api.send("/api/cases?status=queued"), 400, "Unknown name: status"],
      [api.send("/api/cases?limit=0"), 400, "limit must be"],
      [api.send(`/api/cases?cursor=${"9".repeat(400)}`), 400, "cursor must be"],
      [api.send("/api/cases?q=a%00"), 400, "q must not hold NUL"],
      [api.send("/api/cases?q=a&q=b"), 400, "q must be one"],
      [api.send(`/api/cases?q=${"a".repeat(20_000)}`), 431, "too long"],
      [api.send("/api/cases/1"), 404, "no case 1"],
      [api.send("/api/cases/1/events"), 404, "no case 1"],
      [api.send("/api/cases/2147483648/events"), 404, "whole number"],
      [api.send("/api/cases/1%00"), 404, "whole number"],
      [api.send("/api/cases/%E0%A4%A"), 400, "percent-encoding"],
      [api.send("/api/cases/1", { method: "DELETE" }), 405, "takes GET"],
    ];
    const answers = await Promise.all(cases.map(([answer]) => answer));
    expect(answers).toEqual(cases.map(([, status, cause]) => refusal(status, cause)));
    expect((await api.send("/api/cases")).body).toEqual({ cases: [], next: null });
  });

  it("is refused for its size before it has all arrived", async () => {
    const { url } = await startAlone(database(), { script: null });
    const begin = (headers: object, start: string) =>
      answerOf(
        rawRequest(
          `${url}/api/cases`,
          "POST",
          { ...BEARER, ...JSON_TYPE, connection: "keep-alive", ...headers },
          start,
        ),
      );
    expect(await begin({ "content-length": "9000000000" }, "{")).toEqual(refusal(413, "over"));
    expect(await begin({}, " ".repeat(1_100_000))).toEqual(refusal(413, "over"));
  });
});
