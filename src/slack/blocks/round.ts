import type { CaseFile } from "../../domain/case.js";
import { CHECKS } from "../../domain/checks.js";
import { citedIds, CREDIBLE, type Finding } from "../../domain/findings.js";
import { expertTitle, type Packet, type Round, SKIPPED } from "../../domain/round.js";
import { unique } from "../../domain/text.js";
import { precedentSection, repliesSection } from "../../report/sections.js";
import { rankAt } from "../../report/shed.js";
import { isUnderWay } from "../../report/standing.js";
import { bestFirst, capitalised, droppedClaim, findingGrade } from "../../report/wording.js";
import { buttonRow, evidenceButton } from "./actions.js";
import { fitMessage, type Message } from "./fit.js";
import { ESSENTIAL, bullets, item, type Group, type Item } from "./layout.js";
import { sectionGroup } from "./sections.js";
import { bold, evidenceMark, inline, italic, mono, struck, type Phrase } from "./spans.js";

const RANK = { question: 1, review: 1, trouble: 1, findings: 2, gaps: 2.5, retries: 3 };
const FINDINGS_PER_EXPERT = 6;

/** A round as it stands: asked, partly answered, reviewed or closed. */
export function roundMessage(file: CaseFile, round: Round): Message {
  const findings = file.findings.filter((finding) => finding.round === round.number);
  const isLive = isUnderWay(file, round);
  const experts = unique([...round.questions, ...round.answers, ...findings].map(({ expert }) => expert));
  const findingsOf = (expert: string): Finding[] => findings.filter((finding) => finding.expert === expert);
  const replies = repliesSection(file.replies, ({ outcome }) => outcome?.round === round.number);
  const sections = round.number === 1 ? [replies, precedentSection(file)] : [replies];

  return fitMessage({
    groups: [
      opening(round),
      ...sections.map((section) => sectionGroup(file, section)).map(keptLongest),
      ...experts
        .filter((expert) => expert !== "critic" && expert !== CHECKS)
        .map((expert) => expertGroup(round, expert, findingsOf(expert), isLive)),
      { title: [bold("Missed points, found by the Critic")], items: findingItems(findingsOf("critic")) },
      { title: [bold("Found by code")], items: findingsOf(CHECKS).map(ownItem) },
      reviewGroup(round, isLive),
    ],
    controls: [buttonRow([evidenceButton(file.id, { kind: "round", round: round.number })])],
    whenShortened: "Shortened to fit. Evidence has the queries behind this round.",
  });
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
  const items = [item("line", ESSENTIAL, title, round.mode === "sweep" ? " · sweep, no model" : "")];
  const question = sharedQuestion(round);
  if (question) items.push(item("quote", RANK.question, bold("Director: "), inline(question, 500)));
  return { items };
}

function expertGroup(round: Round, expert: string, findings: Finding[], isLive: boolean): Group {
  const asked = sharedQuestion(round) === undefined ? round.questions.filter((q) => q.expert === expert) : [];
  const packets = round.packets.filter((packet) => packet.expert === expert);
  const items = [
    ...asked.map(({ text }) => item("quote", RANK.question, bold("Director: "), inline(text, 350))),
    ...findingItems(findings),
    ...progress(round, expert, findings, isLive),
    ...packets.flatMap(packetItems),
  ];
  const name = bold(inline(expertTitle(expert), 40));
  const [only] = items;
  if (only && items.length === 1 && findings.length === 0) {
    return { items: [item("line", only.rank, name, " · ", ...only.spans)] };
  }
  const most = items.length - findings.length + FINDINGS_PER_EXPERT;
  return { title: [name], items, most };
}

function findingItems(findings: Finding[]): Item[] {
  const firstDropped = findings.find((finding) => !finding.verified);
  return bestFirst(findings).map((finding, index) => {
    // One dropped claim is shown early: that an Expert invented something bears on all that it said.
    const rank = rankAt(RANK.findings, finding === firstDropped ? Math.min(index, 2) : index);
    return item("bullet", rank, ...findingLine(finding));
  });
}

function ownItem(finding: Finding): Item {
  const cited = [inline(finding.claim, 400), ...evidenceMark(citedIds([finding]))];
  return finding.injection
    ? item("bullet", RANK.trouble, bold("⚠️ Concern: "), ...cited)
    : item("bullet", RANK.findings, ...cited);
}

/** Slack draws code in red, so only a grade that should worry the reader is set in it. */
function findingLine(finding: Finding): Phrase[] {
  const grade = findingGrade(finding);
  if (!finding.verified) {
    const { claim, reason } = droppedClaim(finding);
    return [
      mono(grade),
      " ",
      struck(inline(claim, 200)),
      " ",
      italic("Dropped: "),
      italic(inline(reason, 200)),
    ];
  }
  const cited = [inline(finding.claim, 400), ...evidenceMark(citedIds([finding]))];
  const { control } = finding;
  if (control?.proven === false)
    return [mono("Blind spot"), " ", ...cited, " ", italic(inline(control.text, 240))];
  const proof = control ? [" ", italic("Proven negative: "), italic(inline(control.text, 240))] : [];
  if (finding.score === null || finding.score >= CREDIBLE) return [italic(grade), " · ", ...cited, ...proof];
  return [mono(grade), " ", ...cited, ...(finding.reason ? [" ", italic(inline(finding.reason, 200))] : [])];
}

function progress(round: Round, expert: string, findings: Finding[], isLive: boolean): Item[] {
  const say = (...phrases: Phrase[]): Item[] => [item("line", RANK.trouble, ...phrases)];
  const answer = round.answers.findLast((each) => each.expert === expert);
  if (answer && answer.failure !== null) return say("⚠️ Could not answer: ", inline(answer.failure, 250));
  if (answer?.skipped) return say(italic(SKIPPED));
  if (findings.length > 0) return [];
  if (answer) return say(italic("Nothing to report."));
  return say(italic(isLive && round.review === null ? "Looking…" : "Did not answer."));
}

function packetItems({ assign, attempt, issues }: Packet): Item[] {
  const list = inline(issues.join(" · "), 300);
  if (assign === "human") return [item("line", RANK.trouble, bold("✋ A person should look: "), list)];
  if (assign === "stop") return [];
  return [item("line", RANK.retries, italic(`Sent back for attempt ${attempt + 1}: `), italic(list))];
}

function reviewGroup(round: Round, isLive: boolean): Group {
  const title = [bold("Critic")];
  if (round.review === null) {
    const allAnswered = round.questions.every((q) => round.answers.some((a) => a.expert === q.expert));
    const note = isLive ? "Reviewing…" : "The round ended before its Review.";
    return { title, items: isLive && !allAnswered ? [] : [item("line", RANK.review, italic(note))] };
  }
  const gaps = (round.timeline?.gaps ?? []).map((gap) => ["Gap: ", inline(gap.text, 250)]);
  return {
    title,
    items: [item("line", RANK.review, inline(round.review, 600)), ...bullets(RANK.gaps, gaps)],
  };
}
