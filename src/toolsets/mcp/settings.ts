import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import { checkRequestSettings, httpUrl } from "../http.js";

/** YAML reads `8089` and `true` as a number and a boolean. */
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const oauthSettings = z.strictObject({
  clientId: text.pipe(z.string().min(1)),
  clientSecret: text.pipe(z.string().min(1)),
  /** The only authorisation server that gets the secret, whichever one the MCP server names. */
  issuer: httpUrl,
  /** With spaces between. By default, what the MCP server asks for. */
  scope: z.string().min(1).optional(),
});
export type OAuthSettings = z.infer<typeof oauthSettings>;

export const serverSettings = z.strictObject({
  command: z.string().min(1).optional(),
  args: z.array(text).optional(),
  /** The server's whole environment, but for the network settings. */
  env: z.record(z.string(), text).optional(),
  cwd: z.string().min(1).optional(),
  url: httpUrl.optional(),
  headers: z.record(z.string(), text).optional(),
  oauth: oauthSettings.optional(),
  timeoutSeconds: z.number().positive().max(3600).default(60),
});
export type ServerSettings = z.infer<typeof serverSettings>;

export const mcpSettings = serverSettings.extend({
  /** Exact tool names. A server's own claim that a tool is read-only grants nothing. */
  allow: z.array(z.string().min(1)).min(1),
});
export type McpSettings = z.infer<typeof mcpSettings>;

export type Endpoint =
  | { command: string; args: string[]; env: Record<string, string>; cwd: string | undefined }
  | { url: string; headers: Record<string, string> };

export function endpointOf(name: string, settings: ServerSettings): Endpoint {
  const { command, args, env, cwd, url, headers, oauth } = settings;
  if (command !== undefined && url === undefined && headers === undefined && oauth === undefined) {
    return { command, args: args ?? [], env: env ?? {}, cwd };
  }
  if (url !== undefined && [command, args, env, cwd].every((setting) => setting === undefined)) {
    checkRequestSettings(name, url, headers ?? {});
    if (oauth && new Headers(headers).has("authorization")) {
      throw new InputError(`Toolset ${name}: give either oauth or an Authorization header.`);
    }
    return { url, headers: headers ?? {} };
  }
  throw new InputError(
    `Toolset ${name}: give either command (with args, env, cwd) or url (with headers, oauth).`,
  );
}
