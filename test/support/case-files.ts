import { toAlert } from "../../src/alerts/alert.js";
// Builders of realistic cases. The story: a deploy key was rotated by CI, and a person asks about staging.
import type { CaseFile, Reply } from "../../src/domain/case.js";
import type { Conclusion } from "../../src/domain/conclusion.js";
import type { Evidence, ModelCallSummary } from "../../src/domain/evidence.js";
import type { CheckedCitation, Finding } from "../../src/domain/findings.js";
import { NO_LINKS } from "../../src/domain/links.js";
import { NO_PEOPLE } from "../../src/domain/people.js";
import type { Round } from "../../src/domain/round.js";
import type { Timeline } from "../../src/domain/timeline.js";
import type { ResultRow } from "../../src/domain/tools.js";

export const MAYA = { id: "U0MAYA", name: "Maya Okafor" };
export const INVENTED_QUOTE = "login from Reykjavik succeeded";
const WEAK_REASON = "One address shows no sharing.";

const at = (clock: string): string => `2026-03-04T${clock}.000Z`;
const answered = (expert: string, attempt = 1) => ({ expert, attempt, failure: null });

export function aCase(changes: Partial<CaseFile> = {}): CaseFile {
  return {
    id: 41,
    state: "queued",
    isHunt: false,
    alert: {
      ...toAlert(
        "Access key created for ci-deploy\nAccount: production\nFrom 198.51.100.24 at 2026-03-04T09:11:04Z",
      ),
      title: "Access key created for ci-deploy",
      rule: "access key created for …",
      severity: "medium",
    },
    thread: { channel: "C0ALERTS", ts: "1772615520.000100" },
    repeats: 0,
    startedBy: null,
    mode: "team",
    phase: "discovery",
    version: 1,
    turn: 0,
    revision: 0,
    progress: {},
    hasReplyInInbox: false,
    leaning: null,
    verdict: null,
    escalate: false,
    concerns: 0,
    needsPerson: null,
    endReason: null,
    owner: null,
    folded: null,
    incidentId: null,
    incidentCases: [],
    links: NO_LINKS,
    summary: null,
    createdAt: at("09:12:00"),
    updatedAt: at("09:14:30"),
    journal: [],
    rounds: [],
    findings: [],
    conclusions: [],
    replies: [],
    questions: [],
    approvals: [],
    evidence: [],
    modelCalls: [],
    scans: [],
    checkRuns: [],
    rechecks: [],
    actions: [],
    ...NO_PEOPLE,
    precedent: null,
    ...changes,
  };
}

export function aCitation(changes: Partial<CheckedCitation> = {}): CheckedCitation {
  const quote = '"eventName":"CreateAccessKey"';
  return { evidenceId: "E1", quote, basis: "primary", rows: [0], times: [at("09:11:04")], ...changes };
}

export function aFinding(changes: Partial<Finding> = {}): Finding {
  return {
    id: "F1",
    expert: "cloud",
    round: 1,
    kind: "positive",
    claim: "The key-rotator role created the key at 09:11:04Z from 198.51.100.24.",
    citations: [aCitation()],
    verified: true,
    problems: [],
    score: 0.92,
    reason: "The record names the role and the address.",
    ...changes,
  };
}

export function aRound(changes: Partial<Round> = {}): Round {
  const experts = ["cloud", "access"];
  return {
    number: 1,
    version: 1,
    phase: "discovery",
    mode: "team",
    questions: experts.map((expert) => ({ expert, text: "Who created this key, and was it used?" })),
    answers: experts.map((expert) => answered(expert)),
    review: "The key's creation is well supported. One claim was dropped.",
    packets: [],
    timeline: aTimeline({ gaps: [{ kind: "evidential", text: "No use of the key has been seen yet." }] }),
    ...changes,
  };
}

export function aTimeline(changes: Partial<Timeline> = {}): Timeline {
  const event = (clock: string, text: string, finding: string) => {
    return { at: at(clock), text, findingIds: [finding], isAlert: false, inferred: false };
  };
  return {
    summary: "A scheduled job replaced the key and removed the old one.",
    score: 0.86,
    events: [
      { ...event("09:10:00", "The weekly rotation job starts.", "F4"), inferred: true },
      { ...event("09:11:04", "key-rotator creates the key.", "F1"), isAlert: true },
      event("09:11:09", "The old key is deleted.", "F3"),
    ],
    gaps: [{ kind: "temporal", text: "CloudTrail ends at 09:20Z." }],
    ...changes,
  };
}

export function aConclusion(changes: Partial<Conclusion> = {}): Conclusion {
  return {
    version: 1,
    mode: "team",
    at: at("09:14:30"),
    verdict: "benign",
    headline: "expected activity",
    summary: "CI rotated its own deploy key on its weekly schedule, from its usual runner.",
    facts: [
      { text: "The key-rotator role made the key from 198.51.100.24, the CI runner.", findingIds: ["F1"] },
      { text: "scripts/rotate_keys.py has done this on each of 12 Wednesdays.", findingIds: ["F4", "F5"] },
    ],
    explainedBy: ["F4"],
    otherConcerns: [],
    notSeen: ["Any use of the new key."],
    nextSteps: ["Exempt the key-rotator role from this rule."],
    setBy: null,
    wrongIf: [],
    alertedAt: null,
    heldBack: [],
    caveats: [],
    blindSpots: ["Endpoint has no data."],
    objections: ["A stolen runner token would look the same."],
    revisions: [{ directive: "Rule out a stolen runner token.", answer: "The session began with the job." }],
    timeline: aTimeline(),
    escalate: false,
    ping: false,
    ...changes,
  };
}

export function aReply(changes: Partial<Reply> = {}): Reply {
  return {
    number: 1,
    kind: "reply",
    author: MAYA,
    text: "Check the staging account too",
    ts: "1772615590.000200",
    at: at("09:13:10"),
    read: true,
    outcome: { text: "Cloud is asked about staging.", round: 3, version: null },
    ...changes,
  };
}

export function aRow(fields: Record<string, string>, clock = "09:11:04"): ResultRow {
  return { record: { source: "cloudtrail", at: at(clock), fields, facets: {} }, computed: {} };
}

export function anEvidence(changes: Partial<Evidence> = {}): Evidence {
  const fields = { eventName: "CreateAccessKey", role: "key-rotator", sourceIPAddress: "198.51.100.24" };
  const rows = changes.rows ?? [aRow(fields)];
  return {
    id: "E1",
    role: "cloud",
    round: 1,
    toolset: "logs",
    tool: "search_logs",
    arguments: '{"terms":["CreateAccessKey","198.51.100.24"]}',
    status: rows.length > 0 ? "ok" : "empty",
    code: null,
    rowCount: rows.length,
    truncated: false,
    at: at("09:12:10"),
    notes: [],
    rows,
    ...changes,
  };
}

export function aModelCall(changes: Partial<ModelCallSummary> = {}): ModelCallSummary {
  return {
    version: 1,
    task: "director.decide",
    role: "director",
    model: "local/test",
    outcome: "ok",
    inputTokens: 4200,
    outputTokens: 310,
    costUsd: 0.02,
    startedAt: at("09:12:01"),
    durationMs: 1800,
    ...changes,
  };
}

export function threeRoundEvidence(): Evidence[] {
  const rows = [aRow({ line: "10 9 * * 3 scripts/rotate_keys.py" })];
  const search = { tool: "git_search", arguments: '{"text":"rotate_keys"}', rows };
  return [
    anEvidence(),
    anEvidence({ id: "E2", role: "access", arguments: '{"terms":["ci-deploy"]}', rows: [] }),
    anEvidence({ id: "E3", rows: [aRow({ eventName: "DeleteAccessKey" }, "09:11:09")] }),
    anEvidence({ id: "E4", role: "code", round: 2, ...search }),
    anEvidence({
      id: "E5",
      round: 2,
      tool: "sql",
      arguments: '{"query":"SELECT count(*) AS rotations FROM logs WHERE action = \'CreateAccessKey\'"}',
      rows: [{ record: null, computed: { rotations: 12 } }],
    }),
    anEvidence({ id: "E6", round: 3, arguments: '{"terms":["staging"]}', rows: [] }),
  ];
}

function threeRoundFindings(): Finding[] {
  return [
    aFinding(),
    aFinding({
      id: "F2",
      expert: "access",
      claim: "Someone signed in from a new country.",
      citations: [aCitation({ evidenceId: "E2", quote: INVENTED_QUOTE, basis: "failed", rows: [] })],
      verified: false,
      problems: [`The quote "${INVENTED_QUOTE}" is not in E2.`],
      score: 0,
    }),
    aFinding({
      id: "F3",
      expert: "critic",
      claim: "The old key was deleted five seconds later.",
      citations: [aCitation({ evidenceId: "E3", quote: "DeleteAccessKey" })],
      score: 0.8,
    }),
    aFinding({
      id: "F4",
      expert: "code",
      round: 2,
      claim: "A job runs scripts/rotate_keys.py on Wednesdays at 09:10.",
      citations: [aCitation({ evidenceId: "E4", quote: "10 9 * * 3 scripts/rotate_keys.py" })],
      score: 0.85,
    }),
    aFinding({
      id: "F5",
      round: 2,
      claim: "The same role has rotated this key 12 times.",
      citations: [aCitation({ evidenceId: "E5", quote: '"rotations":12', basis: "derived" })],
      score: 0.75,
    }),
    aFinding({ id: "F6", round: 2, claim: "The runner is shared.", score: 0.35, reason: WEAK_REASON }),
    aFinding({
      id: "F7",
      round: 3,
      kind: "absence",
      claim: "The key was not used in staging.",
      citations: [aCitation({ evidenceId: "E6", quote: "", basis: "absence", rows: [] })],
      score: 0.7,
    }),
  ];
}

/** Concluded and awaiting approval, with a dropped claim, a missed point, a retry and a reply. */
export function threeRoundCase(changes: Partial<CaseFile> = {}): CaseFile {
  const packet = { expert: "cloud", evidenceIds: [] };
  const second = aRound({
    number: 2,
    phase: "trace",
    questions: [
      { expert: "code", text: "Does a scheduled job rotate this key?" },
      { expert: "cloud", text: "How often has this role made keys?" },
    ],
    answers: [answered("code"), answered("cloud"), answered("cloud", 2)],
    packets: [
      { ...packet, attempt: 1, ok: false, issues: ["Only one day was searched."], assign: "worker" },
      { ...packet, attempt: 2, ok: true, issues: [], assign: "stop" },
    ],
    review: "The schedule and the history agree.",
    timeline: aTimeline({ gaps: [] }),
  });
  const third = aRound({
    number: 3,
    phase: "trace",
    questions: [{ expert: "cloud", text: "Was the key used in the staging account?" }],
    answers: [answered("cloud")],
    review: "The search covered all of staging.",
    timeline: aTimeline(),
  });
  return aCase({
    state: "awaiting_approval",
    phase: "conclude",
    leaning: "expected activity",
    verdict: "benign",
    rounds: [aRound(), second, third],
    findings: threeRoundFindings(),
    conclusions: [aConclusion()],
    replies: [aReply()],
    evidence: threeRoundEvidence().map(({ rows: _rows, notes: _notes, ...summary }) => summary),
    modelCalls: [aModelCall(), aModelCall({ task: "critic.review", role: "critic" })],
    ...changes,
  });
}

/** The three-round case with another conclusion. */
export function concludedCase(changes: Partial<Conclusion>): CaseFile {
  const conclusion = aConclusion(changes);
  const { verdict, mode, escalate, otherConcerns } = conclusion;
  return threeRoundCase({
    conclusions: [conclusion],
    verdict,
    mode,
    escalate,
    concerns: otherConcerns.length,
  });
}
