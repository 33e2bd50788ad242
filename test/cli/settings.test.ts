import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "dotenv";
import { describe, expect, it } from "vitest";
import { parseEnvFile } from "../../src/cli/config/env-file.js";
import { environmentSchema } from "../../src/cli/config/environment.js";
import { modelsIn } from "../../src/cli/config/models.js";
import { loadSettings } from "../../src/cli/config/settings.js";
import { InputError } from "../../src/domain/errors.js";
import { packagePath } from "../../src/domain/paths.js";
import { BUILT_IN_EXPERTS } from "../../src/roles/expert/built-in.js";
import { builtInMappings } from "../../src/formats/mappings/built-in.js";
import { scratchFolder } from "../support/incident.js";

async function load(
  env: Record<string, string>,
  files: Record<string, string | Buffer> = {},
  configPath?: string,
) {
  const folder = await scratchFolder();
  await mkdir(join(folder, "etc"));
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  return { folder, ...(await loadSettings({ folder, env, configPath })) };
}
const yml = (text: string) => ({ "casethread.yml": text });
const LOCAL = { CASETHREAD_MODEL: "local/org/model:8b", CASETHREAD_MODEL_URL: "http://127.0.0.1:9/v1" };

describe("models", () => {
  it("are not used just because a key is in the shell", async () => {
    expect(
      (await load({ ANTHROPIC_API_KEY: "k", OPENAI_API_KEY: "k", CASETHREAD_MODEL: "" })).models,
    ).toBeNull();
  });

  it("on a local server never get a vendor's key", async () => {
    const { models } = await load({ ...LOCAL, OPENAI_API_KEY: "hosted", CASETHREAD_MODEL_TIMEOUT_S: "1.5" });
    expect(modelsIn(models)).toEqual([
      {
        name: "local/org/model:8b",
        id: "org/model:8b",
        protocol: "chat",
        baseUrl: LOCAL.CASETHREAD_MODEL_URL,
        apiKey: "",
        headers: {},
        contextTokens: null,
        timeoutMs: 1500,
        price: null,
      },
    ]);
  });

  it("can put the Critic on another vendor, at its own tiers", async () => {
    const env = { CASETHREAD_MODEL: "anthropic", ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" };
    const { models } = await load(env, yml("roles: {critic: {model: openai, effort: high}}"));
    expect(models?.director.trace.model).toMatchObject({ id: "claude-opus-5-6", apiKey: "a" });
    expect(models?.critic.trace).toMatchObject({
      effort: "high",
      model: { id: "gpt-6.1-terra", apiKey: "o", protocol: "responses" },
    });
    expect(models?.critic.conclude.model.id).toBe("gpt-6.2-sol");
  });

  it("can come from a provider of the user's own, with a key from the environment", async () => {
    const text =
      "models:\n  cheap: azure/mini\n  providers:\n    azure: {protocol: responses, url: 'http://127.0.0.1:9/v1', apiKey: '${KEY}'}";
    const { models } = await load({ ...LOCAL, KEY: "a: b" }, yml(text));
    expect(models?.expert.discovery.model).toMatchObject({
      id: "mini",
      protocol: "responses",
      apiKey: "a: b",
    });
  });
});

describe("settings", () => {
  it.each([
    [{ SLACK_BOT_TOKEN: "xoxb-1" }, /also needs SLACK_APP_TOKEN.*SLACK_SIGNING_SECRET/],
    [{ SLACK_APP_TOKEN: "xapp-1" }, /SLACK_APP_TOKEN is set, but SLACK_BOT_TOKEN is not/],
    [{ PORT: "eighty" }, /^PORT: must be a whole number/],
    [{ DATABASE_URL: "mysql://u:hidden@h/d" }, /^DATABASE_URL: must be a Postgres address(?!.*hidden)/],
    [{ CASETHREAD_MODEL: "gpt" }, /CASETHREAD_MODEL is "gpt", but must be anthropic, openai/],
    [{ CASETHREAD_MODEL: "acme/x" }, /CASETHREAD_MODEL is "acme\/x"/],
    [{ CASETHREAD_MODEL: "anthropic" }, /set ANTHROPIC_API_KEY/],
    [{ CASETHREAD_MODEL: "local/x" }, /set CASETHREAD_MODEL_URL/],
    [{ CASETHREAD_MODEL_URL: "localhost:11434" }, /^CASETHREAD_MODEL_URL: must be an http/],
    [{ CASETHREAD_MODEL_TIMEOUT_S: "0" }, /^CASETHREAD_MODEL_TIMEOUT_S: must be a number/],
    [{ CASETHREAD_APPROVERS: "@maya" }, /^CASETHREAD_APPROVERS: must be Slack user or user-group ids/],
    [{ CASETHREAD_WEBHOOK_URL: "http://127.0.0.1:9" }, /must be set together/],
  ])("%j are refused with the cause", async (env, message) => {
    const error = await load(env).catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect((error as Error).message).toMatch(message);
  });

  it.each([
    ["budgets: {round: 3}", /budgets: Unrecognized key: "round"/],
    ["budgets: {usd: -1}", /budgets\.usd/],
    ["logs: [a\nb: 1", /not valid YAML.*line \d/],
    ["logs: a\nlogs: b", /not valid YAML.*unique/],
    ["budgets:\n  tokens: 2,000", /budgets\.tokens: must be a number with no unit or comma/],
    ["budgets:\n  rounds:4", /budgets: must hold "key: value" lines/],
    ["budgets: {rounds: ''}", /budgets\.rounds: must be a number/],
    ["toolsets: {app: {type: git}}", /toolsets\.app\.path: is missing/],
    ["\norganisation: !secret facts.md", /opens with ! needs quotes, at line 2\.$/],
    ["organisation: ${NOPE}", /uses \$\{NOPE\}, which is not set/],
    ["models: {top: local/x}", /set CASETHREAD_MODEL_URL/],
    ["experts: {Kube: {brief: x}}", /experts\.Kube: a name is up to 24 lower-case/],
    ["experts: {kube: {}}", /a new Expert needs a brief/],
    ["experts: {critic: {brief: x}}", /taken by a role/],
    ["experts: {cloud: {toolsets: [siem]}}", /no toolset named siem/],
    ["logs: {path: a, experts: kube}", /no Expert named kube/],
    ["toolsets: {siem: {type: mcp, command: x, allow: [y]}}", /name at least one Expert/],
  ])("in the file %j are refused with the cause", async (text, message) => {
    await expect(load({}, yml(text))).rejects.toThrow(message);
  });

  it("give toolsets to Experts by name or by kind, with paths relative to the file", async () => {
    const text = `
experts:
  kube: {brief: Clusters., toolsets: [siem]}
toolsets:
  siem: {type: opensearch, url: "http://127.0.0.1:9", index: logs, experts: access}
  app: {type: git, path: ../app}
logs: [audit.log]
runbooks:`;
    const { experts, logs, toolsets, folder } = await load(
      { CASETHREAD_LOGS: "a/*.{json,gz}, b" },
      { "etc/c.yml": text },
      "etc/c.yml",
    );
    expect(
      experts.flatMap(({ name, toolsets: names }) => names.map((toolset) => `${name}:${toolset}`)),
    ).toEqual(["access:siem", "code:app", "kube:siem"]);
    expect(logs.map(({ path }) => path)).toEqual(
      ["etc/audit.log", "a/*.{json,gz}", "b"].map((path) => join(folder, path)),
    );
    expect(toolsets.app).toMatchObject({ path: join(folder, "app") });
  });

  it("take their type from the setting, and keep every digit of text that looks like a number", async () => {
    const text = `
budgets:
  usd: \${USD}
  rounds: \${ROUNDS:-2}
  minutes: 1.50
  tokens: 1_000_000
logs: { path: 2026, year: "2025", zone: +0200, dateOrder: DMY }
toolsets:
  feeds: { type: intel, paths: lists }
  siem: { type: opensearch, url: "http://127.0.0.1:9", index: logs, user: 7, password: 0123, experts: access }
  wiki: { type: mcp, command: x, args: [1.10, "$\${A:-b}"], allow: read, experts: code }`;
    const { folder, ...settings } = await load({ USD: "0.5" }, yml(text));
    expect(settings).toMatchObject({
      budgets: { usd: 0.5, rounds: 2, minutes: 1.5, tokens: 1_000_000 },
      logs: [{ path: join(folder, "2026"), year: 2025, zone: "+0200", dateOrder: "dmy" }],
      toolsets: {
        feeds: { paths: [join(folder, "lists")] },
        siem: { user: "7", password: "0123" },
        wiki: { args: ["1.10", "${A:-b}"], allow: ["read"] },
      },
    });
  });

  it("can be pasted from a web page, with its code fence and no-break spaces", async () => {
    const pasted = "```yaml\nbudgets:\n  rounds: 2\n```\n".replaceAll(" ", "\u00a0");
    expect((await load({}, yml(pasted))).budgets.rounds).toBe(2);
  });

  it("leave no log format without an Expert", () => {
    const mappings = [...builtInMappings(), ...builtInMappings().flatMap(({ events }) => events)];
    const readers = mappings.flatMap(({ expert }) => expert ?? []);
    expect(readers.filter((name) => !(name in BUILT_IN_EXPERTS))).toEqual([]);
  });

  it.each([
    ["with a byte-order mark and CRLF", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("are the same from files saved %s, and the shell wins over .env", async (_name, save) => {
    const files = {
      ".env": save('PORT=4000\nHOST=::1\nexport CASETHREAD_ALERT_CHANNELS="#a, b"\n'),
      "casethread.yml": save("budgets:\n  rounds: 2\n"),
    };
    expect(await load({ HOST: "localhost" }, files)).toMatchObject({
      port: 4000,
      host: "localhost",
      access: { alertChannels: ["a", "b"] },
      budgets: { rounds: 2 },
    });
  });

  it("are all named in .env.example, which changes nothing when copied", async () => {
    const example = await readFile(packagePath(".env.example"), "utf8");
    expect(Object.keys(environmentSchema.shape).filter((name) => !example.includes(`${name}=`))).toEqual([]);
    expect(parse(example)).toEqual({});
  });
});

describe("a line of .env", () => {
  const read = (line: string) => parseEnvFile(`# Settings\n${line}\n`, Object.keys(environmentSchema.shape));

  it("that is misspelt stops the settings from loading", async () => {
    await expect(load({}, { ".env": "CASETHREAD_APROVERS=U012AB3CD" })).rejects.toThrow(/Did you mean/);
  });

  it.each([
    ["CASETHREAD_APROVERS=U012AB3CD", /^\.env, line 2: .* Did you mean CASETHREAD_APPROVERS\?$/],
    ["casethread_approvers=U012AB3CD", /Did you mean CASETHREAD_APPROVERS/],
    ["CASETHREAD_APPROVERS U012AB3CD", /write this as CASETHREAD_APPROVERS=value/],
    ["set PORT=4000", /write this as PORT=value/],
    ["CASETHREAD_ALERT_CHANNELS=#alerts", /a # would cut/],
    ["CASETHREAD_ALERT_CHANNELS=alerts, #cloud", /a # would cut/],
    ["CASETHREAD_API_TOKEN=abc#hidden", /a # would cut(?!.*hidden)/],
    ["CASETHREAD_API_TOKEN=“abc”", /curly quotes/],
    ['CASETHREAD_API_TOKEN="abc', /stray quote/],
  ])("%j is refused, since its setting would be lost or misread", (line, message) => {
    expect(() => read(line)).toThrow(message);
  });

  it.each([
    ["PORT = 4000 # the proxy's #2", { PORT: "4000" }],
    ["PORT=4000 #web", { PORT: "4000" }],
    ["PORT= # not yet", { PORT: "" }],
    ['export CASETHREAD_API_TOKEN="a#b" # c', { CASETHREAD_API_TOKEN: "a#b" }],
    ['CASETHREAD_LOGS="a,\nb"', { CASETHREAD_LOGS: "a,\nb" }],
    ["CASETHREAD_SIEM_TOKEN=x\nPOST=y", { CASETHREAD_SIEM_TOKEN: "x", POST: "y" }],
  ])("%j is read", (line, variables) => {
    expect(read(line)).toEqual(variables);
  });
});
