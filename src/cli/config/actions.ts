// `actions` in casethread.yml. No message here quotes a request, which may hold a secret.
import { z } from "zod";
import { PLACEHOLDER, type ActionSettings, type Template } from "../../actions/definition.js";
import { TARGET_KINDS } from "../../domain/actions.js";
import { messageOf } from "../../domain/errors.js";
import { facetsOf } from "../../domain/targets.js";
import { checkRequestSettings } from "../../toolsets/http.js";
import { endpointOf, serverSettings } from "../../toolsets/mcp/settings.js";
import { httpUrl } from "./environment.js";

const MOST_PARAMETERS = 4;
/** As written, since parsing an address would move its parts. */
const FIXED_HOST = /^https?:\/\/[^\s/\\?#{}]+(?:[/?][^\s\\#]*)?$/;

const text = z.string().trim().min(1);

const parameter = z
  .strictObject({
    kind: z.enum(TARGET_KINDS),
    pattern: text.refine(isPattern, "is not a regular expression").default(".+"),
    fields: z.array(text).default([]),
  })
  .refine((given) => given.fields.length + facetsOf(given).length > 0, {
    path: ["fields"],
    error: "must name the log fields that a hash or an id is taken from",
  });

const template = z
  .strictObject({
    method: z.enum(["POST", "PUT", "PATCH", "DELETE"]).optional(),
    url: httpUrl.regex(FIXED_HOST, "may have a {parameter} only in its path or query, and no #").optional(),
    body: z.json().optional(),
    tool: text.optional(),
    arguments: z.record(z.string(), z.json()).optional(),
  })
  .transform(({ method, url, body, tool, arguments: args }, context): Template => {
    if (url && !tool && !args) return { method: method ?? "POST", url, body };
    if (tool && !url && !method && body === undefined) return { tool, arguments: args ?? {} };
    context.addIssue("give either url (with method, body) or tool (with arguments)");
    return z.NEVER;
  });

const asWritten = z.strictObject({
  title: text.max(80),
  parameters: z.record(z.string().regex(/^[a-z]\w{0,23}$/, "is a short name, such as user"), parameter),
  protected: z.array(text).default([]),
  approvers: z.int().min(1).max(2).default(1),
  request: template,
  undo: template.optional(),
  headers: z.record(z.string().toLowerCase(), text).default({}),
  oauth: z
    .strictObject({ tokenUrl: httpUrl, clientId: text, clientSecret: text, scope: text.optional() })
    .optional(),
  server: serverSettings.optional(),
});

export const actionSettings = asWritten.transform((action, context): ActionSettings => {
  const problem = problemWith(action);
  if (problem) context.addIssue(problem);
  return { ...action, variables: {} };
});

function isPattern(pattern: string): boolean {
  try {
    return new RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}

function problemWith(action: z.infer<typeof asWritten>): string | undefined {
  const { parameters, request, undo, headers, oauth, server } = action;
  const names = Object.keys(parameters);
  const templates = undo ? [request, undo] : [request];
  const usedIn = (part: unknown): string[] =>
    [...JSON.stringify(part).matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
  const unused = names.find((name) => !usedIn(request).includes(name));
  const isMcp = templates.some((each) => "tool" in each);
  const isHttp = templates.some((each) => "url" in each);
  const problems: [boolean, string][] = [
    [names.length === 0 || names.length > MOST_PARAMETERS, `give it 1 to ${MOST_PARAMETERS} parameters`],
    [unused !== undefined, `its request must use "{${unused}}", in quotes`],
    [usedIn(templates).some((name) => !names.includes(name)), "it uses a {name} that is not a parameter"],
    [
      usedIn([headers, oauth, server]).some((name) => names.includes(name)),
      "a parameter can go only in url, body or arguments",
    ],
    [isMcp !== (server !== undefined), "tool and server go together"],
    [
      !isHttp && (oauth !== undefined || Object.keys(headers).length > 0),
      "a tool's headers and oauth go under server",
    ],
    [oauth !== undefined && "authorization" in headers, "give either oauth or an Authorization header"],
  ];
  try {
    if (server) endpointOf("", server);
    for (const each of templates) if ("url" in each) checkRequestSettings("", each.url, headers);
  } catch (error) {
    return messageOf(error).replace(/^Toolset : /, "");
  }
  return problems.find(([isWrong]) => isWrong)?.[1];
}
