// Each command's code is loaded when it runs, so that `list` does not wait for Slack's and DuckDB's.
import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { packagePath } from "../domain/paths.js";
import { another, wholeNumber } from "./arguments.js";
import type { Decision } from "./commands/decide.js";
import type { InvestigateOptions } from "./commands/investigate.js";
import type { InspectOptions } from "./commands/logs.js";
import { addEvalCommand } from "./eval-program.js";
import { addReplayCommand } from "./replay-program.js";
import { tell } from "./terminal.js";
import { closingAfter } from "./wiring/closers.js";
import type { Context } from "./wiring/database.js";

type Json = { json?: boolean };

function year(text: string): number {
  if (!/^\d{4}$/.test(text) || Number(text) < 1970)
    throw new InvalidArgumentError("It must be a year, such as 2026.");
  return Number(text);
}

function withTimeOptions(command: Command): Command {
  return command
    .option("--year <year>", "the year of log times that have none", year)
    .option("--zone <zone>", "the zone of log times that have none, such as Europe/Paris or +02:00")
    .addOption(new Option("--date-order <order>", "how to read 01/02/2026").choices(["dmy", "mdy"]));
}

export function createProgram(): Command {
  const { version } = z
    .object({ version: z.string() })
    .parse(JSON.parse(readFileSync(packagePath("package.json"), "utf8")));
  const program = new Command("casethread")
    .description("Investigates security alerts in their Slack threads.")
    .version(version)
    .option("--config <file>", "structured settings (default: casethread.yml)")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  async function applySettings(): Promise<Context["settings"]> {
    const [{ loadSettings }, { useNetwork }] = await Promise.all([
      import("./config/settings.js"),
      import("../network/index.js"),
    ]);
    const configPath = program.opts<{ config?: string }>().config;
    const settings = await loadSettings({ folder: process.cwd(), env: process.env, configPath });
    useNetwork(settings.network);
    for (const why of settings.network.ignored) tell(`casethread: ${why} The setting is ignored.`);
    Object.assign(process.env, settings.cloudVariables);
    return settings;
  }

  async function run(logLevel: string, work: (context: Context) => Promise<number | void>): Promise<void> {
    const [settings, { createLogger }] = await Promise.all([applySettings(), import("./wiring/logger.js")]);
    const logger = createLogger(settings.logLevel ?? logLevel);
    process.exitCode = (await closingAfter((closers) => work({ settings, logger, closers }))) ?? 0;
  }

  program
    .command("serve")
    .description("run everything in one process; with no Slack settings and no DATABASE_URL, in the sandbox")
    .option("--sandbox", "use a local Slack stand-in, with a chat page and sample incidents")
    .action((options: { sandbox?: boolean }) =>
      run("info", async (context) => (await import("./commands/serve.js")).serveCommand(context, options)),
    );

  program
    .command("worker")
    .description("only run jobs")
    .action(() =>
      run("info", async (context) => (await import("./commands/serve.js")).workerCommand(context)),
    );

  withTimeOptions(
    program
      .command("investigate")
      .description("investigate one alert in the terminal")
      .argument("[text]", "the alert, or - for standard input")
      .option("--alert-file <file>", "read the alert from a file")
      .option(
        "--logs <path>",
        "a log file, folder or glob, instead of the configured ones; can be repeated",
        another,
      )
      .option(
        "--indicators <path>",
        "a threat list, instead of CASETHREAD_INDICATORS; can be repeated",
        another,
      )
      .option("--json", "print the report as JSON"),
  ).action((text: string | undefined, options: InvestigateOptions) =>
    run("warn", async (context) =>
      (await import("./commands/investigate.js")).investigateCommand(context, text, options),
    ),
  );

  program
    .command("list")
    .description("list the stored cases, newest first")
    .option("--limit <number>", "how many", wholeNumber, 50)
    .option("--json", "print JSON")
    .action((options: Json & { limit: number }) =>
      run("warn", async (context) => (await import("./commands/cases.js")).listCommand(context, options)),
    );

  program
    .command("show")
    .description("print a stored case's report")
    .argument("<id>", "the case's number", wholeNumber)
    .option("--json", "print the report as JSON")
    .action((id: number, options: Json) =>
      run("warn", async (context) => (await import("./commands/cases.js")).showCommand(context, id, options)),
    );

  program
    .command("export")
    .description("print everything stored about a case as JSON, for an audit")
    .argument("<id>", "the case's number", wholeNumber)
    .action((id: number) =>
      run("warn", async (context) => (await import("./commands/cases.js")).exportCommand(context, id)),
    );

  for (const name of ["approve", "reject"] as const) {
    const command = program
      .command(name)
      .description(`${name} a case's conclusion, as an operator`)
      .argument("<id>", "the case's number", wholeNumber)
      .argument("[version]", "the version that you read, such as v2 (default: the current one)", (text) =>
        wholeNumber(text.replace(/^v/i, "")),
      )
      .option("--as <name>", "who is deciding (default: your login name)")
      .action((id: number, version: number | undefined, options: Pick<Decision, "as" | "reason">) =>
        run("warn", async (context) =>
          (await import("./commands/decide.js")).decideCommand(context, id, { ...options, name, version }),
        ),
      );
    if (name === "reject")
      command.option("--reason <text>", "what is wrong or missing; this reopens the case");
  }

  program
    .command("precedents")
    .description("list the approved checks that later alerts start from")
    .option("--json", "print JSON")
    .action((options: Json) =>
      run("warn", async (context) =>
        (await import("./commands/precedents.js")).precedentsCommand(context, options),
      ),
    );

  program
    .command("revoke")
    .description("end the precedent that a case made or started from")
    .argument("<id>", "the case's number", wholeNumber)
    .action((id: number) =>
      run("warn", async (context) => (await import("./commands/precedents.js")).revokeCommand(context, id)),
    );

  withTimeOptions(
    program
      .command("logs")
      .description("work with log files")
      .command("inspect")
      .description("show what is understood of log files")
      .argument("<path...>", "files, folders, globs or s3:// addresses")
      .option("--sample <n>", "also show this many records as they were understood", wholeNumber)
      .option("--json", "print JSON"),
  ).action(async (paths: string[], options: InspectOptions) =>
    (await import("./commands/logs.js")).inspectCommand(paths, options, applySettings),
  );

  addReplayCommand(program, run);
  addEvalCommand(program, run);

  program
    .command("doctor")
    .description("check Slack, the database, the models and each data source")
    .option("--json", "print JSON")
    .action((options: Json) =>
      run("error", async (context) => (await import("./commands/doctor.js")).doctorCommand(context, options)),
    );

  program
    .command("migrate")
    .description("bring the database up to date")
    .action(() =>
      run("warn", async (context) => (await import("./commands/cases.js")).migrateCommand(context)),
    );

  return program;
}
