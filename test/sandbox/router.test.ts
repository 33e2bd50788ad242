import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import type { Request, Response } from "express";
import { describe, expect, it, vi } from "vitest";
import { loopbackOnly } from "../../src/sandbox/guard.js";
import { updateSchema, type Update } from "../../src/sandbox/protocol.js";
import { IDS } from "../../src/sandbox/slack/index.js";
import { SAMPLE, serveSandbox } from "./running-sandbox.js";
import { startApi } from "./slack/support.js";

async function start() {
  const { slack, client } = await startApi();
  const { url: origin } = await serveSandbox(slack);
  const post = (body: string, headers = {}) =>
    fetch(`${origin}/sandbox/actions`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body,
    });
  const act = async (action: object) => (await post(JSON.stringify(action))).json();
  return { slack, client, origin, post, act };
}

/** `fetch` does not let a caller set Host. */
async function open(url: string, headers = {}): Promise<IncomingMessage> {
  const [response] = await once(get(url, { headers }), "response");
  return response;
}

describe("guards", () => {
  it("serves the page under a policy that allows only its own files", async () => {
    const response = await fetch((await start()).origin);
    expect(await response.text()).toContain("<title>Casethread sandbox</title>");
    const policy = response.headers.get("content-security-policy");
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|\*|https?:|data:/);
  });

  it.each(["example.test", "localhost.example.test", "127.0.0.1.example.test:80"])(
    "refuses the Host %s on every route",
    async (host) => {
      const { origin } = await start();
      const paths = ["/", "/sandbox/updates", "/sandbox/files/F1", "/healthz"];
      const responses = await Promise.all(paths.map((path) => open(origin + path, { host })));
      expect(responses.map(({ statusCode }) => statusCode)).toEqual([403, 403, 403, 403]);
    },
  );

  it("refuses another machine, whatever Host it names", () => {
    const request = { headers: { host: "localhost" }, socket: { remoteAddress: "192.0.2.7" } };
    const response = { status: vi.fn().mockReturnThis(), json: vi.fn() };
    const next = vi.fn();
    loopbackOnly(request as unknown as Request, response as unknown as Response, next);
    expect([response.status.mock.calls, next.mock.calls]).toEqual([[[403]], []]);
  });

  it("takes actions only as JSON from its own origin, within 1 MB", async () => {
    const { slack, origin, post } = await start();
    const alert = (text: string) => JSON.stringify({ type: "post_alert", text });
    const responses = [
      await post(alert("a"), { origin: "https://example.test" }),
      await post(alert("a"), { origin: "http://127.0.0.1:1" }),
      await post(alert("a"), { origin: "null" }),
      await post(alert("a"), { "content-type": "text/plain" }),
      await post("{"),
      await post(alert(" ")),
      await post(alert("a".repeat(1_100_000))),
      await post(alert("fine"), { origin }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([403, 403, 403, 400, 400, 400, 413, 200]);
    expect(slack.messages().map(({ text }) => text)).toEqual(["fine"]);
  });

  it("serves an uploaded file as text, whatever its name", async () => {
    const { slack, client, origin } = await start();
    await client.filesUploadV2({ channel_id: IDS.alerts, filename: "r.html", content: "<b>hi</b>" });
    const response = await fetch(`${origin}/sandbox/files/${slack.files()[0]?.id}`);
    expect(response.headers.get("content-type")).toBe("text/plain; charset=utf-8");
    expect(await response.text()).toBe("<b>hi</b>");
  });
});

describe("actions", () => {
  it("posts a sample as an alert bot", async () => {
    const { slack, act } = await start();
    await act({ type: "post_sample", sample: SAMPLE.id });
    expect(slack.messages()).toMatchObject([{ ...SAMPLE.message, bot_id: IDS.alertBot }]);
  });

  it("allows a person only what Slack's client would", async () => {
    const { slack, act } = await start();
    const message = await slack.say(IDS.maya, "mine");
    const sam = { type: "say", user: IDS.sam, channel: IDS.alerts };
    expect([
      await act({ type: "edit", user: IDS.sam, message, text: "his" }),
      await act({ ...sam, channel: IDS.private, text: "hi" }),
      await act({ ...sam, threadTs: message.ts, text: "/investigate this" }),
      await act({ ...sam, text: "/unknown" }),
    ]).toEqual(
      ["your own messages", "not in that channel", "do not work in threads", "not a valid command"].map(
        (why) => ({
          error: expect.stringContaining(why),
        }),
      ),
    );
    await act({ ...sam, text: "// aside" });
    await act({ ...sam, text: "/usr/bin/curl ran" });
    expect(slack.messages().map(({ text }) => text)).toEqual(["mine", "// aside", "/usr/bin/curl ran"]);
  });
});

it("streams every message first, then only the changes", async () => {
  const { slack, origin } = await start();
  const first = await slack.postAlert("first");
  const updates: Update[] = [];
  const lines = createInterface(await open(`${origin}/sandbox/updates`));
  lines.on("line", (line) => {
    if (line.startsWith("data: ")) updates.push(updateSchema.parse(JSON.parse(line.slice(6))));
  });
  await slack.waitFor(() => updates.length === 1);
  await slack.postAlert("second");
  await slack.waitFor(() => updates.length === 2);
  await slack.delete(first);
  await slack.waitFor(() => updates.length === 3);
  lines.on("error", () => undefined).close();
  expect(updates).toMatchObject([
    { isFirst: true, changedMessages: [{ text: "first" }] },
    { isFirst: false, changedMessages: [{ text: "second" }] },
    { changedMessages: [], removedKeys: [`${first.channel}/${first.ts}`] },
  ]);
});
