// What a person can do to a case, wherever they ask for it. `cases/acts.ts` does it.
import type { RequestRef } from "./actions.js";
import { currentConclusion, isRunning, currentApproval, unreadReplies, type CaseFile } from "./case.js";
import type { Person } from "./journal.js";
import { accountOf, isAbout } from "./subject.js";
import type { Verdict } from "./verdict.js";

/** `other` is a case of the incident that is to be joined. */
export type Regrouping = { name: "merge"; other: number } | { name: "split" };

/** A number is a step's place in the checklist, and a string its id. `text` is a redacted note or reason. */
export type Ticking =
  { name: "done" | "undo" | "skip"; steps: (number | string)[]; text: string } | { name: "close" };

export type Act =
  /**
   * `version` is the conclusion that the person saw, and null if they saw none. `emoji` is their reaction.
   * `text` is the redacted reason for a rejection, if it came with one. `together`: it is one of many at once.
   */
  | {
      name: "approve" | "reject";
      version: number | null;
      emoji?: string | null;
      text?: string;
      together?: true;
    }
  /** `text` has been redacted. `ts` is the message that said it, if one did. */
  | { name: "steer" | "ask" | "reopen" | "vouch"; text: string; ts?: string }
  | { name: "verdict"; verdict: Verdict; text: string }
  /** `proposedIn` is a version of the conclusion. Silence is reported after `minutes`. */
  | { name: "askEmployee"; proposedIn: number; to: Person; minutes: number }
  /** `term` says when the standing approval is to expire, and may be empty. */
  | { name: "preapprove"; term: string }
  | ({ name: "confirmAction" } & RequestRef)
  | Regrouping
  | Ticking
  | { name: "stop" | "status" | "revoke" | "endPreapproval" | "acceptYes" | "take" | "release" | "ticket" };

/** What nobody may do in a case about themselves. */
const NOT_FOR_ONESELF: Partial<Record<Act["name"], string>> = {
  approve: "approve it",
  reject: "reject it",
  preapprove: "give its rule a standing approval",
  verdict: "set its verdict",
  vouch: "vouch in it",
  acceptYes: "vouch in it",
  askEmployee: "ask the employee",
  confirmAction: "confirm its actions",
  stop: "stop it",
  take: "take it",
  merge: "merge it",
  split: "split it",
  close: "close it",
};

export function isTicking(act: Act): act is Ticking {
  return act.name === "close" || "steps" in act;
}

/** The same for a case that does not exist and one that is hidden. */
export function noSuchCase(caseId: number): string {
  return `There is no case ${caseId} in the channels that you can read.`;
}

/** Why the case as it stands rules the act out for the person with these accounts, or null. */
export function whyNot(file: CaseFile, act: Act, accounts: readonly string[] = []): string | null {
  if (file.isHunt && act.name !== "ask" && act.name !== "steer")
    return `Number ${file.id} is a hunt, which only answers questions. /investigate <text> opens a case.`;
  // Doubting that one is in the clear helps no intruder.
  const barred = act.name === "reject" && file.verdict === "benign" ? undefined : NOT_FOR_ONESELF[act.name];
  if (barred && isAbout(file, accounts))
    return `Case ${file.id} is about your own account, so another approver must ${barred}.`;
  if ("steps" in act && isAbout(file, accounts))
    return `Case ${file.id} is about your own account, so somebody else must mark its steps.`;
  const targets = act.name === "confirmAction" ? file.actions[act.action - 1]?.targets : undefined;
  const names = targets?.flatMap(({ value, aliases }) => [value, ...aliases]).map(accountOf);
  if (names && isAbout({ ...file, accounts: names }, accounts))
    return "Its target is your own account, so another approver must confirm it.";
  if (act.name === "stop" && !isRunning(file.state))
    return "This case is not running, so there is nothing to stop.";
  if (act.name === "take" && file.owner) return `${file.owner.name} has already taken case ${file.id}.`;
  if (act.name === "approve")
    return whyNotDecided(file, act.version, "approved") ?? (act.together ? whyNotTogether(file) : null);
  return act.name === "reject" ? whyNotDecided(file, act.version, "rejected") : null;
}

function whyNotTogether({ verdict, escalate, concerns, needsPerson, links }: CaseFile): string | null {
  const isPlain =
    verdict === "benign" && !escalate && concerns === 0 && needsPerson === null && !links.against;
  return isPlain ? null : "It has more to see than a benign verdict, so it must be approved by itself.";
}

/** The first decision on a version stands. */
function whyNotDecided(file: CaseFile, version: number | null, decision: string): string | null {
  if (!file.conclusions.some((conclusion) => conclusion.version === version))
    return `That conclusion of case ${file.id} had not been posted, so nothing was ${decision}.`;
  if (version !== file.version) {
    const now = currentConclusion(file)
      ? `Version ${file.version} is the current one. Once you have read it, add "v${file.version}" to a command.`
      : "The case has been reopened.";
    return `That is version ${version} of the conclusion, so nothing was ${decision}. ${now}`;
  }
  const approval = currentApproval(file);
  // Nobody has read a verdict that was approved in advance, so the first who does may reject it.
  if (approval?.inAdvance && decision === "rejected") return null;
  if (approval) {
    const how = approval.inAdvance ? " in advance" : "";
    return `${approval.by.name} has already approved this${how}. Say "reopen" if it needs another look.`;
  }
  if (file.state !== "awaiting_approval") {
    const rejecter = file.approvals.findLast((earlier) => earlier.decision === "rejected")?.by.name;
    return `${rejecter} has already rejected this. Say "reopen", or "verdict <name> <why>" to close the case.`;
  }
  const [unread] = unreadReplies(file);
  if (decision === "approved" && unread) {
    return `Not approved: the Director has not yet read a reply from ${unread.author.name}. Once it has, press Approve.`;
  }
  return null;
}
