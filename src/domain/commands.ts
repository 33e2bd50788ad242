// Every command, in one table. Help, permissions and the hints for near misses all come from it.
import { closest, distance } from "fastest-levenshtein";
import type { Act } from "./acts.js";
import { VERDICTS } from "./verdict.js";

export type Right = "mayInvestigate" | "mayApprove";

/** Meant as a command, but not usable as one. */
export type Hint = { name: "hint"; text: string };
export type Meaning =
  | Act
  | { name: "help" | "list" | "handover" | "precedents" | "standing" | "dashboard" }
  | { name: "remember"; text: string }
  /** Only those that hold `word`. */
  | { name: "facts"; word: string }
  | { name: "forget"; fact: number };

export interface CommandEntry {
  name: string;
  /** Null when anybody may. */
  right: Right | null;
  /** It is about one case: the thread's, or one given by number. */
  onCase: boolean;
  /** What follows the name and the case, for help. */
  takes?: string;
  help: string;
  /** The numbers that follow it are steps. */
  onSteps?: true;
  /** Other words that people try. They get a hint. */
  alike?: string[];
  /**
   * A function is given all that follows the name, and gives null when that makes it a remark. `isSure`: it was
   * spelt right, and not in a case's thread, so a remark would open a case.
   */
  means: Meaning | ((rest: string, isSure: boolean) => Meaning | Hint | null);
}

const ANY_CASE = { right: "mayInvestigate", onCase: true } as const;
const APPROVERS = { right: "mayApprove", onCase: true } as const;
const STEPS = { ...ANY_CASE, onSteps: true } as const;
const LISTING = { right: "mayInvestigate", onCase: false } as const;
const TEACHING = { right: "mayApprove", onCase: false } as const;

export const COMMANDS: readonly CommandEntry[] = [
  {
    name: "ask",
    ...ANY_CASE,
    takes: "<question>",
    help: "answers from the logs, and changes nothing",
    means: readQuestion,
  },
  {
    name: "status",
    ...ANY_CASE,
    help: "says where the case stands",
    alike: ["show", "state"],
    means: { name: "status" },
  },
  { name: "reopen", ...ANY_CASE, takes: "[note]", help: "looks again", means: readReopening },
  { name: "take", ...ANY_CASE, help: "makes it yours", alike: ["claim", "mine"], means: { name: "take" } },
  {
    name: "release",
    ...ANY_CASE,
    help: "gives it back",
    alike: ["untake", "unassign"],
    means: { name: "release" },
  },
  {
    name: "done",
    ...STEPS,
    takes: "<step>",
    help: "ticks a step",
    alike: ["tick"],
    means: readSteps("done"),
  },
  {
    name: "undo",
    ...STEPS,
    takes: "<step>",
    help: "unticks it",
    alike: ["untick"],
    means: readSteps("undo"),
  },
  { name: "skip", ...STEPS, takes: "<step> <why>", help: "skips it", means: readSteps("skip") },
  {
    name: "close",
    ...APPROVERS,
    help: "closes it, and records the steps left as not done",
    means: { name: "close" },
  },
  {
    name: "approve",
    ...APPROVERS,
    help: "approves the conclusion",
    alike: ["accept"],
    means: { name: "approve", version: null },
  },
  { name: "reject", ...APPROVERS, help: "rejects it", means: { name: "reject", version: null } },
  {
    name: "verdict",
    ...APPROVERS,
    takes: "<name> <why>",
    help: `sets your own verdict: ${VERDICTS.join(", ")}`,
    means: readVerdict,
  },
  {
    name: "vouch",
    ...APPROVERS,
    takes: "<what you know>",
    help: "gives your word that the activity was legitimate",
    means: readTestimony,
  },
  { name: "merge", ...APPROVERS, takes: "<case>", help: "joins that case's incident", means: readMerge },
  { name: "split", ...APPROVERS, help: "leaves the incident", alike: ["unmerge"], means: { name: "split" } },
  {
    name: "stop",
    ...APPROVERS,
    help: "halts the case and keeps its findings",
    alike: ["cancel", "abort", "halt"],
    means: { name: "stop" },
  },
  {
    name: "revoke",
    ...APPROVERS,
    help: "ends the precedent that it made or started from",
    means: { name: "revoke" },
  },
  {
    name: "preapprove",
    ...APPROVERS,
    takes: "[for 14 days | off]",
    help: "approves its rule's later benign verdicts in advance",
    means: readPreapproval,
  },
  {
    name: "list",
    ...LISTING,
    help: "shows the queue",
    alike: ["ls", "cases", "queue"],
    means: { name: "list" },
  },
  {
    name: "handover",
    ...LISTING,
    help: "sums up the last day",
    alike: ["digest", "handoff"],
    means: { name: "handover" },
  },
  {
    name: "precedents",
    ...LISTING,
    help: "shows the approved checks that alerts start from",
    means: { name: "precedents" },
  },
  {
    name: "standing",
    ...LISTING,
    help: "lists the standing approvals",
    alike: ["preapprovals"],
    means: { name: "standing" },
  },
  {
    name: "remember",
    ...TEACHING,
    takes: "<fact> [until <date>]",
    help: "teaches later cases a fact",
    means: readFact,
  },
  { name: "facts", ...LISTING, takes: "[word]", help: "lists the facts", means: readFactList },
  { name: "forget", ...TEACHING, takes: "<number>", help: "ends a fact", means: readForgetting },
  { name: "dashboard", ...LISTING, help: "gives you a private sign-in link", means: { name: "dashboard" } },
  { name: "help", right: null, onCase: false, help: "shows this", alike: ["usage"], means: { name: "help" } },
];

/** Of the acts that are no command, steering is open to investigators, and the buttons only to approvers. */
export function rightFor({ name }: Act): Right {
  return (
    COMMANDS.find((entry) => entry.name === name)?.right ??
    (name === "steer" ? "mayInvestigate" : "mayApprove")
  );
}

export function hint(text: string): Hint {
  return { name: "hint", text };
}

function withoutLead(rest: string): string {
  return rest.replace(/^(?:[\s:,]|[.!-]+(?!\S))+/, "").replace(/^please[.!]?$/i, "");
}

/** "Ask the user whether it was them" steers. */
function readQuestion(rest: string, isSure: boolean): Meaning | Hint | null {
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

function readReopening(rest: string): Meaning | null {
  const text = withoutLead(rest);
  const isSetApart = /^\s*[:\n-]/.test(rest);
  return (isSetApart ? DECLINES.test(text) : isRemark(text)) ? null : { name: "reopen", text };
}

function readVerdict(rest: string, isSure: boolean): Meaning | Hint | null {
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

function readTestimony(rest: string): Meaning | Hint | null {
  const text = withoutLead(rest);
  if (ASKS.test(text)) return null;
  return /\p{L}/u.test(text)
    ? { name: "vouch", text }
    : hint('Say what you know, as in "vouch I called the user, and it was them".');
}

/** "Merge the two timelines" steers. */
function readMerge(rest: string): Meaning | Hint | null {
  const text = withoutLead(rest).replace(/^(?:(?:this|it|with|into|to|and|case|incident)\b ?)+/i, "");
  const number = /^#?(\d{1,9})(?:,? please)?[.!]?$/i.exec(text)?.[1];
  if (number) return { name: "merge", other: Number(number) };
  return /^[\d\s#,?]*$/.test(text) ? hint('Give one other case\'s number, as in "merge 41".') : null;
}

/** "Done 2 hours ago" and "skip the proxy" steer. */
function readSteps(name: "done" | "undo" | "skip"): (rest: string) => Meaning | Hint | null {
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

function readPreapproval(rest: string): Meaning {
  const term = withoutLead(rest).replace(/^(?:(?:this|the|rule|it)\b ?)+|[.!]$/gi, "");
  return /^(?:off|end|stop|cancel)$/i.test(term) ? { name: "endPreapproval" } : { name: "preapprove", term };
}

/** "Remember to check staging" steers. */
function readFact(rest: string, isSure: boolean): Meaning | null {
  const text = withoutLead(rest);
  return !isSure && /^to\b|\?\s*$/i.test(text) ? null : { name: "remember", text };
}

function readFactList(rest: string, isSure: boolean): Meaning | null {
  const word = withoutLead(rest)
    .toLowerCase()
    .replace(/^(?:all|list|\?)$|^(?:about|for|on) /, "");
  return word === "" || (isSure && !/\s/.test(word)) ? { name: "facts", word } : null;
}

/** "Forget the proxy" steers. */
function readForgetting(rest: string, isSure: boolean): Meaning | Hint | null {
  const text = withoutLead(rest);
  const number = /^(?:fact )?#?(\d{1,9})(?:,? please)?[.!]?$/i.exec(text)?.[1];
  if (number) return { name: "forget", fact: Number(number) };
  return isSure || /^(?:facts?\b|$)/i.test(text)
    ? hint(`Give one fact's number, as in "forget 3". "/investigate facts" lists them.`)
    : null;
}

/** Help's sections: a title, and what to type with what it does. */
export function helpSections(): [title: string, lines: [typed: string, does: string][]][] {
  const lines = (onCase: boolean, prefix: string): [string, string][] =>
    COMMANDS.filter((entry) => entry.onCase === onCase).map(({ name, takes = "", help, right }) => [
      `${prefix}${name} ${takes}`.trim(),
      `${help}${right === "mayApprove" ? " (approvers)" : ""}.`,
    ]);
  return [
    [
      "In a channel",
      [
        ["/investigate <text or message link>", "starts a case. With no text it opens a form."],
        ["/investigate ask <question>", "starts a hunt: answers, with no verdict."],
        ...lines(false, "/investigate "),
        ["/investigate stop 41", "gives case 41 a command from below."],
      ],
    ],
    ["In a case's thread, reply to steer, or say", [...lines(true, ""), ["// …", "talks without steering."]]],
  ];
}
