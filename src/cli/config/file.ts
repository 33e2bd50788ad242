import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { InputError, messageOf } from "../../domain/errors.js";
import { mapValues } from "../../domain/json.js";
import { isObject } from "../../formats/fields/json.js";
import { isS3 } from "../../logs/s3/address.js";
import { readText } from "../../toolsets/text-files.js";
import { parseYamlText } from "../../toolsets/yaml-text.js";
import type { Variables } from "./environment.js";
import { fileSchema, type ConfigFile, type ToolsetSetting } from "./file-schema.js";
import { parseSettings } from "./problems.js";
import { retyped } from "./retype.js";

const DEFAULT_NAMES = ["casethread.yml", "casethread.yaml"];
const VARIABLE = /\$(\$?)\{(\w+)(?::-([^}]*))?\}/g;

/** With no file, the defaults. Paths in a file are relative to that file. */
export async function loadConfigFile(
  folder: string,
  named: string | undefined,
  variables: Variables,
): Promise<ConfigFile> {
  const name = named ?? DEFAULT_NAMES.find((candidate) => existsSync(join(folder, candidate)));
  if (name === undefined) return fileSchema.parse({});

  const path = resolve(folder, name);
  const written = parseYaml(await readText(path), name) ?? {};
  const file = parseSettings(fileSchema, retyped(fileSchema, expand(written, variables, name)), name);
  const used = variablesIn(isObject(written) && written.actions, variables);
  const actions = mapValues(file.actions, (action) => ({ ...action, variables: used }));
  return withAbsolutePaths({ ...file, actions, toolsets: withoutActionTools(file, name) }, dirname(path));
}

function variablesIn(written: unknown, variables: Variables): Record<string, string> {
  const names = [...JSON.stringify(written ?? null).matchAll(VARIABLE)].map(([, , name = ""]) => name);
  return Object.fromEntries(names.map((name) => [name, variables[name] ?? ""]));
}

/** By name alone, since two settings may reach one server in different ways. */
function withoutActionTools({ actions, toolsets }: ConfigFile, file: string): ConfigFile["toolsets"] {
  const requests = Object.values(actions).flatMap(({ request, undo }) => [request, undo ?? request]);
  const tools = requests.flatMap((request) => ("tool" in request ? request.tool : []));
  return mapValues(toolsets, (toolset) => {
    if (toolset.type !== "mcp") return toolset;
    const allow = toolset.allow.filter((tool) => !tools.includes(tool));
    if (allow.length > 0) return { ...toolset, allow };
    throw new InputError(
      `${file}: a toolset allows only ${toolset.allow.join()}, and no role may use an action's tool.`,
    );
  });
}

function parseYaml(text: string, name: string): unknown {
  try {
    // A code fence comes along when an example is copied. Its lines stay, empty, for the line numbers.
    return parseYamlText(text.replace(/^```\w* *$/gm, ""));
  } catch (error) {
    // The rest of the message quotes the line, which may hold a secret.
    throw new InputError(`${name} is not valid YAML: ${messageOf(error).split("\n")[0]?.replace(/:$/, ".")}`);
  }
}

/**
 * Fills in `${NAME}` and `${NAME:-default}`, after parsing, so that a value cannot change the file's structure.
 * Empty keys are dropped.
 */
function expand(value: unknown, variables: Variables, file: string): unknown {
  if (typeof value === "string") {
    return value.replace(VARIABLE, (written, escaped: string, name: string, fallback: string | undefined) => {
      const found = escaped ? written.slice(1) : (variables[name] ?? fallback);
      if (found === undefined) throw new InputError(`${file} uses \${${name}}, which is not set.`);
      return found;
    });
  }
  if (Array.isArray(value)) return value.map((item: unknown) => expand(item, variables, file));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, expand(inner, variables, file)]));
}

export function absolutePath(folder: string, path: string): string {
  return resolve(folder, path.replace(/^~(?=$|[\\/])/, homedir));
}

export function absoluteLogPath(folder: string, path: string): string {
  return isS3(path) ? path : absolutePath(folder, path);
}

function withAbsolutePaths(file: ConfigFile, folder: string): ConfigFile {
  const absolute = (path: string): string => absolutePath(folder, path);
  function located(toolset: ToolsetSetting): ToolsetSetting {
    switch (toolset.type) {
      case "intel":
        return { ...toolset, paths: toolset.paths.map(absolute) };
      case "git":
        return { ...toolset, path: absolute(toolset.path) };
      case "mcp":
        return toolset.cwd === undefined ? toolset : { ...toolset, cwd: absolute(toolset.cwd) };
      default:
        return toolset;
    }
  }
  return {
    ...file,
    logs: file.logs.map((source) => ({ ...source, path: absoluteLogPath(folder, source.path) })),
    toolsets: mapValues(file.toolsets, located),
    actions: mapValues(file.actions, ({ server, ...action }) => ({
      ...action,
      server: server?.cwd ? { ...server, cwd: absolute(server.cwd) } : server,
    })),
    runbooks: file.runbooks.map(absolute),
    organisation: file.organisation && absolute(file.organisation),
  };
}
