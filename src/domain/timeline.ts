import { findingLabel } from "./findings.js";

export const GAP_KINDS = ["evidential", "temporal", "logical"] as const;

export interface TimelineEvent {
  /** ISO 8601 UTC. */
  at: string;
  text: string;
  findingIds: string[];
  /** This is the alerted activity. */
  isAlert: boolean;
  /** No cited record has this time. */
  inferred: boolean;
}

export interface Gap {
  kind: (typeof GAP_KINDS)[number];
  text: string;
}

export interface Timeline {
  summary: string;
  score: number;
  events: TimelineEvent[];
  gaps: Gap[];
}

export const EMPTY_TIMELINE: Timeline = { summary: "", score: 0, events: [], gaps: [] };

export function timelineLabel(score: number): string {
  return score < 0.3 ? "Invalid" : findingLabel(score);
}
