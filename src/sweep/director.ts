import { type CaseFile, type Reply, unreadReplies } from "../domain/case.js";
import { journalNote, type JournalNote } from "../domain/journal.js";
import type { ReplyOutcome } from "../domain/conclusion.js";
import { asksForRows, isCourtesy, isQuestion } from "../domain/reply-kinds.js";
import type { Director, FollowUp } from "../domain/team.js";
import { approversWords } from "../domain/testimony.js";
import { answerDirective } from "./challenge.js";
import { conclude, leaningOf } from "./conclusion.js";
import { replyLeads, valuesIn } from "./leads.js";
import { NEEDS_A_NAME, planAnswer } from "./look-up.js";
import { firstRound, newLeads, nextRound } from "./plan.js";
import { valuesToFollow } from "./questions.js";
import { findingsOn, firstSentence } from "./topics.js";
import { listOf } from "./wording.js";

const HOW_TO_VOUCH = 'If you know that the activity was legitimate, say "vouch <what you know>".';

export const director: Director = {
  planAnswer,

  async decide({ view }) {
    const leaning = leaningOf(view.file);
    const journal = observations(view.file);
    if (nextRound(view) === null) return { phase: "conclude", leaning, journal };
    return { phase: view.file.rounds.length === 0 ? "discovery" : "trace", leaning, journal };
  },

  async ask({ view }) {
    // The loop asks without a plan only when it wants a round that the sweep had no use for.
    const plan = nextRound(view) ?? firstRound(view.roster);
    const following = plan.questions.flatMap(({ text }) => valuesToFollow(text));
    return {
      questions: plan.questions,
      replyOutcomes: unreadReplies(view.file).map((reply) => outcomeInRound(view.file, reply, following)),
      journal: [journalNote("action", "medium", plan.purpose)],
    };
  },

  async draft({ view }) {
    return { conclusion: conclude(view), journal: [] };
  },

  // The draft is not used: it may be a model's, whose verdict these rules could not stand behind.
  async finalise({ view }, _draft, challenge) {
    const conclusion = conclude(view);
    const anotherRound = newLeads(view.file).length > 0 && nextRound(view) !== null;
    const decision = journalNote(
      "decision",
      "high",
      `Conclude ${conclusion.verdict}: ${conclusion.headline}.`,
    );
    return {
      conclusion,
      anotherRound,
      answers: challenge.directives.map(answerDirective),
      replyOutcomes: anotherRound
        ? []
        : unreadReplies(view.file).map((reply) => outcomeAtEnd(view.file, reply)),
      journal: anotherRound ? [] : [decision],
    };
  },

  async followUp({ view: { file } }): Promise<FollowUp> {
    const replies = unreadReplies(file);
    const steering = replies.filter((reply) => !isAnswerable(reply));
    const leads = newLeads(file, steering);
    if (leads.length > 0) return { action: "reopen", text: `Following ${listOf(leads, 6)}.`, journal: [] };
    if (steering.length < replies.length) return { action: "question", text: "", journal: [] };
    if (replies.every(needsNothing)) return { action: "ignore", text: "", journal: [] };
    const named = replies.flatMap(replyLeads);
    const text = named.length > 0 ? alreadyFollowed(named) : NEEDS_A_NAME;
    const mayVouch = approversWords(file).some((word) => replies.includes(word));
    return { action: "answer", text: mayVouch ? `${text} ${HOW_TO_VOUCH}` : text, journal: [] };
  },
};

function needsNothing({ kind, text }: Reply): boolean {
  return kind === "deletion" || isCourtesy(text);
}

/** A question that can be answered with no model. */
function isAnswerable({ kind, text }: Reply): boolean {
  return kind !== "deletion" && isQuestion(text) && (valuesIn(text).length > 0 || asksForRows(text));
}

function alreadyFollowed(leads: string[]): string {
  return `An earlier round followed ${listOf(leads, 6)}.`;
}

function outcomeInRound(file: CaseFile, reply: Reply, following: string[]): ReplyOutcome {
  const leads = newLeads(file, [reply]);
  if (leads.length === 0) return outcomeAtEnd(file, reply);
  const when = leads.some((lead) => following.includes(lead)) ? "This round" : "The next round";
  return { reply: reply.number, text: `${when} follows ${listOf(leads, 6)}.` };
}

function outcomeAtEnd(file: CaseFile, reply: Reply): ReplyOutcome {
  const named = replyLeads(reply);
  const left = newLeads(file, [reply]);
  if (left.length > 0) {
    return { reply: reply.number, text: `No budget or data was left to follow ${listOf(left, 6)}.` };
  }
  if (reply.approver?.vouches) return { reply: reply.number, text: "Taken as testimony." };
  if (named.length > 0) return { reply: reply.number, text: alreadyFollowed(named) };
  return { reply: reply.number, text: needsNothing(reply) ? "Noted." : `Noted. ${NEEDS_A_NAME}` };
}

/** The weighty findings that the Journal does not cite yet. */
function observations(file: CaseFile): JournalNote[] {
  const cited = new Set(file.journal.flatMap(({ citations }) => citations));
  const alarming = findingsOn(file, "Threat list match", "Exposed credential");
  return [...findingsOn(file, "Alerted activity"), ...alarming]
    .filter(({ id }) => !cited.has(id))
    .map((finding) => {
      const priority = alarming.includes(finding) ? "high" : "medium";
      return journalNote("finding", priority, firstSentence(finding.claim), [finding.id]);
    });
}
