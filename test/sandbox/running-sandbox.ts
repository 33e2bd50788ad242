import { once } from "node:events";
import type { AddressInfo } from "node:net";
import express from "express";
import { onTestFinished } from "vitest";
import { loopbackOnly, sandboxRouter, type SampleAlert } from "../../src/sandbox/index.js";
import type { SlackStandIn } from "../../src/sandbox/slack/index.js";
import { securityHeaders } from "../../src/web/headers.js";

export const SAMPLE: SampleAlert = {
  id: "odd-login",
  title: "Odd login",
  description: "A login from a new place.",
  message: { username: "Watcher", text: "ann logged in from 203.0.113.9" },
};

/** Mounts the sandbox as the product does, ahead of a route that is not its own. Resolves with the origin. */
export async function serveSandbox(slack: SlackStandIn): Promise<string> {
  const server = express()
    .use(
      securityHeaders,
      loopbackOnly,
      sandboxRouter({ slack, samples: [SAMPLE], note: "No model is in use." }),
    )
    .get("/healthz", (_request, response) => response.send("ok"))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
