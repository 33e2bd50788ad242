// What a person does on a case's page.
import type { RequestHandler } from "express";
import { z } from "zod";
import { actOn } from "../../cases/acts.js";
import type { ActServices } from "../../cases/services.js";
import type { Act } from "../../domain/acts.js";
import { COMMANDS } from "../../domain/commands.js";
import type { PageAct } from "../../domain/dashboard.js";
import { readCommand, type Command } from "../../domain/read-command.js";
import type { Redactor } from "../../domain/redactor.js";
import { viewerOf } from "../access/viewer.js";
import { caseIdOf, parse } from "../api/requests.js";
import { readJson } from "../body.js";
import { HttpError } from "../errors.js";

const LARGEST_BODY = 2 ** 18;
const REFUSALS = { denied: 403, refused: 409 };

const actSchema: z.ZodType<PageAct> = z.strictObject({
  name: z.enum(["approve", "reject", "steer", "ask"], "must be approve, reject, steer or ask"),
  version: z.int("must be the number of the conclusion that you read").nullable().default(null),
  text: z.string("must be text").trim().max(8_000, "must be at most 8,000 characters long").default(""),
  key: z.string("must be text").max(100, "must be at most 100 characters long").optional(),
});

export function actHandler(services: ActServices, redactor: Redactor): RequestHandler {
  return async (request, response) => {
    const caseId = caseIdOf(request);
    const asked = parse(actSchema, await readJson(request, LARGEST_BODY));
    const act = actOf({ ...asked, text: await redactor.text(asked.text) }, caseId);
    const key = asked.key && `dashboard:${asked.key}`;
    const actor = { ...viewerOf(request), place: "the dashboard", key };
    const { status, text } = await actOn(services, caseId, actor, act);
    if (status !== "done") throw new HttpError(REFUSALS[status], text);
    response.json({ text });
  };
}

/** A reply may be a command, as in the thread. */
function actOf({ name, version, text }: PageAct, caseId: number): Act {
  if (name === "approve") return { name, version };
  if (name === "reject") return { name, version, text };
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
