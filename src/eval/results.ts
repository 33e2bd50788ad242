// The --out folder: SETUP/CASE/ holds the outcome, the report and the audit export.
import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, InputError, messageOf } from "../domain/errors.js";
import type { LabelledCase } from "./case-folder.js";
import { outcomeSchema, type Outcome } from "./outcome.js";
import type { Setup } from "./setups/names.js";

export const RESULT_FILES = { result: "result.json", report: "report.md", audit: "audit.json" };

/** Done before any case runs, so that nothing is paid for that cannot be kept. */
export async function prepareResults(out: string): Promise<void> {
  await mkdir(out, { recursive: true }).catch((error: unknown) => {
    throw new InputError(`--out cannot be used: ${messageOf(error)}`);
  });
}

export async function storedOutcome(
  out: string,
  setup: Setup,
  { name, alert }: LabelledCase,
): Promise<Outcome | undefined> {
  const path = join(out, setup, name, RESULT_FILES.result);
  let outcome: Outcome;
  try {
    outcome = outcomeSchema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw new InputError(`${path} is not a result that can be read. Remove it, or use --fresh.`);
  }
  if (outcome.alert !== alert)
    throw new InputError(`${path} is the result for another alert. Use --fresh, or another --out.`);
  return outcome;
}

export async function storeOutcome(
  out: string,
  setup: Setup,
  name: string,
  { outcome, audit }: { outcome: Outcome; audit: object | undefined },
): Promise<void> {
  const folder = join(out, setup, name);
  await mkdir(folder, { recursive: true });
  await writeWhole(join(folder, RESULT_FILES.result), JSON.stringify(outcome, null, 2));
  await writeWhole(join(folder, RESULT_FILES.report), outcome.markdown);
  await writeWhole(join(folder, RESULT_FILES.audit), JSON.stringify(audit ?? null, null, 2));
}

/** Another process may be summing the results meanwhile. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const partial = join(path, "..", `.${randomUUID()}`);
  await writeFile(partial, `${text.trimEnd()}\n`);
  await rename(partial, path);
}
