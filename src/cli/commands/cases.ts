import type { CaseReader } from "../../domain/case-reader.js";
import type { CaseFile } from "../../domain/case.js";
import { InputError } from "../../domain/errors.js";
import { clip } from "../../domain/text.js";
import { reportJson, reportMarkdown } from "../../report/index.js";
import { signalOf } from "../../report/signal.js";
import { auditOf } from "../../store/audit.js";
import { createCaseFinder } from "../../store/case-reader.js";
import { print, printJson, table, tell } from "../terminal.js";
import { openDatabase, type Context } from "../wiring/database.js";

export async function printReport(cases: CaseReader, file: CaseFile, asJson: boolean): Promise<void> {
  if (asJson) printJson(reportJson(file, await cases.evidence(file.id)));
  else print(reportMarkdown(file));
}

export async function showCommand(context: Context, id: number, options: { json?: boolean }): Promise<void> {
  const cases = createCaseFinder((await openDatabase(context, "command")).db);
  const file = await cases.read(id);
  if (!file) throw noSuchCase(id);
  await printReport(cases, file, options.json ?? false);
}

export async function exportCommand(context: Context, id: number): Promise<void> {
  const audit = await auditOf((await openDatabase(context, "command")).db, id);
  if (!audit) throw noSuchCase(id);
  printJson(audit);
}

export function noSuchCase(id: number): InputError {
  return new InputError(`There is no case ${id}. Run "casethread list" to see the stored ones.`);
}

export async function listCommand(
  context: Context,
  { json, limit }: { json?: boolean; limit: number },
): Promise<void> {
  const finder = createCaseFinder((await openDatabase(context, "command")).db);
  const found = await finder.list({ limit: limit + 1 });
  const cases = found.slice(0, limit).map((each) => {
    const { id, state, verdict, mode, createdAt } = each;
    const { title, severity } = each.alert;
    return { id, state, verdict, signal: signalOf(each), mode, createdAt, title, severity };
  });

  if (json) printJson(cases);
  else if (cases.length === 0) print("No cases yet.");
  else {
    const rows = cases.map(({ id, createdAt, state, signal, title }) => {
      const verdict = signal.label.toLowerCase();
      return [String(id), createdAt.slice(0, 16).replace("T", " "), state, verdict, clip(title, 70)];
    });
    print(table([["ID", "OPENED (UTC)", "STATE", "VERDICT", "ALERT"], ...rows]));
  }
  if (found.length > limit) tell(`These are the newest ${limit}. Use --limit for more.`);
}

export async function migrateCommand(context: Context): Promise<void> {
  const { applied } = await openDatabase(context, "command");
  print(applied.length > 0 ? `Applied ${applied.join(", ")}.` : "The database is up to date.");
}
