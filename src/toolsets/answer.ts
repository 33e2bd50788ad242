import { messageOf } from "../domain/errors.js";
import { toolError, type ToolResult } from "../domain/tools.js";

/** Turns a failure into an `error` result. An abort is thrown on, since whoever aborted knows why. */
export async function answer(signal: AbortSignal, run: () => Promise<ToolResult>): Promise<ToolResult> {
  try {
    return await run();
  } catch (error) {
    signal.throwIfAborted();
    return toolError(messageOf(error));
  }
}
