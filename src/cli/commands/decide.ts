import { userInfo } from "node:os";
import { actOn } from "../../cases/acts.js";
import { InputError } from "../../domain/errors.js";
import type { Person } from "../../domain/journal.js";
import { clip, oneLine } from "../../domain/text.js";
import { createStore } from "../../store/index.js";
import { defaultsToSandbox } from "../config/settings.js";
import { print } from "../terminal.js";
import { actServices } from "../wiring/acts.js";
import { openDatabase, redactorFor, type Context } from "../wiring/database.js";
import { noSuchCase } from "./cases.js";

export interface Decision {
  name: "approve" | "reject";
  /** The current one, if none is given. */
  version?: number;
  as?: string;
  reason?: string;
}

/** Whoever can open the database may decide, so there is no right to check. */
export async function decideCommand(context: Context, caseId: number, decision: Decision): Promise<void> {
  const { name, version, reason = "" } = decision;
  const person = operator(decision.as);
  const database = await openDatabase(context, "command");
  // An approval in the sandbox must not close a real ticket.
  const settings = { ...context.settings, ...(defaultsToSandbox(context.settings) && { webhook: null }) };
  const services = await actServices(settings, database.db, createStore(database.db));
  const file = await services.cases.read(caseId);
  if (!file) throw noSuchCase(caseId);

  const text = await (await redactorFor(settings, database)).text(reason.trim());
  const actor = { identify: () => Promise.resolve(person), place: "the terminal" };
  const outcome = await actOn(services, caseId, actor, { name, version: version ?? file.version, text });
  if (outcome.status !== "done") throw new InputError(outcome.text);
  print(outcome.text);
}

/** Nothing checks the name, so it is marked, and cannot pass for that of somebody in Slack. */
function operator(given = loginName()): Person {
  const name = clip(oneLine(given), 60);
  if (name === "") throw new InputError("Say who is deciding, with --as NAME.");
  return { id: `operator:${name}`, name: `${name} (operator)` };
}

/** Empty in a container whose user has no name. */
function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    return "";
  }
}
