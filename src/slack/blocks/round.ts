import type { CaseFile } from "../../domain/case.js";
import { CHECKS } from "../../domain/checks.js";
import { CREDIBLE, HIGHLY_PLAUSIBLE, type Finding } from "../../domain/findings.js";
import { expertTitle, type Packet, type Round, SKIPPED } from "../../domain/round.js";
import { grouped, unique } from "../../domain/text.js";
import { precedentSection, repliesSection } from "../../report/sections.js";
import { rankAt } from "../../report/shed.js";
import { isUnderWay } from "../../report/standing.js";
import { sentencesIn } from "../../report/visible.js";
import { bestFirst, capitalised, droppedClaim, findingGrade } from "../../report/wording.js";
import { buttonRow, evidenceButton } from "./actions.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, item, type Group, type Item } from "./layout.js";
import { sectionGroup } from "./sections.js";
import { bold, brief, inline, italic, mono, struck, type Phrase } from "./spans.js";

const RANK = { question: 1, review: 1, trouble: 1, findings: 2, retries: 3 };
/** Of each Expert. Past the least, only strong ones are shown. */
const FINDINGS = { least: 3, most: 4 };
const WORDS = { question: 40, claim: 40, lead: 25, reason: 25, review: 40 };

export function roundMessage(file: CaseFile, round: Round): Message {
  return fitMessage({
    about: file,
    groups: roundGroups(file, round),
    controls: [buttonRow([evidenceButton(file.id, { kind: "round", round: round.number })])],
    whenShortened: "Evidence has the rest.",
  });
}

/** A round as it stands: asked, partly answered, reviewed or closed. */
export function roundGroups(file: CaseFile, round: Round): Group[] {
  const findings = file.findings.filter((finding) => finding.round === round.number);
  const isLive = isUnderWay(file, round);
  const experts = unique([...round.questions, ...round.answers, ...findings].map(({ expert }) => expert));
  const findingsOf = (expert: string): Finding[] => findings.filter((finding) => finding.expert === expert);
  const replies = repliesSection(file.replies, ({ outcome }) => outcome?.round === round.number);
  const sections = round.number === 1 ? [replies, precedentSection(file)] : [replies];
  const groups = experts
    .filter((expert) => expert !== "critic" && expert !== CHECKS)
    .map((expert) => expertGroup(round, expert, findingsOf(expert), isLive));

  return [
    opening(round),
    ...sections
      .map((section) => sectionGroup(section, (text) => brief(text, WORDS.review, 400)))
      .map(keptLongest),
    ...merged(groups),
    { title: [bold("Also found by the Critic")], items: findingItems(round, findingsOf("critic")) },
    { title: [bold("Automatic checks")], items: findingsOf(CHECKS).map(ownItem) },
    reviewGroup(round, isLive),
  ];
}

function keptLongest(group: Group): Group {
  return { ...group, items: group.items.map((each) => ({ ...each, rank: RANK.question })) };
}

/** The question, if every Expert was asked the same one. */
function sharedQuestion(round: Round): string | undefined {
  const texts = unique(round.questions.map((question) => question.text));
  return texts.length === 1 ? texts[0] : undefined;
}

function opening(round: Round): Group {
  const title = bold(`Round ${round.number} · ${capitalised(round.phase)}`);
  const items = [item("line", ESSENTIAL, title, round.mode === "sweep" ? " · no model" : "")];
  const question = sharedQuestion(round);
  return { items: question ? [...items, questionItem(question)] : items };
}

function questionItem(text: string): Item {
  return item("quote", RANK.question, bold("Director: "), brief(text, WORDS.question, 500));
}

/** `only` is all that there is to say of the Expert, if that is a few words of ours. */
type ExpertGroup = Group & { name: string; only?: string };

function expertGroup(round: Round, expert: string, findings: Finding[], isLive: boolean): ExpertGroup {
  const asked = sharedQuestion(round) === undefined ? round.questions.filter((q) => q.expert === expert) : [];
  const failure = round.answers.findLast((each) => each.expert === expert)?.failure;
  const status = failure || findings.length > 0 ? undefined : statusOf(round, expert, isLive);
  const items = [
    ...asked.map(({ text }) => questionItem(text)),
    ...findingItems(round, findings),
    ...(failure ? [item("line", RANK.trouble, "⚠️ Could not answer: ", inline(failure, 250))] : []),
    ...(status ? [item("line", RANK.trouble, italic(status))] : []),
    ...round.packets.filter((packet) => packet.expert === expert).flatMap(packetItems),
  ];
  const name = expertTitle(expert);
  const strong = findings.filter(({ score }) => (score ?? 0) >= HIGHLY_PLAUSIBLE).length;
  const most = items.length - findings.length + Math.min(FINDINGS.most, Math.max(FINDINGS.least, strong));
  return {
    name,
    only: items.length === 1 ? status : undefined,
    title: [bold(inline(name, 40))],
    items,
    most,
  };
}

function statusOf(round: Round, expert: string, isLive: boolean): string {
  const answer = round.answers.findLast((each) => each.expert === expert);
  if (answer) return answer.skipped ? SKIPPED : "Nothing to report.";
  return isLive && round.review === null ? "Looking…" : "Did not answer.";
}

/** Experts of whom the same few words are said share a line. */
function merged(groups: ExpertGroup[]): Group[] {
  const items = [...grouped(groups, ({ only }) => only)].flatMap(([only, alike]) => {
    const names = inline(alike.map(({ name }) => name).join(", "), 200);
    return only ? [item("line", RANK.trouble, bold(names), " · ", italic(only))] : [];
  });
  return [...groups.filter(({ only }) => !only), { items }];
}

/** The opening's, in a round where the Experts have their own to show. */
function isLead({ mode }: Round, { opening }: Finding): boolean {
  return mode === "team" && opening === true;
}

function findingItems(round: Round, findings: Finding[]): Item[] {
  const firstDropped = findings.find((finding) => !finding.verified);
  return bestFirst(findings).map((finding, index) => {
    // One dropped claim is shown early: that an Expert invented something bears on all that it said.
    const rank = rankAt(RANK.findings, finding === firstDropped ? Math.min(index, 1.5) : index);
    return item("bullet", rank, ...findingLine(round, finding));
  });
}

function ownItem({ claim, injection }: Finding): Item {
  return injection
    ? item("bullet", RANK.trouble, bold("⚠️ Concern: "), inline(claim, 400))
    : item("bullet", RANK.findings, brief(claim, WORDS.claim, 400));
}

/** Slack draws code in red, so only a grade that should worry the reader is set in it. */
function findingLine(round: Round, finding: Finding): Phrase[] {
  const grade = findingGrade(finding);
  const because = (reason: string): Phrase[] => [" ", italic(brief(reason, WORDS.reason, 240))];
  if (!finding.verified) {
    const { claim, reason } = droppedClaim(finding);
    return [mono(grade), " ", struck(brief(claim, WORDS.reason, 200)), ...because(`Dropped: ${reason}`)];
  }
  // Code puts a finding's point in its first sentence. A model may qualify it in the next.
  const [point = ""] =
    finding.opening || round.mode === "sweep" ? sentencesIn(finding.claim) : [finding.claim];
  const claim = brief(point, isLead(round, finding) ? WORDS.lead : WORDS.claim, 400);
  const { control } = finding;
  if (control?.proven === false) return [mono("Could not confirm"), " ", claim, ...because(control.text)];
  if (finding.score !== null && finding.score < CREDIBLE)
    return [mono(grade), " ", claim, ...because(finding.reason)];
  return [italic(grade), " · ", claim, ...(control ? [italic(" ✓ The source was recording.")] : [])];
}

function packetItems({ assign, issues }: Packet): Item[] {
  const list = brief(issues.join(" "), WORDS.reason, 300);
  if (assign === "human") return [item("line", RANK.trouble, bold("✋ Needs a person: "), list)];
  return assign === "stop"
    ? []
    : [item("line", RANK.retries, italic("Sent back by the Critic: "), italic(list))];
}

function reviewGroup(round: Round, isLive: boolean): Group {
  const allAnswered = round.questions.every((q) => round.answers.some((a) => a.expert === q.expert));
  if (round.review === null && isLive && !allAnswered) return { items: [] };
  const unfinished = italic(isLive ? "Reviewing…" : "The round ended before the review.");
  const review = round.review === null ? unfinished : brief(round.review, WORDS.review, 600);
  return { items: review.text === "" ? [] : [item("line", RANK.review, bold("Critic: "), review)] };
}
