// Every route that a signed-in person can reach. Any other, such as /metrics, is for the API token alone.
import { Router, type RequestHandler } from "express";
import { noSuchCase } from "../../domain/acts.js";
import { caseIdOf } from "../api/requests.js";
import { PLACES } from "../dashboard/index.js";
import { HttpError, notFound } from "../errors.js";
import { viewerOf } from "./viewer.js";

const WITHOUT_CASES = ["/", ...PLACES, "/dashboard/assets/:file", "/api/dashboard/session"];
/** Their queries take the viewer's channels. */
const LISTS = [
  "/api/cases",
  "/api/dashboard/cases",
  "/api/dashboard/overview",
  "/api/dashboard/incidents/:id",
];
const OF_ONE_CASE = [
  "/api/cases/:id",
  "/api/cases/:id/events",
  "/api/dashboard/cases/:id",
  "/api/dashboard/cases/:id/evidence/:evidenceId",
  "/api/dashboard/cases/:id/calls/:number",
  "/api/dashboard/cases/:id/questions/:number/rows",
];

const letThrough: RequestHandler = (_request, _response, next) => next("router");

/** A hidden case gets the same answer as a missing one. */
const ifVisible: RequestHandler = async (request, _response, next) => {
  const id = caseIdOf(request);
  if (!(await viewerOf(request).maySee(id))) notFound(noSuchCase(id));
  next("router");
};

export function scope(): Router {
  return Router()
    .use((request, _response, next) => (viewerOf(request).person ? next() : next("router")))
    .get([...WITHOUT_CASES, ...LISTS], letThrough)
    .get(OF_ONE_CASE, ifVisible)
    .post(["/api/cases", "/api/dashboard/incidents/:id/approve"], letThrough)
    .post("/api/dashboard/cases/:id/acts", ifVisible)
    .use(() => {
      throw new HttpError(403, "A personal sign-in does not reach this path. It needs the API token.");
    });
}
