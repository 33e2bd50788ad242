// A Chat Completions server that answers every task after a fixed wait, with answers of a realistic size.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { answerTo, type Plan } from "./script.js";

const requestSchema = z.object({
  messages: z.array(z.object({ role: z.string(), content: z.string().nullish() })),
  response_format: z.object({ json_schema: z.object({ name: z.string() }) }).optional(),
});

export interface BenchModel {
  url: string;
  /** May be changed between measurements. */
  plan: Plan;
  close(): void;
}

export async function startModel(plan: Plan): Promise<BenchModel> {
  async function complete(body: string): Promise<object> {
    const latency = sleep(model.plan.latencyMs);
    const { messages, response_format: format } = requestSchema.parse(JSON.parse(body));
    const prompt = messages.map(({ content }) => content ?? "").join("\n");
    const turn = messages.filter(({ role }) => role === "assistant").length;
    const answer = answerTo({ task: format?.json_schema.name ?? "tools", prompt, turn }, model.plan);

    const calls = Array.isArray(answer) ? answer.map(toolCall) : [];
    const message = calls.length > 0 ? { tool_calls: calls } : { content: JSON.stringify(answer) };
    await latency;
    return {
      choices: [{ finish_reason: calls.length > 0 ? "tool_calls" : "stop", message }],
      usage: { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: 200 },
    };
  }

  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void text(request)
      .then(complete)
      .then((reply) =>
        response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply)),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = z.object({ port: z.number() }).parse(server.address());
  const model = {
    url: `http://127.0.0.1:${port}/v1`,
    plan,
    close: () => server.close().closeAllConnections(),
  };
  return model;
}

function toolCall(args: unknown, index: number): object {
  return {
    id: `call_${index}`,
    type: "function",
    function: { name: "search_logs", arguments: JSON.stringify(args) },
  };
}
