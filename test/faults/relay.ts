// Stands between one process and the Slack stand-in, which cannot tell who is calling.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

interface Hooks {
  beforePost(body: string): Promise<void>;
  onAnswer(method: string, status: number, body: string): void;
}

/** Gives the address for SLACK_API_URL. A request is passed on even if its sender has died meanwhile. */
export async function startRelay(apiUrl: string, hooks: Hooks) {
  async function pass(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    const method = request.url!.replace("/api/", "");
    if (method === "chat.postMessage") await hooks.beforePost(body);
    const { authorization = "", "content-type": type = "" } = request.headers;
    const headers = { authorization, "content-type": type };
    const answer = await fetch(apiUrl + method, { method: "POST", headers, body });
    hooks.onAnswer(method, answer.status, body);
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    pass(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/`;
}
