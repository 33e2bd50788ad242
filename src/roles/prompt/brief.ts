// All that the Director knows, and the Critic when it challenges. It never holds raw tool output.
import type { CaseFile, Reply } from "../../domain/case.js";
import { isCredible } from "../../domain/findings.js";
import type { Sibling } from "../../domain/incident.js";
import { standingFacts } from "../../domain/people.js";
import type { RosterEntry, View } from "../../domain/team.js";
import { approversWords } from "../../domain/testimony.js";
import { clip, count, oneLine, unique } from "../../domain/text.js";
import { MOST } from "./bounds.js";
import {
  alertSection,
  findingsSection,
  journalSection,
  openingSection,
  reviewSection,
  timelineSection,
} from "./channels.js";
import { checkResultsSection, precedentsSection } from "./checks.js";
import { bullets, dataSection, promptOf, section, TITLES } from "./layout.js";
import { TEAM } from "./team.js";

const RECENT_ROUNDS = 4;
const MOST_NAMES = 10;
const FACTS = "Facts that approvers taught earlier. They are context, and alone do not explain this activity";
const SIBLINGS =
  "Other cases of this incident. They are leads, and cannot be cited: have the Experts confirm what you need. " +
  "That one is benign says nothing of this one";
const ON_REPLIES = `A reply that ends in [approver] is an approver's word. If it vouches for the alerted \
activity from their own knowledge, as in "I called the user, and it was them", it can explain benign in \
place of a finding: put its id in explainedBy. Nobody else's word can. Never promise to remember anything: \
only an approver's "remember" command reaches later cases.`;

/**
 * For the Director's tasks and the challenge, which share a model and so a cache. The first part of the prefix
 * lasts through the case, and the second until the next round ends.
 */
export function briefed(view: View, ...task: string[]): { system: string; prefix: string[]; prompt: string } {
  return {
    system: TEAM,
    prefix: [setting(view), results(view.file)],
    prompt: promptOf(latest(view), ...task),
  };
}

function setting({ file, guidance, roster }: View): string {
  const experts = roster.map(expertLine);
  return promptOf(
    section(TITLES.organisation, guidance.organisation),
    ...guidance.runbooks.map(({ name, text }) => section(TITLES.runbook + name, text)),
    alertSection(file),
    dataSection("Experts", "experts", experts) || section("Experts", "None has any data."),
    openingSection(file),
  );
}

function results(file: CaseFile): string {
  const own = file.findings.filter(({ opening }) => !opening);
  if (file.rounds.length + own.length === 0) return "";
  return promptOf(
    dataSection("Questions asked lately", "questions", recentQuestions(file)),
    findingsSection("Credible findings (verified, and scored 0.5 or more)", own),
    openingScores(file),
    timelineSection("Timeline", file),
    reviewSection(file),
  );
}

function latest(view: View): string {
  const { file, blindSpots } = view;
  return promptOf(
    dataSection("Blind spots", "blind-spots", blindSpots.slice(0, 20)),
    precedentsSection(view),
    dataSection(
      FACTS,
      "earlier",
      standingFacts(file).map(({ author, at, text }) => `${author.name}, ${at.slice(0, 10)}: ${text}`),
    ),
    dataSection(SIBLINGS, "siblings", (view.siblings ?? []).map(siblingLine)),
    journalSection(file),
    earlierConclusion(file),
    checkResultsSection(view),
    repliesSection(file),
    section("Where things stand", standing(view)),
  );
}

function siblingLine({ id, title, verdict, findings }: Sibling): string {
  const found = findings.map((claim) => clip(claim, 300)).join(" ");
  return oneLine(`Case ${id} (${verdict ?? "no verdict yet"}), ${clip(title, 100)}: ${found}`);
}

function expertLine({ name, brief: duty, toolsets }: RosterEntry): string {
  const sources = toolsets.flatMap((toolset) => toolset.sources ?? []);
  const hosts = unique(sources.flatMap((source) => source.hosts));
  const few = (names: string[]): string =>
    names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", …" : "");
  const holdings = [
    ...toolsets.map(({ summary }) => summary.replace(/:\d\d\.\d{3}Z/g, "Z")),
    ...sources
      .filter(({ isKnown }) => !isKnown)
      .slice(0, MOST_NAMES)
      .map((source) => `${source.name} has ${few(source.fields)}.`),
    ...(hosts.length > 0 ? [`Hosts: ${few(hosts)}.`] : []),
  ];
  return oneLine(`${name}: ${duty} Data: ${holdings.join(" ")}`);
}

/** Apart from the opening itself, which then stays the same through the case. */
function openingScores({ findings, rounds }: CaseFile): string {
  const scores = findings
    .filter(({ opening, verified, round }) => opening && verified && round <= rounds.length)
    .map((finding) => `${finding.id} ${finding.score}${isCredible(finding) ? "" : " (not credible)"}`);
  return section("The opening's scores", scores.join(", "));
}

function recentQuestions({ rounds }: CaseFile): string[] {
  return rounds
    .slice(-RECENT_ROUNDS)
    .flatMap(({ number, phase, questions }) =>
      (phase === "discovery" ? questions.slice(0, 1) : questions).map(
        ({ expert, text }) =>
          `Round ${number}, to ${phase === "discovery" ? "all" : expert}: ${clip(oneLine(text), 300)}`,
      ),
    );
}

function earlierConclusion({ conclusions, approvals }: CaseFile): string {
  const last = conclusions.at(-1);
  if (!last) return "";
  const decisions = approvals
    .filter(({ version }) => version === last.version)
    .map(({ decision, by }) => `It was ${decision} by ${by.name}.`);
  const lines = [`${last.verdict}: ${last.headline}. ${last.summary}`, ...last.heldBack, ...decisions];
  return dataSection(`Conclusion, version ${last.version}`, "conclusion", lines);
}

/** Testimony stays in view. Other older replies are still in the Journal. */
function repliesSection(file: CaseFile): string {
  const words = new Set(approversWords(file));
  const relied = file.conclusions.at(-1)?.testimony?.map(({ reply }) => reply) ?? [];
  const open = file.replies.filter((reply) => {
    const { number, read, outcome, approver } = reply;
    const isTestimony = words.has(reply) && (approver?.vouches === true || relied.includes(number));
    return !read || outcome === null || outcome.version === file.version || isTestimony;
  });
  const lines = open.map(
    (reply, index) =>
      replyLine(reply, open.length - index <= MOST.replyOutcomes) + (words.has(reply) ? " [approver]" : ""),
  );
  return open.length > 0 ? promptOf(section(TITLES.replies, bullets(lines)), ON_REPLIES) : "";
}

function replyLine({ number, kind, author, text, read, outcome }: Reply, isRecent: boolean): string {
  const verb = { reply: "said", edit: "changed an earlier reply to", deletion: "withdrew the reply" }[kind];
  const sofar = outcome ? ` So far you said: ${isRecent ? outcome.text : "(left out)"}` : "";
  return oneLine(
    `R${number}${read ? "" : " (new)"}: ${author.name} ${verb}: ${JSON.stringify(text)}${sofar}`,
  );
}

function standing({ file, budget }: View): string {
  const progress = `Phase: ${file.phase}. Rounds finished: ${file.rounds.length}.`;
  if (budget.exhausted) return `${progress} ${budget.exhausted} You can only conclude.`;
  const left = [
    count(budget.rounds, "round"),
    count(Math.round(budget.tokens), "token"),
    `$${budget.usd.toFixed(2)}`,
    count(Math.ceil(budget.minutes), "minute"),
  ];
  return `${progress} Budget left: ${left.join(", ")}.`;
}
