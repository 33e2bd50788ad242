import type { TokenUsage } from "../domain/model.js";
import type { ModelSettings, Price } from "./protocol.js";

interface Vendor {
  protocol: ModelSettings["protocol"];
  baseUrl: string;
  top: string;
  mid: string;
  cheap: string;
}

export const VENDORS: Record<"anthropic" | "openai", Vendor> = {
  anthropic: {
    protocol: "anthropic",
    baseUrl: "https://api.anthropic.com",
    top: "claude-opus-5-6",
    mid: "claude-sonnet-5-6",
    cheap: "claude-haiku-5-5",
  },
  openai: {
    protocol: "responses",
    baseUrl: "https://api.openai.com/v1",
    top: "gpt-6.2-sol",
    mid: "gpt-6.1-terra",
    cheap: "gpt-6-luna",
  },
};

/**
 * Input and output, as of December 2026. The two 5-6 models are assumed to cost what their 5-5 versions do,
 * Haiku's is its lowest rate, and OpenAI's were not confirmed with OpenAI.
 */
const LIST_PRICES = new Map<string, [input: number, output: number]>([
  ["claude-fable-5-2", [8, 40]],
  ["claude-opus-5-6", [4, 20]],
  ["claude-opus-5-5", [4, 20]],
  ["claude-sonnet-5-6", [2, 10]],
  ["claude-sonnet-5-5", [2, 10]],
  ["claude-haiku-5-5", [0.1, 0.5]],
  ["gpt-6.2-astra", [8, 40]],
  ["gpt-6.2-sol", [2, 10]],
  ["gpt-6.1-terra", [1, 5]],
  ["gpt-6-luna", [0.1, 0.5]],
]);

/** Cache prices are assumed: a tenth of the input price to read, and a quarter more than it to write. */
export function knownPrice(id: string): Price | null {
  const listed = LIST_PRICES.get(id);
  if (!listed) return null;
  const [input, output] = listed;
  return { input, output, cacheRead: input / 10, cacheWrite: input * 1.25 };
}

export function costOf(price: Price, usage: TokenUsage): number {
  const uncached = Math.max(0, usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens);
  const millionths =
    uncached * price.input +
    usage.cacheReadTokens * (price.cacheRead ?? price.input) +
    usage.cacheWriteTokens * (price.cacheWrite ?? price.input) +
    usage.outputTokens * price.output;
  return millionths / 1_000_000;
}
