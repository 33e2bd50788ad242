import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import { checkRequestSettings, httpUrl } from "../http.js";

/** YAML reads `8089` and `true` as a number and a boolean. */
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const mcpSettings = z.strictObject({
  command: z.string().min(1).optional(),
  args: z.array(text).optional(),
  /** The server's whole environment. */
  env: z.record(z.string(), text).optional(),
  cwd: z.string().min(1).optional(),
  url: httpUrl.optional(),
  headers: z.record(z.string(), text).optional(),
  /** Exact tool names. A server's own claim that a tool is read-only grants nothing. */
  allow: z.array(z.string().min(1)).min(1),
  timeoutSeconds: z.number().positive().max(3600).default(60),
});
export type McpSettings = z.infer<typeof mcpSettings>;

export type Endpoint =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string | undefined }
  | { url: string; headers: Record<string, string> };

export function endpointOf(name: string, { command, args, env, cwd, url, headers }: McpSettings): Endpoint {
  if (command !== undefined && url === undefined && headers === undefined) {
    return { command, args: args ?? [], env: env ?? {}, cwd };
  }
  if (url !== undefined && [command, args, env, cwd].every((setting) => setting === undefined)) {
    checkRequestSettings(name, url, headers ?? {});
    return { url, headers: headers ?? {} };
  }
  throw new InputError(`Toolset ${name}: give either command (with args, env, cwd) or url (with headers).`);
}
