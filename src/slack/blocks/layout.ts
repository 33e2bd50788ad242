// What a message says, before it is fitted to Slack's limits.
import type { KnownBlock } from "@slack/types";
import type { CaseFile } from "../../domain/case.js";
import { rankAt, type Ranked } from "../../report/shed.js";
import { textOf, toSpan, type Phrase, type Span } from "./spans.js";

export interface Item extends Ranked {
  /** Neighbouring sentences make one paragraph, and steps are numbered. */
  form: "line" | "sentence" | "bullet" | "step" | "quote" | "code" | "small";
  spans: Span[];
}

/** Items that stand together. It is not drawn, and nor is its title, when none of them is. */
export interface Group {
  title?: Phrase[];
  items: Item[];
  /** No more than this many are shown even when there is room, to keep the message short. */
  most?: number;
  /** A rule is drawn above it. */
  ruled?: boolean;
  /** Drawn under it. */
  controls?: KnownBlock[];
}

export interface Layout {
  /** The case that it tells of. Without one, ids are left as they are, and our own names are defanged too. */
  about?: CaseFile;
  header?: Span;
  /** Mrkdwn that we wrote, shown under the header. It is the only text that Slack parses. */
  mention?: string;
  groups: Group[];
  /** Always shown, last. */
  controls?: KnownBlock[];
  /** Not counting steps. */
  mostWords?: number;
  /** Said when anything was cut or left out. */
  whenShortened?: string;
}

/** The rank of what a message keeps longest. */
export const ESSENTIAL = 0;

export function item(form: Item["form"], rank: number, ...phrases: Phrase[]): Item {
  return { form, rank, spans: phrases.map(toSpan) };
}

export function bullets(rank: number, entries: Phrase[][]): Item[] {
  return entries.map((phrases, index) => item("bullet", rankAt(rank, index), ...phrases));
}

export function isBlank({ spans }: Item): boolean {
  return textOf(spans).trim() === "";
}
