import type { Alert } from "../domain/alert.js";
import type { Reply } from "../domain/case.js";
import { unique } from "../domain/text.js";
import type { Entity } from "../domain/entity.js";
import { extractEntities } from "../alerts/entities/extract.js";
import { weight } from "../alerts/match.js";
import { isAskable } from "./questions.js";

const QUOTED = /(?<!\w)["“]([^"“”\n]{3,100})["”]/g;
const NAMED = /\b(?:user|account|host|role|bucket|process) ([a-z][\w.-]{1,60}\w)/gi;
/** "What did maya do?", "who ran mimikatz?", or a word alone. */
const ASKED_ABOUT = /(?:\b(?:did|has|who (?:is|ran|used|called)) |^(?=\S+$))([a-z][\w.-]{1,60}\w)/gi;
const ORDINARY_WORDS = new Set(
  (
    "the and for was has had that this with from too also did does who what when which are not but you can " +
    "again here there please name names tree activity logs should would could will might may before after " +
    "any anyone anybody anything someone something they she these those other its our been why how where " +
    "whether rows more"
  ).split(" "),
);

/** The alert's entities that are worth a search, most telling first. */
export function alertLeads({ entities }: Alert): Entity[] {
  return entities
    .filter(({ kind, value }) => kind !== "scope" && isAskable(value))
    .sort((a, b) => weight([b]) - weight([a]));
}

/** What a question names or, failing that, seems to be about. */
export function valuesIn(text: string): string[] {
  const named = replyLeads({ kind: "reply", text });
  return named.length > 0 ? named : unique(wordsAt(text, ASKED_ABOUT));
}

function wordsAt(text: string, ...places: RegExp[]): string[] {
  const words = places.flatMap((place) => [...text.matchAll(place)].map((match) => match[1] ?? ""));
  return words.filter((word) => !ORDINARY_WORDS.has(word.toLowerCase()));
}

/** What a person's reply names. People write "user maya" and put a name in quotes, which alerts do not. */
export function replyLeads({ kind, text }: Pick<Reply, "kind" | "text">): string[] {
  if (kind === "deletion") return [];
  const entities = extractEntities(text).filter(({ kind: found, label }) => found !== "other" || !label);
  const named = wordsAt(text, NAMED, QUOTED).filter(
    (name) => !entities.some(({ value }) => value.includes(name)),
  );
  return unique([...entities.map(({ value }) => value), ...named]).filter(isAskable);
}
