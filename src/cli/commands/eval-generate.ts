import { count } from "../../domain/text.js";
import { generateCases, type Recipe } from "../../eval/generate/index.js";
import { print, printJson } from "../terminal.js";

export async function generateCommand(dir: string, options: Recipe & { json?: boolean }): Promise<void> {
  const names = await generateCases(dir, options);
  if (options.json) printJson({ cases: names });
  else print(`Wrote ${count(names.length, "case")} to ${dir}.`);
}
