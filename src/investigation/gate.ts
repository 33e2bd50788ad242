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
import { matchesAlert } from "../evidence/entities/index.js";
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

/** Why `benign` cannot stand, each as a sentence. Empty when the gate is open. */
export function reasonsAgainstBenign({ conclusion, view, evidence, reviewed }: GateInput): string[] {
  const { file } = view;
  const relied = credibleAmong(
    [...conclusion.explainedBy, ...conclusion.facts.flatMap((fact) => fact.findingIds)],
    file,
  );
  const { score } = latestTimeline(file);
  const refused = file.modelCalls.some((call) => call.version === file.version && call.outcome === "refused");

  return [
    ...evidenceReasons(conclusion, file, evidence),
    score < CREDIBLE && `The Timeline scores ${score.toFixed(2)}, and needs ${CREDIBLE}.`,
    view.budget.exhausted,
    refused && "A model refused part of the work.",
    !reviewed && "The draft was not challenged and finalised.",
    ...failingSources(relied, view).map((name) => `The source ${name} was left failing.`),
    ...awaitingPeople(relied, file).map(
      (name) => `It relies on work by ${name} that a person was asked to check.`,
    ),
  ].filter((reason) => typeof reason === "string");
}

function evidenceReasons(
  { explainedBy }: ConclusionDraft,
  file: CaseFile,
  evidence: readonly Evidence[],
): string[] {
  const alert = file.alert.text;
  const records = file.findings
    .filter(isCredible)
    .flatMap((finding) => quotedRecords(finding, evidence))
    .map(({ record }) => record)
    .filter((record) => matchesAlert(alert, record));
  if (records.length === 0)
    return ["The alerted activity was not found: no finding quotes a record that matches the alert."];

  const strong = credibleAmong(explainedBy, file)
    .filter((finding) => finding.kind === "positive" && (finding.score ?? 0) >= HIGHLY_PLAUSIBLE)
    .flatMap((finding) => quotedRecords(finding, evidence));
  if (strong.length === 0) {
    return [
      `No positive finding of ${HIGHLY_PLAUSIBLE} or more explains the activity with a quote from a record.`,
    ];
  }
  const isExplained = strong.some(({ record, call }) => isRelated(record, call, { alert, records }));
  return isExplained ? [] : ["The explanation quotes nothing that is tied to the alerted activity."];
}

function quotedRecords(
  finding: Finding,
  evidence: readonly Evidence[],
): { record: SourceRecord; call: Evidence }[] {
  return finding.citations
    .filter((citation) => citation.basis === "primary")
    .flatMap((citation) => {
      const call = evidence.find(({ id }) => id === citation.evidenceId);
      const records = citation.rows.flatMap((position) => call?.rows[position]?.record ?? []);
      return call ? records.map((record) => ({ record, call })) : [];
    });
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
