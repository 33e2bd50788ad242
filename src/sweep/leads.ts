import type { Alert } from "../domain/alert.js";
import type { Reply } from "../domain/case.js";
import { unique } from "../domain/text.js";
import type { Entity } from "../domain/entity.js";
import { extractEntities } from "../alerts/entities/extract.js";
import { weight } from "../alerts/match.js";
import { isAskable } from "./questions.js";

const QUOTED = /(?<!\w)["“]([^"“”\n]{3,100})["”]/g;
const NAMED = /\b(?:user|account|host|role|bucket|process) ([a-z][\w.-]{1,60}\w)/gi;
const ORDINARY_WORDS = new Set(
  (
    "the and for was has had that this with from too also did does who what when which are not but you can " +
    "again here there please name names tree activity logs should would could will might may before after"
  ).split(" "),
);

/** The alert's entities that are worth a search, most telling first. */
export function alertLeads({ entities }: Alert): Entity[] {
  return entities
    .filter(({ kind, value }) => kind !== "scope" && isAskable(value))
    .sort((a, b) => weight([b]) - weight([a]));
}

/** What a person's reply names. People write "user maya" and put a name in quotes, which alerts do not. */
export function replyLeads({ kind, text }: Pick<Reply, "kind" | "text">): string[] {
  if (kind === "deletion") return [];
  const entities = extractEntities(text).filter(({ kind: found, label }) => found !== "other" || !label);
  const named = [...text.matchAll(NAMED), ...text.matchAll(QUOTED)]
    .map((match) => match[1] ?? "")
    .filter((name) => !ORDINARY_WORDS.has(name.toLowerCase()))
    .filter((name) => !entities.some(({ value }) => value.includes(name)));
  return unique([...entities.map(({ value }) => value), ...named]).filter(isAskable);
}
