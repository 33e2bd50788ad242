// The --out folder: SETUP/CASE/ holds the outcome, the report and the audit export.
import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { z } from "zod";
import { codeOf, InputError, messageOf } from "../domain/errors.js";
import type { LabelledCase } from "./case-folder.js";
import { outcomeSchema, type Outcome } from "./outcome.js";

export const RESULT_FILES = { result: "result.json", report: "report.md", audit: "audit.json" };

/** Done before any case runs, so that nothing is paid for that cannot be kept. */
export async function prepareResults(out: string): Promise<void> {
  await mkdir(out, { recursive: true }).catch((error: unknown) => {
    throw new InputError(`--out cannot be used: ${messageOf(error)}`);
  });
}

export async function readResult<T>(folder: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const path = join(folder, RESULT_FILES.result);
  try {
    return schema.parse(JSON.parse(await readFile(path, "utf8")));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new InputError(`${path} is not a result that can be read. Remove it, or use --fresh.`);
  }
}

export async function storedOutcome(folder: string, { alert }: LabelledCase): Promise<Outcome | undefined> {
  const outcome = await readResult(folder, outcomeSchema);
  if (outcome && outcome.alert !== alert)
    throw new InputError(`${folder} holds the result for another alert. Use --fresh, or another --out.`);
  return outcome;
}

export async function storeResult(
  folder: string,
  { result, report, audit }: { result: object; report?: string; audit: object | undefined },
): Promise<void> {
  // Another process may be summing the results meanwhile.
  async function writeWhole(name: string, text: string): Promise<void> {
    const partial = join(folder, `.${randomUUID()}`);
    await writeFile(partial, `${text.trimEnd()}\n`);
    await rename(partial, join(folder, name));
  }
  await mkdir(folder, { recursive: true });
  await writeWhole(RESULT_FILES.result, JSON.stringify(result, null, 2));
  if (report !== undefined) await writeWhole(RESULT_FILES.report, report);
  await writeWhole(RESULT_FILES.audit, JSON.stringify(audit ?? null, null, 2));
}
