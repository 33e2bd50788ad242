// Has one model do each task that the settings give it, through the roles' own code. Nothing is stored or queried.
import pLimit from "p-limit";
import type { Phase } from "../../domain/journal.js";
import type { Model } from "../../domain/model.js";
import type { CaseRecord } from "../../domain/store.js";
import type { RosterEntry, Task, Team, ToolAccess } from "../../domain/team.js";
import { criticGrants } from "../../evidence/case-tools.js";
import type { Grant } from "../../evidence/dispatcher.js";
import { expertGrants } from "../../investigation/roster.js";
import type { Trial } from "../../models/check.js";
import { modelTeam } from "../../roles/model-team.js";
import type { RoleName } from "../../roles/model/plan.js";
import type { ModelChoices } from "../config/models.js";
import { SAMPLE_DRAFT, sampleCase, sampleResult } from "./sample-case.js";

/** How many full pages of results a tool loop gathers. */
const PAGES = 4;
const TASKS_AT_ONCE = 3;
const QUESTION =
  "This is a test of your tools. Call any one of them once, and then report at most one finding.";
const NO_CHALLENGE = { objections: [], directives: [] };
const BUDGET = { rounds: 3, tokens: 1_000_000, usd: 3, minutes: 600, exhausted: null };

type Job = [role: RoleName, phases: Phase[], run: (team: Team, task: Task) => Promise<unknown>];

const IN_ROUNDS: Phase[] = ["discovery", "trace"];

/** Each role's longest prompt comes first. */
function jobsFor(roster: RosterEntry[]): Job[] {
  const answers = roster.flatMap((expert): Job[] => {
    const tools = toolsOf(expertGrants(RECORD, expert));
    const asked = { expert, question: QUESTION, issues: [], tools };
    return [
      ["expert", IN_ROUNDS, (team, task) => team.expert.answer({ ...task, ...asked })],
      ["expert", ["conclude"], (team, task) => team.lookUp({ ...task, ...asked })],
    ];
  });
  const tools = toolsOf(criticGrants(RECORD, roster));
  return [
    ...answers,
    ["director", ["conclude"], ({ director }, task) => director.finalise(task, SAMPLE_DRAFT, NO_CHALLENGE)],
    ["director", ["conclude"], ({ director }, task) => director.draft(task)],
    ["director", ["conclude"], ({ director }, task) => director.followUp(task)],
    [
      "director",
      ["conclude"],
      ({ director }, task) => director.planAnswer({ ...task, question: "Who ran it?" }),
    ],
    ["director", IN_ROUNDS, ({ director }, task) => director.ask(task)],
    ["director", IN_ROUNDS, ({ director }, task) => director.decide(task)],
    [
      "critic",
      IN_ROUNDS,
      ({ critic }, task) => critic.review({ ...task, findings: task.view.file.findings, tools }),
    ],
    ["critic", IN_ROUNDS, ({ critic }, task) => critic.timeline(task)],
    ["critic", ["conclude"], ({ critic }, task) => critic.challenge(task, SAMPLE_DRAFT)],
  ];
}

export function trialOf(name: string, choices: ModelChoices, roster: RosterEntry[]): Trial {
  const jobs = jobsFor(roster)
    .flatMap(([role, phases, run]) =>
      phases.map((phase) => ({ role, phase, run, choice: choices[role][phase] })),
    )
    .filter(({ choice }) => [choice.model.name, choice.fallback?.name].includes(name));

  async function work(model: Model): Promise<void> {
    const inTurn = pLimit(1);
    const tasks = jobs.map(({ role, phase, run, choice }, index) => {
      const maxToolCalls = Math.min(PAGES, choice.maxToolCalls);
      const team = modelTeam(
        () => ({ ...choice, model: eager(model), fallback: null, maxToolCalls }),
        RECORD,
      );
      // One long prompt for each role shows what they all would.
      const size = jobs.findIndex((job) => job.role === role) === index ? "full" : "small";
      return inTurn(async () => {
        await run(team, taskOf(phase, size, roster));
        // One call is enough to find a model that cannot be used at all.
        inTurn.concurrency = TASKS_AT_ONCE;
      });
    });
    await Promise.allSettled(tasks);
    await Promise.all(tasks);
  }

  return {
    work,
    needsToolCall: jobs.some(({ role }) => role === "expert"),
    hasFallback: jobs.every(({ choice }) => choice.fallback && choice.fallback.name !== name),
  };
}

function taskOf(phase: Phase, size: "full" | "small", roster: RosterEntry[]): Task {
  const file = { ...sampleCase(size), phase };
  const guidance = { organisation: null, runbooks: [] };
  const view = { file, roster, blindSpots: [], guidance, precedents: [], budget: BUDGET };
  return { step: "trial", phase, view, signal: new AbortController().signal };
}

/** Repeats the model's tool call, so that one turn gathers as much as a whole loop. */
function eager(model: Model): Model {
  return {
    ...model,
    async complete(request, signal) {
      const reply = await model.complete(request, signal);
      if (reply.outcome !== "ok") return reply;
      return { ...reply, toolCalls: Array.from({ length: PAGES }, () => reply.toolCalls).flat() };
    },
  };
}

function toolsOf(grants: Grant[]): ToolAccess {
  let made = 0;
  return {
    offered: grants.map(({ tool }) => tool),
    call: async (_step, tool) => sampleResult(`E${++made}`, tool),
  };
}

const unused = (): Promise<never> => Promise.reject(new Error("A trial has no stored case."));

const RECORD: CaseRecord = {
  caseId: 1,
  stalls: 0,
  file: sampleCase("small"),
  steps: new Set(),
  evidence: async (ids) => ids.map((id) => sampleResult(id, "search_logs")),
  modelCall: (_step, run) => run(),
  toolCall: unused,
  charge: unused,
  commit: unused,
  precedents: unused,
  standingApproval: () => Promise.resolve(undefined),
  facts: unused,
  siblings: unused,
  spentSince: unused,
};
