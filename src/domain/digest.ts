// What the next shift needs to know. `report/digest.ts` holds the sections.
import type { Thread } from "./case.js";
import type { NoisyRule, Overview } from "./overview.js";

export interface DigestSettings {
  /** `HH:MM`, in `zone`. */
  at: string;
  zone: string;
  /** An id or a name. With none, each alert channel gets its own. */
  channel?: string;
}

export interface DigestScope {
  /** Nothing of another channel's cases may be shown or counted. */
  channels: readonly string[];
  since: Date;
  /** How long a source may take to answer. */
  waitMs: number;
}

export interface DigestLine {
  /** Opens the line, and leads to the thread. */
  link?: { text: string; thread: Thread | null };
  /** Untrusted. */
  text: string;
}

export interface Digest {
  since: Date;
  /** `total` is given by a section that counts things, of which `lines` may be only the first. */
  sections: { title: string; lines: DigestLine[]; total?: number }[];
}

/** With no `since`, it covers a day. */
export type ReadDigest = (scope: Omit<DigestScope, "since"> & { since?: Date | null }) => Promise<Digest>;

export interface DigestFigures {
  /** The cases whose verdict a check or the employee took back, latest first. */
  retracted(scope: DigestScope): Promise<number[]>;
  /** The cases that were approved in advance and still are, for each rule, the busiest first. */
  approvedInAdvance(scope: DigestScope): Promise<{ cases: number; latestId: number }[]>;
  /** These two are about the cases that were opened in the time. */
  noisiestRules(scope: DigestScope): Promise<NoisyRule[]>;
  spending(scope: DigestScope): Promise<Overview["spending"]>;
}

/** One day's digest for one channel. */
export interface DueDigest {
  channel: string;
  dueAt: Date;
  since: Date | null;
  /** Earlier tries that may have reached Slack. */
  attempts: number;
}
