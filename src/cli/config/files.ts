import { readFile } from "node:fs/promises";
import { codeOf, InputError } from "../../domain/errors.js";
import { decodeText, fileProblem } from "../../toolsets/text-files.js";

/** Text in any common encoding, with `\n` line ends. `name` is what a message calls it. */
export function textOf(bytes: Buffer, name: string): string {
  const text = decodeText(bytes);
  if (text === null) throw new InputError(`${name} is not text.`);
  return text.replace(/\r+\n?/g, "\n");
}

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    const problem =
      codeOf(error) === "EISDIR" ? `${path} is a folder, not a file.` : fileProblem(path, error);
    throw new InputError(problem);
  });
  return textOf(bytes, path);
}
