// Runs the cases. Each call is stored as it ends, as in a live case, so a replay carries on where it stopped.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { announce } from "../cases/new-case.js";
import { currentConclusion, isAtRest, usageOf, type CaseFile } from "../domain/case.js";
import { messageOf } from "../domain/errors.js";
import { obstacleIn } from "../domain/standing-approval.js";
import type { CaseRecord } from "../domain/store.js";
import type { ExpertDefinition } from "../domain/team.js";
import { unique } from "../domain/text.js";
import { takeStep } from "../investigation/loop.js";
import { whyHandedOver } from "../investigation/hand-over.js";
import { configuredMode, startRun, type Investigator } from "../investigation/run.js";
import { reportMarkdown } from "../report/index.js";
import { signalOf } from "../report/signal.js";
import { createStore } from "../store/index.js";
import { backdate } from "../store/replays.js";
import { createSubmissions } from "../store/submissions.js";
import type { Db } from "../store/tables.js";
import { momentOf, type PlannedCase } from "./plan.js";
import type { Outcome } from "./score.js";

const FAILURES_IN_A_ROW = 5;

export interface Replayer {
  db: Db;
  investigator: Investigator;
  /** The folder for each case's report. */
  reports: string;
}

export interface Trial {
  planned: PlannedCase;
  /** False when no log can have a record of the day before it. */
  hasLogs: boolean;
  /** Names its stored case. */
  key: string;
  hasFailedBefore: boolean;
  outcome?: Outcome;
}

export interface Limits {
  jobs: number;
  maxUsd: number;
  signal: AbortSignal;
  onProgress: (spentUsd: number) => void;
}

export interface Ending {
  spentUsd: number;
  stoppedBy: "cap" | "interruption" | "failures" | null;
}

/** With its stored outcome, if it has one. A case that its models failed on is begun afresh. */
export async function trialOf(
  replayer: Replayer,
  about: Pick<Trial, "planned" | "hasLogs">,
  identity: string,
): Promise<Trial> {
  for (let attempt = 1; ; attempt++) {
    const trial = { ...about, key: `${identity}/${attempt}`, hasFailedBefore: attempt > 1 };
    const stored = await createSubmissions(replayer.db).byKey(trial.key);
    const file = stored && (await createStore(replayer.db).cases.read(stored.caseId));
    if (file && failureOf(replayer, file) !== null) continue;
    return file && isAtRest(file) ? { ...trial, outcome: await finish(replayer, file, null) } : trial;
  }
}

/** Gives the trials their outcomes, until it has to stop. The cap is looked at before every step. */
export async function runTrials(replayer: Replayer, due: Trial[], limits: Limits): Promise<Ending> {
  const { jobs, maxUsd, signal, onProgress } = limits;
  let [spentUsd, failures] = [0, 0];
  const stoppedBy = (): Ending["stoppedBy"] => {
    if (signal.aborted) return "interruption";
    return spentUsd >= maxUsd ? "cap" : failures >= FAILURES_IN_A_ROW ? "failures" : null;
  };

  async function attempt(trial: Trial): Promise<void> {
    if (stoppedBy()) return;
    const record = await claim(replayer, trial);
    const experts = expertsAsOf(replayer.investigator.experts, momentOf(trial.planned));
    const run = startRun({ ...replayer.investigator, experts }, record, signal);
    let error: string | null = null;
    while (error === null && !isAtRest(record.file)) {
      if (stoppedBy()) return;
      const before = usageOf(record.file).costUsd;
      error = await takeStep(run).then(() => failureOf(replayer, record.file), messageOf);
      onProgress((spentUsd += usageOf(record.file).costUsd - before));
    }
    if (error !== null && signal.aborted) return;
    failures = error === null ? 0 : failures + 1;
    trial.outcome = await finish(replayer, record.file, error && (await run.redactor.text(error)));
    onProgress(spentUsd);
  }

  // Those that failed before go last, or they could stop every run at the same place.
  const ordered = due.toSorted((a, b) => Number(a.hasFailedBefore) - Number(b.hasFailedBefore));
  const limit = pLimit(jobs);
  const running = ordered.map((trial) => limit(attempt, trial));
  await Promise.allSettled(running);
  await Promise.all(running);
  return { spentUsd, stoppedBy: due.every(({ outcome }) => outcome) ? null : stoppedBy() };
}

/** Toolsets that cannot be bounded are left out. Threat lists have no past, and stay as they are. */
export function expertsAsOf(experts: readonly ExpertDefinition[], moment: number): ExpertDefinition[] {
  const all = unique(experts.flatMap(({ toolsets }) => toolsets));
  const past = new Map(all.map((each) => [each, each.kind === "intel" ? each : each.asOf?.(moment)]));
  return experts.map(({ name, brief, toolsets }) => ({
    name,
    brief,
    toolsets: toolsets.flatMap((each) => past.get(each) ?? []),
  }));
}

async function claim({ db, investigator }: Replayer, { planned, key }: Trial): Promise<CaseRecord> {
  const store = createStore(db);
  const submission = { keyHash: key, requestHash: key };
  const input = { alert: planned.alert, thread: null, startedBy: null, mode: configuredMode(investigator) };
  const caseId =
    (await createSubmissions(db).byKey(key))?.caseId ??
    (await store.writer.open({ ...input, submission }, announce));
  if (caseId === null) throw new Error("The case could not be opened.");
  await backdate(db, caseId, new Date(planned.sent[0].at));
  return store.claim(caseId);
}

/** Neither the sweep's taking over nor an outage may be scored as the models' verdict. */
function failureOf({ investigator }: Replayer, file: CaseFile): string | null {
  if (file.mode !== configuredMode(investigator)) return whyHandedOver(file);
  const lastCalls = new Map(file.modelCalls.map((call) => [call.role, call]));
  const lost = [...lastCalls.values()].find(({ outcome }) => outcome === "unavailable");
  return lost && isAtRest(file) ? `${lost.model} could not be reached.` : null;
}

async function finish({ reports }: Replayer, file: CaseFile, error: string | null): Promise<Outcome> {
  const report = join(reports, `case-${file.id}.md`);
  await writeFile(report, `${reportMarkdown(file)}\n`);
  const isPriced = file.modelCalls.every(({ costUsd }) => costUsd !== null);
  const conclusion = error === null ? currentConclusion(file) : undefined;
  return {
    verdict: conclusion?.verdict ?? null,
    summary: conclusion?.summary ?? null,
    signal: signalOf(file),
    isCoverable: Boolean(conclusion?.wrongIf.length) && obstacleIn(file) === null,
    error,
    costUsd: isPriced ? usageOf(file).costUsd : null,
    report,
  };
}
