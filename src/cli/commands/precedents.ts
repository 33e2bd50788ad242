import { revoke } from "../../cases/precedents.js";
import { InputError } from "../../domain/errors.js";
import { clip } from "../../domain/text.js";
import { createStore } from "../../store/index.js";
import { print, printJson, table } from "../terminal.js";
import { openDatabase, type Context } from "../wiring/database.js";

export async function precedentsCommand(context: Context, { json }: { json?: boolean }): Promise<void> {
  const precedents = await createStore((await openDatabase(context, "command")).db).cases.precedents();
  if (json) return printJson(precedents);
  if (precedents.length === 0) return print("No precedent stands.");
  const rows = precedents.map(({ caseId, approvedBy, expiresAt, checks, rule }) => {
    return [
      String(caseId),
      clip(approvedBy.name, 30),
      expiresAt.slice(0, 10),
      String(checks.length),
      clip(rule, 70),
    ];
  });
  print(table([["CASE", "APPROVED BY", "EXPIRES", "CHECKS", "RULE"], ...rows]));
}

export async function revokeCommand(context: Context, caseId: number): Promise<void> {
  const { cases, writer } = createStore((await openDatabase(context, "command")).db);
  const refusal = (await cases.read(caseId))
    ? await writer.change(caseId, (change) => revoke(change))
    : `There is no case ${caseId}.`;
  if (refusal !== null)
    throw new InputError(`${refusal} Run "casethread precedents" to see those that stand.`);
  print(`Revoked the precedent of case ${caseId}.`);
}
