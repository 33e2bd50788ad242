import { z } from "zod";
import {
  type Answer,
  checkOpenAiSchema,
  checkToolTurns,
  identifier,
  type NeutralMessage,
  object,
  toolParameters,
  usageOf,
  wellFormedText,
  type Wire,
} from "./neutral.js";

const call = z.object({
  id: z.string().min(1),
  type: z.literal("function"),
  function: z.strictObject({ name: identifier, arguments: z.string() }),
});
const message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("user"), content: wellFormedText }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: wellFormedText }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string(),
    reasoning_content: z.string().optional(),
    tool_calls: z.array(call).min(1).optional(),
  }),
]);
const tool = z.strictObject({
  type: z.literal("function"),
  function: z.strictObject({ name: identifier, description: z.string(), parameters: toolParameters }),
});
const format = z.strictObject({ name: identifier, schema: object, strict: z.literal(true) });

/**
 * Being strict, it refuses `stream`, `store`, `prompt_cache_key` and the like, which local servers may not
 * know.
 */
const requestBody = z.strictObject({
  model: z.string(),
  messages: z.tuple([z.strictObject({ role: z.literal("system"), content: z.string() })], message),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  tools: z.array(tool).min(1).optional(),
  response_format: z.strictObject({ type: z.literal("json_schema"), json_schema: format }).optional(),
  reasoning_effort: z.enum(["none", "low", "medium", "high"]).optional(),
});

export function chatWire(): Wire {
  let serial = 0;
  return {
    path: "/v1/chat/completions",
    read(raw) {
      const body = requestBody.parse(raw);
      const [system, ...rest] = body.messages;
      const messages = rest.map(neutralMessage);
      checkToolTurns(messages);
      const output = body.response_format?.json_schema;
      if (output) checkOpenAiSchema(output.schema);
      return {
        model: body.model,
        system: system.content,
        messages,
        tools: body.tools?.map((entry) => entry.function.name) ?? [],
        output: output?.name ?? null,
        schema: output?.schema ?? null,
      };
    },
    write(answer, { model }) {
      const calls = answer.toolCalls?.map(({ name, arguments: args }) => {
        return {
          id: `call_${++serial}`,
          type: "function",
          function: { name, arguments: JSON.stringify(args) },
        };
      });
      const reply = {
        role: "assistant",
        content: answer.text ?? null,
        refusal: answer.refusal ?? null,
        tool_calls: calls,
      };
      const usage = usageOf(answer);
      return {
        id: `chatcmpl-${++serial}`,
        object: "chat.completion",
        model,
        choices: [{ index: 0, message: reply, finish_reason: answer.stopReason ?? finishReason(answer) }],
        usage: {
          prompt_tokens: usage.input,
          prompt_tokens_details: { cached_tokens: usage.cacheRead },
          completion_tokens: usage.output,
        },
      };
    },
    error: (text, code) => ({ error: { message: text, type: code, code } }),
  };
}

function finishReason(answer: Answer): string {
  if (answer.cutOff) return "length";
  return answer.toolCalls?.length ? "tool_calls" : "stop";
}

function neutralMessage(turn: z.infer<typeof message>): NeutralMessage {
  if (turn.role === "user") return { role: "user", text: turn.content };
  if (turn.role === "tool") return { role: "tool", text: turn.content, callId: turn.tool_call_id };
  const toolCalls = (turn.tool_calls ?? []).map(({ id, function: { name, arguments: json } }) => {
    return { id, name, arguments: JSON.parse(json) };
  });
  return { role: "assistant", text: turn.content, toolCalls };
}
