import {
  type AuthProvider,
  type CallToolResult,
  Client,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Tool as ServerTool,
} from "@modelcontextprotocol/client";
import { reasonOf } from "../../domain/connection.js";
import { codeOf } from "../../domain/errors.js";
import { tokenTrouble } from "./oauth.js";
import type { Endpoint } from "./settings.js";
import { createTransport } from "./transport.js";

const STDERR_KEPT = 4000;
/** A server that `npx` must first unpack is slow to start, however short the time-out of its calls. */
const MIN_START_MS = 30_000;

/** Connects when first needed, and again whenever the server has gone. Its errors are sentences. */
export interface Connection {
  listTools(): Promise<ServerTool[]>;
  callTool(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  /** As `callTool`, but never sent again, whatever the answer. */
  callOnce(name: string, args: Record<string, unknown>): Promise<CallToolResult>;
  close(): Promise<void>;
}

interface Session {
  client: Client;
  ready: Promise<void>;
  /** What the server last printed, and the last fault in the transport. */
  output: string;
  fault: string;
}

export function createConnection(
  endpoint: Endpoint,
  login: AuthProvider | undefined,
  timeout: number,
): Connection {
  const startOptions = { timeout: Math.max(timeout, MIN_START_MS) };
  let current: Session | null = null;

  function start(): Session {
    const client = new Client({ name: "casethread", version: "1" });
    const transport = createTransport(endpoint, login, (text) => {
      session.output = (session.output + text).slice(-STDERR_KEPT);
    });
    const ready = client.connect(transport, startOptions);
    const session: Session = { client, ready, output: "", fault: "" };
    client.onerror = (error) => {
      session.fault = reasonOf(error);
    };
    client.onclose = () => {
      if (current === session) current = null;
    };
    return session;
  }

  async function end(session: Session): Promise<void> {
    if (current === session) current = null;
    await session.client.close();
  }

  /** `isStale` tells the failures after which a new session is worth one more try. */
  async function request<T>(
    send: (client: Client) => Promise<T>,
    isStale: (error: unknown) => boolean,
  ): Promise<T> {
    const isReused = current !== null;
    const session = (current ??= start());
    try {
      await session.ready;
    } catch (error) {
      await end(session);
      throw new Error(explain(error, session, endpoint), { cause: error });
    }
    try {
      session.fault = "";
      return await send(session.client);
    } catch (error) {
      if (!isReused || !isStale(error)) throw new Error(explain(error, session, endpoint), { cause: error });
      await end(session);
      return request(send, () => false);
    }
  }

  return {
    listTools: () =>
      request(
        async (client) => (await client.listTools(undefined, { ...startOptions, cacheMode: "bypass" })).tools,
        () => true,
      ),
    callTool: (name, args, signal) =>
      request((client) => client.callTool({ name, arguments: args }, { timeout, signal }), isSessionGone),
    callOnce: (name, args) =>
      request(
        (client) => client.callTool({ name, arguments: args }, { timeout }),
        () => false,
      ),
    close: async () => {
      if (current) await end(current);
    },
  };
}

/** The call was refused before it ran, so sending it again cannot run it twice. */
function isSessionGone(error: unknown): boolean {
  return error instanceof SdkHttpError && (error.status === 400 || error.status === 404);
}

function explain(error: unknown, { output, fault }: Session, endpoint: Endpoint): string {
  if ("command" in endpoint && codeOf(error) === "ENOENT") {
    const missing = [endpoint.command, endpoint.cwd].filter(Boolean).join(" or ");
    return `${missing} was not found. Give a full path, or set env: { PATH: "\${PATH}" }.`;
  }
  const refusal = tokenTrouble(error);
  if (refusal) return refusal.reason;
  if (error instanceof SdkHttpError) return `The server answered HTTP ${error.status}. ${error.message}`;
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return `The server did not answer in time. ${fault}`.trim();
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed) {
    return `The server closed the connection. ${fault} ${output && `It printed: ${output}`}`.trim();
  }
  return reasonOf(error);
}
