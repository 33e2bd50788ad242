import { z } from "zod";
import { remembering } from "./remembering.js";

/** A flattened record: dotted names, text values, nothing empty. */
export type Fields = Record<string, string>;

/** What a record says, in the same words for every format. Each value is read from the record's fields. */
export const FACETS = [
  "host",
  "user",
  "action", // What happened: an API call, an operation, "Process created".
  "target", // What it was done to: a file, a resource, another process or account.
  "outcome", // An error or result, when the record gives one.
  "address", // Where it came from.
  "destination", // Where it went.
  "credential", // An access key id or a key's fingerprint.
  "session", // A logon, session or role-session id that other records of the same session share.
  "agent", // The user agent or client program.
  "process",
  "command",
  "pid", // Decimal, however the source writes it.
  "processGuid",
  "parentProcess",
  "parentPid",
  "parentGuid",
] as const;
export type FacetName = (typeof FACETS)[number];
export type Facets = Partial<Record<FacetName, string>>;

/**
 * Events that mean the same whichever vendor logged them. A process start includes an exec. A command was run,
 * but its record names no process by an id.
 */
export const MEANINGS = ["sign-in", "failed sign-in", "process start", "command", "connection"] as const;
export type Meaning = (typeof MEANINGS)[number];

/** Something that a source really holds. No part of it may come from a query's own text. */
export interface SourceRecord {
  source: string;
  /** The event's own time, in ISO 8601 UTC. */
  at: string | null;
  fields: Fields;
  facets: Facets;
  meaning?: Meaning;
  /** Its other clocks that disagree with `at`, by field, in ISO 8601 UTC. */
  clocks?: Record<string, string>;
  /** The file that it came from, below the configured path. */
  file?: string;
  /** The fields that an outsider can fill freely, such as a user agent. */
  outsider?: string[];
  /** For a ticket that nobody else has approved: who raised it, and so can make it say anything. */
  editors?: string[];
}

/** A quote from `record.fields` is a primary citation. One from `computed` is derived. */
export interface ResultRow {
  record: SourceRecord | null;
  computed: Record<string, string | number>;
  /** The record's fields that were left out. They are only for marking outsider text, and are never stored. */
  omitted?: Fields;
}

export interface ToolResult {
  /** `empty` means that the source answered and holds no match. A source that could not answer is `error`. */
  status: "ok" | "empty" | "error";
  rows: ResultRow[];
  /** Sentences for the reader: totals, how to get the next page, gaps in the data, how to mend an error. */
  notes: string[];
  /** More matched than is here, or part of the source did not answer. Such a result proves no absence. */
  truncated: boolean;
  /** On an `error`: the source is fine and the call was at fault, so the source is not left failing. */
  badQuery?: boolean;
}

export type JsonSchema = Record<string, unknown>;

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

/** What one case has had scanned by one toolset, for servers that bill by the byte. */
export interface ScanMeter {
  readonly scannedBytes: number;
  charge(bytes: number, usd: number): void;
}

/** Outside a case there is no meter. */
type RunTool = (signal: AbortSignal, meter?: ScanMeter) => Promise<ToolResult>;

/** A read-only tool. Only the dispatcher calls it. */
export interface Tool extends ToolSpec {
  /** Checks the arguments, and gives either the call to run or a message that lets the caller mend them. */
  prepare(args: unknown): { run: RunTool } | { problem: string };
  /** Its results come from data that was redacted at ingest, so the dispatcher need not do it again. */
  redacted?: boolean;
  /** Replaces the dispatcher's default time-out. */
  timeoutMs?: number;
}

/** One source's commonest fields and hosts. */
export interface SourceOutline {
  name: string;
  /** A mapping knows its kind of record, so its name says what it holds. */
  isKnown: boolean;
  /** A whole part of it cannot be searched now. */
  partial?: boolean;
  fields: string[];
  hosts: string[];
}

export interface ToolsetState {
  /** `empty` has no data to offer. `down` could not be reached, and is a blind spot. */
  status: "ready" | "empty" | "down";
  /** A sentence or two: what data there is and for what time, or why there is none and how to mend it. */
  summary: string;
  /** For `doctor`: what to do about a source that is down, when that is known. */
  fix?: string;
  /** Parts of the data that could not be read. The team is told. */
  gaps: string[];
  /** The names of logs that are still being loaded. A verdict that needs all the logs waits for them. */
  loading?: string[];
  /** Only of logs. */
  sources?: SourceOutline[];
  /** Only of logs as they were: the moment that stands for the present. */
  now?: number;
  tools: Tool[];
}

export interface Toolset {
  name: string;
  /** `logs` toolsets offer the tools of `log-queries.ts`, and `intel` ones those of `intel-queries.ts`. */
  kind: "logs" | "intel" | "git" | "mcp";
  /** Called before every round. It is cheap when nothing changed, and reports trouble instead of throwing. */
  open(): Promise<ToolsetState>;
  /**
   * Only on a live log source. Throws `InputError` if a setting names what its server does not have. A server
   * that does not say so within `waitMs`, for whatever reason, is left for `open` to report.
   */
  verify?(waitMs: number): Promise<void>;
  /** The same data with nothing later than this moment. A toolset that cannot promise that lacks it. */
  asOf?: (moment: number) => Toolset;
  close(): Promise<void>;
}

interface ToolDefinition<Input> extends Pick<Tool, "name" | "description" | "redacted" | "timeoutMs"> {
  input: z.ZodType<Input>;
  run: (input: Input, signal: AbortSignal, meter?: ScanMeter) => Promise<ToolResult>;
}

const parametersOf = remembering((input: z.ZodType) => z.toJSONSchema(input, { io: "input" }));

export function defineTool<Input>({ input, run, ...rest }: ToolDefinition<Input>): Tool {
  const { $schema: _dialect, ...parameters } = parametersOf(input);
  return {
    ...rest,
    parameters,
    prepare(args) {
      const parsed = input.safeParse(withoutNulls(args));
      if (!parsed.success) return { problem: z.prettifyError(parsed.error) };
      return { run: (signal, meter) => run(parsed.data, signal, meter) };
    },
  };
}

/** Models write `null` for an optional argument that they mean to leave out. */
function withoutNulls(args: unknown): unknown {
  if (typeof args !== "object" || args === null || Array.isArray(args)) return args;
  return Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
}

/** The caller asked for something that cannot be answered, such as an unknown field, and can mend the call. */
export function queryError(message: string): ToolResult {
  return { ...toolError(message), badQuery: true };
}

/** The source could not answer. */
export function toolError(message: string): ToolResult {
  return { status: "error", rows: [], notes: [message], truncated: false };
}

export function toolRows(rows: ResultRow[], notes: string[] = [], truncated = false): ToolResult {
  return { status: rows.length > 0 ? "ok" : "empty", rows, notes, truncated };
}
