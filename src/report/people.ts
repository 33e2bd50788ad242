// The words for facts, testimony and the employee's answer. All of them hold untrusted text.
import type { CaseFile } from "../domain/case.js";
import type { Conclusion } from "../domain/conclusion.js";
import { ANSWER_WORDS, awaitsAcceptance, type Fact, type Proposal } from "../domain/people.js";
import { utcMinute } from "./wording.js";

export function factText({ id, author, text, endsAt }: Fact): string {
  return `Fact ${id}, from ${author.name}${endsAt ? `, until ${utcMinute(endsAt)}` : ""}: “${text}”`;
}

/** The proposal, while an approver can still take it up. */
export function openProposal(file: CaseFile, conclusion: Conclusion | undefined): Proposal | undefined {
  return conclusion?.version === file.version && !file.employee ? conclusion.proposal : undefined;
}

export function employeeText(file: CaseFile): string[] {
  if (!file.employee) return [];
  const { to, by, answer, dueAt, acceptedBy } = file.employee;
  const came = answer ? `answered ${ANSWER_WORDS[answer]}` : `has not answered${dueAt ? " yet" : ""}`;
  const accepted = acceptedBy && answer === "yes" ? `, and ${acceptedBy.name} accepted that` : "";
  const waits = awaitsAcceptance(file) ? ", which counts only if an approver accepts it" : "";
  return [`Asked by ${by.name} whether it was them, ${to.name} ${came}${accepted}${waits}.`];
}
