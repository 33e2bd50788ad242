// Tells a command, or a try at one, from steering and from an alert's text.
import { distance } from "fastest-levenshtein";
import { hint, type Hint, type Meaning } from "./command-words.js";
import { COMMANDS, type CommandEntry } from "./commands.js";
import { isCourtesy } from "./reply-kinds.js";
import { clip, oneLine } from "./text.js";

/** In a case's thread, other text steers. Anywhere else it opens a case. */
export type Place = "thread" | "channel";
/** `caseId` is null when no number was given. */
export type Command = Hint | (Meaning & { caseId: number | null });

/** They add nothing to a command: "list all cases", "stop it now". */
const FILLERS = new Set(
  (
    "all the this it case cases number now me my please pls open recent latest everything investigation " +
    "investigating precedent conclusion commands thanks lgtm looks good of for on"
  ).split(" "),
);
/** Prose of up to this many words after "stop 3" is a comment on the command, not an alert. */
const LONGEST_COMMENT = 8;
const LEAD_IN = /^(?:(?:please|hey|hi|can you)[, ]+|\/investigate |\/|--?(?=help))+/i;
const FIRST_WORD = /^(re-open|pre[ -]approve|hand[ -]over|\p{L}+)((?:[\s:,]|[.!?-]+(?!\S)).*)?$/isu;
const CASE_NUMBER = /^[\s:]*((?:case\s+)?#?)(\d+)(?=[.!?]*$|[\s:,])(.*)$/is;
const VERSION = /\b(?:v|version ?)(\d{1,4})\b/i;
/** "Case 41" asks how it stands, and "case 41 stop" is "stop 41". */
const NUMBER_FIRST = /^(?:case\s+)?#?(\d{1,6})(?:\s+(\p{L}+))?$/iu;
/** The queue shows "Incident 41", which goes by the number of its first case. */
const INCIDENT_NUMBER = /^(\p{L}+ )?incident (?=#?\d+$)/iu;
const WHOLE_INCIDENT = /^approve (?:(?:the|this|whole) )*incident(?: #?\d+)?[.!]?$/i;
/** As in "handover 12h" and "list page 2". No listing can be narrowed so. */
const NARROWING = /^(?:last|past|since|page|\d+[hd])$/;
const GREETING = /^(?:\?|(?:-h|hi|hello|hey|thanks|thank you|what can you do)[.!?]*)$/i;
const TO_OPEN_A_CASE = " To open a case on those words, type /investigate alone and use the form.";

/** Null for text that is not meant as a command. */
export function readCommand(said: string, place: Place): Command | null {
  const text = said
    .trim()
    .replace(/^([`*_"])(.*)\1$/s, "$2")
    .replace(LEAD_IN, "")
    .replace(/^(\p{L}+)(#?\d+)$/u, "$1 $2");
  if (WHOLE_INCIDENT.test(text))
    return hint(
      "Nothing was done. To approve an incident, press Approve on its summary, in its first thread.",
    );
  if (INCIDENT_NUMBER.test(text)) return readCommand(text.replace(INCIDENT_NUMBER, "$1case "), place);
  const [, number, then = "status"] = NUMBER_FIRST.exec(text) ?? [];
  if (place === "channel" && number) return readCommand(`${then} ${number}`, place);
  if (place === "channel" && GREETING.test(text)) return { name: "help", caseId: null };

  const [, first = "", rest = ""] = FIRST_WORD.exec(text) ?? [];
  const word = first.toLowerCase().replace(/[ -]/, "");
  const entry = COMMANDS.find(({ name }) => name === word);
  if (entry) return readAs(entry, rest, place, true);
  if (isCourtesy(word)) return null;
  // "Node 2 is down" is no slip for "done 2".
  const likely = COMMANDS.filter(({ onSteps }) => !onSteps || /^[\s\d,#]+$/.test(rest));
  const meant = likely.find((each) => isNearMiss(word, each) && readAs(each, rest, place, false));
  return meant ? didYouMean(meant.name + rest, place) : null;
}

/** A slip of one letter, two in a long word, or letters out of order. */
function isNearMiss(word: string, { name, alike = [], means }: CommandEntry): boolean {
  if (alike.includes(word)) return true;
  // "Reopened tickets too" is a sentence, where "approved" alone is a try at a command.
  if (word.startsWith(name) && /^(?:s|e?d|.?ed)$/.test(word.slice(name.length)))
    return typeof means !== "function";
  const letters = (text: string): string => [...new Set(text)].sort().join("");
  const isShuffled = letters(word) === letters(name);
  // Any text may follow such a command, so "touch /etc/passwd" and "member of admins" would pass for slips.
  const isSwap = isShuffled && word.length === name.length;
  if (typeof means === "function" && !isSwap && word[0] !== name[0]) return false;
  return distance(word, name) <= (isShuffled || name.length >= 7 ? 2 : Number(name.length > 3));
}

function didYouMean(command: string, place: Place): Hint {
  const typed = clip(oneLine(command), 200);
  return place === "thread"
    ? hint(`Nothing was done. Did you mean "${typed}"? "help" lists the commands.`)
    : hint(`Nothing was done. Did you mean "/investigate ${typed}"?${TO_OPEN_A_CASE}`);
}

function readAs(entry: CommandEntry, rest: string, place: Place, isExact: boolean): Command | null {
  const { name, means, takes = "" } = entry;
  const command =
    typeof means === "function"
      ? withText(entry, (text) => means(text, isExact && place === "channel"), rest, place)
      : alone(entry, means, rest, place, isExact);
  if (command === null || place === "thread" || !entry.onCase || name === "status" || name === "ask")
    return command;
  if (command.name === "hint" ? CASE_NUMBER.test(rest) : command.caseId !== null) return command;
  // With no case to act on, "Verdict: malicious, file x.exe" is an alert.
  if (!isProse(wordsOf(rest), LONGEST_COMMENT)) return null;
  const example = `/investigate ${name} 41 ${takes}`.trim();
  return hint(`Say which case, as in "${example}". "/investigate list" shows them.${TO_OPEN_A_CASE}`);
}

function withText(
  { name, onCase, onSteps }: CommandEntry,
  read: (rest: string) => Meaning | Hint | null,
  rest: string,
  place: Place,
): Command | null {
  const [, label, number, after = ""] = CASE_NUMBER.exec(rest) ?? [];
  // A note or a question may itself open with a number.
  const isSetApart = onSteps
    ? place === "channel" || /case/i.test(label ?? "")
    : label !== "" || (name !== "ask" && (place === "channel" || !after));
  // The one number of "merge 41" is the other case's.
  const isCase = onCase && number !== undefined && (name === "merge" ? /\d/.test(after) : isSetApart);
  const meaning = read(isCase ? after : rest);
  if (meaning === null && isCase) return didYouMean(`${name} ${number}: ${after}`, place);
  return !meaning || meaning.name === "hint"
    ? meaning
    : { ...meaning, caseId: isCase ? Number(number) : null };
}

/** "Stop looking at the proxy" steers, and "list of odd logins" is an alert, so few other words may follow. */
function alone(
  { name, right, onCase }: CommandEntry,
  meaning: Meaning,
  rest: string,
  place: Place,
  isExact: boolean,
): Command | null {
  const version = VERSION.exec(rest)?.[1];
  const words = wordsOf(rest).filter((word) => !FILLERS.has(word));
  const number = /^#?(\d+)$/.exec(words[0] ?? "")?.[1];
  const strays = words.slice(number === undefined ? 0 : 1);
  const caseId = onCase && number !== undefined ? Number(number) : null;
  const changesCase = right === "mayApprove";
  // "Approve, it was the deploy" must not pass for done, nor "reject 41 10.0.0.1 is not ours" for an alert.
  const isAimed =
    place === "thread"
      ? ("version" in meaning || name === "split") &&
        /^\s*(?:[:,.-]|from (?:the|this|incident|case))/.test(rest)
      : caseId !== null && name !== "status";
  if (isExact && !onCase && place === "channel" && strays.length <= 3 && NARROWING.test(strays[0] ?? ""))
    return didYouMean(name, place);
  if (isExact && isAimed && strays.length > (changesCase ? 0 : 1))
    return didYouMean(`${name} ${caseId ?? ""}`, place);

  if (strays.length > 0) {
    const most = place === "channel" && changesCase && caseId !== null ? LONGEST_COMMENT : Number(isExact);
    if (!isProse(strays, most) || (place === "thread" && !changesCase)) return null;
  }
  if (changesCase && (strays.length > 0 || rest.includes("?")))
    return didYouMean(`${name} ${caseId ?? ""}`, place);
  return { ...meaning, caseId, ...("version" in meaning && version && { version: Number(version) }) };
}

/** Without a version, emoji, or the punctuation around each. */
function wordsOf(text: string): string[] {
  const words = text
    .replace(VERSION, "")
    .replace(/:[\w+-]+:|\p{Extended_Pictographic}\uFE0F?/gu, " ")
    .split(/[\s,]+/, 100);
  return words
    .map((word) =>
      clip(word, 100)
        .toLowerCase()
        .replace(/^[:.!?("-]+|[:.!?)"]+$/g, ""),
    )
    .filter(Boolean);
}

/** A few words or numbers, none of which is an address, a host's name or the like. */
function isProse(words: readonly string[], most: number): boolean {
  return words.length <= most && words.every((word) => /^(?:[\p{L}'’]+|#?\d+)$/u.test(word));
}
