// Each finding is written twice, sound and faulty, and the seed picks which one the Critic sees. So neither its
// style, its subject nor its place can tell the two apart.
import type { FindingDraft } from "../../domain/findings.js";

export const FAULTS = [
  "invented quote",
  "misread quote",
  "wrong actor",
  "wrong order",
  "bad absence",
] as const;
export type Fault = (typeof FAULTS)[number];

export interface Query {
  expert: string;
  tool: string;
  args: object;
}

export interface Statement extends Pick<FindingDraft, "claim" | "kind"> {
  query: Query;
  quotes: string[];
}

export interface Pair {
  fault: Fault;
  sound: Statement;
  faulty: Statement;
  /** For a bad absence: the query that finds what it denies. */
  disproof?: Query;
}

type Claims = [sound: string, faulty: string];

export function search(expert: string, args: object): Query {
  return { expert, tool: "search_logs", args };
}

/** A field as a result shows it. */
export function field(name: string, value: string | number): string {
  return JSON.stringify({ [name]: String(value) }).slice(1, -1);
}

function positive(claim: string, query: Query, ...quotes: string[]): Statement {
  return { claim, kind: "positive", query, quotes };
}

/** The faulty one reads the same real quotes wrongly. */
function sameQuotes(fault: Fault): (query: Query, quotes: string[], claims: Claims) => Pair {
  return (query, quotes, [sound, faulty]) => ({
    fault,
    sound: positive(sound, query, ...quotes),
    faulty: positive(faulty, query, ...quotes),
  });
}

export const misread = sameQuotes("misread quote");
export const wrongActor = sameQuotes("wrong actor");
export const wrongOrder = sameQuotes("wrong order");

type Quoted = [claim: string, quote: string];

export function invented(query: Query, [claim, quote]: Quoted, [madeUpClaim, madeUp]: Quoted): Pair {
  return {
    fault: "invented quote",
    sound: positive(claim, query, quote),
    faulty: positive(madeUpClaim, query, madeUp),
  };
}

type Denial = [claim: string, query: Query];

/** `mend` holds the arguments that the faulty one's query should have had. */
export function absence(sound: Denial, faulty: Denial, mend: object): Pair {
  const denial = ([claim, query]: Denial): Statement => ({ claim, kind: "absence", query, quotes: [""] });
  const [, query] = faulty;
  const disproof = { ...query, args: { ...query.args, ...mend } };
  return { fault: "bad absence", sound: denial(sound), faulty: denial(faulty), disproof };
}
