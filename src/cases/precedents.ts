// What is learned from an approval, and how it is unlearned.
import { currentConclusion, type CaseFile } from "../domain/case.js";
import type { CaseChange } from "../domain/change.js";
import { MOST_CHECKS, runsOn } from "../domain/checks.js";
import { journalNote, type Person } from "../domain/journal.js";
import { isFollower } from "../domain/links.js";
import { clip, count, oneLine } from "../domain/text.js";
import { parametersOf } from "../alerts/parameters.js";
import { DAY_MS } from "../domain/time/stamp.js";
import { accuses } from "../domain/verdict.js";
import { endStanding } from "./standing-approvals.js";

const MOST_CORRECTIONS = 3;

/** Gives what the thread is to be told of it, as a sentence or nothing. */
export async function learn(change: CaseChange, by: Person, days: number): Promise<string> {
  const { file } = change;
  const conclusion = currentConclusion(file);
  if (!conclusion) return "";
  const { verdict, headline, wrongIf: checks } = conclusion;
  // A precedent whose checks failed here has done its job. One that held has missed something.
  const heldAtFirst = runsOn(file, "precedent", 1).every(({ outcome }) => outcome === "held");
  const wasMisleading = accuses(verdict) && heldAtFirst;
  const revoked = wasMisleading ? await unlearn(change, "its rule caught an attack") : "";
  // Somebody's word was about this one event, and says nothing of the next.
  if (days === 0 || (verdict === "benign" && conclusion.testimony?.length)) return revoked;

  // No model looked at a follower, so its verdict would only crowd out those that say something.
  if (isFollower(file.links) && !conclusion.setBy) return revoked;

  await change.addPrecedent({
    rule: file.alert.rule,
    channel: file.thread?.channel ?? null,
    verdict,
    headline,
    corrections: corrections(file),
    checks: checks.slice(0, MOST_CHECKS),
    parameters: parametersOf(file.alert),
    approvedBy: by,
    lifeMs: days * DAY_MS,
  });
  if (checks.length === 0) return revoked;
  return `For ${count(days, "day")}, alerts of this rule start from its checks. Say "revoke" to end that.`;
}

/** A person's own verdict, and what people said once they had rejected one. */
function corrections(file: CaseFile): string[] {
  const rejectedAt = file.approvals.find(({ decision }) => decision === "rejected")?.at;
  const standing = new Map(file.replies.map((reply) => [reply.ts, reply]));
  const replies = [...standing.values()]
    .filter(({ kind, at }) => kind !== "deletion" && rejectedAt !== undefined && at >= rejectedAt)
    .map(({ author, text }) => `${author.name}, after a rejection: ${text}`);
  const ruled = currentConclusion(file);
  const ruling = ruled?.setBy ? [`${ruled.setBy.name} set the verdict: ${ruled.summary}`] : [];
  return [...ruling, ...replies].slice(0, MOST_CORRECTIONS).map((text) => clip(oneLine(text), 400));
}

/** Ends the rule's standing approval, and revokes any precedent that the case made or started from. */
export async function unlearn(
  change: CaseChange,
  why = "a verdict of its rule was taken back",
): Promise<string> {
  await endStanding(change, why);
  return (await change.revokePrecedents()) > 0 ? "This rule's precedent is revoked." : "";
}

/** Gives the reason if there is nothing to revoke, and otherwise null. `by` is absent in the terminal. */
export async function revoke(change: CaseChange, by?: Person): Promise<string | null> {
  await change.lockRule();
  if ((await change.revokePrecedents()) === 0)
    return `No precedent stands that case ${change.file.id} made or started from.`;
  await endStanding(change, "its rule's precedent was revoked");
  change.addJournal([journalNote("decision", "high", "Revoked this rule's precedent.")], by);
  const who = by
    ? `${by.name} revoked this rule's precedent`
    : "This rule's precedent was revoked in the terminal";
  change.post({ kind: "notice", text: `${who}. Its next alert gets a full investigation.` });
  return null;
}
