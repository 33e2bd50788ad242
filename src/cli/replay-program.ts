import { InvalidArgumentError, Option, type Command } from "commander";
import { DAY_MS, HOUR_MS } from "../domain/time/stamp.js";
import { instantOf } from "../domain/time/window.js";
import { another, wholeNumber, type Run } from "./arguments.js";
import type { ReplayOptions } from "./commands/replay.js";

const UNITS: Record<string, number> = { h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

function since(text: string): number {
  const [, amount, unit = ""] = /^(\d{1,4}) ?(h|d|w)(?:ours?|ays?|eeks?)?$/.exec(text.toLowerCase()) ?? [];
  const time = amount ? Date.now() - Number(amount) * (UNITS[unit] ?? 0) : instantOf(text);
  if (time === undefined) throw new InvalidArgumentError("It must be like 30d, 12h, 2w or 2026-03-01.");
  return Math.max(0, time);
}

function dollars(text: string): number {
  const usd = Number(text.replace(/^\$/, ""));
  if (!(usd > 0)) throw new InvalidArgumentError("It must be a number of dollars above 0.");
  return usd;
}

export function addReplayCommand(program: Command, run: Run): void {
  program
    .command("replay")
    .description("investigate past alerts as of their own time, post nothing, and compare with your labels")
    .addOption(new Option("--channel <id>", "read the alerts from this Slack channel").conflicts("alerts"))
    .option("--alerts <file...>", "read them from JSON Lines, JSON, CSV or a Slack export's day files")
    .option("--since <time>", "such as 30d, 12h or 2026-03-01 (default: 30d, or all of a file)", since)
    .option("--labels <file>", "a CSV file of what people made of them")
    .option(
      "--reaction <emoji=label>",
      "a reaction that is a label, as in x=benign; can be repeated",
      another,
    )
    .option("--sample <n>", "run only this many cases, spread over the rules", wholeNumber)
    .option("--seed <number>", "of the sample", wholeNumber, 1)
    .option("--max-usd <dollars>", "stop when this run has spent this (default: budgets.dailyUsd)", dollars)
    .option("-y, --yes", "do not ask before spending")
    .option("--zone <zone>", "the zone of times that have none, in the alerts and labels files")
    .addOption(new Option("--date-order <order>", "how to read 01/02/2026 in them").choices(["dmy", "mdy"]))
    .option("--json", "print JSON")
    .action((options: ReplayOptions) =>
      run("warn", async (context) =>
        (await import("./commands/replay.js")).replayCommand(context, options, program.version() ?? ""),
      ),
    );
}
