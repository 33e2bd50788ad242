// Not seeing is not the same as nothing being there, so `benign` has to be earned.
import type { Alert } from "../domain/alert.js";
import { latestTimeline, type CaseFile } from "../domain/case.js";
import { checkText, type CheckRun } from "../domain/checks.js";
import type { ConclusionDraft } from "../domain/conclusion.js";
import type { Evidence } from "../domain/evidence.js";
import {
  blindSpotText,
  citedIds,
  CREDIBLE,
  HIGHLY_PLAUSIBLE,
  isBlindSpot,
  isCredible,
  type Finding,
} from "../domain/findings.js";
import { denialOf } from "../domain/people.js";
import { expertTitle, standingPackets } from "../domain/round.js";
import type { View } from "../domain/team.js";
import { testimonyIn, WHOSE_WORD_COUNTS } from "../domain/testimony.js";
import { unique } from "../domain/text.js";
import type { SourceRecord } from "../domain/tools.js";
import { SOURCE_FAILED } from "../evidence/dispatcher.js";
import { matchesAlert } from "../alerts/match.js";
import { mentions } from "../domain/indicators/mentions.js";
import { hasMissedLogs, isLoading } from "./loading.js";
import { isWorkRefused } from "./model-trouble.js";
import { isRelated, type AlertedActivity } from "./relatedness.js";
import { credibleAmong } from "./support.js";

interface GateInput {
  conclusion: ConclusionDraft;
  view: View;
  /** The calls that credible findings cite. */
  evidence: readonly Evidence[];
  /** The draft was challenged, and finalised in the light of that. */
  reviewed: boolean;
  /** The findings and replies that the Director rested it on, credible or not. */
  named: readonly string[];
  checks: readonly CheckRun[];
}

/** A primary citation. A quote that several rows hold does not say which of them is meant. */
interface Quoted {
  finding: Finding;
  quote: string;
  outsider: boolean;
  call: Evidence;
  records: SourceRecord[];
}

/** Why `benign` cannot stand, each as a sentence. Empty when the gate is open. */
export function reasonsAgainstBenign(input: GateInput): string[] {
  const { conclusion, view, evidence, reviewed, named, checks } = input;
  const { file } = view;
  const { alert } = file;
  const credible = file.findings.filter(isCredible);
  const sightings = quotesOf(
    credible.filter(({ injection }) => !injection),
    evidence,
  ).filter((quoted) => showsAlert(quoted, alert));
  const records = sightings
    .flatMap((quoted) => quoted.records)
    .filter((record) => matchesAlert(alert, record));
  const activity = { alert, records };

  // An approver's word stands in for the explanation and for a check by a person, and for nothing else.
  const isVouchedFor = testimonyIn(file, named).length > 0;
  const unexplained = isVouchedFor ? null : whyUnexplained(conclusion, file, evidence, activity);
  const doubtsAbout = (findings: readonly Finding[]): string[] => [
    ...failingSources(findings, view).map(
      (name) => `Could not finish checking ${name}: it stopped answering.`,
    ),
    ...awaitingPeople(isVouchedFor ? [] : findings, file).map(
      (name) => `It relies on findings from ${name} that a person must check.`,
    ),
  ];

  // The verdict relies on a sighting of the activity whether or not the Director names one. One sound one will do.
  const isSound = sightings.some(({ finding }) => doubtsAbout([finding]).length === 0);
  const relied = [...credibleAmong(named, file), ...(isSound ? [] : sightings.map(({ finding }) => finding))];
  const { score } = latestTimeline(file);

  return [
    denialOf(file),
    records.length === 0 ? "The alerted activity was not found in the logs." : unexplained,
    unexplained !== null && named.some((id) => /^R\d/.test(id)) && WHOSE_WORD_COUNTS,
    alert.timeGap,
    (isLoading(view) || hasMissedLogs(file)) && "Some logs had not loaded, and were not searched.",
    isTamperedWith(credible, evidence, activity) &&
      "Text in a related record tells the investigator what to conclude.",
    ...file.findings
      .filter((finding) => isBlindSpot(finding) && named.includes(finding.id))
      .map(blindSpotText),
    ...checks.filter(({ outcome }) => outcome !== "held").map(checkText),
    score < CREDIBLE &&
      `The Timeline is too uncertain: it scores ${score.toFixed(2)}, and needs ${CREDIBLE}.`,
    view.budget.exhausted,
    isWorkRefused(file) && "A model refused part of the work.",
    !reviewed && "The review of this verdict did not finish.",
    ...doubtsAbout(relied),
  ].filter((reason) => typeof reason === "string");
}

function quotesOf(findings: readonly Finding[], evidence: readonly Evidence[]): Quoted[] {
  return findings.flatMap((finding) =>
    finding.citations.flatMap(({ basis, evidenceId, quote, rows, outsider = false }) => {
      const call = evidence.find(({ id }) => id === evidenceId);
      const records = rows.flatMap((position) => call?.rows[position]?.record ?? []);
      return basis === "primary" && call && records.length > 0
        ? [{ finding, quote, outsider, call, records }]
        : [];
    }),
  );
}

/** A quote that the alerted record shares with others counts only if it is of something that the alert names. */
function showsAlert({ quote, records }: Quoted, alert: Alert): boolean {
  const matching = records.filter((record) => matchesAlert(alert, record));
  if (matching.length === 0 || matching.length === records.length) return matching.length > 0;
  return alert.entities.some(
    ({ kind, value }) => kind !== "scope" && kind !== "host" && mentions(quote, value),
  );
}

function whyUnexplained(
  { explainedBy }: ConclusionDraft,
  file: CaseFile,
  evidence: readonly Evidence[],
  activity: AlertedActivity,
): string | null {
  const isStrong = ({ kind, score, injection }: Finding): boolean =>
    kind === "positive" && !injection && (score ?? 0) >= HIGHLY_PLAUSIBLE;
  const explanations = quotesOf(credibleAmong(explainedBy, file).filter(isStrong), evidence);
  if (explanations.length === 0) return "No strong evidence explains the activity.";

  const isTied = ({ records, call }: Quoted): boolean =>
    records.every((record) => isRelated(record, call, activity));
  if (!explanations.some(isTied)) return "Nothing links the explanation to the alerted activity.";

  // Quoting another field of the same record does not bear out what an outsider wrote in it.
  const leanedOn = explanations.filter(({ outsider }) => outsider).flatMap(({ records }) => records);
  const standsAlone = ({ outsider, records }: Quoted): boolean =>
    !outsider && records.some((record) => !leanedOn.some((other) => isSameRecord(record, other)));
  return explanations.filter(isTied).some(standsAlone)
    ? null
    : "The explanation rests on text that an outsider could have written, such as a user agent or a description.";
}

/** Two calls may show different fields of one record. */
function isSameRecord(a: SourceRecord, b: SourceRecord): boolean {
  const agree = Object.entries(a.fields).every(([name, value]) => (b.fields[name] ?? value) === value);
  return a.source === b.source && a.at === b.at && agree;
}

function isTamperedWith(
  findings: readonly Finding[],
  evidence: readonly Evidence[],
  activity: AlertedActivity,
): boolean {
  return quotesOf(
    findings.filter(({ injection }) => injection),
    evidence,
  ).some(({ records, call }) => records.some((record) => isRelated(record, call, activity)));
}

function failingSources(relied: readonly Finding[], { file, roster }: View): string[] {
  const ids = citedIds(relied);
  const cited = unique(
    file.evidence.filter(({ id }) => ids.includes(id)).flatMap((call) => call.toolset ?? []),
  );
  const ready = new Set(roster.flatMap((expert) => expert.toolsets.map(({ name }) => name)));
  return cited.filter((name) => {
    const reached = file.evidence.filter(
      (call) => call.toolset === name && [null, SOURCE_FAILED].includes(call.code),
    );
    // Calls are numbered as they start, and one that timed out ends after a quick one made with it.
    const last = reached.toSorted((a, b) => a.at.localeCompare(b.at)).at(-1);
    return !ready.has(name) || last?.code === SOURCE_FAILED;
  });
}

function awaitingPeople(relied: readonly Finding[], { rounds }: CaseFile): string[] {
  const experts = rounds.flatMap((round) =>
    standingPackets(round)
      .filter((packet) => packet.assign === "human")
      .filter((packet) =>
        relied.some((finding) => finding.round === round.number && finding.expert === packet.expert),
      )
      .map((packet) => expertTitle(packet.expert)),
  );
  return unique(experts);
}
