// An operator's action: how values go into its request, and what of it may be shown.
import type { ActionRule, Parameter, Target } from "../domain/actions.js";
import { hashOf } from "../domain/hash.js";
import { mapValues } from "../domain/json.js";
import { formsOf, SHORTEST_SECRET } from "../domain/secrets.js";
import type { ServerSettings } from "../toolsets/mcp/settings.js";
import type { Request } from "./request.js";

/** `${NAME}` is a variable that has been hidden. */
export const PLACEHOLDER = /(?<!\$)\{(\w+)\}/g;

export type Template =
  | { method: Request["method"]; url: string; body?: unknown }
  | { tool: string; arguments: Record<string, unknown> };

export interface ActionSettings {
  title: string;
  parameters: Record<string, Parameter>;
  protected: string[];
  approvers: number;
  request: Template;
  undo?: Template;
  /** Their names are in lower case. */
  headers: Record<string, string>;
  oauth?: { tokenUrl: string; clientId: string; clientSecret: string; scope?: string };
  /** Only the sandbox's pretend tool has none. */
  server?: ServerSettings;
  /** What the environment gave, by name. */
  variables: Record<string, string>;
}

export interface Definition extends ActionRule {
  settings: ActionSettings;
}

export function definitions(all: Record<string, ActionSettings>): Definition[] {
  return Object.entries(all).map(([name, settings]) => {
    const { title, parameters, approvers, headers, oauth, server, variables } = settings;
    const marks = Object.entries(variables).map(([key, value]): [string, string] => [value, `\${${key}}`]);
    const hide = (text: string): string => hidden(text, marks);
    const offer: ActionRule["offer"] = (targets, isUndo) => {
      const template = isUndo ? settings.undo : settings.request;
      if (!template) return undefined;
      // A secret can be rotated, and a target protected, without making it another action.
      const access = hide(JSON.stringify([headers, oauth, server]));
      const digest = hashOf([template, parameters, approvers, server?.url, server?.command, access]).slice(
        0,
        16,
      );
      return { isUndo, approvers, digest, text: textOf(filled(template, targets, hide)) };
    };
    return { name, title: hide(title), parameters, protected: settings.protected, offer, settings };
  });
}

/** A value goes only into the path, the query or a string. `edit` sees the operator's text first. */
export function filled(
  template: Template,
  targets: readonly Target[],
  edit = (text: string): string => text,
): Template {
  const fill = (text: string, encode: (value: string) => string): string =>
    edit(text).replace(PLACEHOLDER, (_, name: string) =>
      encode(targets.find(({ parameter }) => parameter === name)?.value ?? ""),
    );
  const inJson = (value: unknown): unknown => {
    if (typeof value === "string") return fill(value, String);
    if (Array.isArray(value)) return value.map(inJson);
    return typeof value === "object" && value !== null ? mapValues({ ...value }, inJson) : value;
  };
  return "tool" in template
    ? { tool: template.tool, arguments: mapValues(template.arguments, inJson) }
    : { method: template.method, url: fill(template.url, encodeURIComponent), body: inJson(template.body) };
}

function textOf(request: Template): string {
  if ("tool" in request) return `Tool ${request.tool}\n${JSON.stringify(request.arguments)}`;
  return `${request.method} ${request.url}\n${JSON.stringify(request.body) ?? ""}`.trim();
}

/** Puts each secret's mark in its place, also where it is quoted in an address or in JSON. */
export function hidden(text: string, secrets: readonly [secret: string, mark: string][]): string {
  const quoted = (form: string): string[] => [
    form,
    encodeURIComponent(form),
    JSON.stringify(form).slice(1, -1),
  ];
  return secrets
    .flatMap(([secret, mark]) =>
      formsOf(secret)
        .flatMap(quoted)
        .map((form) => ({ form, mark })),
    )
    .filter(({ form }) => form.length >= SHORTEST_SECRET)
    .sort((a, b) => b.form.length - a.form.length)
    .reduce((rest, { form, mark }) => rest.split(form).join(mark), text);
}
