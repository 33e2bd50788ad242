import { Router } from "express";
import { expect, it, onTestFinished, vi } from "vitest";
import { silentLogger } from "../../src/domain/logger.js";
import { isConnectionLoss } from "../../src/store/database.js";
import { createApp, type Site } from "../../src/web/app.js";
import { startListener } from "../../src/web/listener.js";
import { metricsRouter } from "../../src/web/metrics/index.js";
import { clientOf } from "./support.js";

async function start(site: Partial<Site>) {
  const listener = await startListener("127.0.0.1", 0);
  onTestFinished(() => listener.close());
  const health = { database: async () => {}, slack: () => null };
  const usual = {
    health,
    open: [],
    guard: Router(),
    guarded: [],
    isOutage: isConnectionLoss,
    logger: silentLogger,
  };
  listener.serve(createApp({ ...usual, ...site }));
  return clientOf(listener.url).send;
}

it("is unhealthy while the database hangs or fails, or Slack is away, and recovers", async () => {
  const database = vi.fn(async () => {});
  const slack = vi.fn(() => true);
  const send = await start({ health: { database, slack } });
  const down = { status: 503, body: { ok: false, database: false, slack: true } };

  database.mockReturnValueOnce(new Promise(() => {}));
  expect(await send("/healthz")).toEqual(down);
  database.mockRejectedValueOnce(new Error("password authentication failed"));
  expect(await send("/healthz")).toEqual(down);
  slack.mockReturnValueOnce(false);
  expect(await send("/healthz")).toEqual({ status: 503, body: { ok: false, database: true, slack: false } });
  expect((await send("/healthz")).status).toBe(200);
});

it("tells an outage from a fault, and gives the cause only to the log", async () => {
  const error = vi.fn();
  const failing = Router().get("/:cause", (request) => Promise.reject(new Error(request.params.cause)));
  const send = await start({ guarded: [failing], logger: { ...silentLogger, error } });

  expect((await send("/Connection terminated")).status).toBe(503);
  expect(await send("/a-bug")).toEqual({
    status: 500,
    body: { error: expect.not.stringContaining("a-bug") },
  });
  expect(error).toHaveBeenLastCalledWith({ method: "GET", error: "a-bug" }, "A request failed");
});

it("answers a scrape while the database hangs", async () => {
  const hang = () => new Promise<never>(() => {});
  const send = await start({ guarded: [metricsRouter(hang, () => null, 10)] });
  expect((await send("/metrics")).status).toBe(503);
});
