// What the words after a command's name mean. Each reader gives null when they make it a remark.
import { closest, distance } from "fastest-levenshtein";
import type { Act } from "./acts.js";
import { VERDICTS } from "./verdict.js";

/** Meant as a command, but not usable as one. */
export type Hint = { name: "hint"; text: string };
export type Meaning =
  | Act
  | { name: "help" | "list" | "handover" | "precedents" | "standing" | "dashboard" }
  | { name: "remember"; text: string }
  /** Only those that hold `word`. */
  | { name: "facts"; word: string }
  | { name: "forget"; fact: number };

export function hint(text: string): Hint {
  return { name: "hint", text };
}

function withoutLead(rest: string): string {
  return rest.replace(/^(?:[\s:,]|[.!-]+(?!\S))+/, "").replace(/^please[.!]?$/i, "");
}

/** "Ask the user whether it was them" steers. */
export function readQuestion(rest: string, isSure: boolean): Meaning | Hint | null {
  const text = withoutLead(rest);
  if (!isSure && /^the (?:user|employee|owner)\b/i.test(text)) return null;
  return /[\p{L}\p{N}]/u.test(text)
    ? { name: "ask", text }
    : hint('Put your question after it, as in "ask which hosts did 203.0.113.9 touch?"');
}

/** After a command's name, these make it the subject of a sentence: "Reopen is not needed". */
const CARRIES_ON = new RegExp(
  "^(?:(?:is|was|ca|could|does|did|has|would|wo|should)(?:nt?)?|cannot|seems|looks|feels|sounds|makes|" +
    "might|may|will|but|wrong|nope|really|only if|unless|later)\\b",
  "i",
);
const DECLINES = /^(?:(?:no|not) (?:need|necessary|required|yet|now|thanks)|unnecessary|no\W*$)/i;
/** A question mark within a link or a quotation asks nothing. */
const ASKS = /\?[!)]*(?!\S)/;

/** "Verdict benign is wrong" steers, where "verdict benign was our test" may be either. */
const DOUBTS = /^(?:\S+ ){0,2}(?:wrong|incorrect|mistaken?|premature|nope|no sense|right|unless|only if)\b/i;

function isRemark(text: string): boolean {
  return ASKS.test(text) || CARRIES_ON.test(text) || DECLINES.test(text);
}

export function readReopening(rest: string): Meaning | null {
  const text = withoutLead(rest);
  const isSetApart = /^\s*[:\n-]/.test(rest);
  return (isSetApart ? DECLINES.test(text) : isRemark(text)) ? null : { name: "reopen", text };
}

export function readVerdict(rest: string, isSure: boolean): Meaning | Hint | null {
  const words = withoutLead(rest);
  const [, name = "", gap = "", text = ""] = /^(\p{L}*)([\s:,.-]*)(.*)$/su.exec(words) ?? [];
  const verdict = VERDICTS.find((candidate) => candidate === name.toLowerCase());
  if (isRemark(words) || (!gap.includes(":") && isRemark(text)))
    return verdict && (isSure || !(ASKS.test(words) || DOUBTS.test(text)))
      ? hint(`Nothing was done. To set the verdict, put a colon after ${verdict}, and then say why.`)
      : null;
  if (verdict && text !== "") return { name: "verdict", verdict, text };

  const nearest = closest(name.toLowerCase(), VERDICTS);
  const guess = !verdict && distance(name.toLowerCase(), nearest) <= 2 ? ` Did you mean ${nearest}?` : "";
  return hint(`To set the verdict, say "verdict <name> <why>", with one of: ${VERDICTS.join(", ")}.${guess}`);
}

export function readTestimony(rest: string): Meaning | Hint | null {
  const text = withoutLead(rest);
  if (ASKS.test(text)) return null;
  return /\p{L}/u.test(text)
    ? { name: "vouch", text }
    : hint('Say what you know, as in "vouch I called the user, and it was them".');
}

/** "Merge the two timelines" steers. */
export function readMerge(rest: string): Meaning | Hint | null {
  const text = withoutLead(rest).replace(/^(?:(?:this|it|with|into|to|and|case|incident)\b ?)+/i, "");
  const number = /^#?(\d{1,9})(?:,? please)?[.!]?$/i.exec(text)?.[1];
  if (number) return { name: "merge", other: Number(number) };
  return /^[\d\s#,?]*$|^#?\d+ ?(?:[,:–-]| (?:same|as|because|since)\b)/i.test(text)
    ? hint('Give one other case\'s number and no more, as in "merge 41".')
    : null;
}

/** "Done 2 hours ago" and "skip the proxy" steer. */
export function readSteps(name: "done" | "undo" | "skip"): (rest: string) => Meaning | Hint | null {
  // A reason may itself open with a number.
  const between = name === "skip" ? ",? and |, ?" : ",? and |, ?| ";
  const form = new RegExp(
    String.raw`^(?:steps? )?(#?\d{1,9}(?:(?:${between})#?\d{1,9})*)((?:[\s:,]|[.!]+(?!\S)).*)?$`,
    "is",
  );
  return (rest) => {
    const said = withoutLead(rest).replace(/^with /i, "");
    const [, numbers, after = ""] = form.exec(said) ?? [];
    const example = name === "skip" ? "skip 2 the host is gone" : `${name} 1, 3`;
    const help = hint(
      `Nothing was done. Give step numbers${name === "skip" ? " and why" : ""}: "${example}".`,
    );
    if (!numbers) return /^(?:all|steps?)?[\d\s#,.!–-]*$/i.test(said) ? help : null;
    const text = withoutLead(after);
    if (ASKS.test(text) || (name !== "skip" && text !== "" && !/^\s*[:,.-]/.test(after))) return null;
    if (name === "skip" && text === "") return help;
    return { name, steps: numbers.match(/\d+/g)?.map(Number) ?? [], text };
  };
}

export function readPreapproval(rest: string): Meaning {
  const term = withoutLead(rest).replace(/^(?:(?:this|the|rule|it)\b ?)+|[.!]$/gi, "");
  return /^(?:off|end|stop|cancel)$/i.test(term) ? { name: "endPreapproval" } : { name: "preapprove", term };
}

/** "Remember to check staging" steers. */
export function readFact(rest: string, isSure: boolean): Meaning | null {
  const text = withoutLead(rest);
  return !isSure && /^to\b|\?\s*$/i.test(text) ? null : { name: "remember", text };
}

export function readFactList(rest: string, isSure: boolean): Meaning | null {
  const word = withoutLead(rest)
    .toLowerCase()
    .replace(/^(?:all|list|\?)$|^(?:about|for|on) /, "");
  return word === "" || (isSure && !/\s/.test(word)) ? { name: "facts", word } : null;
}

/** "Forget the proxy" steers. */
export function readForgetting(rest: string, isSure: boolean): Meaning | Hint | null {
  const text = withoutLead(rest);
  const number = /^(?:fact )?#?(\d{1,9})(?:,? please)?[.!]?$/i.exec(text)?.[1];
  if (number) return { name: "forget", fact: Number(number) };
  return isSure || /^(?:facts?\b|$)/i.test(text)
    ? hint(`Give one fact's number, as in "forget 3". "/investigate facts" lists them.`)
    : null;
}
