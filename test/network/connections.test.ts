import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type AddressInfo, type Socket } from "node:net";
import tls from "node:tls";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { checkWebhook } from "../../src/actions/check.js";
import { networkSettings } from "../../src/cli/config/network.js";
import { connectionTrouble } from "../../src/domain/connection.js";
import { createModel } from "../../src/models/index.js";
import { useNetwork } from "../../src/network/index.js";
import { checkSlack } from "../../src/slack/index.js";
import { request, settingsFor as modelSettings } from "../models/setup.js";
import { runApp, settingsFor, standIn } from "../slack/running-app.js";
import { makeCertificates } from "../support/certificates.js";
import { scratchFolder } from "../support/incident.js";
import { serve } from "../toolsets/loopback.js";
import { OUTSIDE, startFront } from "./company.js";
import { setSlackDeadlines } from "../support/time.js";

async function use(variables: Record<string, string>) {
  onTestFinished(useNetwork(await networkSettings("/", variables, {})));
}

/** Takes each connection's first bytes, and does as told. Nothing is passed on. */
async function startFaultyProxy(respond: (socket: Socket) => unknown) {
  const heads: string[] = [];
  const server = createServer((socket) => {
    onTestFinished(() => void socket.destroy());
    socket.on("error", () => {}).once("data", (head) => (heads.push(String(head)), respond(socket)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { heads, server, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

const answering = (status: number) => (socket: Socket) =>
  socket.end(`HTTP/1.1 ${status} No\r\ncontent-length: 0\r\n\r\n`);
const troubleAt = (url: string) => fetch(url).then(() => "none", connectionTrouble);
const startTarget = async (options = {}) => startFront(await serve(() => ({ ok: true })), options);

describe("through a proxy", () => {
  it("plain HTTP is handed over with the login, and needs no tunnel", async () => {
    const seen: object[] = [];
    const proxy = await serve(({ url, headers }, body, response) => {
      seen.push({ url, body, ...headers });
      response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("answer"));
    });
    const { url } = await startTarget();
    await use({ HTTP_PROXY: proxy.replace("//", "//corp%5Cme:a%40b@") });

    const response = await fetch(`${url}/x?y=1`, { method: "POST", body: "asked", headers: { own: "1" } });
    expect(await response.text()).toBe("answer");
    await fetch(proxy);
    const login = `Basic ${btoa("corp\\me:a@b")}`;
    expect(seen).toMatchObject([
      { url: `${url}/x?y=1`, body: "asked", own: "1", host: new URL(url).host, "proxy-authorization": login },
      { url: "/" },
    ]);
    expect(seen[1]).not.toHaveProperty("proxy-authorization");
  });

  it.each([
    ["http", answering(407), /wants a user name and password \(HTTP 407\)/],
    ["https", answering(407), /wants a user name and password \(HTTP 407\)/],
    ["https", answering(403), /does not allow 127\.0\.0\.2:\d+ \(HTTP 403\)/],
    ["https", answering(503), /could not reach 127\.0\.0\.2/],
    ["https", (socket: Socket) => socket.end(), /could not be reached \(it gave no answer\)/],
    ["https", (socket: Socket) => socket.end("SSH-2.0\r\n"), /could not be reached/],
  ])("a failure of %s says what the proxy did (%#)", async (scheme, respond, reason) => {
    const [{ address }, { url }] = [await startFaultyProxy(respond), await startTarget()];
    await use({ HTTP_PROXY: address, HTTPS_PROXY: address });
    expect(await troubleAt(url.replace("http", scheme))).toMatchObject({
      reason: expect.stringMatching(reason),
    });
  });

  it("that hangs up at once, a request fails instead of trying for ever", async () => {
    const [{ address, server }, { url }] = [await startFaultyProxy(() => {}), await startTarget()];
    server.on("connection", (socket) => socket.destroy());
    await use({ HTTP_PROXY: address, HTTPS_PROXY: address });
    expect(await troubleAt(url.replace("http", "https"))).toMatchObject({
      fix: expect.stringContaining("HTTPS_PROXY"),
    });
    await expect(fetch(url)).rejects.toThrow("fetch failed");
  });

  it("that is silent, a model's call can still be stopped", async () => {
    const stop = new AbortController();
    const [{ address, server }, { url }] = [await startFaultyProxy(() => stop.abort()), await startTarget()];
    await use({ HTTPS_PROXY: address });
    const model = createModel(modelSettings("chat", url.replace("http", "https")));
    const connected = once(server, "connection");
    await expect(model.complete(request(), stop.signal)).rejects.toThrow("aborted");
    expect((await connected)[0].readyState).toBe("open");
  });

  it("that makes no tunnels, doctor passes a plain webhook and fails Slack's sockets", async () => {
    const { address, heads } = await startFaultyProxy(answering(403));
    let apiUrl = "";
    const slack = await standIn({
      publicOrigin: async (origin) => ((apiUrl = `${origin}/api/`), (await startFront(origin)).url),
    });
    await use({ HTTP_PROXY: address });

    expect(await checkWebhook({ url: (await startTarget()).url, secret: "s" })).toMatchObject({
      status: "ok",
    });
    const checks = await checkSlack(
      { ...settingsFor(slack), apiUrl },
      { alertChannels: ["alerts"], approvers: [] },
    );
    expect(checks.filter(({ status }) => status !== "ok")).toMatchObject([
      {
        name: "Slack app token",
        detail: expect.stringMatching(/Slack's sockets.*does not allow/),
        fix: expect.stringContaining(`allow ${OUTSIDE}`),
      },
    ]);
    expect(heads.join()).not.toContain("ticket");
  });
});

describe("a private CA", () => {
  it("is trusted by every TLS client that names none of its own", async () => {
    const certificates = makeCertificates(await scratchFolder(), [OUTSIDE]);
    const { url } = await startTarget({ tls: certificates });
    const other = readFileSync(makeCertificates(await scratchFolder(), [OUTSIDE]).caFile);
    async function handshake(options: tls.ConnectionOptions) {
      const socket = tls.connect({ host: OUTSIDE, port: Number(new URL(url).port), ...options });
      return once(socket, "secureConnect").finally(() => socket.destroy());
    }

    expect(await troubleAt(url)).toMatchObject({ fix: expect.stringContaining("NODE_EXTRA_CA_CERTS") });
    await use({ NODE_EXTRA_CA_CERTS: certificates.caFile });
    expect(await troubleAt(url)).toBe("none");
    await handshake({});
    await expect(handshake({ ca: other })).rejects.toThrow(/verify|signature/);
  });

  it("does not excuse a certificate for another host, with or without a proxy that speaks TLS", async () => {
    const certificates = makeCertificates(await scratchFolder(), ["other.test"]);
    const { url } = await startTarget({ tls: certificates });
    await use({ NODE_EXTRA_CA_CERTS: certificates.caFile, HTTP_PROXY: url });
    expect(await troubleAt(url)).toMatchObject({ reason: "The certificate is for another host name." });
    expect(await troubleAt(url.replace("https", "http"))).toMatchObject({
      reason: expect.stringMatching(/^The proxy.*another host name/),
    });
  });
});

it("cuts Slack's socket when the peer has gone silent", async () => {
  let sockets = new Set<Socket>();
  async function publicOrigin(origin: string) {
    const front = await startFront(origin);
    sockets = front.sockets;
    return front.url;
  }
  const { listener } = await runApp("socket", { standIn: { publicOrigin } });
  const websocket = [...sockets].at(-1)!;
  websocket.unpipe().resume();
  setSlackDeadlines(50);
  await listener.stop();
  await expect.poll(() => websocket.destroyed, { timeout: 5_000 }).toBe(true);
});
