import { once } from "node:events";
import { createServer, STATUS_CODES, type RequestListener, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { codeOf, InputError, messageOf } from "../domain/errors.js";

/** For receiving a request. An answer, such as an event stream, may take as long as it likes. */
const DEADLINES = { headersTimeout: 15_000, requestTimeout: 30_000, connectionsCheckingInterval: 5_000 };

const UNREADABLE: Record<string, [status: number, cause: string]> = {
  HPE_HEADER_OVERFLOW: [431, "The request's address and headers are too long."],
  ERR_HTTP_REQUEST_TIMEOUT: [408, "The request did not arrive in time."],
};

export interface Listener {
  url: string;
  /** Until this is called, every request gets a 503. */
  serve(app: RequestListener): void;
  close(): Promise<void>;
}

export function listenerUrl(host: string, port: number): string {
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The one listener, for Slack's events, the API and the pages. */
export async function startListener(host: string, port: number): Promise<Listener> {
  let app: RequestListener | undefined;
  const answers = new WeakMap<Duplex, ServerResponse>();
  const server = createServer(DEADLINES, (request, response) => {
    answers.set(request.socket, response);
    if (app) app(request, response);
    else response.writeHead(503, { "retry-after": "2", refresh: "2" }).end("Casethread is starting.\n");
  });
  server.on("clientError", (error, socket) => {
    const answer = answers.get(socket);
    const isMidAnswer = answer?.headersSent && !(answer.writableEnded && answer.req.complete);
    if (socket.writable && !isMidAnswer) socket.write(refusalOf(error));
    socket.destroy();
  });

  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const inUse = codeOf(error) === "EADDRINUSE";
    const why = inUse
      ? "it is already in use. Set PORT to another"
      : `${messageOf(error)}. Check HOST and PORT`;
    throw new InputError(`Cannot listen on ${host} port ${port}: ${why}.`);
  }
  const address = server.address();

  return {
    url: listenerUrl(host, typeof address === "object" && address ? address.port : port),
    serve: (given) => void (app = given),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Node's own answer to a request that it cannot read has no body, and so no cause. */
function refusalOf(error: Error): string {
  const [status, cause] = UNREADABLE[codeOf(error) ?? ""] ?? [400, "The request is not valid HTTP."];
  const body = JSON.stringify({ error: cause });
  const headers = ["connection: close", "content-type: application/json", `content-length: ${body.length}`];
  return [`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...headers, "", body].join("\r\n");
}
