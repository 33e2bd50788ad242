import type { CaseState } from "./case.js";
import type { Verdict } from "./verdict.js";

type Counted<Group> = (Group & { count: number })[];

/** Counts over the whole database. No field holds text that came from an alert, a log or a model. */
export interface Totals {
  cases: Counted<{ state: CaseState; needingPerson: number }>;
  conclusions: Counted<{ verdict: Verdict }>;
  repeats: number;
  queues: Counted<{ queue: string; oldestSeconds: number }>;
  modelCalls: Counted<{
    role: string;
    outcome: string;
    inputTokens: number;
    outputTokens: number;
    costUsd: number;
    seconds: number;
  }>;
  findings: Counted<{ score: number | null }>;
  assignments: Counted<{ assign: string }>;
  failedToolCalls: Counted<{ toolset: string | null; code: string | null }>;
  posts: Counted<{ state: "pending" | "retrying" | "folded" | "sent" | "undeliverable" }>;
  rateLimits: number;
  failedEvents: number;
}
