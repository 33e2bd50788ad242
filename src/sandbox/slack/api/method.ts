import { z } from "zod";
import { parseOrRefuse } from "../limits.js";
import type { JsonObject } from "../records.js";
import { SlackRefusal } from "../refusal.js";
import type { Workspace } from "../workspace.js";

export interface Call {
  workspace: Workspace;
  args: JsonObject;
  /** Sends the app the events that its own call raised. */
  echo: (events: JsonObject[]) => void;
}

/** Returns the fields of a successful answer, or throws a SlackRefusal. */
export type Method = (call: Call) => JsonObject;

export const required = z.string().min(1);
export const optional = z.string().optional();
/** Forms send booleans as text. */
export const flag = z.union([z.boolean(), z.stringbool()]).default(false);

export function read<Shape extends z.ZodRawShape>(
  args: JsonObject,
  shape: Shape,
): z.infer<z.ZodObject<Shape>> {
  return parseOrRefuse(z.object(shape), args, "invalid_arguments");
}

/** One page of items, and the `response_metadata` that leads to the next. */
export function paginate<T>(
  { workspace, args }: Call,
  items: T[],
  keyOf: (item: T) => string,
): { page: T[]; has_more: boolean; response_metadata: { next_cursor: string } } {
  const { cursor, limit } = read(args, {
    cursor: optional,
    limit: z.coerce.number().int().min(0).optional(),
  });
  const cursorOf = (item: T): string => Buffer.from(`next:${keyOf(item)}`).toString("base64");
  const start = cursor ? items.findIndex((item) => cursorOf(item) === cursor) : 0;
  if (start < 0) throw new SlackRefusal("invalid_cursor");
  const end = start + Math.min(limit || 100, workspace.settings.maxPageSize);
  const next = items[end];
  const next_cursor = next === undefined ? "" : cursorOf(next);
  return { page: items.slice(start, end), has_more: next_cursor !== "", response_metadata: { next_cursor } };
}
