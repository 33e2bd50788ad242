/** Where a secret lies in a text. */
export interface Span {
  start: number;
  end: number;
  kind: string;
  /** The secret without the escaping it has in this text, so that it hashes alike everywhere. */
  secret: string;
}

export interface Detector {
  /** Matches, ignoring case, every text in which `find` could find something. It must be cheap. */
  hint: RegExp;
  find(text: string): Span[];
}

export function spanAt(start: number, secret: string, kind: string): Span {
  return { start, end: start + secret.length, kind, secret };
}

/** The span of a match's last characters. */
export function spanEnding(match: RegExpExecArray, secret: string, kind: string): Span {
  return spanAt(match.index + match[0].length - secret.length, secret, kind);
}

export function shifted(span: Span, by: number): Span {
  return { ...span, start: span.start + by, end: span.end + by };
}

/** Matches a sticky pattern at one position. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function anyOf(patterns: RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), flags);
}
