import express, { type Express, type RequestHandler, type Router } from "express";
import { z } from "zod";
import type { Logger } from "../domain/logger.js";
import { explainErrors, notFound } from "./errors.js";
import { neverCached, securityHeaders } from "./headers.js";
import { healthHandler, type Health } from "./health.js";

export interface Site {
  /** Judges every request, even for `/healthz`. */
  fence?: RequestHandler;
  health: Health;
  /** These need no token: Slack's signed route, and the sandbox's chat page. */
  open: Router[];
  guard: Router;
  guarded: Router[];
  isOutage: (error: unknown) => boolean;
  logger: Logger;
}

/** The order is the access rule: whatever comes after the guard needs a sign-in, unknown paths included. */
export function createApp({ fence, health, open, guard, guarded, isOutage, logger }: Site): Express {
  const app = express().disable("x-powered-by");
  app.use(requestLog(logger), securityHeaders);
  app.use(["/api", "/metrics", "/healthz"], neverCached);
  if (fence) app.use(fence);

  app.get("/healthz", healthHandler(health));
  for (const router of open) app.use(router);

  app.use(guard);
  app.get("/", (_request, response) => response.redirect("/dashboard"));
  for (const router of guarded) app.use(router);

  app.use(() => notFound("There is nothing at this path."));
  return app.use(explainErrors(logger, isOutage));
}

const routeSchema = z.object({ path: z.string() });

/** Names the route's pattern, since a path or a query holds whatever the client put there. */
function requestLog(logger: Logger): RequestHandler {
  return (request, response, next) => {
    const startedAt = Date.now();
    response.once("close", () => {
      const route = routeSchema.safeParse(request.route).data?.path;
      const details = {
        method: request.method,
        route,
        status: response.statusCode,
        ms: Date.now() - startedAt,
      };
      logger.debug(details, "A request was answered");
    });
    next();
  };
}
