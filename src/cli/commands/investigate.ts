import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { toAlert } from "../../alerts/alert.js";
import { halt } from "../../cases/control.js";
import { announce, cutNotice } from "../../cases/new-case.js";
import { isRunning } from "../../domain/case.js";
import { InputError } from "../../domain/errors.js";
import type { CaseRecord } from "../../domain/store.js";
import { count } from "../../domain/text.js";
import { configuredMode } from "../../investigation/run.js";
import { createStore } from "../../store/index.js";
import { readText, textOf } from "../../toolsets/text-files.js";
import { keepClaim } from "../../workers/terminal-cases.js";
import { workOnCase } from "../../workers/investigate.js";
import type { TimeSettings } from "../../formats/types.js";
import { absoluteLogPath, absolutePath } from "../config/file.js";
import type { Settings } from "../config/settings.js";
import { progressLines } from "../progress.js";
import { interruption, loadingBar, tell } from "../terminal.js";
import { openDatabase, redactorFor, type Context } from "../wiring/database.js";
import { createInvestigator } from "../wiring/investigator.js";
import { openSources, type Sources, verifySources } from "../wiring/sources.js";
import { printReport } from "./cases.js";

export interface InvestigateOptions extends TimeSettings {
  alertFile?: string;
  logs?: string[];
  indicators?: string[];
  json?: boolean;
}

/** Runs in this process, with this process's settings, even when a server holds the database. */
export async function investigateCommand(
  given: Context,
  text: string | undefined,
  options: InvestigateOptions,
): Promise<number> {
  const alertText = await readAlert(text, options.alertFile);
  const context = { ...given, settings: withFlags(given.settings, options) };
  const database = await openDatabase(context, "command");
  const redactor = await redactorFor(context.settings, database);

  const bar = loadingBar();
  const sources = await openSources(context, redactor, bar.update);
  await verifySources(sources);
  const investigator = await createInvestigator(context.settings, sources.experts, redactor);
  await describeSources(sources).finally(() => bar.stop());

  const signal = interruption();
  const store = createStore(database.db);
  const alert = toAlert(await redactor.text(alertText));
  const input = { alert, thread: null, startedBy: null, mode: configuredMode(investigator) };
  const caseId = await store.writer.open(input, announce);
  if (caseId === null) throw new Error("The case could not be opened.");
  tell(
    `Case ${caseId}: ${alert.title}${input.mode === "sweep" ? " (no model is set, so the sweep investigates)" : ""}`,
  );
  if (alert.cut > 0) tell(cutNotice(alert.cut));

  const record = await store.claim(caseId);
  const release = keepClaim(database, caseId, context.logger);
  await withProgress(record, workOnCase(record, investigator, signal, context.logger)).finally(release);
  const finished = await store.writer.change(caseId, (change) => {
    if (isRunning(change.file.state)) halt(change, "stopped", "Interrupted in the terminal.");
    return change.file;
  });
  tell(finished.endReason ?? "");
  await printReport(store.cases, finished, options.json ?? false);
  return finished.verdict === null ? 1 : 0;
}

async function readAlert(text: string | undefined, file: string | undefined): Promise<string> {
  if (text !== undefined && file !== undefined)
    throw new InputError("Give the alert as text or with --alert-file, not both.");
  const named = text ?? file;
  if (named === undefined)
    throw new InputError("Give the alert as text, with --alert-file FILE, or as - for standard input.");

  const isPiped = named === "-";
  const alert = isPiped
    ? textOf(await buffer(process.stdin), "Standard input")
    : (text ?? (await readText(named)));
  if (alert.trim() !== "") return alert;
  const where = isPiped ? " on standard input" : file === undefined ? "" : ` in ${file}`;
  throw new InputError(`The alert${where} is empty.`);
}

/** Files named on the command line are used instead of the configured ones. */
function withFlags(
  settings: Settings,
  { logs, indicators, year, zone, dateOrder }: InvestigateOptions,
): Settings {
  const absolute = (path: string): string => absolutePath(process.cwd(), path);
  const sources =
    logs?.map((path): Settings["logs"][number] => ({ path: absoluteLogPath(process.cwd(), path) })) ??
    settings.logs;
  return {
    ...settings,
    logs: sources.map((source) => ({
      ...source,
      year: year ?? source.year,
      zone: zone ?? source.zone,
      dateOrder: dateOrder ?? source.dateOrder,
    })),
    indicators: indicators?.map(absolute) ?? settings.indicators,
  };
}

async function describeSources({ logs, toolsets }: Sources): Promise<void> {
  const read = await logs.refresh();
  for (const { name, format, records, gaps } of read)
    tell([`${name}: ${count(records, "record")} (${format})`, ...gaps].join("\n  "));
  if (read.length + toolsets.length === 0)
    tell("There is no data to query. Name some with --logs PATH, or set CASETHREAD_LOGS.");
}

async function withProgress(record: CaseRecord, work: Promise<void>): Promise<void> {
  const shown = new Set<string>();
  const ended = work.then(
    () => true,
    () => true,
  );
  for (let done = false; !done;) {
    done = await Promise.race([ended, sleep(250, false)]);
    for (const line of progressLines(record.file)) {
      if (!shown.has(line)) tell(line);
      shown.add(line);
    }
  }
  await work;
}
