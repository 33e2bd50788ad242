import type { z } from "zod";
import { InputError } from "../../domain/errors.js";

/** Parses, or throws one message that names each bad setting. Values are left out, since they may be secret. */
export function parseSettings<T>(schema: z.ZodType<T>, input: unknown, source = ""): T {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const inner = issue.code === "invalid_key" ? issue.issues[0] : undefined;
    const where = [source, issue.path.join(".")].filter(Boolean).join(": ");
    return `${where}: ${(inner ?? issue).message}`;
  });
  throw new InputError(problems.join("\n"));
}
