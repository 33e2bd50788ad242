import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Tool, ToolResult, Toolset } from "../../src/domain/tools.js";

export async function toolOf(toolset: Toolset, name: string): Promise<Tool> {
  const state = await toolset.open();
  const tool = state.tools.find((each) => each.name === name);
  if (!tool) throw new Error(`No tool ${name}: ${state.summary}`);
  return tool;
}

/** Throws if the arguments are refused. */
export async function runTool(tool: Tool, args: unknown, signal?: AbortSignal): Promise<ToolResult> {
  const prepared = tool.prepare(args);
  if ("problem" in prepared) throw new Error(prepared.problem);
  return prepared.run(signal ?? new AbortController().signal);
}

export async function callTool(toolset: Toolset, name: string, args: unknown): Promise<ToolResult> {
  return runTool(await toolOf(toolset, name), args);
}

export function fieldOf(result: ToolResult, field: string): (string | undefined)[] {
  return result.rows.map((row) => row.record?.fields[field]);
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A folder that is removed when the test ends. */
export function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(tmpdir(), "casethread-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}
