import type { Evidence } from "../../domain/evidence.js";
import { parseJson } from "../../domain/json.js";
import type { ToolCall } from "../../domain/model.js";
import type { ToolAccess } from "../../domain/team.js";
import { count } from "../../domain/text.js";
import { page } from "../../evidence/page.js";
import { exchange, extended, modelFailure, type Invocation, type Prompt } from "./invoke.js";
import { dataSection, fence, promptOf, section } from "../prompt/layout.js";
import { partlyShown } from "./partial.js";
import { answerTo, outputOf, parseAnswer, type Question } from "./structured.js";

type LoopQuestion<Answer> = Omit<Question<Answer>, "prefix"> & {
  /** It usually answers at once, so caching its first turn would cost more than it saves. */
  rarelyCalls?: boolean;
  /** After this many turns with tools, it is asked for its answer with none. */
  turns?: number;
};

interface Research<Answer> {
  evidence: Evidence[];
  /** Null when the conversation ended without a valid answer. */
  answered: { answer: Answer; cut: string[] } | null;
  /** What the model wrote instead. */
  notes: string;
}

/**
 * Lets the model use its tools and answer in one conversation. If that ends without a valid answer, a fresh call
 * asks for it, with the results as text. `partial` has the ids of the results that it was not shown in full.
 */
export async function researchThenAnswer<Answer>(
  invocation: Invocation,
  tools: ToolAccess,
  question: LoopQuestion<Answer>,
): Promise<{ answer: Answer; partial: Set<string>; wasCut: boolean }> {
  const { evidence, answered, notes } = await research(invocation, tools, question);
  const { answer, cut } =
    answered ??
    (await answerTo(invocation, { ...question, prompt: afresh(question.prompt, evidence, notes) }));
  return {
    answer,
    partial: partlyShown(evidence, cut, invocation.record.file.evidence),
    wasCut: cut.length > 0,
  };
}

function afresh(prompt: string, evidence: Evidence[], notes: string): string {
  return promptOf(
    prompt,
    section("Results of your calls", evidence.map(shown).join("\n") || "You made none."),
    dataSection("Your notes", "notes", notes ? [notes] : []),
    "You have no more tool calls. Give your answer.",
  );
}

export function shown(evidence: Evidence): string {
  return fence("result", page(evidence));
}

async function research<Answer>(
  invocation: Invocation,
  tools: ToolAccess,
  { system, prompt, schema, rarelyCalls, turns = Infinity }: LoopQuestion<Answer>,
): Promise<Research<Answer>> {
  const { settings, task } = invocation;
  const specs = tools.offered.map(({ name, description, parameters }) => ({ name, description, parameters }));
  const opening =
    `Use your tools for what you still need: at most ${count(settings.maxToolCalls, "call")}, several at once ` +
    "where you can. If what you have been shown is enough, call none and answer at once.";
  let next: Prompt = {
    system,
    messages: [{ role: "user", text: `${prompt}\n\n${opening}` }],
    tools: specs,
    output: outputOf(invocation, schema),
    rarelyCalls,
  };

  const evidence: Evidence[] = [];
  const left = { tokens: Math.min(settings.maxTokens, task.view.budget.tokens), usd: task.view.budget.usd };
  const deadline = Date.now() + task.view.budget.minutes * 60_000;
  const mayGoOn = (): boolean =>
    evidence.length < settings.maxToolCalls && left.tokens > 0 && left.usd > 0 && Date.now() < deadline;

  for (let turn = 1; turn <= turns && mayGoOn(); turn++) {
    const { sent, reply, costUsd } = await exchange(invocation, `turn-${turn}`, next);
    if (reply.outcome !== "ok") {
      // What was gathered before a garbled turn is still good.
      if (reply.outcome === "malformed" || (reply.outcome === "cut_off" && evidence.length > 0)) break;
      throw modelFailure(invocation, reply.outcome, reply.detail);
    }
    if (reply.toolCalls.length === 0) {
      const parsed = parseAnswer(reply.text, schema);
      const answered = "answer" in parsed ? { answer: parsed.answer, cut: reply.cut ?? [] } : null;
      return { evidence, answered, notes: reply.text.trim() };
    }
    left.tokens -= reply.usage.inputTokens + reply.usage.outputTokens;
    left.usd -= costUsd ?? 0;

    // Calls past the cap are not run, and the loop ends with them, so none is left unanswered in a prompt.
    const calls = reply.toolCalls.slice(0, settings.maxToolCalls - evidence.length);
    const made = await Promise.all(
      calls.map(async (call, index) => ({
        callId: call.id,
        result: await tools.call(`turn-${turn}.${index}`, call.name, argumentsOf(call)),
      })),
    );
    evidence.push(...made.map(({ result }) => result));
    // It goes with the last result, since some chat templates refuse a user's turn after a tool's.
    const reminder = `${count(settings.maxToolCalls - evidence.length, "call")} left. If this is enough, answer now.`;
    const results = made.map(({ callId, result }, index) => ({
      callId,
      text: promptOf(shown(result), index === made.length - 1 ? reminder : ""),
      isError: result.code !== null,
    }));
    const { text, toolCalls, replay } = reply;
    next = extended(sent, { role: "assistant", text, toolCalls, replay }, { role: "tool", results });
  }
  return { evidence, answered: null, notes: "" };
}

/** Broken JSON goes to the dispatcher as text, which stores it and answers with a correctable error. */
export function argumentsOf(call: ToolCall): unknown {
  const json = parseJson(call.arguments.trim() || "{}");
  return json === undefined ? call.arguments : json;
}
