import { InputError, messageOf } from "../../domain/errors.js";
import type { HealthCheck } from "../../domain/health.js";
import type { Redactor } from "../../domain/redactor.js";
import { count, unique } from "../../domain/text.js";
import type { Toolset } from "../../domain/tools.js";
import { checkSlack } from "../../slack/index.js";
import type { LogSource } from "../../logs/index.js";
import { checkGuidance } from "../../toolsets/runbooks/index.js";
import type { Settings } from "../config/settings.js";
import { loadingBar, print, printJson } from "../terminal.js";
import type { Context } from "../wiring/database.js";
import { openSources } from "../wiring/sources.js";
import { checkConnections } from "./doctor-network.js";
import { proveSources } from "./doctor-live.js";
import { checkModels } from "./doctor-models.js";
import { checkDatabase } from "./doctor-database.js";

const VERIFY_WAIT_MS = 15_000;
const MARKS = { ok: "ok  ", warning: "warn", failed: "FAIL" };

/** Every check runs, whatever the others found. The status is 1 if any failed, and 2 for a wrong table or column. */
export async function doctorCommand(context: Context, options: { json?: boolean }): Promise<number> {
  const { settings } = context;
  const database = await checkDatabase(context);
  const wrong: InputError[] = [];
  const sources = checkSources(context, database.redactor, wrong);
  const groups = await Promise.all([
    checkConnections(settings),
    checkChat(settings),
    // The models are sent the sources' tools, so they wait until the logs are loaded.
    sources.then(() => checkModels(context, database.redactor)),
    sources,
    checkGuidance(settings.guidance),
  ]);
  const checks = [database.check, ...groups.flat()];
  const failed = checks.filter(({ status }) => status === "failed").length;

  const summary = failed > 0 ? `${count(failed, "check")} failed.` : "Nothing failed.";
  if (options.json) printJson(checks);
  else print([...checks.map(describe), "", summary].join("\n"));
  return wrong.length > 0 ? 2 : failed > 0 ? 1 : 0;
}

function describe({ name, status, detail, fix }: HealthCheck): string {
  return `${MARKS[status]}  ${name}: ${detail}${fix ? `\n      Fix: ${fix}` : ""}`;
}

function checkChat({ slack, access, askEmployee, digest }: Settings): Promise<HealthCheck[]> {
  const configured = { ...access, asksEmployee: Boolean(askEmployee), digestChannel: digest?.channel };
  if (slack) return checkSlack(slack, configured);
  const fix = "To use a real workspace, follow docs/slack-setup.md.";
  return Promise.resolve([{ name: "Slack", status: "warning", detail: "Not configured.", fix }]);
}

/** Each source is opened by itself, so that one bad path does not hide the state of the rest. */
async function checkSources(
  context: Context,
  redactor: Redactor,
  wrong: InputError[],
): Promise<HealthCheck[]> {
  const { logs, indicators, toolsets } = context.settings;
  const parts: [name: string, only: Partial<Settings>][] = [];
  for (const source of logs) parts.push([`Logs ${source.path}`, { logs: [source] }]);
  for (const path of indicators) parts.push([`Indicators ${path}`, { indicators: [path] }]);
  for (const [name, setting] of Object.entries(toolsets))
    parts.push([`Toolset ${name}`, { toolsets: { [name]: setting } }]);
  if (parts.length === 0) {
    const detail = "No source is configured, so every verdict will be inconclusive.";
    const fix = "Set CASETHREAD_LOGS, or add logs and toolsets to casethread.yml.";
    return [{ name: "Data", status: "warning", detail, fix }];
  }

  const checks: HealthCheck[] = [];
  for (const [name, part] of parts) {
    const settings = { ...context.settings, logs: [], indicators: [], toolsets: {}, ...part };
    const bar = loadingBar();
    try {
      const opened = await openSources({ ...context, settings }, redactor, bar.update);
      checks.push(...(await opened.logs.refresh()).map((source) => logCheck(name, source)));
      for (const toolset of opened.toolsets) {
        await toolset.verify?.(VERIFY_WAIT_MS).catch((error: unknown) => {
          if (error instanceof InputError) wrong.push(error);
          throw error;
        });
        checks.push(...(await toolsetChecks(name, toolset)));
      }
    } catch (error) {
      const fix = "Correct the setting, or remove it.";
      checks.push({ name, status: "failed", detail: messageOf(error), fix });
    } finally {
      bar.stop();
    }
  }
  return checks;
}

function logCheck(name: string, { records, format, first, last, gaps }: LogSource): HealthCheck {
  const span = first === null ? "with no times" : `from ${first} to ${last}`;
  const detail = [
    records > 0 ? `${count(records, "record")} (${format}) ${span}.` : "No records.",
    ...gaps,
  ].join(" ");
  if (first !== null && gaps.length === 0) return { name, status: "ok", detail };
  const fix = 'Run "casethread logs inspect" on the path.';
  return { name, status: records > 0 ? "warning" : "failed", detail, fix };
}

async function toolsetChecks(name: string, toolset: Toolset): Promise<HealthCheck[]> {
  const { status, summary, gaps, tools, fix: known } = await toolset.open();
  const detail = unique([summary, ...gaps]).join(" ");
  const proofs = status === "ready" && toolset.verify ? await proveSources(name, tools) : [];
  if (status === "ready" && gaps.length === 0) return [{ name, status: "ok", detail }, ...proofs];
  const fix = known ?? "Check the source, and its settings against docs/data-sources.md.";
  return [{ name, status: status === "down" ? "failed" : "warning", detail, fix }, ...proofs];
}
