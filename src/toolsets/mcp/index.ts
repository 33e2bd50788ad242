import { createHash } from "node:crypto";
import type { Tool as ServerTool } from "@modelcontextprotocol/client";
import { connectionTrouble } from "../../domain/connection.js";
import { messageOf } from "../../domain/errors.js";
import type { Redactor } from "../../domain/redactor.js";
import { clip, unique } from "../../domain/text.js";
import type { Tool, ToolResult, Toolset, ToolsetState } from "../../domain/tools.js";
import type { Mappings } from "../../formats/mappings/index.js";
import { answer } from "../answer.js";
import { argumentChecker } from "./arguments.js";
import { echoOf } from "./echo.js";
import { tokenTrouble } from "./oauth.js";
import { readResult } from "./result.js";
import { openServer } from "./server.js";
import type { McpSettings } from "./settings.js";

export { type McpSettings, mcpSettings } from "./settings.js";

/** Model APIs take 64 characters, and an Expert's second toolset adds a prefix. */
const MAX_NAME_LENGTH = 48;
/** Lets our own time-out, which tells the server to stop, come before the dispatcher's. */
const GRACE_MS = 5000;

export function createMcpToolset(
  name: string,
  settings: McpSettings,
  redactor: Redactor,
  mappings: Mappings,
): Toolset {
  const { connection, timeout, safeMessage } = openServer(name, settings, redactor);
  const allowed = unique(settings.allow);

  async function call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult> {
    const result = await connection.callTool(tool, args, signal).catch(async (error: unknown) => {
      throw new Error(await safeMessage(error));
    });
    return readResult(result, { source: name, echo: await echoOf(args, redactor), mappings }, redactor);
  }

  function toolOf(offered: ServerTool): Tool {
    const check = argumentChecker(offered.inputSchema);
    const { $schema: _dialect, ...parameters } = offered.inputSchema;
    return {
      name: safeName(offered.name, allowed),
      description: clip(offered.description ?? offered.title ?? offered.name, 2000),
      parameters: { properties: {}, ...parameters },
      timeoutMs: timeout + GRACE_MS,
      prepare(given) {
        const checked = check(given);
        if ("problem" in checked) return checked;
        return { run: (signal) => answer(signal, () => call(offered.name, checked.args, signal)) };
      },
    };
  }

  function stateOf(offered: ServerTool[]): ToolsetState {
    const tools: Tool[] = [];
    const gaps: string[] = [];
    for (const wanted of allowed) {
      const tool = offered.find((each) => each.name === wanted);
      try {
        if (tool) tools.push(toolOf(tool));
        else gaps.push(`The server has no tool ${wanted}.`);
      } catch (error) {
        gaps.push(`The schema of ${wanted} cannot be used: ${clip(messageOf(error), 200)}`);
      }
    }
    if (tools.length > 0) {
      const summary = `An MCP server with ${tools.map((tool) => tool.name).join(", ")}.`;
      return { status: "ready", summary, gaps, tools };
    }
    const names = clip(offered.map((tool) => tool.name).join(", "), 1000) || "nothing";
    return {
      status: "down",
      summary: `No tool in allow can be used. The server offers ${names}.`,
      gaps,
      tools,
    };
  }

  async function open(): Promise<ToolsetState> {
    try {
      return stateOf(await connection.listTools());
    } catch (error) {
      const summary = `The MCP server cannot be reached. ${await safeMessage(error)}`;
      const trouble = connectionTrouble(error) ?? tokenTrouble(error instanceof Error && error.cause);
      return { status: "down", summary, fix: trouble?.fix, gaps: [], tools: [] };
    }
  }

  return { name, kind: "mcp", open, close: () => connection.close() };
}

/** A name that every model API accepts, and that no other allowed tool gets. */
function safeName(name: string, all: string[]): string {
  const tidy = (text: string): string => text.replace(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
  const safe = tidy(name);
  const clashes = safe !== name && all.some((other) => other !== name && tidy(other) === safe);
  if (!clashes && safe.length <= MAX_NAME_LENGTH) return safe;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 6);
  return `${safe.slice(0, MAX_NAME_LENGTH - hash.length - 1)}_${hash}`;
}
