// What a person does on a case's or an incident's page.
import { Router, type Response } from "express";
import { z } from "zod";
import { actOn, type Outcome } from "../../cases/acts.js";
import { approveSeen } from "../../cases/incidents/approval.js";
import type { ActServices } from "../../cases/services.js";
import { noSuchCase, type Act } from "../../domain/acts.js";
import { LARGEST_ID } from "../../domain/case.js";
import { COMMANDS } from "../../domain/commands.js";
import type { DashboardReader, PageAct } from "../../domain/dashboard.js";
import { readCommand, type Command } from "../../domain/read-command.js";
import type { Redactor } from "../../domain/redactor.js";
import { viewerOf } from "../access/viewer.js";
import { caseIdOf, oneOf, parse } from "../api/requests.js";
import { readJson } from "../body.js";
import { HttpError, notFound } from "../errors.js";
import { incidentFor } from "./data.js";

const LARGEST_BODY = 2 ** 18;
const A_CASE = "must be a case's number";
const REFUSALS = { denied: 403, refused: 409 };

const actSchema: z.ZodType<PageAct> = z.strictObject({
  name: oneOf(["approve", "reject", "steer", "ask", "merge", "split"]),
  version: z.int("must be the number of the conclusion that you read").nullable().default(null),
  text: z.string("must be text").trim().max(8_000, "must be at most 8,000 characters long").default(""),
  other: z.int(A_CASE).min(1, A_CASE).max(LARGEST_ID, A_CASE).optional(),
  key: z.string("must be text").max(100, "must be at most 100 characters long").optional(),
});

const coversSchema = z.object({
  covers: z.array(z.object({ caseId: z.int(), version: z.int() }), "must be the versions that you read"),
});

export function actsRouter(reader: DashboardReader, services: ActServices, redactor: Redactor): Router {
  return Router()
    .post("/cases/:id/acts", async (request, response) => {
      const caseId = caseIdOf(request);
      const asked = parse(actSchema, await readJson(request, LARGEST_BODY));
      const act = actOf({ ...asked, text: await redactor.text(asked.text) }, caseId);
      const viewer = viewerOf(request);
      if (act.name === "merge" && !(await viewer.maySee(act.other))) notFound(noSuchCase(act.other));
      const actor = { ...viewer, place: "the dashboard", key: asked.key && `dashboard:${asked.key}` };
      answer(response, await actOn(services, caseId, actor, act));
    })
    .post("/incidents/:id/approve", async (request, response) => {
      const incident = await incidentFor(reader, request);
      const { covers } = parse(coversSchema, await readJson(request, LARGEST_BODY));
      answer(response, await approveSeen(services, viewerOf(request), incident, covers));
    });
}

function answer(response: Response, { status, text }: Outcome): void {
  if (status !== "done") throw new HttpError(REFUSALS[status], text);
  response.json({ text });
}

/** A reply may be a command, as in the thread. */
function actOf({ name, version, text, other }: PageAct, caseId: number): Act {
  if (name === "approve") return { name, version };
  if (name === "reject") return { name, version, text };
  if (name === "split") return { name };
  if (name === "merge" && other !== undefined) return { name, other };
  if (name === "merge") throw new HttpError(400, `other ${A_CASE}.`);
  if (text === "") throw new HttpError(400, "Write something first.");
  const command = name === "steer" ? readCommand(text, "thread") : null;
  if (command === null) return { name, text };
  if (command.name === "hint") throw new HttpError(400, command.text);
  if (!isOnCase(command) || (command.caseId ?? caseId) !== caseId) {
    const names = COMMANDS.flatMap((entry) => (entry.onCase ? entry.name : [])).join(", ");
    throw new HttpError(400, `Nothing was done. This page takes these commands, for this case: ${names}.`);
  }
  return "version" in command ? { ...command, version: command.version ?? version } : command;
}

function isOnCase(command: Command): command is Act & { caseId: number | null } {
  return COMMANDS.some(({ name, onCase }) => onCase && name === command.name);
}
