// The values that a case's evidence lets an action be aimed at.
import type { ActionRule, Parameter, Target } from "../domain/actions.js";
import type { CaseFile } from "../domain/case.js";
import { isCredible } from "../domain/findings.js";
import type { CaseRecord } from "../domain/store.js";
import { facetsOf, fits, isProtected } from "../domain/targets.js";
import { grouped, unique } from "../domain/text.js";
import type { SourceRecord } from "../domain/tools.js";
import { quotedRecords } from "./alerted-record.js";
import { trustedRecord, underAlert } from "./outsider-text.js";

/** The records that credible findings quote, less all that an outsider can write. */
export async function provenRecords(record: CaseRecord, file: CaseFile): Promise<SourceRecord[]> {
  const findings = file.findings
    .filter((finding) => isCredible(finding) && !finding.injection)
    .map((finding) => ({ ...finding, citations: finding.citations.filter(({ outsider }) => !outsider) }));
  const quoted = await quotedRecords(record, { ...file, findings });
  return quoted.map((each) => trustedRecord(underAlert(each, file.alert.text)));
}

/** For each of the action's parameters, the targets that are not protected. */
export function allowedTargets(records: readonly SourceRecord[], rule: ActionRule): Target[][] {
  return Object.entries(rule.parameters).map(([name, parameter]) =>
    targetsIn(records, name, parameter).filter((target) => !isProtected(parameter, target, rule.protected)),
  );
}

/** Each is the whole value of a field. Some may be protected. */
export function targetsIn(records: readonly SourceRecord[], name: string, parameter: Parameter): Target[] {
  const found = records.flatMap((record) => valuesIn(record, parameter));
  return [...grouped(found, ({ value }) => value)]
    .filter(([value]) => fits(parameter, value))
    .map(([value, places]) => ({
      parameter: name,
      value,
      aliases: unique(places.flatMap(({ alias = value }) => (alias === value ? [] : alias))),
    }));
}

function valuesIn(record: SourceRecord, parameter: Parameter): { value: string; alias?: string }[] {
  // Anybody can fail to sign in under any name.
  if (parameter.kind === "account" && record.meaning === "failed sign-in") return [];
  const named = facetsOf(parameter).flatMap((facet) => record.facets[facet] ?? []);
  if (parameter.fields.length > 0) {
    const alias = parameter.kind === "account" || parameter.kind === "host" ? named[0] : undefined;
    return parameter.fields.flatMap((field) => record.fields[field] ?? []).map((value) => ({ value, alias }));
  }
  const wholes = Object.values(record.fields);
  return named.filter((value) => wholes.includes(value)).map((value) => ({ value }));
}
