// The Critic by rule. It also stands in for a model's Critic, so nothing here assumes who wrote a finding.
import type { CaseFile } from "../domain/case.js";
import { callsOfRound } from "../domain/evidence.js";
import { citedIds, CREDIBLE, type Finding } from "../domain/findings.js";
import type { Critic, Review } from "../domain/team.js";
import { count, unique } from "../domain/text.js";
import { challenge } from "./challenge.js";
import { timeline } from "./timeline.js";
import { ruleScore, topicOf } from "./topics.js";

const REPEAT = 0.4;

export const critic: Critic = {
  review: async ({ view, findings }) => review(view.file, findings),
  timeline: async ({ view }) => timeline(view.file),
  challenge: async ({ view }, draft) => challenge(view.file, draft),
};

function review(file: CaseFile, findings: Finding[]): Review {
  const round = file.rounds.at(-1);
  const asked = round?.questions.map(({ expert }) => expert) ?? [];
  const failed = callsOfRound(file.evidence, file.rounds.length).filter(({ status }) => status === "error");
  const packets = unique([...asked, ...findings.map(({ expert }) => expert)]).map((expert) => {
    const own = findings.filter((finding) => finding.expert === expert);
    const errors = failed.filter(({ role }) => role === expert);
    return {
      expert,
      issues: [
        ...own.flatMap(({ problems }) => problems),
        ...errors.map(({ id, tool }) => `${tool} failed (${id}).`),
      ],
      // Rules would give the same answer again, and cannot tell what a model's retry might mend.
      assign: "stop" as const,
      evidenceIds: citedIds(own),
    };
  });
  return {
    summary: summaryOf(file, findings, failed.length),
    scores: findings.map((finding) => ({ findingId: finding.id, ...scoreOf(file, finding, findings) })),
    missed: [],
    packets,
  };
}

function scoreOf(file: CaseFile, finding: Finding, round: Finding[]): { score: number; reason: string } {
  if (!finding.verified)
    return { score: 0, reason: finding.problems.join(" ") || "It failed the citation check." };
  const topic = topicOf(finding, file);
  if (topic === null)
    return { score: CREDIBLE, reason: "Not reviewed: its quotes are real, but no model read it." };
  const first = round.find(({ claim, verified }) => verified && claim === finding.claim);
  if (first && first.id !== finding.id) return { score: REPEAT, reason: `It repeats ${first.id}.` };
  return ruleScore(finding);
}

function summaryOf(file: CaseFile, findings: Finding[], failures: number): string {
  const verified = findings.filter((finding) => finding.verified);
  const dropped = findings.length - verified.length;
  const unreviewed = verified.some((finding) => topicOf(finding, file) === null);
  const sentences: [boolean, string][] = [
    [findings.length === 0, "Nothing new was found."],
    [verified.length > 0, `Checked ${count(verified.length, "finding")} against the logs.`],
    [dropped > 0, `Dropped ${count(dropped, "finding")} that the logs do not bear out.`],
    [unreviewed, "No model reviewed whether the quotes support the claims."],
    [failures > 0, `${count(failures, "query", "queries")} failed, so something may have been missed.`],
  ];
  return sentences.flatMap(([applies, text]) => (applies ? [text] : [])).join(" ");
}
