import { createInterface } from "node:readline";
import { Presets, SingleBar } from "cli-progress";
import { InputError } from "../../domain/errors.js";
import { count, dollars, oneLine, unique } from "../../domain/text.js";
import { MINUTE_MS } from "../../domain/time/stamp.js";
import { CASE_MINUTES, planCases, sampleOf } from "../../replay/plan.js";
import { runTrials, type Ending, type Replayer, type Trial } from "../../replay/run.js";
import { scoreOf } from "../../replay/score.js";
import { modelsIn, type ModelChoices } from "../config/models.js";
import { replayText } from "../replay-text.js";
import { interruption, print, printJson, tell } from "../terminal.js";
import type { Context } from "../wiring/database.js";
import { openReplay, usualCost } from "../wiring/replay.js";
import { readInput, type InputOptions } from "./replay-input.js";

export interface ReplayOptions extends InputOptions {
  sample?: number;
  seed: number;
  maxUsd?: number;
  yes?: boolean;
  json?: boolean;
}

const STOPS: Record<NonNullable<Ending["stoppedBy"]>, string> = {
  cap: "The cap was reached",
  interruption: "Interrupted",
  failures: "Several cases in a row failed",
};

export async function replayCommand(
  context: Context,
  options: ReplayOptions,
  version: string,
): Promise<number> {
  const { models, groupMinutes, concurrency, budgets } = context.settings;
  const unpriced = modelsIn(models).find(({ price }) => price === null);
  if (unpriced && options.maxUsd !== undefined)
    throw new InputError(`--max-usd needs a price for ${unpriced.name}. Set it under models.prices.`);
  const { alerts, labels, since, ...input } = await readInput(context, options);
  const replay = await openReplay(context, version);
  const { redactor } = replay.investigator;
  const clean = (texts: string[]): Promise<string[]> =>
    Promise.all(unique(texts).map(async (text) => oneLine(await redactor.text(text, { addDecoded: false }))));
  const problems = await clean(input.problems);
  for (const problem of problems) tell(problem);

  const grouped = await planCases(alerts, redactor, groupMinutes * MINUTE_MS);
  const all = grouped.filter(({ sent }) => sent.some(({ at }) => at >= since));
  if (all.length === 0) throw new InputError(["There is no alert to replay.", ...input.notes].join(" "));
  const cases = sampleOf(all, { size: options.sample ?? all.length, seed: options.seed }, labels);
  const trials: Trial[] = [];
  for (const planned of cases) trials.push(await replay.trialFor(planned));
  const due = trials.filter(({ outcome }) => !outcome);

  const blind = trials.filter(({ hasLogs }) => !hasLogs).length;
  const edited = cases.filter(({ sent: [first] }) => first.isEdited).length;
  const notes = await clean(
    [
      `Each case sees records up to ${CASE_MINUTES} minutes after its alert, and no precedent.`,
      models ? "" : "No model is set, so the sweep investigates. It never says benign.",
      cases.length < all.length ? `This is a sample of ${cases.length} of ${count(all.length, "case")}.` : "",
      blind > 0 ? `For ${count(blind, "case")}, no log has a record in the day before the alert.` : "",
      edited > 0
        ? `Slack keeps only the last text of ${count(edited, "edited alert")}, which may hold hindsight.`
        : "",
      ...input.notes,
      ...replay.notes,
    ].filter(Boolean),
  );

  const maxUsd = options.maxUsd ?? budgets.dailyUsd;
  tell(`${count(cases.length, "case")}, of which ${cases.length - due.length} ran before.`);
  if (models && due.length > 0) {
    tell([...notes, estimate(models, trials, maxUsd)].join("\n"));
    if (!options.yes && !(await isConfirmed())) return 1;
  }
  const { spentUsd, stoppedBy } = await withBar(replay, due, { jobs: concurrency, maxUsd });

  const results = trials.flatMap(({ planned, outcome }) => (outcome ? { planned, outcome } : []));
  const notRun = trials.length - results.length;
  if (stoppedBy) {
    const how = options.channel === undefined ? "" : ` with --since ${new Date(since).toISOString()}`;
    notes.unshift(
      `${STOPS[stoppedBy]}, with ${count(notRun, "case")} to go. Run it again${how} to carry on.`,
    );
  }
  const score = scoreOf(results, labels, replay.investigator);
  const report = { ...score, spentUsd, notRun, stoppedBy, problems, notes };
  if (options.json) printJson(report);
  else print(replayText(report));
  if (options.json && stoppedBy) tell(notes[0] ?? "");
  return stoppedBy === "interruption" || results.some(({ outcome }) => outcome.error !== null) ? 1 : 0;
}

/** By this replay's own finished cases, once it has a few. */
function estimate(models: ModelChoices, trials: Trial[], maxUsd: number): string {
  const due = trials.filter(({ outcome }) => !outcome).length;
  const costs = trials.flatMap(({ outcome }) => outcome?.costUsd ?? []);
  const isMeasured = costs.length >= 3;
  const each = isMeasured ? costs.reduce((sum, usd) => sum + usd) / costs.length : usualCost(models);
  if (each === null)
    return `A model has no price, so ${count(due, "case")} will run with no estimate and no cap in dollars.`;
  const basis = isMeasured ? "going by those that ran" : "and perhaps several times that";
  const cap = `The cap is ${dollars(maxUsd)}.`;
  return `Estimated cost of ${count(due, "case")}: ${dollars(each * due)}, ${basis}. ${cap}`;
}

async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY)
    throw new InputError("There is no terminal to ask in, so nothing was run. Add --yes to go ahead.");
  const lines = createInterface({ input: process.stdin });
  process.stderr.write("Go ahead? [y/N] ");
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return /^y(?:es)?$/i.test(String(answer.value).trim());
}

async function withBar(
  replayer: Replayer,
  due: Trial[],
  limits: { jobs: number; maxUsd: number },
): Promise<Ending> {
  const format = "Replaying {bar} {value}/{total} cases, {spent}";
  const bar = new SingleBar(
    { format, stream: process.stderr, barsize: 24, noTTYOutput: true, notTTYSchedule: 30_000 },
    Presets.shades_classic,
  );
  const onProgress = (usd: number): void =>
    bar.update(due.filter(({ outcome }) => outcome).length, { spent: dollars(usd) });
  if (due.length > 0) bar.start(due.length, 0, { spent: dollars(0) });
  return runTrials(replayer, due, { ...limits, signal: interruption(), onProgress }).finally(() =>
    bar.stop(),
  );
}
