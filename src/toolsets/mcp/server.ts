// One MCP server, for a toolset or for an action.
import { unescape } from "node:querystring";
import type { Result } from "../../domain/actions.js";
import { messageOf } from "../../domain/errors.js";
import type { Redactor } from "../../domain/redactor.js";
import { clip, oneLine } from "../../domain/text.js";
import { createConnection, type Connection } from "./connection.js";
import { createLogin } from "./oauth.js";
import { textsOf } from "./result.js";
import { endpointOf, type ServerSettings } from "./settings.js";

interface Server {
  connection: Connection;
  timeout: number;
  /** A server that fails may print its settings, or repeat the header that it refused. */
  safeMessage: (error: unknown) => Promise<string>;
}

export function openServer(name: string, settings: ServerSettings, redactor: Redactor): Server {
  const timeout = Math.ceil(settings.timeoutSeconds * 1000);
  const login =
    settings.url && settings.oauth ? createLogin(settings.url, settings.oauth, timeout) : undefined;

  async function safeMessage(error: unknown): Promise<string> {
    const given = Object.values({ ...settings.env, ...settings.headers }).flatMap((value) =>
      value.split(" "),
    );
    const passwords = given.flatMap((value) => URL.parse(value)?.password ?? []);
    const secrets = [
      ...given.filter((value) => value.length >= 8),
      ...passwords.flatMap((password) => [password, unescape(password)]),
      ...(login?.secrets() ?? []),
    ].filter(Boolean);
    const message = secrets.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), messageOf(error));
    return clip(oneLine(await redactor.text(message)), 1000);
  }

  return { connection: createConnection(endpointOf(name, settings), login, timeout), timeout, safeMessage };
}

/** Calls a tool that changes something, in a session of its own. */
export async function callOnce(
  settings: ServerSettings,
  call: { tool: string; arguments: Record<string, unknown> },
  redactor: Redactor,
): Promise<{ result: Result; text: string }> {
  const { connection, safeMessage } = openServer(call.tool, settings, redactor);
  let mayHaveRun = false;
  try {
    if (!(await connection.listTools()).some(({ name }) => name === call.tool))
      throw new Error(`The server has no tool ${call.tool}.`);
    mayHaveRun = true;
    const answer = await connection.callOnce(call.tool, call.arguments);
    const text = await safeMessage(textsOf(answer).join("\n") || "The tool said nothing.");
    return { result: answer.isError ? "failed" : "done", text };
  } catch (error) {
    const text = await safeMessage(error);
    return mayHaveRun ? { result: "unclear", text } : { result: "failed", text: `Nothing was sent. ${text}` };
  } finally {
    await connection.close().catch(() => undefined);
  }
}
