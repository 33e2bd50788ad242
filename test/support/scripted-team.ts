// Models that follow a script, behind the real SDKs. Left alone, they solve the incident in incident.ts.
import { onTestFinished } from "vitest";
import { CRON_JOB, TAR } from "./incident.js";
import {
  startModelServer,
  type ModelHandler,
  type Protocol,
  type ServerAnswer,
  type ServerRequest,
} from "./model-server.js";

export type TaskName = keyof typeof DEFAULTS;

export interface Call {
  task: TaskName;
  /** Counts this task's calls, from 1. For an Expert, that Expert's. */
  nth: number;
  /** The system prompt and all messages. */
  prompt: string;
  expert: string | undefined;
  /** In a tool loop: no tool has been called yet. */
  isFirstTurn: boolean;
  request: ServerRequest;
}

class Raw {
  constructor(readonly answer: ServerAnswer) {}
}

/** Sent as it is, instead of as JSON text: a refusal, an HTTP status, a hang. */
export const raw = (answer: ServerAnswer) => new Raw(answer);

/** Makes these calls in the first turn of a tool loop, and then stops. */
export const callsTools =
  (...calls: [name: string, args: unknown][]) =>
  ({ isFirstTurn }: Call) =>
    raw(
      isFirstTurn
        ? { toolCalls: calls.map(([name, args]) => ({ name, arguments: args })) }
        : { text: "Done." },
    );

/** The id under which the prompt shows a call of this tool. */
export function evidenceId({ prompt }: Call, tool: string) {
  const id = [...prompt.matchAll(new RegExp(`\\b(E\\d+) ${tool} `, "g"))].at(-1)?.[1];
  if (!id) throw new Error(`The prompt shows no call of ${tool}.`);
  return id;
}

export const findingIds = ({ prompt }: Call) => [...new Set(prompt.match(/^F\d+(?= \()/gm))];

export const finding = (claim: string, id: string, ...quotes: string[]) => ({
  claim,
  kind: "positive",
  citations: quotes.map((quote) => ({ evidenceId: id, quote })),
});

export const entry = (text: string) => ({
  type: "decision",
  priority: "medium",
  text,
  followUps: [],
  citations: [],
});

export const soundFindings = (call: Call) => [
  finding("tar archived the database on db-1.", evidenceId(call, "process_tree"), TAR),
  finding("The nightly backup job started tar.", evidenceId(call, "process_tree"), CRON_JOB),
];

export const conclusion = (call: Call, changes: object = {}) => ({
  verdict: "benign",
  headline: "the nightly backup",
  summary: "Cron ran the nightly backup.",
  facts: [{ text: "The backup job ran tar.", findingIds: findingIds(call) }],
  explainedBy: findingIds(call),
  otherConcerns: [],
  notSeen: [],
  nextSteps: ["Exclude the backup job from the rule."],
  ...changes,
});

const outcomes = ({ prompt }: Call, text: string) =>
  [...prompt.matchAll(/^- R(\d+)/gm)].map(([, reply]) => ({ reply: Number(reply), text }));

export const review = (call: Call, changes: object = {}) => ({
  scores: findingIds(call).map((findingId) => ({ findingId, score: 0.9, reason: "The rows say so." })),
  missed: [],
  packets: [],
  summary: "The findings hold.",
  ...changes,
});

export const final = (call: Call, changes: object = {}, ofConclusion: object = {}) => ({
  journal: [],
  answers: ["It ran from cron."],
  anotherRound: false,
  conclusion: conclusion(call, ofConclusion),
  replyOutcomes: outcomes(call, "That was checked, and changes nothing."),
  ...changes,
});

export const decision = (phase: string) => ({ journal: [], leaning: "expected activity", phase });

const DEFAULTS = {
  askAll: (call: Call) => ({
    journal: [entry("Start from the process.")],
    question: "What started tar?",
    replyOutcomes: outcomes(call, "This round checks that."),
  }),
  askEach: (call: Call) => ({
    journal: [],
    questions: [{ expert: "endpoint", question: "Is that job usual?" }],
    replyOutcomes: outcomes(call, "This round checks that."),
  }),
  expertTools: (call: Call) =>
    call.expert === "Endpoint"
      ? callsTools(["process_tree", { process: "4102", host: "db-1", at: "2026-03-04T02:00:05Z" }])(call)
      : callsTools(["search_logs", { terms: ["no-such-thing"] }])(call),
  expert: (call: Call) => {
    if (call.expert === "Endpoint") return { findings: soundFindings(call) };
    return {
      findings: [{ ...finding("Nothing of it here.", evidenceId(call, "search_logs"), ""), kind: "absence" }],
    };
  },
  criticTools: () => raw({ text: "No need." }),
  review: (call: Call) => review(call),
  timeline: (call: Call) => ({
    events: [...call.prompt.matchAll(/^(F\d+) \(.*logged ([^ ,)]+).*?\) (.*)$/gm)].map(
      ([, id, at, text]) => ({
        at,
        text,
        findingIds: [id],
        isAlert: text!.startsWith("tar"),
      }),
    ),
    gaps: [],
    summary: "Cron, then tar.",
    score: 0.9,
  }),
  decide: (call: Call) => decision(call.prompt.includes(" (new): ") ? "trace" : "conclude"),
  draft: (call: Call) => ({ journal: [], conclusion: conclusion(call) }),
  challenge: () => ({
    objections: ["The job could have been tampered with."],
    directives: ["Say what started it."],
  }),
  finalise: (call: Call) => final(call),
  followUp: () => ({ journal: [], action: "ignore", text: "" }),
  planAnswer: () => ({ experts: ["endpoint"], text: "" }),
  lookUp: () => ({ findings: [], contradicts: false }),
};

export type Script = Partial<Record<TaskName, (call: Call) => unknown>>;

/** What the task answers when a test says nothing. */
export const usual = (call: Call): object => DEFAULTS[call.task](call);

const TASK_BY_FIELD: [string, TaskName][] = [
  ["question", "askAll"],
  ["questions", "askEach"],
  ["contradicts", "lookUp"],
  ["findings", "expert"],
  ["packets", "review"],
  ["events", "timeline"],
  ["phase", "decide"],
  ["directives", "challenge"],
  ["anotherRound", "finalise"],
  ["conclusion", "draft"],
  ["action", "followUp"],
  ["showRows", "planAnswer"],
];

/**
 * The script, with each Expert and the Review answering in the turn in which it stops calling tools. Otherwise they
 * write a note there, and answer in a call of their own, which a test can tell apart.
 */
export function inConversation(script: Script = {}): Script {
  const play = (task: TaskName, call: Call) => (script[task] ?? DEFAULTS[task])(call);
  const answering = (loop: TaskName, task: TaskName) => async (call: Call) => {
    const turn = await play(loop, call);
    return turn instanceof Raw && Object.keys(turn.answer).join() === "text"
      ? play(task, { ...call, task })
      : turn;
  };
  return {
    ...script,
    expertTools: answering("expertTools", "expert"),
    criticTools: answering("criticTools", "review"),
  };
}

function taskOf({ tools, schema: enforced, messages }: ServerRequest): TaskName {
  if (tools.length > 0) return tools.includes("get_tool_call") ? "criticTools" : "expertTools";
  const inWords = /with every field:\n(.*)$/.exec(messages[0]!.text)?.[1];
  const schema = enforced ?? (inWords && JSON.parse(inWords));
  if (!schema) return "expertTools";
  return TASK_BY_FIELD.find(([field]) => field in (schema.properties as object))![1];
}

/** An error in the script fails the test, instead of passing for a model's outage. */
export async function startScriptedTeam(
  script: Script = {},
  protocol: Protocol = "chat",
  contextTokens?: number,
) {
  const calls: Call[] = [];
  const errors: unknown[] = [];
  const play: ModelHandler = async (request) => {
    const task = taskOf(request);
    const expert = /You are the (\w+) Expert/.exec(request.system)?.[1];
    const prompt = [request.system, ...request.messages.map(({ text }) => text)].join("\n");
    const nth = calls.filter((earlier) => earlier.task === task && earlier.expert === expert).length + 1;
    const call = { task, nth, prompt, expert, isFirstTurn: request.messages.length === 1, request };
    calls.push(call);
    try {
      const answer = await (script[task] ?? usual)(call);
      return answer instanceof Raw ? answer.answer : { text: JSON.stringify(answer) };
    } catch (error) {
      errors.push(error);
      throw error;
    }
  };
  const server = await startModelServer(protocol, play, contextTokens);
  onTestFinished(async () => {
    await server.close();
    if (errors.length > 0) throw errors[0];
  });

  const env = {
    chat: { CASETHREAD_MODEL: "local/scripted", CASETHREAD_MODEL_URL: server.url },
    anthropic: {
      CASETHREAD_MODEL: "anthropic",
      ANTHROPIC_API_KEY: "test-key",
      ANTHROPIC_BASE_URL: server.url,
    },
    responses: { CASETHREAD_MODEL: "openai", OPENAI_API_KEY: "test-key", OPENAI_BASE_URL: server.url },
  }[protocol];
  return { env, calls, callsOf: (task: TaskName) => calls.filter((call) => call.task === task) };
}

/** Holds a task's first call until the test releases it. */
export function pause(answer: (call: Call) => unknown = usual) {
  let arrive: () => void;
  let release: () => void;
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  const step = async (call: Call) => {
    if (call.nth === 1) {
      arrive();
      await released;
    }
    return answer(call);
  };
  return { step, reached, release: () => release() };
}
