// Every command, in one table. Help, permissions and the hints for near misses all come from it.
import type { Act } from "./acts.js";
import {
  readFact,
  readFactList,
  readForgetting,
  readMerge,
  readPreapproval,
  readQuestion,
  readReopening,
  readSteps,
  readTestimony,
  readVerdict,
  type Hint,
  type Meaning,
} from "./command-words.js";
import { VERDICTS } from "./verdict.js";

export type Right = "mayInvestigate" | "mayApprove";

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
