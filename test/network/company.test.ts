import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import type { HealthCheck } from "../../src/domain/health.js";
import { IDS, startSlackStandIn } from "../../src/sandbox/slack/index.js";
import { place } from "../cli/place.js";
import { makeCertificates } from "../support/certificates.js";
import { run, serve } from "../support/command.js";
import { ALERT } from "../support/incident.js";
import { startReceiver } from "../support/receiver.js";
import { startScriptedTeam } from "../support/scripted-team.js";
import { freePort, serve as serveHttp } from "../toolsets/loopback.js";
import { NODE } from "../toolsets/mcp/servers.js";
import { OUTSIDE, PROXY_PASSWORD, startFront, startTinyproxy } from "./company.js";

/** Slack, a model and a webhook's receiver, each reached only through its front. */
async function outsideWorld({ withTls, onlyFromProxy }: { withTls: boolean; onlyFromProxy: boolean }) {
  const here = await place();
  const tls = withTls ? makeCertificates(here.cwd, [OUTSIDE]) : undefined;
  const fronts: { refused: number }[] = [];
  async function outside(url: string): Promise<string> {
    const front = await startFront(url, { tls, onlyFromProxy });
    fronts.push(front);
    return front.url;
  }

  const slack = await startSlackStandIn({ ackTimeoutMs: 20_000, publicOrigin: outside });
  onTestFinished(() => slack.close());
  const [team, receiver] = [await startScriptedTeam(), await startReceiver()];
  const env = {
    ...here.env,
    ...team.env,
    ...receiver.env,
    CASETHREAD_MODEL_URL: await outside(team.env.CASETHREAD_MODEL_URL!),
    CASETHREAD_WEBHOOK_URL: await outside(receiver.env.CASETHREAD_WEBHOOK_URL),
    SLACK_API_URL: slack.apiUrl,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    CASETHREAD_ALERT_CHANNELS: IDS.alerts,
    CASETHREAD_LOGS: "processes.jsonl",
    CASETHREAD_LOG_LEVEL: "debug",
  };
  const write = (name: string, ...lines: string[]) => writeFile(join(here.cwd, name), lines.join("\n"));
  return { here: { cwd: here.cwd, env }, slack, team, receiver, fronts, outside, write };
}

describe("a whole case", () => {
  it.for([
    ["through a proxy", "http_proxy", false],
    ["through a proxy, with TLS from a private CA", "HTTPS_PROXY", true],
    ["with TLS from a private CA", null, true],
  ] as const)("runs %s", async ([, setting, withTls], context) => {
    const world = await outsideWorld({ withTls, onlyFromProxy: setting !== null });
    const { slack, receiver } = world;
    await world.write(
      ".env",
      setting ? `${setting}=${(await startTinyproxy(context)).url}` : "",
      withTls ? "NODE_EXTRA_CA_CERTS=ca.pem" : "",
    );
    const server = await serve(world.here);

    const root = await slack.postAlert(ALERT);
    await expect.poll(() => slack.files()).toMatchObject([{ thread_ts: root.ts }]);
    const conclusion = slack
      .thread(root)
      .find((post) => post.metadata?.event_type === "casethread_conclusion");
    await slack.react(IDS.maya, conclusion!, "white_check_mark");
    await expect.poll(() => receiver.received).toHaveLength(1);
    await slack.shortcut(IDS.guest, root);
    await expect.poll(() => slack.calls("response_url")).toMatchObject([{ status: 200 }]);

    expect(world.team.calls).toHaveLength(11);
    expect(world.fronts.map(({ refused }) => refused)).toEqual([0, 0, 0]);
    const { status, stdout, stderr } = await server.kill("SIGTERM");
    expect(status).toBe(0);
    expect(stdout + stderr).not.toContain(PROXY_PASSWORD);
  });
});

describe("doctor", () => {
  const THROUGH_THE_NETWORK = [
    "Slack bot token",
    "Slack app token",
    "Toolset siem",
    "Toolset wazuh",
    "Webhook",
  ];

  async function patient() {
    const world = await outsideWorld({ withTls: true, onlyFromProxy: false });
    const url = await world.outside(await serveHttp(() => ({})));
    await world.write(
      "casethread.yml",
      "toolsets:",
      `  siem: { type: mcp, experts: [access], url: "${url}", allow: [find] }`,
      `  wazuh: { type: opensearch, experts: [access], url: "${url}", index: logs }`,
    );
    return async (settings: Record<string, string>): Promise<Record<string, string>> => {
      const env = { ...world.here.env, ...settings };
      const { stdout, stderr } = await run(["doctor", "--json"], { ...world.here, env });
      expect(stdout + stderr).not.toContain(PROXY_PASSWORD);
      expect(world.receiver.received).toEqual([]);
      const checks: HealthCheck[] = JSON.parse(stdout);
      return Object.fromEntries(
        checks.map((one) => [one.name, `${one.status}: ${one.detail} FIX ${one.fix}`]),
      );
    };
  }

  const saying = (names: string[], pattern: RegExp) =>
    Object.fromEntries(names.map((name) => [name, expect.stringMatching(pattern)]));

  it("names an unknown issuer, and passes once the CA is set", async (context) => {
    const [doctor, { url }] = [await patient(), await startTinyproxy(context)];
    expect(await doctor({ HTTPS_PROXY: url })).toMatchObject(
      saying(THROUGH_THE_NETWORK, /^failed.*issuer that is not trusted.*FIX Set NODE_EXTRA_CA_CERTS/),
    );
    expect(await doctor({ HTTPS_PROXY: url, NODE_EXTRA_CA_CERTS: "ca.pem" })).toMatchObject(
      saying(["Proxy HTTPS_PROXY", "Private CA", "Slack bot token", "Slack app token", "Webhook"], /^ok/),
    );
  });

  it("names a proxy that is down, refuses the password or forbids the host", async (context) => {
    const [doctor, { url }] = [await patient(), await startTinyproxy(context, "ConnectPort 443")];
    const all = ["Proxy HTTPS_PROXY", ...THROUGH_THE_NETWORK];
    expect(await doctor({ HTTPS_PROXY: url.replace(/\d+$/, String(await freePort())) })).toMatchObject(
      saying(all, /^failed.*proxy at 127\S+ could not be reached.*FIX Check HTTPS_PROXY/),
    );
    expect(await doctor({ HTTPS_PROXY: url.replace("@", "x@") })).toMatchObject(
      saying(all, /^failed.*refused the user name and password.*FIX.*HTTPS_PROXY/),
    );
    expect(await doctor({ HTTPS_PROXY: url })).toMatchObject(
      saying(THROUGH_THE_NETWORK, /^failed.*does not allow 127\.0\.0\.2.*403.*FIX.*NO_PROXY/),
    );
  });

  it("shows that an MCP server's process got the settings, and hides what it prints of them", async () => {
    const here = await place();
    const script =
      "const e = process.env; console.error(new URL(e.HTTPS_PROXY).password, e.https_proxy.length)";
    const toolset = {
      type: "mcp",
      experts: ["access"],
      command: NODE,
      args: ["-e", script],
      allow: ["find"],
    };
    await writeFile(join(here.cwd, "casethread.yml"), JSON.stringify({ toolsets: { siem: toolset } }));
    const HTTPS_PROXY = `http://casethread:${PROXY_PASSWORD}@127.0.0.1:${await freePort()}`;
    const { stdout } = await run(["doctor"], { ...here, env: { ...here.env, HTTPS_PROXY } });
    expect(stdout).toContain(`It printed: [hidden] ${HTTPS_PROXY.length}`);
  });
});

it("warns of a proxy setting that it cannot use, and carries on", async () => {
  const here = await place();
  const env = { ...here.env, HTTPS_PROXY: `socks5://casethread:${PROXY_PASSWORD}@127.0.0.1:1` };
  const { status, stderr } = await run(["list"], { ...here, env });
  expect({ status, stderr }).toEqual({
    status: 0,
    stderr: expect.stringMatching(/HTTPS_PROXY.*SOCKS.*ignored/),
  });
  expect(stderr).not.toContain(PROXY_PASSWORD);
});
