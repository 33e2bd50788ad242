// YAML gives a value its type by its looks, and `${NAME}` always gives text. The setting knows better.
import type { z } from "zod";

const NUMBER = /^[+-]?(?:\d+(?:_\d{3})*(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** The content, with each value that the schema refused only for its spelling put as the schema wants it. */
export function retyped(schema: z.ZodType, content: unknown): unknown {
  const issues = schema.safeParse(content).error?.issues ?? [];
  return issues.reduce((all, issue) => changed(all, issue.path, (value) => asWanted(value, issue)), content);
}

function asWanted(value: unknown, issue: z.core.$ZodIssue): unknown {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") return value;
  const text = String(value).trim().toLowerCase();
  if (issue.code === "invalid_value") return issue.values.find((option) => option === text) ?? value;
  if (issue.code !== "invalid_type") return value;
  if (issue.expected === "string") return String(value);
  if (issue.expected === "number" && NUMBER.test(text)) return Number(text.replaceAll("_", ""));
  return issue.expected === "array" ? [value] : value;
}

function changed(value: unknown, path: PropertyKey[], change: (found: unknown) => unknown): unknown {
  const [key, ...rest] = path;
  if (key === undefined) return change(value);
  if (Array.isArray(value))
    return value.map((item: unknown, index) => (index === key ? changed(item, rest, change) : item));
  // The schema has put a list around a lone item.
  if (key === 0) return changed(value, rest, change);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, name === key ? changed(inner, rest, change) : inner]),
  );
}
