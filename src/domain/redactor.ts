import type { Fields } from "./tools.js";

/** Replaces secrets with `[REDACTED:kind:hash]`. Identifiers stay, and redacting twice changes nothing. */
export interface Redactor {
  /** Changes whenever the key or the rules do, so that cached redacted data can be told to be stale. */
  readonly fingerprint: string;
  text(text: string): Promise<string>;
  /** Also uses each field's name, so that the value of `credentials.sessionToken` goes whatever it looks like. */
  fields(fields: Fields): Promise<Fields>;
}

/** Matches a marker; the groups are the kind of secret and its short keyed hash. */
export const REDACTION_MARKER = /\[REDACTED:([a-z0-9-]+):([0-9a-f]{8})\]/g;
