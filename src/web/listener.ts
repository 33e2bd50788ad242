import { once } from "node:events";
import { createServer } from "node:http";
import express, { type Express, type Router } from "express";
import { codeOf, InputError, messageOf } from "../domain/errors.js";

export interface Routes {
  routers: Router[];
  /** `slack` is null when there is no Slack to be connected to. */
  health: { database(): Promise<void>; slack(): boolean | null };
}

export interface Listener {
  url: string;
  /** Until this is called, every request gets a 503. */
  serve(routes: Routes): void;
  close(): Promise<void>;
}

/** The one listener, for Slack's events, the health check and the sandbox page. */
export async function startListener(host: string, port: number): Promise<Listener> {
  let app: Express | undefined;
  const server = createServer((request, response) => {
    if (app) app(request, response);
    else response.writeHead(503, { "retry-after": "2", refresh: "2" }).end("Casethread is starting.\n");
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
  const bound = typeof address === "object" && address ? address.port : port;

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${bound}`,
    serve: (routes) => void (app = createApp(routes)),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

function createApp({ routers, health }: Routes): Express {
  // In any other setting, Express answers a bad request with a stack trace.
  const app = express().disable("x-powered-by").set("env", "production");
  app.get("/healthz", async (_request, response) => {
    const database = await health.database().then(
      () => true,
      () => false,
    );
    const slack = health.slack();
    const ok = database && slack !== false;
    response.status(ok ? 200 : 503).json({ ok, database, slack });
  });
  for (const router of routers) app.use(router);
  return app;
}
