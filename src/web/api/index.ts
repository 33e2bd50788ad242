import { Router, type Request, type RequestHandler, type Response } from "express";
import { submitAlert, type AlertRequest, type SubmissionServices } from "../../cases/submit.js";
import type { EventLog } from "../../domain/case-events.js";
import type { CaseReader } from "../../domain/case-reader.js";
import { withThread, type SearchCases } from "../../domain/case-search.js";
import type { Directory } from "../../domain/chat.js";
import { messageOf } from "../../domain/errors.js";
import type { Logger } from "../../domain/logger.js";
import { reportJson } from "../../report/index.js";
import { signalOf } from "../../report/signal.js";
import { viewerOf, type Viewer } from "../access/viewer.js";
import { HttpError } from "../errors.js";
import { alertRequestOf, caseIdOf, caseQueryOf, lastEventOf } from "./requests.js";
import type { Streams } from "./streams.js";

export interface Api {
  services: SubmissionServices;
  cases: CaseReader;
  search: SearchCases;
  log: EventLog;
  streams: Streams;
  logger: Logger;
}

const REFUSALS = { key_reused: 409, bad_channel: 422, unsure: 503 };
const UNKNOWN_CHANNEL =
  "channel must be an id, or the name of a channel that Casethread is in, and open to you.";

export function apiRouter(api: Api): Router {
  const router = Router();
  router
    .route("/api/cases")
    .get((request, response) => listCases(api, request, response))
    .post((request, response) => startCase(api, request, response))
    .all(allowing("GET, POST"));
  router
    .route("/api/cases/:id")
    .get((request, response) => showCase(api, request, response))
    .all(allowing("GET"));
  router
    .route("/api/cases/:id/events")
    .get((request, response) => streamCase(api, request, response))
    .all(allowing("GET"));
  return router;
}

async function listCases({ services, search }: Api, request: Request, response: Response): Promise<void> {
  const query = caseQueryOf(request);
  const viewer = viewerOf(request);
  const channels = query.channels && (await channelIds(services.directory, viewer, query.channels));
  if (channels === null) throw new HttpError(400, UNKNOWN_CHANNEL);
  const found = await search({
    ...query,
    channels,
    readable: await viewer.channels(),
    limit: query.limit + 1,
  });
  const cases = found.slice(0, query.limit).map((each) => ({ ...each, signal: signalOf(withThread(each)) }));
  response.json({ cases, next: found.length > cases.length ? String(cases.at(-1)?.id) : null });
}

/** Null if one is unknown or closed to the viewer, who is not to learn which. */
async function channelIds(
  directory: Directory | null,
  viewer: Viewer,
  named: readonly string[],
): Promise<readonly string[] | null> {
  if (!directory) return named;
  const known = await Promise.all(named.map((name) => directory.channelIds([name]))).catch(
    (error: unknown) => {
      throw new HttpError(503, `Slack could not be asked about the channel: ${messageOf(error)}`);
    },
  );
  const usable = await Promise.all(known.map(async ([id]) => id !== undefined && viewer.mayUse(id)));
  return usable.every(Boolean) ? known.flat() : null;
}

/** A person starts a case under their name, only where they could in Slack, and with keys of their own. */
async function askedBy(
  viewer: Viewer,
  asked: AlertRequest,
  directory: Directory | null,
): Promise<AlertRequest> {
  const { person } = viewer;
  if (!person) return asked;
  const { channel, idempotencyKey: key } = asked;
  if (channel && !(await channelIds(directory, viewer, [channel]))) throw new HttpError(422, UNKNOWN_CHANNEL);
  // With no channel, the case that it would join may be hidden from them.
  const group = asked.group && channel !== undefined;
  return { ...asked, group, startedBy: person, idempotencyKey: key && `${person.id}\n${key}` };
}

async function startCase(
  { services, cases, logger }: Api,
  request: Request,
  response: Response,
): Promise<void> {
  const asked = await askedBy(viewerOf(request), await alertRequestOf(request), services.directory);
  const submitted = await submitAlert(services, asked);
  if ("reason" in submitted) throw new HttpError(REFUSALS[submitted.outcome], submitted.reason);

  const { caseId: id, outcome } = submitted;
  const created = outcome === "opened";
  if (created) logger.info({ caseId: id }, "A case was opened through the API");
  const file = (await cases.read(id)) ?? noSuchCase(id);
  const { state, alert, thread } = file;
  const { title, severity, cut: alertCut } = alert;
  response.status(created ? 201 : 200).location(`/api/cases/${id}`);
  response.json({
    id,
    created,
    ...(asked.group && { joined: outcome === "joined", growth: alert.growth }),
    state,
    signal: signalOf(file),
    title,
    severity,
    channel: thread?.channel ?? null,
    alertCut,
  });
}

async function showCase({ cases }: Api, request: Request, response: Response): Promise<void> {
  const id = caseIdOf(request);
  const file = (await cases.read(id)) ?? noSuchCase(id);
  response.json(reportJson(file, await cases.evidence(id)));
}

async function streamCase({ log, streams }: Api, request: Request, response: Response): Promise<void> {
  const id = caseIdOf(request);
  const after = lastEventOf(request);
  const last = (await log.lastNumber(id)) ?? noSuchCase(id);
  if (after > last) throw new HttpError(400, `Last-Event-ID is beyond case ${id}'s last event, ${last}.`);
  const viewer = viewerOf(request);
  streams.open(response, id, after, async () => !(await viewer.hasSignedOut?.()) && viewer.maySee(id));
}

function noSuchCase(id: number): never {
  throw new HttpError(404, `There is no case ${id}.`);
}

function allowing(methods: string): RequestHandler {
  return (request, response) => {
    response.set("allow", methods);
    throw new HttpError(405, `This path takes ${methods}, not ${request.method}.`);
  };
}
