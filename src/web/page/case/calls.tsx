// Every tool call and every model call, one to a line. Each opens in the drawer.
import type { ReactNode } from "react";
import type { CaseFile } from "../../../domain/case.js";
import type { EvidenceSummary, ModelCallSummary } from "../../../domain/evidence.js";
import { expertTitle } from "../../../domain/round.js";
import { clip, count } from "../../../domain/text.js";
import { capitalised, NO_MODEL } from "../../../report/wording.js";
import { duration, fineDollars, whole } from "../format.js";
import { Empty, Panel } from "../parts/frame.js";
import { casePath, Link, withQuery } from "../router.js";
import { evidenceHref, type OfCase } from "./links.js";

export function resultWords({ status, code, rowCount }: EvidenceSummary): string {
  if (status === "empty") return "No match";
  if (status === "ok") return rowCount > 0 ? count(rowCount, "row") : "Done";
  return `${status === "denied" ? "Denied" : "Error"}${code === null ? "" : `: ${code}`}`;
}

export function EvidenceList({ file }: OfCase): ReactNode {
  return (
    <Panel id="evidence" title="Evidence">
      {file.evidence.length === 0 ? (
        <Empty>No tool has been called.</Empty>
      ) : (
        <table className="linked calls">
          <thead>
            <tr>
              <th>Query</th>
              <th className="wide-only">By</th>
              <th className="number">Result</th>
              <th className="number wide-only">Time</th>
            </tr>
          </thead>
          <tbody>
            {file.evidence.map((call) => (
              <tr key={call.id}>
                <td className="subject">
                  <Link href={evidenceHref(file, { evidence: call.id })}>
                    <span className="case-number">{call.id}</span> {call.tool}
                  </Link>{" "}
                  <code className="muted">{clip(call.arguments, 200)}</code>
                </td>
                <td className="wide-only">{expertTitle(call.role)}</td>
                <td className={`number ${call.code === null ? "" : "error"}`}>{resultWords(call)}</td>
                <td className="number muted wide-only">{duration(call.durationMs)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}

export function callHref(file: CaseFile, number: number): string {
  return withQuery(casePath(file.id), { call: number });
}

/** Such as "Director: decide". */
export function callTitle({ role, task }: ModelCallSummary): string {
  return `${expertTitle(role)}: ${task.replace(/^\w+\./, "").replaceAll("_", " ")}`;
}

export function outcomeWords({ outcome }: ModelCallSummary): string {
  return outcome === "ok" ? "" : capitalised(outcome.replaceAll("_", " "));
}

/** Where each call lies in the time spent on its version, in percent. Days may pass between versions. */
function shareOfTime(
  call: ModelCallSummary,
  calls: readonly ModelCallSummary[],
): { x: string; width: string } {
  const peers = calls.filter(({ version }) => version === call.version);
  const from = Math.min(...peers.map(({ startedAt }) => Date.parse(startedAt)));
  const span =
    Math.max(from + 1, ...peers.map((peer) => Date.parse(peer.startedAt) + peer.durationMs)) - from;
  const share = (ms: number): number => (98 * ms) / span;
  return { x: `${share(Date.parse(call.startedAt) - from)}%`, width: `${2 + share(call.durationMs)}%` };
}

export function ModelCalls({ file }: OfCase): ReactNode {
  const calls = file.modelCalls;
  return (
    <Panel id="calls" title="Model calls">
      {calls.length === 0 ? (
        <Empty>{file.mode === "sweep" ? NO_MODEL : "No model has answered."}</Empty>
      ) : (
        <table className="linked calls">
          <thead>
            <tr>
              <th>Task</th>
              <th className="number wide-only">Tokens in</th>
              <th className="number wide-only">Out</th>
              <th className="number">Cost</th>
              <th className="number">Time</th>
              <th className="wide-only">When</th>
            </tr>
          </thead>
          <tbody>
            {calls.map((call, index) => (
              <tr key={index}>
                <td className="subject">
                  <Link href={callHref(file, index + 1)}>
                    <span className="case-number">{index + 1}</span> {callTitle(call)}
                  </Link>{" "}
                  <span className="error">{outcomeWords(call)}</span>{" "}
                  <span className="small muted wide-only">{call.model}</span>
                </td>
                <td className="number wide-only">{whole(call.inputTokens)}</td>
                <td className="number wide-only">{whole(call.outputTokens)}</td>
                <td className="number">{call.costUsd === null ? "unknown" : fineDollars(call.costUsd)}</td>
                <td className="number">{duration(call.durationMs)}</td>
                <td className="wide-only">
                  <svg className="waterfall" aria-hidden="true">
                    <rect {...shareOfTime(call, calls)} height="100%" rx="2" />
                  </svg>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}
