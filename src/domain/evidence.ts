import type { ResultRow } from "./tools.js";

export type EvidenceStatus = "ok" | "empty" | "error" | "denied";

/** The note that retention leaves in place of a result. */
export const REMOVED = "This result was removed after the retention period.";

/** The `round` of the opening's calls. Their `role` is the Expert whose sources were searched. */
export const OPENING_ROUND = 0;

/** Takes all of a case's calls, in order. An opening's count for the round after the last that made any. */
export function callsOfRound(calls: readonly EvidenceSummary[], number: number): EvidenceSummary[] {
  let latest = 0;
  return calls.filter(({ round }) => {
    latest = Math.max(latest, round);
    return (round === OPENING_ROUND ? latest + 1 : round) === number;
  });
}

/** One tool call, without its result. */
export interface EvidenceSummary {
  /** `E1`, `E2`, ... within a case. */
  id: string;
  /** `director`, `critic`, or an Expert's name. */
  role: string;
  round: number;
  /** Null when the call reached no tool. */
  toolset: string | null;
  tool: string;
  /** JSON text. */
  arguments: string;
  status: EvidenceStatus;
  /** Why it was denied or failed, such as `critic_cannot_write` or `source_failed`. */
  code: string | null;
  rowCount: number;
  truncated: boolean;
  /** When it ended. */
  at: string;
  durationMs: number;
}

export interface Evidence extends EvidenceSummary {
  rows: ResultRow[];
  notes: string[];
}

export function isAnswered({ status }: EvidenceSummary): boolean {
  return status === "ok" || status === "empty";
}

/** What a server that bills by the byte has scanned for a case. */
export interface Scan {
  /** The conclusion version that it worked towards. */
  version: number;
  toolset: string;
  bytes: number;
  costUsd: number;
  /** It is paid from the budget for questions. */
  forQuestion?: boolean;
}

/** Ends the name under which a fallback's call is stored. */
export const FALLBACK_STEP = "/fallback";

/** One model call, without its prompt and answer. */
export interface ModelCallSummary {
  /** The conclusion version that it worked towards. Each version has a fresh budget. */
  version: number;
  /** Such as `director.decide`. */
  task: string;
  role: string;
  model: string;
  /** The fallback made it, in place of the role's own model. */
  fallback?: boolean;
  outcome: string;
  inputTokens: number;
  outputTokens: number;
  costUsd: number | null;
  startedAt: string;
  durationMs: number;
}
