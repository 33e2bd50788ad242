// The queue, which App Home, `/investigate list` and the digest all show.
import type { Severity } from "./alert.js";
import type { Case } from "./case.js";
import type { Holder } from "./checklist.js";
import type { Standing } from "./incident.js";

/** A case is in one list at most, and an incident in the first that any member is in. */
export const LISTS = ["yours", "waiting", "steps", "running", "stopped", "closed"] as const;
export type ListName = (typeof LISTS)[number];
export type PerList = Partial<Record<ListName, number>>;

export const CLOSED_DAYS = 7;
/** As many as one dialog can show in full. */
export const LARGEST_BATCH = 50;

export interface QueueQuery {
  channels: readonly string[];
  /** The open cases that this person has taken, or whose steps they own, are `yours`. */
  user?: string;
  /** A list with no size is left out. */
  sizes: PerList;
  /** From 0. A page past the end is the last one. */
  pages?: PerList;
  onlyIncidents?: boolean;
}

/** A case that is in an incident stands for all of it, as its most urgent member. */
export interface QueueItem extends Case, Pick<Holder, "links"> {
  /** Those in the channels asked for. Empty for a case that is in no incident. */
  members: (Standing & Holder & Pick<Case, "thread">)[];
}

export interface QueuePage {
  list: ListName;
  page: number;
  size: number;
  /** The items on all pages, and how many of them are incidents. */
  total: number;
  incidents: number;
  cases: QueueItem[];
}

/** One rule's cases in one channel that wait with a benign verdict, and with nothing else to see there or in their incidents. */
export interface Batch {
  channel: string;
  total: number;
  /** The oldest, up to `LARGEST_BATCH`. */
  cases: {
    id: number;
    version: number;
    title: string;
    severity: Severity;
    headline: string;
    ts: string | null;
  }[];
}

/** One person's App Home. */
export interface HomeState {
  /** Of the view that Slack has. Null when that is not known. */
  hash: string | null;
  pages: PerList;
}

export interface QueueReader {
  /** The lists that have a case, in the order of `LISTS`. */
  queue(query: QueueQuery): Promise<QueuePage[]>;
  /** How many cases with no thread wait for someone, of those that a reader of these channels may see. */
  withNoThread(channels: readonly string[]): Promise<number>;
  /** The largest few, without the cases that somebody other than `user` has taken. */
  batches(query: { channels: readonly string[]; user: string; sameRuleAs?: number }): Promise<Batch[]>;
}
