// Each claim of the sweep opens with its topic. That tells the reader how the finding bears on the alert, and
// it is how the sweep's Critic and Director, which keep no state, tell one kind of finding from another.
import type { CaseFile } from "../domain/case.js";
import { type Finding, type FindingDraft, isCredible } from "../domain/findings.js";

interface TopicRule {
  score: number;
  reason: string;
  /** What it names belongs to the alerted activity, and is not merely near it. */
  tied: boolean;
}

const BY_ID = {
  score: 0.8,
  reason: "One source, joined to the alerted record by an identifier.",
  tied: true,
};
const BY_NAME = {
  score: 0.7,
  reason: "One source; it shares a value with the alerted record or one linked to it.",
  tied: false,
};

export const TOPICS = {
  "Alerted activity": {
    score: 0.89,
    reason: "The record matches the alert's entities and time.",
    tied: true,
  },
  "Threat list match": { score: 0.88, reason: "The list holds the value.", tied: false },
  "Exposed credential": { score: 0.87, reason: "A secret was redacted from this very field.", tied: false },
  Ancestry: { ...BY_ID, score: 0.85 },
  "Successful sign-in": { ...BY_ID, score: 0.85 },
  "Last sign-in": BY_NAME,
  "Same event": { ...BY_ID, reason: "Another source's record matches the alert too." },
  Holder: { score: 0.75, reason: "One source ties the address to a name.", tied: false },
  "Same process": BY_ID,
  "Child process": BY_ID,
  "Parent process": BY_ID,
  "Same session": BY_ID,
  "Same key": BY_NAME,
  "Same address": BY_NAME,
  "Same target": BY_NAME,
  "Same user": BY_NAME,
  History: { score: 0.75, reason: "Counted over all the logs that were read.", tied: false },
  "Look-up": { score: 0.7, reason: "One source holds the value that was asked about.", tied: false },
  "Threat lists": { score: 0.7, reason: "The whole result was read.", tied: false },
  Linked: { score: 0.65, reason: "It is joined to the alert through other records.", tied: false },
  "Same host": { score: 0.6, reason: "It is close in time on a linked host.", tied: false },
} satisfies Record<string, TopicRule>;

export type Topic = keyof typeof TOPICS;

function isTopic(text: string): text is Topic {
  return Object.hasOwn(TOPICS, text);
}

export function claimOn(topic: Topic, text: string): string {
  return `${topic}: ${text}`;
}

/** Null for a finding that the sweep did not write, whatever its claim opens with. */
export function topicOf(finding: Finding, file: CaseFile): Topic | null {
  const round = file.rounds.find(({ number }) => number === finding.round);
  return finding.opening || round?.mode === "sweep" ? topicIn(finding) : null;
}

function topicIn({ claim }: FindingDraft): Topic | null {
  const [opening = ""] = claim.split(": ", 1);
  return isTopic(opening) ? opening : null;
}

/** Code's score for a finding that code wrote. */
export function ruleScore(finding: FindingDraft): { score: number; reason: string } {
  const { score, reason } =
    TOPICS[finding.kind === "absence" ? "Threat lists" : (topicIn(finding) ?? "Linked")];
  return { score, reason };
}

/** The sweep's credible findings on any of the topics. */
export function findingsOn(file: CaseFile, ...topics: Topic[]): Finding[] {
  return file.findings.filter((finding) => {
    const topic = topicOf(finding, file);
    return topic !== null && topics.includes(topic) && isCredible(finding);
  });
}

/** A claim of the sweep without its topic. */
export function bodyOf({ claim }: Finding): string {
  return claim.slice(claim.indexOf(": ") + 2);
}

/** Ends at the first full stop that is outside quoted text. */
export function firstSentence(text: string): string {
  let quoted = false;
  for (let index = 0; index < text.length; index++) {
    const letter = text.charAt(index);
    if (letter === "“" || letter === "”") quoted = letter === "“";
    if (!quoted && text.startsWith(". ", index)) return text.slice(0, index + 1);
  }
  return text;
}

/** Of the logged times of what the finding quotes, the one that its claim names, or else the earliest. */
export function findingTime({ claim, citations }: Finding): string | undefined {
  const times = citations.find((citation) => citation.times.length > 0)?.times.toSorted() ?? [];
  return times.find((time) => claim.includes(time.slice(11, 19))) ?? times[0];
}
