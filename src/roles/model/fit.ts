// Fits a request to the context of the model that is about to get it. Prompts are built without regard to that,
// since a fallback model may have less room than the first.
import { OTHERS_REPLAY } from "../../domain/model.js";
import type { Model, ModelMessage, ModelReply, ModelRequest } from "../../domain/model.js";
import { clip, count } from "../../domain/text.js";
import { shareOf, cutToFit } from "../prompt/bounds.js";
import { fence, partsOf, tagOf } from "../prompt/layout.js";
import { fitTools, toolTokens } from "./fit-tools.js";
import { estimateTokens } from "./tokens.js";

/** Parts of the context. A reply gets its least even if the prompt must be cut, and up to its most if there is room. */
const LEAST_FOR_REPLY = 1 / 4;
const MOST_FOR_REPLY = 1 / 2;
const MOST_FOR_TOOLS = 1 / 4;
/** What is tried when the server counts more tokens than were estimated. */
const SECOND_TRY = 3 / 4;

/** For what a chat template adds: its own preamble, and the marks around each message, call and result. */
const TEMPLATE_TOKENS = 150;
const MARK_TOKENS = 20;
/** In a tool loop the model has not yet read the latest results. */
const UNREAD_SHARE = 4;
/** A result's first line repeats this much of its call's arguments. */
const LONGEST_ARGUMENTS = 600;

interface Fitted {
  request: ModelRequest;
  /** The tags of the fences whose text was cut. */
  cut: string[];
}

/** Calls the model with what it has room for. With no context size, that is the request as it is. */
export async function completeWithin(
  model: Model,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply> {
  const { contextTokens } = model;
  if (contextTokens === null) return model.complete(request, signal);

  for (const tokens of [contextTokens, Math.floor(contextTokens * SECOND_TRY)]) {
    const fitted = fit(request, tokens);
    if (!fitted) break;
    const reply = await model.complete(fitted.request, signal);
    if (reply.outcome === "ok") return { ...reply, cut: fitted.cut };
    const wasTooLong = reply.outcome === "cut_off" && reply.usage.inputTokens === 0;
    if (!wasTooLong) return reply;
  }
  return {
    outcome: "cut_off",
    detail: `The request is too long for the model's context, which is set to ${count(contextTokens, "token")}.`,
    usage: { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 },
  };
}

/** Cuts only data: the instructions and the question stay whole. Null when they alone leave no room. */
export function fit(request: ModelRequest, contextTokens: number): Fitted | null {
  const room = contextTokens - Math.min(request.maxOutputTokens, Math.floor(contextTokens * LEAST_FOR_REPLY));
  const fitted =
    tokensOf(request) <= room
      ? { request, cut: [] }
      : cutTo(withTools(request, contextTokens * MOST_FOR_TOOLS), room);
  if (!fitted) return null;
  const spare = Math.min(
    contextTokens - tokensOf(fitted.request),
    Math.floor(contextTokens * MOST_FOR_REPLY),
  );
  return {
    ...fitted,
    request: { ...fitted.request, maxOutputTokens: Math.min(request.maxOutputTokens, spare) },
  };
}

function withTools(request: ModelRequest, tokens: number): ModelRequest {
  const tools = fitTools(request.tools, tokens);
  const missing = request.tools
    .map(({ name }) => name)
    .filter((name) => !tools.some((tool) => tool.name === name));
  if (missing.length === 0) return { ...request, tools };
  const notice = `There was no room to describe ${count(missing.length, "more tool")}: ${clip(missing.join(", "), 400)}`;
  return { ...request, tools, system: `${request.system}\n\n${notice}` };
}

/** Each part gets the same number of characters for each of its shares. This finds the largest number that fits. */
function cutTo(request: ModelRequest, room: number): Fitted | null {
  let best: Fitted | null = null;
  // No text has eight characters to a token, so no part can be longer than that allows.
  for (let low = 0, high = room * 8; low <= high;) {
    const size = Math.floor((low + high) / 2);
    const attempt = cutBy(request, size);
    if (tokensOf(attempt.request) > room) high = size - 1;
    else [best, low] = [attempt, size + 1];
  }
  return best;
}

function cutBy(request: ModelRequest, size: number): Fitted {
  const cut: string[] = [];
  const cutText = (whole: string, each: number): string =>
    partsOf(whole)
      .map(({ kind, text, fenced }) => {
        if (kind === null) return text;
        const short = cutToFit(kind, text, each * shareOf(kind));
        if (fenced && short !== text) cut.push(tagOf(kind, text));
        return fenced ? fence(kind, short) : short;
      })
      .join("");

  const messages = request.messages.map((message, index): ModelMessage => {
    switch (message.role) {
      case "user":
        return { role: "user", text: cutText(message.text, size) };
      case "tool": {
        const each = index === request.messages.length - 1 ? size * UNREAD_SHARE : size;
        return {
          ...message,
          results: message.results.map((result) => ({ ...result, text: cutText(result.text, each) })),
        };
      }
      case "assistant": {
        const toolCalls = message.toolCalls.map((call) =>
          call.arguments.length > Math.max(size, LONGEST_ARGUMENTS) ? { ...call, arguments: "{}" } : call,
        );
        // Reasoning is bound to the text before it, so vendors refuse it once that has changed.
        return {
          ...message,
          text: cutToFit("said", message.text, size * shareOf("said")),
          toolCalls,
          replay: message.replay === OTHERS_REPLAY ? OTHERS_REPLAY : null,
        };
      }
    }
  });
  return { request: { ...request, messages }, cut };
}

function tokensOf({ system, messages, tools, output }: ModelRequest): number {
  const texts = [system, ...(output ? [JSON.stringify(output.schema)] : []), ...messages.flatMap(textsOf)];
  return texts.reduce(
    (sum, text) => sum + estimateTokens(text) + MARK_TOKENS,
    TEMPLATE_TOKENS + toolTokens(tools),
  );
}

function textsOf(message: ModelMessage): string[] {
  if (message.role === "user") return [message.text];
  if (message.role === "tool") return message.results.map(({ text }) => text);
  const { text, toolCalls, replay } = message;
  return replay === null || replay === OTHERS_REPLAY
    ? [text, ...toolCalls.map((call) => `${call.name} ${call.arguments}`)]
    : [replay];
}
