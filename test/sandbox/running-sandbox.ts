import express from "express";
import { onTestFinished } from "vitest";
import { loopbackOnly, sandboxRouter, type SampleAlert } from "../../src/sandbox/index.js";
import type { SlackStandIn } from "../../src/sandbox/slack/index.js";
import { securityHeaders } from "../../src/web/headers.js";
import { startListener } from "../../src/web/listener.js";

export const SAMPLE: SampleAlert = {
  id: "odd-login",
  title: "Odd login",
  description: "A login from a new place.",
  message: { username: "Watcher", text: "ann logged in from 203.0.113.9" },
};

/** Mounts the sandbox as the product does, ahead of a route that is not its own. */
export function sandboxApp(slack: SlackStandIn) {
  return express()
    .use(
      securityHeaders,
      loopbackOnly,
      sandboxRouter({ slack, samples: [SAMPLE], note: "No model is in use." }),
    )
    .get("/healthz", (_request, response) => response.send("ok"));
}

export async function listen(port = 0) {
  const listener = await startListener("127.0.0.1", port);
  onTestFinished(() => listener.close());
  return listener;
}

export async function serveSandbox(slack: SlackStandIn) {
  const listener = await listen();
  listener.serve(sandboxApp(slack));
  return listener;
}
