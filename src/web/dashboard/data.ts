// What the page reads, under /api/dashboard. Results and prompts are big, so each is fetched on its own.
import { Router, type Response } from "express";
import { z } from "zod";
import { SEVERITIES } from "../../domain/alert.js";
import { STATES } from "../../domain/case.js";
import type { DashboardReader } from "../../domain/dashboard.js";
import { PERIODS } from "../../domain/overview.js";
import { VERDICTS } from "../../domain/verdict.js";
import { COOKIE } from "../access/guard.js";
import { HttpError } from "../errors.js";

const PAGE_SIZE = 25;
const SESSION_COOKIE = new RegExp(`(?:^|;)\\s*${COOKIE}=`);
const counted = z
  .string()
  .regex(/^[1-9]\d*$/, "must be a case's number")
  .transform(Number)
  .pipe(z.int32());
const oneOf = <T extends string>(values: readonly T[]): z.ZodType<T> =>
  z.enum(values, `must be one of ${values.join(", ")}`);
const someOf = <T extends string>(values: readonly T[]): z.ZodType<T[]> =>
  z.preprocess((text) => String(text).split(","), z.array(oneOf(values)));

const overviewQuery = z.object({ period: oneOf(PERIODS) });
const listQuery = z
  .object({
    q: z.string().max(500, "must be at most 500 characters long"),
    state: someOf(STATES),
    verdict: someOf([...VERDICTS, "none"]),
    severity: someOf(SEVERITIES),
    needsPerson: z.stringbool("must be true or false"),
    period: oneOf(PERIODS),
    sameRuleAs: counted,
    cursor: counted,
  })
  .partial()
  .transform(({ q, state, verdict, severity, cursor, ...rest }) => ({
    ...rest,
    search: q ? { text: q, caseId: counted.safeParse(q.replace(/^#/, "")).data } : undefined,
    states: state,
    standing: verdict,
    severities: severity,
    before: cursor,
    limit: PAGE_SIZE,
  }));

function parse<T>(schema: z.ZodType<T>, query: unknown): T {
  const { success, data, error } = schema.safeParse(query);
  if (success) return data;
  throw new HttpError(
    400,
    error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join(" "),
  );
}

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

  router.get("/cases", async (request, response) => {
    response.json(await reader.list(parse(listQuery, request.query), new Date()));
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
    response.json(await reader.overview(parse(overviewQuery, request.query).period, new Date()));
  });

  return router;
}
