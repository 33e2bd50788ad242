import { InvalidArgumentError, Option, type Command } from "commander";
import { InputError } from "../domain/errors.js";
import type { Recipe } from "../eval/generate/index.js";
import { SETUPS, type Setup } from "../domain/setups.js";
import { another, wholeNumber, type Run } from "./arguments.js";
import type { EvalOptions } from "./commands/eval.js";

type Options = EvalOptions & Partial<Recipe> & { generate?: boolean; critic?: boolean };

/** A case's logs are held in memory while they are sorted. */
const MOST_RECORDS = 1_000_000;

function anotherSetup(value: string, earlier: Setup[] = []): Setup[] {
  const setup = SETUPS.find((name) => name === value);
  if (!setup) throw new InvalidArgumentError(`It must be one of ${SETUPS.join(", ")}.`);
  return [...earlier, setup];
}

function recordCount(text: string): number {
  if (wholeNumber(text) > MOST_RECORDS) throw new InvalidArgumentError(`It must be at most ${MOST_RECORDS}.`);
  return Number(text);
}

export function addEvalCommand(program: Command, run: Run): void {
  const ofCases = ["setup", "case", "stored"];
  program
    .command("eval")
    .description("score the verdicts and reports on labelled cases")
    .argument("[dir]", "a case's folder, or a folder of cases")
    .option(
      "--setup <name>",
      `${SETUPS.join(", ")}; can be repeated (default: team, or sweep with no model)`,
      anotherSetup,
    )
    .option("--case <name>", "only this case; can be repeated", another)
    .option("--out <dir>", "keep each result, report and audit export here, and reuse those that are there")
    .addOption(new Option("--fresh", "run again the cases that have a stored result").conflicts("stored"))
    .option("--stored", "run nothing, and score the stored results")
    .option("--jobs <number>", "how many run at once", wholeNumber, 1)
    .addOption(
      new Option("--generate", "write hard cases into the folder instead").conflicts([
        ...ofCases,
        "out",
        "fresh",
        "critic",
      ]),
    )
    .addOption(
      new Option("--critic", "measure the Critic on planted faults instead, with no folder").conflicts(
        ofCases,
      ),
    )
    .option("--seed <number>", "of what is generated (default: 1)", wholeNumber)
    .option(
      "--records <number>",
      "in each generated case (default: 100000, or 10000 for --critic)",
      recordCount,
    )
    .option("--json", "print JSON")
    .action(async (dir: string | undefined, options: Options) => {
      const { generate, critic, seed, records, json } = options;
      const recipe = { seed: seed ?? 1, records: records ?? (critic ? 10_000 : 100_000) };
      if (critic) {
        if (dir !== undefined) throw new InputError("--critic makes its own data, and takes no folder.");
        return run("warn", async (context) =>
          (await import("./commands/eval-critic.js")).criticCommand(context, recipe, options),
        );
      }
      if (dir === undefined) throw new InputError("Give the folder of the cases.");
      if (generate)
        return (await import("./commands/eval-generate.js")).generateCommand(dir, { ...recipe, json });
      if (seed ?? records) throw new InputError("--seed and --records go with --generate or --critic.");
      return run("warn", async (context) =>
        (await import("./commands/eval.js")).evalCommand(context, dir, options),
      );
    });
}
