import type { Action } from "../domain/actions.js";
import { currentConclusion, latestTimeline, usageOf } from "../domain/case.js";
import type { Approval, CaseFile, CaseState, Reply, Usage } from "../domain/case.js";
import { checklistOf, type Checklist } from "../domain/checklist.js";
import type { CheckRun, Precedent, Recheck } from "../domain/checks.js";
import type { Conclusion } from "../domain/conclusion.js";
import { parseJson } from "../domain/json.js";
import type { Verdict } from "../domain/verdict.js";
import { resultText } from "../domain/evidence-text.js";
import type { Evidence, EvidenceSummary } from "../domain/evidence.js";
import { findingLabel, type Finding } from "../domain/findings.js";
import type { JournalEntry, Person } from "../domain/journal.js";
import type { People, Testimony } from "../domain/people.js";
import type { Mode, Round } from "../domain/round.js";
import type { Timeline } from "../domain/timeline.js";
import { reportMarkdown } from "./markdown.js";
import { signalOf, type Signal } from "./signal.js";

export interface Report extends Omit<People, "accounts"> {
  id: number;
  state: CaseState;
  signal: Signal;
  alert: string;
  mode: Mode;
  verdict: Verdict | null;
  escalate: boolean;
  /** Empty while there is no conclusion. */
  summary: string;
  markdown: string;
  findings: (Finding & { label: string })[];
  timeline: Timeline;
  journal: JournalEntry[];
  evidence: (Omit<EvidenceSummary, "arguments"> & { arguments: unknown; result: string })[];
  usage: Usage;
  version: number;
  /** How many characters were cut from the end of the alert. */
  alertCut: number;
  needsPerson: string | null;
  endReason: string | null;
  /** The current one in full: facts, caveats, challenge, next steps. */
  conclusion: Omit<Conclusion, "timeline"> | null;
  rounds: Omit<Round, "timeline">[];
  replies: Reply[];
  approvals: Approval[];
  actions: Action[];
  checkRuns: CheckRun[];
  rechecks: Recheck[];
  precedent: Precedent | null;
  testimony: Testimony[];
  incident: { id: number; caseIds: number[] } | null;
  /** The case's own steps, while their approval stands. */
  checklist: (Checklist & { owner: Person }) | null;
}

export function reportJson(file: CaseFile, evidence: Evidence[]): Report {
  const conclusion = currentConclusion(file);
  const checklist = checklistOf(file);
  return {
    id: file.id,
    state: file.state,
    signal: signalOf(file),
    alert: file.alert.text,
    mode: conclusion?.mode ?? file.mode,
    verdict: conclusion?.verdict ?? null,
    escalate: conclusion?.escalate ?? false,
    summary: conclusion?.summary ?? "",
    markdown: reportMarkdown(file),
    findings: file.findings.map((finding) => ({ ...finding, label: findingLabel(finding.score) })),
    timeline: conclusion?.timeline ?? latestTimeline(file),
    journal: file.journal,
    evidence: evidence.map(evidenceJson),
    usage: usageOf(file),
    version: file.version,
    alertCut: file.alert.cut,
    needsPerson: file.needsPerson,
    endReason: file.endReason,
    conclusion: conclusion ? withoutTimeline(conclusion) : null,
    rounds: file.rounds.map(withoutTimeline),
    replies: file.replies,
    approvals: file.approvals,
    actions: file.actions,
    checkRuns: file.checkRuns,
    rechecks: file.rechecks,
    precedent: file.precedent,
    knownFacts: file.knownFacts,
    testimony: conclusion?.testimony ?? [],
    employee: file.employee,
    incident: file.incidentId === null ? null : { id: file.incidentId, caseIds: file.incidentCases },
    checklist: checklist && { ...checklist, owner: file.owner ?? checklist.approvedBy },
  };
}

function evidenceJson(evidence: Evidence): Report["evidence"][number] {
  const { rows: _rows, notes: _notes, ...summary } = evidence;
  const parsed = parseJson(evidence.arguments);
  return {
    ...summary,
    arguments: parsed === undefined ? evidence.arguments : parsed,
    result: resultText(evidence),
  };
}

function withoutTimeline<T extends { timeline: unknown }>(whole: T): Omit<T, "timeline"> {
  const { timeline: _timeline, ...rest } = whole;
  return rest;
}
