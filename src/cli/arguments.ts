import { InvalidArgumentError } from "commander";
import type { Context } from "./wiring/database.js";

/** Runs a command with the settings. A number from `work` is the exit status. */
export type Run = (logLevel: string, work: (context: Context) => Promise<number | void>) => Promise<void>;

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function another(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
