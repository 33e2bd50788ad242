import { describe, expect, it, onTestFinished, vi } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { silentLogger } from "../../src/domain/logger.js";
import { connectSlack, type Slack } from "../../src/slack/index.js";
import { vendorLogger } from "../../src/slack/vendor-logger.js";
import { runApp, settingsFor, standIn } from "./running-app.js";

const unusedDeps = { onFatal: () => undefined } as unknown as Parameters<Slack["listen"]>[0];

describe("connecting", () => {
  it("names the bot token when Slack refuses it", async () => {
    const settings = { ...settingsFor(await standIn()), botToken: "xoxb-wrong" };
    const error = await connectSlack(settings, silentLogger).catch((caught: unknown) => caught);
    expect(error).toBeInstanceOf(InputError);
    expect(String(error)).toContain("SLACK_BOT_TOKEN");
    expect(String(error)).not.toContain("xoxb-wrong");
  });

  it("does not blame the token for an outage", async () => {
    const slack = await standIn();
    slack.faults.fail("auth.test", { status: 503, times: Infinity });
    const error = await connectSlack(settingsFor(slack), silentLogger).catch((caught: unknown) => caught);
    expect(error).not.toBeInstanceOf(InputError);
    expect(String(error)).toContain("Could not reach Slack");
  });

  it("names the app token when it is of the wrong kind", async () => {
    const slack = await standIn();
    const transport = { mode: "socket", appToken: slack.botToken } as const;
    const connection = await connectSlack({ ...settingsFor(slack), transport }, silentLogger);
    await expect(connection.listen(unusedDeps)).rejects.toThrow(/refused SLACK_APP_TOKEN/);
  });

  it("warns when another install shares the app's sockets", async () => {
    const { slack, log } = await runApp("socket");
    const warn = vi.fn();
    const second = await connectSlack(settingsFor(slack), { ...silentLogger, warn });
    const listener = await second.listen(unusedDeps);
    onTestFinished(() => listener.stop());
    expect(log.join()).not.toContain("its own app");
    expect(warn).toHaveBeenCalledWith({ connections: 2 }, expect.stringContaining("its own app"));
  });

  it("reconnects through an outage, and reports only a revoked token as fatal", async () => {
    const [outage, revoked] = await Promise.all([runApp("socket"), runApp("socket")]);
    outage.slack.faults.fail("apps.connections.open", { status: 503, times: 2 });
    revoked.slack.faults.fail("apps.connections.open", { error: "invalid_auth" });
    for (const { slack } of [outage, revoked]) slack.faults.dropSocket();
    await outage.slack.waitFor(() => !outage.listener.connected());

    await outage.slack.waitFor(() => outage.listener.connected() && outage.slack.connections() === 1);
    await outage.slack.postAlert("Root login");
    expect(outage.events()).toHaveLength(1);
    expect(outage.fatal).toEqual([]);

    await revoked.slack.waitFor(() => revoked.fatal.length > 0);
    expect(String(revoked.fatal)).toContain("SLACK_APP_TOKEN");
    expect(revoked.listener.connected()).toBe(false);
  });
});

describe("the Slack libraries' log lines", () => {
  it("lose their payloads, tokens and socket addresses", () => {
    const write = vi.fn();
    const logger = vendorLogger({ debug: write, info: write, warn: write, error: write });
    logger.debug("Received a message: private words");
    logger.error("Failed with xoxb-1-fake at wss://example.test/link?ticket=1", { text: "private words" });
    logger.warn('Parsing failed (error: SyntaxError: "private words" is not valid JSON)');
    expect(write.mock.calls.map(([, message]) => message)).toEqual([
      "Failed with [redacted] at [redacted]",
      "Parsing failed (error: SyntaxError",
    ]);
    expect(JSON.stringify(write.mock.calls)).not.toContain("private words");
  });
});
