import { InputError, messageOf } from "../domain/errors.js";
import { queryError, toolError, type ToolResult } from "../domain/tools.js";

/** An `InputError` is the call's fault, and any other the source's. An abort is thrown on. */
export async function answer(signal: AbortSignal, run: () => Promise<ToolResult>): Promise<ToolResult> {
  try {
    return await run();
  } catch (error) {
    signal.throwIfAborted();
    return error instanceof InputError ? queryError(error.message) : toolError(messageOf(error));
  }
}
