// Runs cases apart from the installation: on their own data, with a throwaway database and log cache.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import { toAlert } from "../../alerts/alert.js";
import { announce } from "../../cases/new-case.js";
import { messageOf } from "../../domain/errors.js";
import type { CallPrices, ModelExchange } from "../../domain/model.js";
import type { Redactor } from "../../domain/redactor.js";
import type { Mode } from "../../domain/round.js";
import type { CaseRecord } from "../../domain/store.js";
import { withoutAnswers } from "../../eval/blind.js";
import type { CaseData, LabelledCase } from "../../eval/case-folder.js";
import { failure, outcomeOf, type Outcome } from "../../eval/outcome.js";
import { runSetup, type CaseInputs } from "../../eval/setups/index.js";
import type { Setup } from "../../domain/setups.js";
import type { RoleSettings } from "../../roles/model/plan.js";
import { auditOf, modelExchangesOf } from "../../store/audit.js";
import type { Database } from "../../store/database.js";
import { openThrowaway } from "../../store/embedded/throwaway.js";
import { createStore } from "../../store/index.js";
import { modelsIn } from "../config/models.js";
import type { Settings } from "../config/settings.js";
import { closingAfter } from "./closers.js";
import { redactorFor, type Context } from "./database.js";
import { createInvestigator } from "./investigator.js";
import { openSources } from "./sources.js";

export interface EvalContext extends Context {
  database: Database;
  redactor: Redactor;
  scratch: string;
}

export async function openEvalContext(context: Context): Promise<EvalContext> {
  const scratch = await mkdtemp(join(tmpdir(), "casethread-eval-"));
  context.closers.add(() => rm(scratch, { recursive: true, force: true }));
  const database = await openThrowaway();
  context.closers.add(() => database.close());
  return { ...context, database, scratch, redactor: await redactorFor(context.settings, database) };
}

/** Lets all that have started end before it throws, since they share the database that is closed next. */
export async function eachUntilInterrupted<Item, Result>(
  items: readonly Item[],
  { jobs, signal }: { jobs: number; signal: AbortSignal },
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(jobs);
  const running = items.map((item) =>
    limit(() => {
      signal.throwIfAborted();
      return work(item);
    }),
  );
  await Promise.allSettled(running);
  if (signal.aborted) throw new Error("Interrupted. With --out, what had finished was kept.");
  return Promise.all(running);
}

/** Whatever goes wrong is the outcome, except an interruption. */
export async function attemptCase(
  context: EvalContext,
  setup: Setup,
  { alert, data }: Pick<LabelledCase, "alert" | "data">,
  signal: AbortSignal,
): Promise<{ outcome: Outcome; audit: object | undefined }> {
  const started = Date.now();
  const record = await openRecord(context, alert, setup === "sweep" ? "sweep" : "team");
  const answer = await withCaseInputs(context, data, (inputs) =>
    runSetup(setup, inputs, record, signal),
  ).catch(async (error: unknown) => failure(await context.redactor.text(messageOf(error))));
  signal.throwIfAborted();
  const seconds = (Date.now() - started) / 1000;
  const outcome = outcomeOf(alert, answer, record.file, await pricedCalls(context, record), seconds);
  return { outcome, audit: await auditOf(context.database.db, record.caseId) };
}

async function pricedCalls(
  { database, settings }: EvalContext,
  { caseId }: CaseRecord,
): Promise<(ModelExchange & CallPrices)[]> {
  if (!settings.models) return [];
  const { withPrices } = await import("../../models/index.js");
  return withPrices(await modelExchangesOf(database.db, caseId), modelsIn(settings.models));
}

export async function openRecord(
  { database, redactor }: EvalContext,
  text: string,
  mode: Mode,
): Promise<CaseRecord> {
  const store = createStore(database.db);
  const input = { alert: toAlert(await redactor.text(text)), thread: null, startedBy: null, mode };
  const caseId = await store.writer.open(input, announce);
  if (caseId === null) throw new Error("The case could not be opened.");
  return store.claim(caseId);
}

export function withCaseInputs<T>(
  context: EvalContext,
  data: CaseData,
  work: (inputs: CaseInputs) => Promise<T>,
): Promise<T> {
  return closingAfter(async (closers) => {
    const settings = withOnly(await withoutAnswers(data, context.scratch), context);
    const { experts, logs, toolsets } = await openSources(
      { ...context, settings, closers },
      context.redactor,
    );
    return work({
      investigator: await createInvestigator(settings, experts, context.redactor),
      allData: [logs.toolset("logs", () => true), ...toolsets],
      top: await topModel(settings),
    });
  });
}

/** The case's data replaces all configured data, which would change from run to run and might hold the label. */
function withOnly(
  { logs, indicators, repositories }: CaseData,
  { settings, scratch }: EvalContext,
): Settings {
  const named = repositories.map((path, index) => {
    const word = basename(path)
      .toLowerCase()
      .replace(/\.git$/, "")
      .replace(/[^a-z0-9]+/g, "_")
      .slice(0, 20);
    return { name: `${word}${repositories.length > 1 ? index + 1 : ""}`, path };
  });
  return {
    ...settings,
    dataDir: scratch,
    logs,
    indicators,
    toolsets: Object.fromEntries(named.map(({ name, path }) => [`${name}_git`, { type: "git", path }])),
    experts: settings.experts.map((expert) => ({
      ...expert,
      toolsets: expert.name === "code" ? named.map(({ name }) => `${name}_git`) : [],
    })),
    // The cap is for a day's alerts. Here it would hand the later cases to the sweep.
    budgets: { ...settings.budgets, dailyUsd: Infinity },
  };
}

async function topModel({ models }: Settings): Promise<RoleSettings | null> {
  if (!models) return null;
  const { createModel } = await import("../../models/index.js");
  const choice = models.director.conclude;
  return {
    ...choice,
    fallback: choice.fallback && createModel(choice.fallback),
    model: createModel(choice.model),
  };
}
