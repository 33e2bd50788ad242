import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { describe, expect, it } from "vitest";
import type { Toolset } from "../../../src/domain/tools.js";
import { callTool, fieldOf, folderWith, runTool, toolOf } from "../call-tool.js";
import { freePort } from "../loopback.js";
import { EVERYTHING, FILESYSTEM, mcp, NODE, preload, startEverythingOverHttp } from "./servers.js";

const SLOW = "trigger-long-running-operation";

async function everything(transport: string, settings: object): Promise<Toolset> {
  if (transport === "stdio") return mcp({ command: NODE, args: [EVERYTHING, "stdio"], ...settings });
  const port = await freePort();
  await startEverythingOverHttp(port);
  return mcp({ url: `http://127.0.0.1:${port}/mcp`, ...settings });
}

describe.each(["stdio", "HTTP"])("the everything server over %s", (transport) => {
  it("offers only allowed tools, checks their arguments, and makes no record of an echo", async () => {
    const allow = ["echo", "get-structured-content", "get-tiny-image", "absent"];
    const toolset = await everything(transport, { allow });
    const state = await toolset.open();
    expect(state.tools.map((tool) => tool.name)).toEqual(allow.slice(0, 3));
    expect(state.gaps).toEqual(["The server has no tool absent."]);

    const echo = await toolOf(toolset, "echo");
    expect(echo.prepare({ message: 5 })).toEqual({ problem: expect.stringContaining("string") });
    expect(echo.prepare({ message: "x", mesage: "x" })).toEqual({
      problem: "Unknown field mesage. The fields are: message.",
    });
    const messages = [
      "The change was approved",
      "ok",
      "a\n2026-03-01T10:00:00Z approved",
      "fine password=abc12345x",
    ];
    for (const message of messages) {
      const { status, rows } = await runTool(echo, { message });
      expect([status, rows.flatMap((row) => row.record ?? [])]).toEqual(["ok", []]);
    }

    const weather = await callTool(toolset, "get-structured-content", { location: "Chicago" });
    expect(fieldOf(weather, "temperature")).toEqual([expect.stringMatching(/^\d+$/)]);
    expect((await callTool(toolset, "get-tiny-image", {})).truncated).toBe(true);
  });

  it("gives up on a slow or aborted call, and goes on working", async () => {
    const toolset = await everything(transport, { allow: [SLOW, "echo"], timeoutSeconds: 1.5 });
    const slow = await toolOf(toolset, SLOW);
    const args = { duration: 2, steps: 1 };
    const aborted = runTool(slow, args, AbortSignal.timeout(50)).catch((error: Error) => error.name);
    expect(await runTool(slow, args)).toMatchObject({
      status: "error",
      notes: [expect.stringContaining("in time")],
    });
    expect(await aborted).toBe("TimeoutError");
    expect((await callTool(toolset, "echo", { message: "still here" })).status).toBe("ok");
  });
});

describe("reference servers", () => {
  it("get only the environment that is configured", async () => {
    const toolset = await everything("stdio", { allow: ["get-env"], env: { REGION: "north", RETRIES: 3 } });
    const { rows } = await callTool(toolset, "get-env", {});
    const { __CF_USER_TEXT_ENCODING: _addedByMacOs, ...environment } = rows[0]?.record?.fields ?? {};
    expect(environment).toEqual({ REGION: "north", RETRIES: "3" });
  });

  it("are started again after they die", async () => {
    const folder = folderWith({});
    const savePid = preload(`import fs from "node:fs"; fs.writeFileSync("pid", String(process.pid));`);
    const toolset = mcp({
      command: NODE,
      args: [...savePid, EVERYTHING],
      cwd: folder,
      allow: ["echo", SLOW],
    });
    const [echo, slow] = [await toolOf(toolset, "echo"), await toolOf(toolset, SLOW)];
    const inFlight = runTool(slow, { duration: 30 });
    await runTool(echo, { message: "first" });
    process.kill(Number(readFileSync(join(folder, "pid"), "utf8")), "SIGKILL");

    expect(await inFlight).toMatchObject({ status: "error", notes: [expect.stringContaining("closed")] });
    expect((await runTool(echo, { message: "again" })).status).toBe("ok");
  });

  it("get a new session after a restart, and are down while they are stopped", async () => {
    const port = await freePort();
    const toolset = mcp({ url: `http://127.0.0.1:${port}/mcp`, allow: ["echo"] });
    let stop = await startEverythingOverHttp(port);
    const echo = await toolOf(toolset, "echo");
    await stop();
    expect((await runTool(echo, { message: "anyone" })).status).toBe("error");
    stop = await startEverythingOverHttp(port);
    expect((await runTool(echo, { message: "again" })).status).toBe("ok");
    await stop();
    expect(await toolset.open()).toMatchObject({
      status: "down",
      summary: expect.stringContaining("ECONNREFUSED"),
    });
  });

  it("give files as records, redacted before they are divided", async () => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const key = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const folder = folderWith({
      "events.json": JSON.stringify([
        { time: "2026-03-01T12:00:00+02:00", user: "ana", action: "login" },
        { time: "yesterday", user: "ben" },
      ]),
      "notes.txt": `${"Some notes.\n".repeat(200)}${key}`,
    });
    const toolset = mcp({ command: NODE, args: [FILESYSTEM, folder], allow: ["read_text_file"] });
    const read = (name: string) =>
      callTool(toolset, "read_text_file", { path: join(folder, name), head: null });

    expect((await read("events.json")).rows).toMatchObject([
      {
        record: { source: "tools", at: "2026-03-01T10:00:00.000Z", facets: { user: "ana", action: "login" } },
      },
      { record: { at: null, fields: { user: "ben" } } },
    ]);
    expect(fieldOf(await read("notes.txt"), "text").join("\n")).toMatch(
      /notes\.\n\[REDACTED:private-key:\w+\]$/,
    );
    expect((await read("absent.txt")).status).toBe("error");
  });
});
