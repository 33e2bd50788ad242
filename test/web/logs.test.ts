import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { secretFree } from "../../src/cli/wiring/secret-free.js";
import { silentLogger } from "../../src/domain/logger.js";
import { startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { serve } from "../support/command.js";
import { copyBlankDatabase } from "../support/database.js";
import { ALERT, scratchFolder } from "../support/incident.js";
import { setUp } from "../support/setup.js";
import { clientOf, TOKEN } from "./support.js";

it("takes configured secrets, and text that looks like one, out of whatever is logged", async () => {
  const env = {
    CASETHREAD_API_TOKEN: TOKEN,
    CASETHREAD_MODEL_KEY: "harbour-model",
    CASETHREAD_REDACTION_KEY: "harbour-redaction",
    CASETHREAD_WEBHOOK_URL: "http://127.0.0.1:1/hook",
    CASETHREAD_WEBHOOK_SECRET: "harbour-hook",
    SLACK_BOT_TOKEN: "harbour-bot",
    SLACK_SIGNING_SECRET: "harbour-signing",
    DATABASE_URL: "postgres://app:harbour%2Fdb@127.0.0.1:1/cases",
  };
  const toolsets = {
    siem: {
      type: "opensearch",
      experts: "cloud",
      url: "http://127.0.0.1:1",
      index: "a",
      user: "u",
      password: "harbour-siem",
    },
    edr: {
      type: "mcp",
      experts: "cloud",
      url: "http://127.0.0.1:1",
      allow: ["a"],
      headers: { Authorization: "Bearer harbour-edr" },
    },
  };
  const { settings } = (await setUp({ env, config: { toolsets } })).context;
  const quoted = [
    ...Object.values(env),
    "harbour/db",
    "harbour-siem",
    "harbour-edr",
    "password=harbour-Alert9",
  ];
  const warn = vi.fn();

  const logger = secretFree({ ...silentLogger, warn }, settings);
  for (const text of quoted)
    logger.warn({ caseId: 3, causes: [{ text }, new Error(text)] }, `Refused ${text} today`);
  expect(JSON.stringify(warn.mock.calls)).not.toContain("harbour");
  expect(warn.mock.calls[0]).toEqual([
    { caseId: 3, causes: [{ text: "[REDACTED]" }, "[REDACTED]"] },
    "Refused [REDACTED] today",
  ]);
});

it(
  "writes JSON lines with no secret at the debug level, and says where its own token is",
  { timeout: 180_000 },
  async () => {
    const slack = await startSlackStandIn({ ackTimeoutMs: 20_000 });
    onTestFinished(() => slack.close());
    const cwd = await scratchFolder();
    await copyBlankDatabase(cwd);
    const env = {
      SLACK_API_URL: slack.apiUrl,
      SLACK_BOT_TOKEN: slack.botToken,
      SLACK_APP_TOKEN: slack.appToken,
      CASETHREAD_LOG_LEVEL: "debug",
    };
    const server = await serve({ cwd, env });
    const file = join(cwd, ".casethread", "api-token");
    await expect.poll(() => server.output.stdout).toContain(file);
    const token = (await readFile(file, "utf8")).trim();
    const headers = { authorization: `Bearer ${token}` };

    const api = clientOf(server.url);
    await api.post({ alert: `${ALERT}\npassword=Wint3r-Orchard-88`, channel: "alerts" }, headers);
    await api.send(`/api/cases/${token}?q=Wint3r-Orchard-88`, { headers });
    await api.send("/sign-in", { method: "POST", body: `token=${TOKEN}` });
    await slack.waitFor(() => slack.files().length > 0);
    const { stdout, stderr, status } = await server.kill("SIGTERM");

    const lines = stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(status).toBe(0);
    expect(lines).toContainEqual(
      expect.objectContaining({ level: "info", caseId: 1, time: expect.any(String) }),
    );
    expect(lines).toContainEqual(expect.objectContaining({ route: "/api/cases/:id", status: 404 }));
    expect(lines).toContainEqual(expect.objectContaining({ level: "warn", msg: "A sign-in was refused" }));
    for (const secret of [token, TOKEN, slack.botToken, slack.appToken, "Orchard"])
      expect(stdout + stderr).not.toContain(secret);
  },
);
