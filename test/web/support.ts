import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { startServer } from "../../src/cli/wiring/server.js";
import type { SlackStandIn } from "../../src/sandbox/slack/index.js";
import type { Database } from "../../src/store/database.js";
import { startProduct, type Mode } from "../support/product.js";
import { setUp, type Setup } from "../support/setup.js";

export const TOKEN = "quiet-harbour-lantern-41";
export const BEARER = { authorization: `Bearer ${TOKEN}` };
export const JSON_TYPE = { "content-type": "application/json" };

type Headers = Record<string, string>;

export function clientOf(url: string) {
  async function send(
    path: string,
    init: { method?: string; body?: string | Buffer; headers?: Headers } = {},
  ) {
    const response = await fetch(url + path, { ...init, headers: { ...BEARER, ...init.headers } });
    return { status: response.status, body: JSON.parse(await response.text()) };
  }
  const post = (body: object, headers: Headers = {}) =>
    send("/api/cases", { method: "POST", body: JSON.stringify(body), headers: { ...JSON_TYPE, ...headers } });

  async function concluded(id: number) {
    const report = async () => (await send(`/api/cases/${id}`)).body;
    await expect.poll(async () => (await report()).state).toBe("awaiting_approval");
    return report();
  }
  return { send, post, concluded };
}

export function signIn(url: string, form: Record<string, string>, headers: Headers = { origin: url }) {
  return fetch(`${url}/sign-in`, {
    method: "POST",
    body: new URLSearchParams(form),
    headers,
    redirect: "manual",
  });
}

/** Signs in, and sends as our own page does. A request with a body is a POST. */
export async function browserOf(url: string, form: Record<string, string>) {
  const cookie = (await signIn(url, form)).headers.get("set-cookie")!.split(";")[0]!;
  async function send(path: string, body?: object, headers: Headers = {}) {
    const response = await fetch(url + path, {
      ...(body && { method: "POST", body: JSON.stringify(body) }),
      headers: { cookie, origin: url, ...JSON_TYPE, ...headers },
      redirect: "manual",
    });
    const isJson = response.headers.get("content-type")?.includes("json");
    const sent = await response.text();
    return { status: response.status, body: isJson ? JSON.parse(sent) : sent };
  }
  return { cookie, send };
}

/** The address that `/investigate dashboard` gives this person. */
export async function linkFor(slack: SlackStandIn, user: string) {
  await slack.command(user, "/investigate dashboard");
  return new URL(/"url":"([^"]+)"/.exec(JSON.stringify(slack.ephemerals(user).at(-1)))![1]!);
}

/** With Slack's stand-in. */
export async function startWithSlack(database: Database, setup: Setup = {}, mode: Mode = "socket") {
  const env = { CASETHREAD_API_TOKEN: TOKEN, ...setup.env };
  const product = await startProduct(database, mode, { ...setup, env });
  return { ...product, api: clientOf(product.url) };
}

/** With no Slack, or else as the sandbox. */
export async function startAlone(database: Database, setup: Setup = {}, sandbox = false) {
  const { context, team } = await setUp({
    ...setup,
    env: { PORT: "0", CASETHREAD_API_TOKEN: TOKEN, ...setup.env },
  });
  const start = () => startServer(context, database, { sandbox, onFatal: () => {} });
  const url = await start();
  return { ...team, context, start, url, api: clientOf(url) };
}

/** `fetch` does not let a caller set Host, or leave a body unfinished. */
export async function rawRequest(url: string, method: string, headers: Headers, start?: string) {
  const outgoing = request(url, { method, headers, agent: false });
  onTestFinished(() => void outgoing.destroy());
  if (start === undefined) outgoing.end();
  else outgoing.write(start);
  const response: IncomingMessage = (await once(outgoing, "response"))[0];
  outgoing.on("error", () => {});
  return response;
}

export async function answerOf(pending: Promise<IncomingMessage>) {
  const response = await pending;
  return { status: response.statusCode, body: JSON.parse(await text(response)) };
}

/** Collects a stream's events as they come. */
export async function listenTo(url: string, lastEventId?: number) {
  const resume: Headers = lastEventId === undefined ? {} : { "last-event-id": String(lastEventId) };
  const response = await rawRequest(url, "GET", { ...BEARER, ...resume });
  const lines: string[] = [];
  const events: (Record<string, ReturnType<typeof JSON.parse>> & { id: number })[] = [];
  const reader = createInterface(response).on("error", () => {});
  reader.on("line", (line) => {
    const id = Number(lines.at(-1)?.replace("id: ", ""));
    if (line.startsWith("data: ")) events.push({ id, ...JSON.parse(line.slice(6)) });
    lines.push(line);
  });
  return {
    response,
    lines,
    events,
    until: (wanted: object) => expect.poll(() => events).toContainEqual(expect.objectContaining(wanted)),
    close() {
      reader.removeAllListeners("line");
      response.destroy();
    },
  };
}
