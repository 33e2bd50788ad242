import type { z } from "zod";
import { InputError } from "../../domain/errors.js";

/** Parses, or throws one message that names each bad setting. Values are left out, since they may be secret. */
export function parseSettings<T>(schema: z.ZodType<T>, input: unknown, source = ""): T {
  const parsed = schema.safeParse(input, { error: plainly });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const inner = issue.code === "invalid_key" ? issue.issues[0] : undefined;
    const where = [source, issue.path.join(".")].filter(Boolean).join(": ");
    return `${where}: ${(inner ?? issue).message}`;
  });
  throw new InputError(problems.join("\n"));
}

/** Undefined leaves zod's own words. */
function plainly(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "invalid_type") return undefined;
  if (issue.input === undefined) return "is missing";
  if (issue.expected === "number") return "must be a number with no unit or comma, such as 1500 or 1.5";
  const isMapping = issue.expected === "object" || issue.expected === "record";
  return isMapping ? 'must hold "key: value" lines, with a space after each colon' : undefined;
}
