import { unique } from "./text.js";
import type { Fields } from "./tools.js";

interface RedactOptions {
  /** False where nothing may be added, as in JSON or in a file whose lines are numbered. */
  addDecoded?: boolean;
}

/**
 * Replaces secrets with `[REDACTED:kind:hash]`, and adds the redacted text of any Base64. Identifiers stay, and
 * redacting twice changes nothing.
 */
export interface Redactor {
  /** Changes whenever the key or the rules do, so that cached redacted data can be told to be stale. */
  readonly fingerprint: string;
  /** What a worker needs to make the same redactor. A function, so that no log or JSON shows it. */
  key?: () => string;
  text(text: string, options?: RedactOptions): Promise<string>;
  /** Also uses each field's name, so that the value of `credentials.sessionToken` goes whatever it looks like. */
  fields(fields: Fields, options?: RedactOptions): Promise<Fields>;
}

/** Opens each line of decoded text, after the text that held it. */
export const DECODED_LABEL = "\nDecoded from Base64: ";
/** Ends the name of the field that holds another's decoded text. */
export const DECODED_FIELD = ".decoded";

export function withoutDecoded(text: string): string {
  return text.replace(new RegExp(`${DECODED_LABEL}[^\\n]*`, "g"), "");
}

/** Adds a record's decoded fields if any is made from these. A raw line's may hold a copy of theirs. */
export function withDecodedNames(names: string[], fields: Fields): string[] {
  if (!names.some((name) => name + DECODED_FIELD in fields)) return names;
  return unique([...names, ...Object.keys(fields).filter((name) => name.endsWith(DECODED_FIELD))]);
}

/** Matches a marker; the groups are the kind of secret and its short keyed hash. */
export const REDACTION_MARKER = /\[REDACTED:([a-z0-9-]+):([0-9a-f]{8})\]/g;
