import type { CaseFile } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import { isCredible } from "../domain/findings.js";
import { memberOf } from "../domain/incident.js";
import { journalNote } from "../domain/journal.js";
import { plainId } from "../domain/text.js";
import { HOUR_MS } from "../domain/time/stamp.js";
import type { Verdict } from "../domain/verdict.js";
import { isWorse } from "./incidents/rules.js";

/**
 * Whether an escalation may mention the on-call person. In an incident it must be worse than what has pinged, or
 * the hour's first retraction. Outside one, something that it is about must not have had a ping this hour.
 * A conclusion that was escalated early does not ping again.
 */
export async function mayPing(
  change: CaseChange,
  cause: Verdict | "retraction" | "denial",
): Promise<boolean> {
  const { file } = change;
  const isConclusion = cause !== "retraction" && cause !== "denial";
  if (file.thread === null || (isConclusion && file.links.early?.version === file.version)) return false;
  const verdict = cause === "retraction" ? "inconclusive" : cause === "denial" ? "suspicious" : cause;
  const alarm = { verdict, severity: file.alert.severity };
  const claim = (subjects: string[]): Promise<boolean> =>
    change.claimKeys(subjects, new Date(Date.now() - HOUR_MS));

  const isNews =
    file.incidentId === null
      ? await claim(subjectsOf(file))
      : isWorse(alarm, [memberOf(file), ...(await change.peers())]);
  const isRetraction =
    file.incidentId !== null &&
    cause === "retraction" &&
    (await claim([`retraction in incident ${file.incidentId}`]));
  if (isNews || cause === "denial") change.link({ pinged: [...file.links.pinged, alarm] });
  return isNews || isRetraction;
}

/** The Director's call for a person before the conclusion. It counts once, and only for a credible finding. */
export async function escalateEarly(change: CaseChange, findingId: string): Promise<void> {
  const { findings, links, version } = change.file;
  const finding = findings.find(({ id }) => id === plainId(findingId));
  if (links.early || !finding || !isCredible(finding) || finding.kind !== "positive") return;
  change.post({ kind: "escalation", ping: await mayPing(change, "malicious") });
  change.link({ early: { findingId: finding.id, version } });
  change.addJournal([journalNote("action", "critical", "Escalated before the conclusion.", [finding.id])]);
}

function subjectsOf({ alert }: CaseFile): string[] {
  const subjects = alert.entities
    .filter(({ kind }) => ["host", "user", "email", "ip", "credential", "arn", "resource"].includes(kind))
    .map(({ value }) => value);
  return (subjects.length > 0 ? subjects : [alert.title])
    .slice(0, 50)
    .map((name) => name.toLowerCase().slice(0, 300));
}
