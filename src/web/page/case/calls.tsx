// Every tool call and every model call, one to a line. Each opens in the drawer.
import type { ReactNode } from "react";
import type { EvidenceSummary, ModelCallSummary } from "../../../domain/evidence.js";
import { expertTitle } from "../../../domain/round.js";
import { clip, count, dollars } from "../../../domain/text.js";
import { capitalised, NO_MODEL } from "../../../report/wording.js";
import { duration, whole } from "../format.js";
import { Panel } from "../parts/frame.js";
import { Table } from "../parts/table.js";
import { DrawerLink, type OfCase } from "./links.js";

export function resultWords({ status, code, rowCount }: EvidenceSummary): string {
  if (status === "empty") return "No match";
  if (status === "ok") return rowCount > 0 ? count(rowCount, "row") : "Done";
  return `${status === "denied" ? "Denied" : "Error"}${code === null ? "" : `: ${code}`}`;
}

export function EvidenceList({ file }: OfCase): ReactNode {
  const columns = { Query: "subject", By: "wide-only", Result: "number", Time: "number muted wide-only" };
  const rows = file.evidence.map((call) => [
    <>
      <DrawerLink to={{ evidence: call.id }}>
        <span className="case-number">{call.id}</span> {call.tool}
      </DrawerLink>{" "}
      <code className="muted">{clip(call.arguments, 200)}</code>
    </>,
    expertTitle(call.role),
    call.code === null ? resultWords(call) : <span className="error">{resultWords(call)}</span>,
    duration(call.durationMs),
  ]);
  return (
    <Panel id="evidence" title="Evidence">
      <Table className="calls" columns={columns} rows={rows} ifEmpty="No tool has been called." />
    </Panel>
  );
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
  const columns = {
    Task: "subject",
    "Tokens in": "number wide-only",
    Out: "number wide-only",
    Cost: "number",
    Time: "number",
    When: "wide-only",
  };
  const rows = file.modelCalls.map((call, index) => [
    <>
      <DrawerLink to={{ call: index + 1 }}>
        <span className="case-number">{index + 1}</span> {callTitle(call)}
      </DrawerLink>{" "}
      <span className="error">{outcomeWords(call)}</span>{" "}
      <span className="small muted wide-only">{call.model}</span>
    </>,
    whole(call.inputTokens),
    whole(call.outputTokens),
    call.costUsd === null ? "unknown" : dollars(call.costUsd, 4),
    duration(call.durationMs),
    <svg className="waterfall" aria-hidden="true">
      <rect {...shareOfTime(call, file.modelCalls)} height="100%" rx="2" />
    </svg>,
  ]);
  const ifEmpty = file.mode === "sweep" ? NO_MODEL : "No model has answered.";
  return (
    <Panel id="calls" title="Model calls">
      <Table className="calls" columns={columns} rows={rows} ifEmpty={ifEmpty} />
    </Panel>
  );
}
