// What the page reads, under /api/dashboard. Results and prompts are big, so each is fetched on its own.
import { Router, type Request, type Response } from "express";
import { z } from "zod";
import { SEVERITIES } from "../../domain/alert.js";
import { LARGEST_ID, STATES } from "../../domain/case.js";
import type { DashboardReader, PageSession } from "../../domain/dashboard.js";
import type { Incident } from "../../domain/incident.js";
import { PERIODS } from "../../domain/overview.js";
import { VERDICTS } from "../../domain/verdict.js";
import { rowsFile } from "../../report/csv.js";
import { viewOf } from "../../report/incident-view.js";
import { viewerOf } from "../access/viewer.js";
import { caseIdOf, listOf, oneOf, parse, searchOf, wholeNumber } from "../api/requests.js";
import { HttpError, notFound } from "../errors.js";

const PAGE_SIZE = 25;
const counted = wholeNumber(1, LARGEST_ID, "must be a case's number");

const overviewQuery = z.object({ period: oneOf(PERIODS) });
const listQuery = z
  .object({
    q: z.string().max(500, "must be at most 500 characters long"),
    state: listOf(oneOf(STATES)),
    verdict: listOf(oneOf([...VERDICTS, "none"] as const)),
    severity: listOf(oneOf(SEVERITIES)),
    needsPerson: z.stringbool("must be true or false"),
    period: oneOf(PERIODS),
    sameRuleAs: counted,
    cursor: counted,
  })
  .partial()
  .transform(({ q, state, verdict, severity, cursor, ...rest }) => ({
    ...rest,
    search: searchOf(q),
    states: state,
    standing: verdict,
    severities: severity,
    before: cursor,
    limit: PAGE_SIZE,
  }));

/** One with no member that the viewer may see gets the same answer as a missing one. */
export async function incidentFor(reader: DashboardReader, request: Request): Promise<Incident> {
  const id = caseIdOf(request);
  const incident = await reader.incident(id, await viewerOf(request).channels());
  return incident.members.length > 0 ? incident : notFound(`There is no incident ${id} that you can see.`);
}

export function dataRouter(reader: DashboardReader): Router {
  const router = Router();
  router.get("/session", (request, response: Response<PageSession>) => {
    const { person, hasSignedOut } = viewerOf(request);
    response.json({ isSignedIn: hasSignedOut !== undefined, person });
  });

  router.get("/cases", async (request, response) => {
    const readable = await viewerOf(request).channels();
    response.json(await reader.list({ ...parse(listQuery, request.query), readable }, new Date()));
  });

  router.get("/cases/:id", async (request, response) => {
    response.json((await reader.caseFile(caseIdOf(request))) ?? notFound("There is no such case."));
  });

  router.get("/cases/:id/evidence/:evidenceId", async (request, response) => {
    const [evidence] = await reader.evidence(caseIdOf(request), [request.params.evidenceId]);
    response.json(evidence ?? notFound("This case has no such evidence."));
  });

  router.get("/cases/:id/calls/:number", async (request, response) => {
    const number = counted.safeParse(request.params.number).data;
    const exchange = number ? await reader.exchange(caseIdOf(request), number) : undefined;
    response.json(exchange ?? notFound("This case has no such model call."));
  });

  router.get("/cases/:id/questions/:number/rows", async (request, response) => {
    const file = await reader.caseFile(caseIdOf(request));
    const asked = file?.questions.find(({ number }) => String(number) === request.params.number);
    if (!file || !asked?.answer?.rowCount) notFound("This case has no such answer with rows.");
    const calls = await reader.evidence(file.id, asked.answer.evidenceIds);
    if (calls.every(({ rows }) => rows.length === 0))
      throw new HttpError(410, "Its rows are no longer kept.");
    const { filename, content } = rowsFile(file, asked.number, calls);
    response.attachment(filename).send(content);
  });

  router.get("/incidents/:id", async (request, response) => {
    response.json(viewOf(await incidentFor(reader, request)));
  });

  router.get("/overview", async (request, response) => {
    const { period } = parse(overviewQuery, request.query);
    response.json(await reader.overview(period, new Date(), await viewerOf(request).channels()));
  });

  return router;
}
