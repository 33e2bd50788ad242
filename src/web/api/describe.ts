import type { Description } from "../../domain/case-events.js";
import type { CaseFile } from "../../domain/case.js";
import type { ModelCallSummary } from "../../domain/evidence.js";
import { findingLabel } from "../../domain/findings.js";
import { signalOf } from "../../report/signal.js";

type Timed = Description & { at: number };

/** A case as events. Evidence comes before the findings that cite it, and the state after what led to it. */
export function describeCase(file: CaseFile): Description[] {
  const { state, phase, version, mode, verdict, leaning, needsPerson, endReason, repeats } = file;
  const timed = [
    ...file.journal.map((entry, index) => at(entry.at, about("journal", index, { entry }))),
    ...file.evidence.map((evidence) => at(evidence.at, about("evidence", evidence.id, { evidence }))),
    ...file.replies.map((reply) => at(reply.at, about("reply", reply.number, { reply }))),
    ...modelCalls(file.modelCalls),
  ];
  return [
    ...timed.toSorted((a, b) => a.at - b.at),
    ...file.findings.map((finding) =>
      about("finding", finding.id, { finding: { ...finding, label: findingLabel(finding.score) } }),
    ),
    ...file.rounds.map((round) => about("round", round.number, { round })),
    ...file.conclusions.map((conclusion) => about("conclusion", conclusion.version, { conclusion })),
    ...file.questions.map((question) => about("question", question.number, { question })),
    ...file.checkRuns.map((run, index) => about("check", index, { run })),
    ...file.approvals.map((approval, index) => about("approval", index, { approval })),
    about("state", file.id, {
      state,
      signal: signalOf(file),
      phase,
      version,
      mode,
      verdict,
      leaning,
      needsPerson,
      endReason,
      repeats,
      owner: file.owner,
      incidentId: file.incidentId,
    }),
  ];
}

function about(type: string, id: string | number, details: object): Description {
  return { subject: `${type}:${id}`, event: { type, ...details } };
}

function at(time: string, description: Description, laterMs = 0): Timed {
  return { ...description, at: Date.parse(time) + laterMs };
}

/** A call is known by what it was, since its place in the list moves when an earlier one commits late. */
function modelCalls(calls: readonly ModelCallSummary[]): Timed[] {
  const twins = new Map<string, number>();
  return calls.map((call) => {
    const { task, role, startedAt, durationMs, inputTokens, outputTokens } = call;
    const name = [task, role, startedAt, durationMs, inputTokens, outputTokens].join("/");
    const nth = (twins.get(name) ?? 0) + 1;
    twins.set(name, nth);
    return at(startedAt, about("model_call", `${name}/${nth}`, { call }), durationMs);
  });
}
