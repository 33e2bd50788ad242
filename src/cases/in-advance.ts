// Code applies a person's standing approval to a case, and takes that back when its incident turns bad.
import { randomInt } from "node:crypto";
import { currentApproval, type CaseFile } from "../domain/case.js";
import type { CaseChange, WideChange } from "../domain/change.js";
import type { Access, Directory } from "../domain/chat.js";
import { surpriseIn, unfamiliar } from "../domain/familiarity.js";
import { caseList, memberOf, type Member } from "../domain/incident.js";
import { journalNote } from "../domain/journal.js";
import { ONE_IN, whyNotCovered, type StandingApproval } from "../domain/standing-approval.js";
import { isAbout } from "../domain/subject.js";
import { grouped } from "../domain/text.js";
import { approve } from "./approval.js";
import { refreshIncident } from "./incidents/refresh.js";
import { tell } from "./notices.js";
import { reportRetraction } from "./retraction.js";
import type { ApprovalSettings } from "./services.js";
import { endStanding } from "./standing-approvals.js";

/** The giver's accounts, if they are still an approver. */
export type Giver = { accounts: string[] } | "no approver" | "unknown";

export async function judgeGiver(
  access: Pick<Access, "mayApprove">,
  directory: Pick<Directory, "profile">,
  { by, channel }: StandingApproval,
): Promise<Giver> {
  const answer = await access.mayApprove(by.id, channel);
  if (!answer.allowed) return answer.unsure ? "unknown" : "no approver";
  return directory.profile(by.id).catch(() => "unknown");
}

/** For a case that has just been concluded. `giver` was looked up for `seen`, before anything was locked. */
export async function cover(
  change: CaseChange,
  seen: StandingApproval,
  giver: Giver,
  settings: ApprovalSettings,
): Promise<void> {
  const peers = await change.peers();
  await change.lockRule();
  if ((await change.standingApproval())?.id !== seen.id) return;
  if (giver === "no approver") {
    await endStanding(change, "its giver is no longer an approver", "here");
    return;
  }

  const why =
    whyNotCovered(change.file, peers) ??
    whyNotGiver(change.file, giver) ??
    (await whyUnfamiliar(change)) ??
    spotCheck();
  if (why === null) {
    const { id, caseId, givenAt, expiresAt } = seen;
    change.update({ folded: "standing approval" });
    return approve(change, seen.by, null, settings, { id, caseId, givenAt, expiresAt });
  }
  tell(change, "medium", `${seen.by.name}'s standing approval does not cover this case: ${why}.`);
}

function whyNotGiver(file: CaseFile, giver: Giver): string | null {
  if (typeof giver === "string") return "Slack could not be asked whether they are still an approver";
  return isAbout(file, giver.accounts) ? "it is about their own account" : null;
}

async function whyUnfamiliar(change: CaseChange): Promise<string | null> {
  const { links } = change.file;
  const value = unfamiliar(links).length > 0 && surpriseIn(links, await change.recentlyApproved());
  return value ? `the ${value.kind} ${value.name} is new, and this rule seldom names a new one` : null;
}

/** Drawn at the last moment and from nothing in the case, so that nobody can aim for a covered one. */
function spotCheck(): string | null {
  return randomInt(ONE_IN) === 0 ? `one in ${ONE_IN} goes to a person` : null;
}

/** Refreshes the case's incident. If that is not benign, its covered members go to a person. */
export async function refreshAndUncover(change: WideChange, webhookKeyPrefix: string | null): Promise<void> {
  await refreshIncident(change);
  const members = [memberOf(change.file), ...(await change.peers())];
  const uncovered: Member[] = [];
  for (const member of members.filter(({ state, links }) => state === "approved" && links.against))
    if (await change.other(member.id, (own) => uncover(own, webhookKeyPrefix))) uncovered.push(member);

  for (const [first, ...rest] of grouped(uncovered, ({ thread }) => thread?.channel).values()) {
    if (!first) continue;
    const text =
      `Incident ${first.incidentId} is ${first.links.against}, so a person must now decide on ` +
      `${caseList([first, ...rest].map(({ id }) => id))}, which had been approved in advance.`;
    await change.other(first.id, (own) => own.post({ kind: "announcement", text }));
  }
}

/** False if no approval in advance stood. */
async function uncover(change: CaseChange, webhookKeyPrefix: string | null): Promise<boolean> {
  const { file } = change;
  const approval = currentApproval(file);
  if (!approval?.inAdvance) return false;
  const found = `Incident ${file.incidentId} is ${file.links.against}`;
  const text = `${found}, so the approval that ${approval.by.name} gave in advance is withdrawn.`;
  await change.withdrawApproval();
  change.update({ state: "awaiting_approval", needsPerson: text });
  change.addJournal([journalNote("decision", "high", text)]);
  change.post({ kind: "notice", text });
  const checks = [{ wrongIf: "its incident is not benign", found: `${found}.` }];
  reportRetraction(change, file, checks, webhookKeyPrefix);
  return true;
}
