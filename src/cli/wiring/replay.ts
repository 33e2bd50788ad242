// A replay uses the configured models and sources, with a database and a log cache of its own.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { hashOf } from "../../domain/hash.js";
import { BY_SOURCE, countBy } from "../../domain/log-queries.js";
import { DAY_MS } from "../../domain/time/stamp.js";
import { between } from "../../investigation/checks/searcher.js";
import { costOf } from "../../models/vendors.js";
import { momentOf, type PlannedCase } from "../../replay/plan.js";
import { trialOf, type Replayer, type Trial } from "../../replay/run.js";
import { migrate } from "../../store/migrate.js";
import { openReplayDatabase } from "../../store/replays.js";
import type { ModelChoices } from "../config/models.js";
import type { Settings } from "../config/settings.js";
import { loadingBar } from "../terminal.js";
import { redactorFor, type Context } from "./database.js";
import { createInvestigator } from "./investigator.js";
import { SECRET_NAME } from "./secret-free.js";
import { openSources, verifySources } from "./sources.js";

/** For each role, tokens that cost about what it did in a case of the evaluation. */
const USUAL_TOKENS = [
  ["director", 9_000, 1_500],
  ["critic", 11_500, 2_000],
  ["expert", 50_000, 4_000],
] as const;

export interface OpenReplay extends Replayer {
  /** What the investigations will lack, as sentences. */
  notes: string[];
  trialFor(planned: PlannedCase): Promise<Trial>;
}

export async function openReplay(given: Context, version: string): Promise<OpenReplay> {
  const folder = join(given.settings.dataDir, "replay");
  // The daily cap is for a day's alerts. Here it would hand the later cases to the sweep.
  const settings = {
    ...given.settings,
    dataDir: folder,
    budgets: { ...given.settings.budgets, dailyUsd: Infinity },
  };
  const database = await openReplayDatabase(folder, given.logger);
  given.closers.add(() => database.close());
  await migrate(database.db);
  const redactor = await redactorFor(settings, database);
  const reports = join(folder, "reports");
  await mkdir(reports, { recursive: true, mode: 0o700 });

  const bar = loadingBar();
  const sources = await openSources({ ...given, settings }, redactor, bar.update);
  await verifySources(sources);
  const investigator = await createInvestigator(settings, sources.experts, redactor);
  const files = await sources.logs.refresh().finally(() => bar.stop());
  const counter = (await sources.logs.toolset("logs", () => true).open()).tools.find(
    ({ name }) => name === countBy.name,
  );
  const used = sources.toolsets.filter(({ asOf, kind }) => asOf ?? kind === "intel");
  const states = await Promise.all(used.map(async (each) => ({ name: each.name, ...(await each.open()) })));
  const down = states.filter(({ status }) => status === "down");
  const setUp = hashOf([version, withoutSecrets(settings), down.map(({ name }) => name)]);
  const replayer = { db: database.db, investigator, reports };

  /** Files grow, so they are known by what they hold of the day before the moment. */
  async function trialFor(planned: PlannedCase): Promise<Trial> {
    const { alert } = planned;
    const moment = momentOf(planned);
    const call = counter?.prepare({ field: BY_SOURCE, ...between(moment - DAY_MS, moment), limit: 200 });
    const rows = call && "run" in call ? (await call.run(new AbortController().signal)).rows : [];
    const counts = rows.map(({ computed, record }) => [computed, record?.fields]);
    const begun = files.flatMap(({ name, first, records }) =>
      first === null ? `${name} ${records}` : Date.parse(first) <= moment ? name : [],
    );
    const identity = hashOf([setUp, moment, alert.text, await investigator.guidance(alert), counts, begun]);
    const hasLogs = rows.length > 0 || used.some(({ kind }) => kind === "logs");
    return trialOf(replayer, { planned, hasLogs }, identity);
  }

  const leftOut = sources.toolsets.filter((each) => !used.includes(each)).map(({ name }) => name);
  if (files.length > 0) leftOut.push("SQL over log files");
  const notes = [
    ...(leftOut.length > 0 ? [`Left out, since they cannot be held to a time: ${leftOut.join(", ")}.`] : []),
    ...(used.some(({ kind }) => kind === "intel")
      ? ["Threat lists are as they are today, so what was added after an alert counts for it."]
      : []),
    ...down.map(({ name, summary }) => `${name} is down: ${summary}`),
    ...files.flatMap(({ name, gaps }) => gaps.map((gap) => `Gap in ${name}: ${gap}`)),
  ];
  return { ...replayer, notes, trialFor };
}

/** The settings that can change a verdict. A new key or token changes none. */
function withoutSecrets(settings: Settings): string {
  const { models, experts, logs, mappings, toolsets, indicators, budgets, opening, outsiderFields } =
    settings;
  return JSON.stringify(
    [models, experts, logs, mappings, toolsets, indicators, budgets, opening, outsiderFields],
    (name, value: unknown) => (typeof value === "string" && SECRET_NAME.test(name) ? undefined : value),
  );
}

/** Null if a model has no price. */
export function usualCost(models: ModelChoices): number | null {
  let usd = 0;
  for (const [role, inputTokens, outputTokens] of USUAL_TOKENS) {
    const { price } = models[role].discovery.model;
    if (!price) return null;
    usd += costOf(price, { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0 });
  }
  return usd;
}
