// Not seeing is not the same as nothing being there, so `benign` has to be earned.
import { latestTimeline, type CaseFile } from "../domain/case.js";
import type { ConclusionDraft } from "../domain/conclusion.js";
import type { Evidence } from "../domain/evidence.js";
import { CREDIBLE, HIGHLY_PLAUSIBLE, isCredible, type Finding } from "../domain/findings.js";
import { expertTitle, standingPackets } from "../domain/round.js";
import type { View } from "../domain/team.js";
import { unique } from "../domain/text.js";
import type { SourceRecord } from "../domain/tools.js";
import { SOURCE_FAILED } from "../evidence/dispatcher.js";
import { extractEntities, matchesAlert, mentions } from "../evidence/entities/index.js";
import { isRelated } from "./relatedness.js";
import { credibleAmong } from "./support.js";

export interface GateInput {
  conclusion: ConclusionDraft;
  view: View;
  /** The calls that credible findings cite. */
  evidence: readonly Evidence[];
  /** The draft was challenged, and finalised in the light of that. */
  reviewed: boolean;
}

/** A primary citation. A quote that several rows hold does not say which of them is meant. */
interface Quoted {
  finding: Finding;
  quote: string;
  call: Evidence;
  records: SourceRecord[];
}

/** Why `benign` cannot stand, each as a sentence. Empty when the gate is open. */
export function reasonsAgainstBenign({ conclusion, view, evidence, reviewed }: GateInput): string[] {
  const { file } = view;
  const alert = file.alert.text;
  const sightings = quotesOf(file.findings.filter(isCredible), evidence).filter((quoted) =>
    showsAlert(quoted, alert),
  );
  const named = credibleAmong(
    [...conclusion.explainedBy, ...conclusion.facts.flatMap((fact) => fact.findingIds)],
    file,
  );

  // The verdict relies on a sighting of the activity whether or not the Director names one. One sound one will do.
  const isSound = sightings.some(({ finding }) => doubtsAbout([finding], view).length === 0);
  const relied = isSound ? named : [...named, ...sightings.map(({ finding }) => finding)];
  const { score } = latestTimeline(file);
  const refused = file.modelCalls.some((call) => call.version === file.version && call.outcome === "refused");

  return [
    whyUnexplained(conclusion, file, evidence, sightings),
    score < CREDIBLE && `The Timeline scores ${score.toFixed(2)}, and needs ${CREDIBLE}.`,
    view.budget.exhausted,
    refused && "A model refused part of the work.",
    !reviewed && "The draft was not challenged and finalised.",
    ...doubtsAbout(relied, view),
  ].filter((reason) => typeof reason === "string");
}

function quotesOf(findings: readonly Finding[], evidence: readonly Evidence[]): Quoted[] {
  return findings.flatMap((finding) =>
    finding.citations.flatMap(({ basis, evidenceId, quote, rows }) => {
      const call = evidence.find(({ id }) => id === evidenceId);
      const records = rows.flatMap((position) => call?.rows[position]?.record ?? []);
      return basis === "primary" && call && records.length > 0 ? [{ finding, quote, call, records }] : [];
    }),
  );
}

/** A quote that the alerted record shares with others counts only if it is of something that the alert names. */
function showsAlert({ quote, records }: Quoted, alert: string): boolean {
  const matching = records.filter((record) => matchesAlert(alert, record));
  if (matching.length === 0 || matching.length === records.length) return matching.length > 0;
  return extractEntities(alert).some(
    ({ kind, value }) => kind !== "scope" && kind !== "host" && mentions(quote, value),
  );
}

function whyUnexplained(
  { explainedBy }: ConclusionDraft,
  file: CaseFile,
  evidence: readonly Evidence[],
  sightings: readonly Quoted[],
): string | null {
  if (sightings.length === 0) {
    return "The alerted activity was not found: no finding quotes a record that matches the alert.";
  }
  const isStrong = ({ kind, score }: Finding): boolean =>
    kind === "positive" && (score ?? 0) >= HIGHLY_PLAUSIBLE;
  const explanations = quotesOf(credibleAmong(explainedBy, file).filter(isStrong), evidence);
  if (explanations.length === 0) {
    return `No positive finding of ${HIGHLY_PLAUSIBLE} or more explains the activity with a quote from a record.`;
  }

  const alert = file.alert.text;
  const alerted = sightings.flatMap(({ records }) => records).filter((record) => matchesAlert(alert, record));
  const isTied = ({ records, call }: Quoted): boolean =>
    records.every((record) => isRelated(record, call, { alert, records: alerted }));
  return explanations.some(isTied)
    ? null
    : "The explanation quotes nothing that is tied to the alerted activity.";
}

function doubtsAbout(findings: readonly Finding[], view: View): string[] {
  return [
    ...failingSources(findings, view).map((name) => `The source ${name} was left failing.`),
    ...awaitingPeople(findings, view.file).map(
      (name) => `It relies on work by ${name} that a person was asked to check.`,
    ),
  ];
}

function failingSources(relied: readonly Finding[], { file, roster }: View): string[] {
  const citedIds = new Set(
    relied.flatMap((finding) => finding.citations.map((citation) => citation.evidenceId)),
  );
  const cited = unique(
    file.evidence.filter(({ id }) => citedIds.has(id)).flatMap((call) => call.toolset ?? []),
  );
  const ready = new Set(roster.flatMap((expert) => expert.toolsets.map(({ name }) => name)));
  return cited.filter((name) => {
    const reached = file.evidence.filter(
      (call) => call.toolset === name && [null, SOURCE_FAILED].includes(call.code),
    );
    return !ready.has(name) || reached.at(-1)?.code === SOURCE_FAILED;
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
