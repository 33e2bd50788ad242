import type { Timeline } from "./timeline.js";

export type Mode = "team" | "sweep";

export interface Question {
  /** An Expert's name. */
  expert: string;
  text: string;
}

/** One attempt by one Expert at its question. */
export interface Answer {
  expert: string;
  attempt: number;
  /** Why there are no findings, if the Expert failed: a refusal, a cut-off reply, an outage. */
  failure: string | null;
  /** It was not called, since the opening left nothing to ask of its sources. */
  skipped?: boolean;
}

/** The Critic's verdict on one Expert's work in a round. */
export interface Packet {
  expert: string;
  attempt: number;
  ok: boolean;
  issues: string[];
  /** `worker` asks the Expert again, `stop` accepts the work as scored, `human` asks a person to look. */
  assign: "worker" | "stop" | "human";
  evidenceIds: string[];
}

export interface Round {
  /** From 1, across all versions of the case. */
  number: number;
  /** The conclusion version that it works towards. */
  version: number;
  phase: "discovery" | "trace";
  mode: Mode;
  /** `loading`: it saw only a part of the logs. `caught up`: it starts afresh, now that the rest are there. */
  logs?: "loading" | "caught up" | null;
  questions: Question[];
  answers: Answer[];
  /** The Review's summary. Null until the Critic has reviewed. */
  review: string | null;
  /** Every attempt's packets, oldest first. An Expert's last one stands. */
  packets: Packet[];
  /** Null until the round is closed. */
  timeline: Timeline | null;
}

export function newRound(
  asked: Pick<Round, "number" | "version" | "phase" | "mode" | "logs" | "questions">,
): Round {
  return { ...asked, answers: [], review: null, packets: [], timeline: null };
}

export const SKIPPED = "Not asked: the first search found nothing to follow up.";

/** The questions that were put to an Expert. */
export function askedIn({ questions, answers }: Round): Question[] {
  return questions.filter(
    ({ expert }) => !answers.some((answer) => answer.expert === expert && answer.skipped),
  );
}

export function standingPackets(round: Round): Packet[] {
  return [...new Map(round.packets.map((packet) => [packet.expert, packet])).values()];
}

/** `threat_intel` is shown as "Threat intel". */
export function expertTitle(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
