// What the page reads, under /api/dashboard. Results and prompts are big, so each is fetched on its own.
import { Router, type Response } from "express";
import { z } from "zod";
import type { DashboardReader } from "../../domain/dashboard.js";
import { PERIODS } from "../../domain/overview.js";
import { COOKIE } from "../access/guard.js";

const SESSION_COOKIE = new RegExp(`(?:^|;)\\s*${COOKIE}=`);
const counted = z
  .string()
  .regex(/^[1-9]\d*$/)
  .transform(Number)
  .pipe(z.int32());
const overviewQuery = z.object({ period: z.enum(PERIODS) });

function answer(response: Response, found: object | undefined, missing: string): void {
  if (found) response.json(found);
  else response.status(404).json({ error: missing });
}

export function dataRouter(reader: DashboardReader): Router {
  const router = Router();
  // The page cannot see its cookie, and a sandbox with no token has nothing to sign out of.
  router.get("/session", (request, response) => {
    response.json({ isSignedIn: SESSION_COOKIE.test(request.get("cookie") ?? "") });
  });

  router.get("/cases/:id", async (request, response) => {
    const id = counted.safeParse(request.params.id).data;
    answer(response, id ? await reader.caseFile(id) : undefined, "There is no such case.");
  });

  router.get("/cases/:id/evidence/:evidenceId", async (request, response) => {
    const id = counted.safeParse(request.params.id).data;
    const evidence = id ? await reader.evidence(id, request.params.evidenceId) : undefined;
    answer(response, evidence, "This case has no such evidence.");
  });

  router.get("/cases/:id/calls/:number", async (request, response) => {
    const id = counted.safeParse(request.params.id).data;
    const number = counted.safeParse(request.params.number).data;
    const exchange = id && number ? await reader.exchange(id, number) : undefined;
    answer(response, exchange, "This case has no such model call.");
  });

  router.get("/overview", async (request, response) => {
    const period = overviewQuery.safeParse(request.query).data?.period;
    if (period) response.json(await reader.overview(period, new Date()));
    else response.status(400).json({ error: `period must be one of ${PERIODS.join(", ")}.` });
  });

  return router;
}
