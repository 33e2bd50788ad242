import { currentConclusion, isRunning, latestTimeline, usageOf } from "../domain/case.js";
import type { CaseFile, Reply } from "../domain/case.js";
import type { Conclusion, Statement } from "../domain/conclusion.js";
import { expertTitle } from "../domain/round.js";
import { count } from "../domain/text.js";
import { precedentSection, wrongIfSection } from "./check-sections.js";
import { writeDocument, type Entry, type Section } from "./document.js";
import {
  credibleSection,
  droppedSection,
  evidenceMark,
  timelineSection,
  weakSection,
} from "./finding-sections.js";
import { code, prose } from "./markdown-text.js";
import { RANK } from "./ranks.js";
import { rankAt } from "./shed.js";
import {
  NO_MODEL,
  STATE_WORDS,
  approvalText,
  capitalised,
  costText,
  cutAlertNote,
  evidenceBehind,
  replyVerb,
} from "./wording.js";

/** The report for people. Addresses, paths and names are verbatim, so it is not safe to post undefanged. */
export function reportMarkdown(file: CaseFile): string {
  const conclusion = currentConclusion(file);
  return writeDocument(`Case ${file.id}: ${prose(file.alert.title, 160)}`, [
    opening(file, conclusion),
    list("Why it was not called benign", conclusion?.heldBack, RANK.limits),
    list("Caveats", conclusion?.caveats, RANK.limits),
    statements("Facts", file, conclusion?.facts, RANK.facts),
    statements("Other concerns", file, conclusion?.otherConcerns, RANK.concerns),
    wrongIfSection(file, conclusion),
    precedentSection(file),
    timelineSection(file, conclusion?.timeline ?? latestTimeline(file)),
    credibleSection(file, conclusion),
    weakSection(file),
    droppedSection(file),
    challenge(conclusion),
    { title: "Replies", entries: file.replies.map((reply, i) => replyEntry(reply, file.replies.length - i)) },
    list("Not seen", conclusion?.notSeen, RANK.notSeen),
    list("Blind spots", [...(conclusion?.blindSpots ?? []), ...expertFailures(file)], RANK.notSeen),
    list("Next steps", conclusion?.nextSteps, RANK.nextSteps),
    {
      title: "Alert",
      entries: [
        {
          rank: RANK.alert,
          markdown: `It read: ${code(file.alert.text.trim().replace(/\n+/g, " | "), 500)}`,
        },
      ],
    },
    { title: "Usage", entries: [{ rank: RANK.verdict, markdown: usage(file) }] },
  ]);
}

function opening(file: CaseFile, conclusion: Conclusion | undefined): Section {
  const entry = (markdown: string): Entry => ({ rank: RANK.verdict, markdown });
  const entries = conclusion
    ? [entry(verdict(conclusion)), { ...entry(prose(conclusion.summary, 2000)), says: conclusion.summary }]
    : progress(file).map(entry);

  const notes = [
    file.needsPerson !== null && `A person should look: ${prose(file.needsPerson, 400)}`,
    file.endReason !== null && `Why it ended: ${prose(file.endReason, 400)}`,
    (conclusion ?? file).mode === "sweep" && NO_MODEL,
    file.alert.cut > 0 && cutAlertNote(file.alert),
    standing(file, conclusion),
  ];
  return { title: null, entries: [...entries, ...notes.filter((note) => note !== false).map(entry)] };
}

function verdict({ verdict: name, headline, escalate, setBy }: Conclusion): string {
  const words = prose(headline, 200);
  const parts = [`**Verdict: ${name}**${words === "" ? "" : ` · ${words}`}`];
  if (escalate) parts.push("**escalated**");
  if (setBy) parts.push(`set by ${prose(setBy.name, 80)}`);
  return parts.join(" · ");
}

function progress(file: CaseFile): string[] {
  if (!isRunning(file.state)) return [`**${STATE_WORDS[file.state]}, with no verdict.**`];
  const leaning = file.leaning === null ? "" : ` Leaning: ${prose(file.leaning, 200)}`;
  return [`**No verdict yet.** Phase: ${capitalised(file.phase)}.${leaning}`];
}

function standing(file: CaseFile, conclusion: Conclusion | undefined): string {
  const state = `State: ${STATE_WORDS[file.state].toLowerCase()}.`;
  const version = conclusion ? [`This is version ${conclusion.version}.`] : [];
  const earlier = file.conclusions
    .filter((other) => other.version < file.version)
    .slice(-3)
    .map((other) => `Version ${other.version} said ${other.verdict}.`);
  const decisions = file.approvals.slice(-3).map((approval) => prose(approvalText(approval), 200));
  return [state, ...version, ...earlier, ...decisions].join(" ");
}

function list(title: string, texts: string[] | undefined, rank: number): Section {
  const entries = (texts ?? []).map((text, index) => ({
    rank: rankAt(rank, index),
    markdown: `- ${prose(text, 500)}`,
    says: text,
  }));
  return { title, entries };
}

function statements(title: string, file: CaseFile, all: Statement[] | undefined, rank: number): Section {
  const entries = (all ?? []).map((statement, index) => {
    const line = (text: string): string =>
      `- ${prose(text, 700)}${evidenceMark(evidenceBehind(file, statement))}`;
    return {
      rank: rankAt(rank, index / 2),
      markdown: line(statement.text),
      says: statement.text,
      again: line,
    };
  });
  return { title, entries };
}

function challenge(conclusion: Conclusion | undefined): Section {
  const objections = (conclusion?.objections ?? []).map((text, index) => ({
    rank: rankAt(RANK.challenge, index * 2 + 1),
    markdown: `- Objection: ${prose(text, 350)}`,
    says: text,
  }));
  const revisions = (conclusion?.revisions ?? []).map(({ directive, answer }, index) => ({
    rank: rankAt(RANK.challenge, index * 2),
    markdown: `- Asked: ${prose(directive, 300)}\n  - Answer: ${prose(answer, 400)}`,
  }));
  return { title: "Challenge", entries: [...objections, ...revisions] };
}

function replyEntry(reply: Reply, age: number): Entry {
  const words = reply.kind === "deletion" ? "." : `: ${prose(reply.text, 240)}`;
  const fallback = reply.read ? "The Director read it." : "Not read yet.";
  const outcome = reply.outcome ? `What came of it: ${prose(reply.outcome.text, 300)}` : fallback;
  const who = `R${reply.number}, ${prose(reply.author.name, 80)}`;
  return {
    rank: rankAt(RANK.replies, age * 2),
    markdown: `- ${who} ${replyVerb(reply)}${words}\n  - ${outcome}`,
  };
}

function expertFailures(file: CaseFile): string[] {
  return file.rounds.flatMap((round) => {
    const lastAnswers = new Map(round.answers.map((answer) => [answer.expert, answer.failure]));
    return [...lastAnswers].flatMap(([expert, failure]) =>
      failure === null
        ? []
        : [`${expertTitle(expert)} could not answer in round ${round.number}: ${failure}`],
    );
  });
}

function usage(file: CaseFile): string {
  const { modelCalls, inputTokens, outputTokens } = usageOf(file.modelCalls);
  const work = [count(file.rounds.length, "round"), count(file.evidence.length, "tool call")];
  const tokens = `${count(inputTokens, "token")} in and ${outputTokens.toLocaleString("en-US")} out`;
  const cost = costText(file);
  const spend = cost === null ? [] : [tokens, cost];
  return `${[...work, count(modelCalls, "model call"), ...spend].join(", ")}.`;
}
