// `malicious` and `suspicious` have to be earned too. The bar is low, since holding back a real attack is the
// worse mistake: it stops only what code can tell was made up.
import type { CaseFile } from "../domain/case.js";
import type { Statement } from "../domain/conclusion.js";
import type { Finding } from "../domain/findings.js";
import { credibleAmong, isUnsupported, knownText } from "./support.js";

const TIME = /\d{4}-\d\d-\d\dT?|\d\d:\d\d[\d:.]*Z?/g;
/** Names are kept apart from the words of a script that has no spaces. */
const WORD = /[a-z\d]{3,}|[^\P{L}a-z]{3,}/gu;
const FILE_OR_PATH = /(?<![\w-])[\w-]{2,}\.[a-z]\w{1,3}\b|(?<!\S)\/[\w./-]+/g;
const FILLER =
  "the and was were has had have with from for that this then than into its not are which after before also " +
  "but they their them via utc ran run used user host process command name event";

/** Why the verdict cannot stand on these facts, which are as the Director wrote them. Empty if it can. */
export function reasonsAgainstAccusation(facts: readonly Statement[], file: CaseFile): string[] {
  const shownBy = (some: readonly Statement[]): Finding[] =>
    some
      .flatMap(({ findingIds }) => credibleAmong(findingIds, file))
      .filter(({ kind }) => kind === "positive");
  if (shownBy(facts).length === 0) return ["No evidence shows that an attack happened."];

  const sound = facts.filter((fact) => isBorneOut(fact, file));
  const support = shownBy(sound);
  if (support.length === 0) return ["The evidence does not say what the Director says it does."];

  // The opening has something true to say about any alert, so a fact from it does not carry a made-up story.
  return support.every(({ opening }) => opening) && sound.length * 2 <= facts.length
    ? ["Half or more of its claims have no evidence, and the rest add nothing to the first search."]
    : [];
}

/** It names nothing unknown, and has more in common with its findings than the alert's who, where and when. */
export function isBorneOut({ text, findingIds }: Statement, file: CaseFile): boolean {
  const known = wordsOf(knownText(file));
  const named = wordsOf((text.match(FILE_OR_PATH) ?? []).join(" "));
  if (isUnsupported(text, file) || [...named].some((word) => !known.has(word))) return false;

  const setting = file.alert.entities.filter(({ kind }) => ["host", "user", "scope"].includes(kind));
  const given = wordsOf([FILLER, ...setting.map(({ value }) => value)].join(" "));
  const found = wordsOf(
    credibleAmong(findingIds, file)
      .flatMap(({ claim, citations }) => [
        claim,
        ...citations.flatMap(({ quote, action = "" }) => [quote, action]),
      ])
      .join(" "),
  );
  const said = [...wordsOf(text)].filter((word) => !given.has(word));
  const shared = said.filter((word) => found.has(word)).length;
  return shared >= 2 || (shared === 1 && said.length <= 4);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.replace(TIME, " ").toLowerCase().match(WORD));
}
