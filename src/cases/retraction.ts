import { currentApproval, type CaseFile } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import type { CheckRun } from "../domain/checks.js";
import { approvalKey } from "./approval.js";
import { mayPing } from "./escalation.js";
import { unlearn } from "./precedents.js";
import { reopen } from "./reopen.js";

/** A benign verdict that fails its own check is taken back at once, approved or not, and with no model. */
export async function retract(
  change: CaseChange,
  failed: readonly CheckRun[],
  webhookKeyPrefix: string | null,
): Promise<void> {
  const { version } = change.file;
  change.post({ kind: "retraction", version, ping: await mayPing(change, "retraction") });
  const checks = failed.map(({ text, detail }) => ({ wrongIf: text, found: detail }));
  await withdrawVerdict(change, `A check of version ${version} failed.`, checks, webhookKeyPrefix);
}

/** Reopens the case, revokes its precedent, and tells the webhook if the version had been approved. */
export async function withdrawVerdict(
  change: CaseChange,
  reason: string,
  checks: { wrongIf: string; found: string }[],
  webhookKeyPrefix: string | null,
): Promise<void> {
  const { file } = change;
  const why = `${reason} ${await unlearn(change, "a verdict of its rule was retracted")}`;
  // The limit on reopening is there to stop people and models going round in circles, not to keep a wrong verdict.
  await reopen(change, { why, maxReopens: Infinity });
  reportRetraction(change, file, checks, webhookKeyPrefix);
}

/** `file` is the case as it was before. */
export function reportRetraction(
  change: CaseChange,
  file: CaseFile,
  checks: { wrongIf: string; found: string }[],
  webhookKeyPrefix: string | null,
): void {
  const { id, version } = file;
  const approval = file.approvals.findLast(
    (given) => given.version === version && given.decision === "approved",
  );
  if (!approval || webhookKeyPrefix === null) return;
  change.queueWebhook(`${approvalKey(webhookKeyPrefix, file, approval.inAdvance)}-retracted`, {
    type: "case.retracted",
    caseId: id,
    version,
    checks,
    alert: { title: file.alert.title, text: file.alert.text },
    thread: file.thread,
    approvedBy: currentApproval(file)?.by ?? null,
    inAdvance: approval.inAdvance,
    retractedAt: new Date().toISOString(),
  });
}
