// The sweep's verdict is `suspicious` on a threat-list match that is tied to the alerted activity, or the
// employee's "No". Rules cannot tell that something was meant to happen, so only testimony makes it `benign`.
import type { CaseFile } from "../domain/case.js";
import type { ConclusionDraft, Statement } from "../domain/conclusion.js";
import { OPENING_ROUND } from "../domain/evidence.js";
import { type Finding, isCredible } from "../domain/findings.js";
import { denialOf, type Testimony } from "../domain/people.js";
import type { View } from "../domain/team.js";
import { testimonyIn } from "../domain/testimony.js";
import { count, unique } from "../domain/text.js";
import { mentions } from "../domain/indicators/mentions.js";
import { bodyOf, findingsOn, firstSentence, topicOf, TOPICS } from "./topics.js";
import { asSentence, listOf } from "./wording.js";

const MAX_FACTS = 4;
const MAX_CONCERNS = 3;

interface Signs {
  alerted: Finding | undefined;
  tiedMatches: Finding[];
  otherMatches: Finding[];
  exposed: Finding[];
  denial: string | null;
  /** Absent if anything speaks against it. */
  word: Testimony | undefined;
}

export function signsIn(file: CaseFile): Signs {
  const tied = file.findings.filter((finding) => {
    const topic = topicOf(finding, file);
    return topic !== null && TOPICS[topic].tied && isCredible(finding);
  });
  const activity = [file.alert.text, ...tied.map(({ claim }) => claim)].join("\n");
  const matches = findingsOn(file, "Threat list match");
  const tiedMatches = matches.filter((match) => mentions(activity, listedValue(match)));
  const denial = denialOf(file);
  return {
    denial,
    word: denial || tiedMatches.length > 0 ? undefined : testimonyIn(file).at(-1),
    alerted: findingsOn(file, "Alerted activity")[0],
    tiedMatches,
    otherMatches: matches.filter((match) => !tiedMatches.includes(match)),
    exposed: findingsOn(file, "Exposed credential"),
  };
}

export function leaningOf(file: CaseFile): string {
  const signs = signsIn(file);
  return file.rounds.length === 0 ? "looking for the alerted record" : headlineOf(signs);
}

export function conclude({ file }: View): ConclusionDraft {
  const signs = signsIn(file);
  const concerns = [...signs.exposed, ...signs.otherMatches].slice(0, MAX_CONCERNS);
  const isAlarming = signs.tiedMatches.length > 0 || signs.denial !== null;
  const verdict = isAlarming ? "suspicious" : signs.word ? "benign" : "inconclusive";
  return {
    verdict,
    // Where something is alarming, asking could warn an intruder.
    askEmployee: verdict === "inconclusive",
    headline: headlineOf(signs),
    summary: summaryOf(signs),
    facts: factsOf(file, signs),
    explainedBy: [],
    otherConcerns: concerns.map((finding) => ({
      text: firstSentence(finding.claim),
      findingIds: [finding.id],
    })),
    notSeen: notSeen(file, signs),
    nextSteps: nextSteps(file, signs),
  };
}

/** A match's claim opens with the value. */
function listedValue(match: Finding): string {
  return bodyOf(match).split(" ", 1)[0] ?? "";
}

function listedValues(matches: Finding[]): string {
  return listOf(unique(matches.map(listedValue)), 3);
}

function headlineOf({ alerted, tiedMatches, exposed, denial, word }: Signs): string {
  if (denial) return "the employee says it was not them";
  if (word) return `${word.by.name} vouches for it`;
  if (tiedMatches.length > 0) return "threat list match";
  if (exposed.length > 0) return "a credential is exposed";
  return alerted ? "traced, for a person to judge" : "alerted activity not found";
}

function summaryOf({ alerted, tiedMatches, exposed, denial, word }: Signs): string {
  const found = alerted
    ? asSentence(firstSentence(bodyOf(alerted)))
    : "No log record was matched to the alert.";
  const listed = `A threat list holds ${listedValues(tiedMatches)}, which is part of the alerted activity.`;
  const undecided = alerted
    ? "Fixed rules cannot tell whether it was meant to happen."
    : "That does not clear it.";
  const leak = exposed.length > 0 ? ["Following it turned up a credential in plain text."] : [];
  const why = tiedMatches.length > 0 ? [listed] : denial || word ? [] : [undecided];
  return [found, ...why, ...leak].join(" ");
}

/** The Timeline tells what happened in order, so these are the findings that sum things up. */
function factsOf(file: CaseFile, { tiedMatches }: Signs): Statement[] {
  const isSummary = (finding: Finding): boolean => !bodyOf(finding).startsWith("at ");
  const own = [
    ...tiedMatches,
    ...findingsOn(file, "Ancestry", "Successful sign-in").filter(({ kind }) => kind === "positive"),
    ...findingsOn(file, "History", "Same address", "Same user", "Look-up").filter(isSummary),
  ];
  const others = file.findings.filter((finding) => isCredible(finding) && topicOf(finding, file) === null);
  const chosen = [...own, ...others.toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0))];
  return chosen.slice(0, MAX_FACTS).map((finding) => ({
    text: own.includes(finding) ? asSentence(firstSentence(bodyOf(finding))) : finding.claim,
    findingIds: [finding.id],
  }));
}

export function failedCalls(file: CaseFile): string[] {
  const rounds = new Set(
    file.rounds.filter(({ version }) => version === file.version).map(({ number }) => number),
  );
  return file.evidence
    .filter(({ status, round }) => status === "error" && (rounds.has(round) || round === OPENING_ROUND))
    .map(({ id }) => id);
}

function notSeen(file: CaseFile, { alerted }: Signs): string[] {
  const failed = failedCalls(file);
  const missing =
    file.alert.entities.length > 0
      ? "A record that matches the alert's entities and time."
      : "The alert names no address, user, host, file or id to search for.";
  const queries = count(failed.length, "query", "queries");
  const unanswered = `The answers to ${queries} that failed (${listOf(failed, 5)}).`;
  return [...(alerted ? [] : [missing]), ...(failed.length > 0 ? [unanswered] : [])];
}

function nextSteps(file: CaseFile, signs: Signs): string[] {
  const { alerted, tiedMatches, otherMatches, exposed, denial, word } = signs;
  const steps: [boolean, string][] = [
    [denial !== null, "End the account's sessions, and reset its credentials."],
    [
      tiedMatches.length > 0,
      `Unless it is yours, block ${listedValues(tiedMatches)} and revoke any credential used with it.`,
    ],
    [exposed.length > 0, "Rotate the exposed credential, and pass it by file or secret store from now on."],
    [otherMatches.length > 0, `Find out why ${listedValues(otherMatches)} turned up.`],
    [
      alerted !== undefined && !denial && !word,
      "Ask whoever owns the account or host whether they expected this.",
    ],
    [alerted === undefined, "Check that the logs for the alert's source and time are connected."],
    [file.thread !== null && !word, "Reply with an address, user, host or file to have it followed."],
  ];
  return steps.filter(([applies]) => applies).map(([, text]) => text);
}
