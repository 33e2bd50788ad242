// The built command, in a process of its own, with no variables but those given.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { packagePath } from "../../src/domain/paths.js";

export interface Place {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

/** Optimising the embedded database's WebAssembly costs seconds, which a short run never wins back. */
const NODE_FLAGS = ["--liftoff-only"];

export function start(args: string[], { cwd, env, input = "" }: Place) {
  const child = spawn(process.execPath, [...NODE_FLAGS, packagePath("dist/cli/main.js"), ...args], {
    cwd,
    env: { PORT: "0", ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  child.stdin.on("error", () => {}).end(input);
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  const kill = (signal: NodeJS.Signals) => (child.kill(signal), ended);
  onTestFinished(() => kill("SIGKILL").then(() => {}));
  return { output, ended, kill };
}

export const run = (args: string[], place: Place) => start(args, place).ended;

export async function runJson(args: string[], place: Place) {
  const { status, stdout, stderr } = await run([...args, "--json"], place);
  expect({ status, stderr: status === 0 ? "" : stderr }).toEqual({ status: 0, stderr: "" });
  return JSON.parse(stdout);
}

/** Starts `serve`, and waits for the address that it prints. */
export async function serve(place: Place, ...args: string[]) {
  const server = start(["serve", ...args], place);
  await expect.poll(() => server.output).toMatchObject({ stdout: expect.stringContaining("http://") });
  return { ...server, url: /http:\S+/.exec(server.output.stdout)![0] };
}
