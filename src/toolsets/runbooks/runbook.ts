import { basename, extname } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../domain/errors.js";
import type { TextFile } from "../text-files.js";
import { parseYamlText } from "../yaml-text.js";

export interface Runbook {
  name: string;
  title: string;
  /** Null when the front matter gives none, and the title's words are used. */
  phrases: string[] | null;
  text: string;
}

const phrase = z.union([z.string().regex(/[\p{L}\p{N}]/u), z.number()]).transform(String);

/** Other keys are left alone: runbooks often live in a wiki or site that has its own. */
const frontMatter = z.object({
  match: z.union([phrase.transform((one) => [one]), z.array(phrase).min(1)]).optional(),
  title: phrase.optional().catch(undefined),
});

export function parseRunbook(file: TextFile, content: string): Runbook {
  const { yaml, text } = splitFrontMatter(file, content.trim());
  const { match, title } = readFrontMatter(file, yaml);
  const heading = /^#[^\S\n]+(\S.*)/m.exec(text.split("```")[0] ?? "")?.[1]?.trimEnd();
  return {
    name: file.name,
    title: title ?? heading ?? basename(file.name, extname(file.name)),
    phrases: match ?? null,
    text,
  };
}

function splitFrontMatter(file: TextFile, content: string): { yaml: string; text: string } {
  const lines = content.split("\n");
  if (lines[0]?.trim() !== "---") return { yaml: "", text: content };
  const end = lines.findIndex((line, index) => index > 0 && line.trimEnd() === "---");
  if (end < 0) throw new InputError(`${file.path}: the front matter has no closing --- line.`);
  return {
    yaml: lines.slice(0, end).join("\n"),
    text: lines
      .slice(end + 1)
      .join("\n")
      .trim(),
  };
}

function readFrontMatter(file: TextFile, yaml: string): z.infer<typeof frontMatter> {
  const mapping = z.record(z.string(), z.unknown()).safeParse(parseYaml(file, yaml) ?? {});
  const entries = Object.entries(mapping.data ?? {}).map(([key, value]) => [key.toLowerCase(), value]);
  const parsed = frontMatter.safeParse(Object.fromEntries(entries));
  if (mapping.success && parsed.success) return parsed.data;
  throw new InputError(
    `${file.path}: in the front matter, match must be a phrase or a list of phrases, ` +
      `such as match: [root login, "rule: 5710"]. Quote a phrase that has a colon.`,
  );
}

function parseYaml(file: TextFile, yaml: string): unknown {
  try {
    return parseYamlText(yaml);
  } catch (error) {
    const [cause] = messageOf(error).split(":\n");
    throw new InputError(`${file.path}: the front matter is not valid YAML. ${cause}.`);
  }
}
