// dotenv passes over what it cannot read. A list of approvers that is lost so would let everyone approve.
import { parse } from "dotenv";
import { InputError } from "../../domain/errors.js";

const ASSIGNMENT = /^\s*(?:export\s+|set\s+|\$env:|[-*]\s+)?["']?(\w+)["']?\s*[=:]?\s*(.*)$/i;

/** The variables in a `.env` file. Throws `InputError` if one of the `known` would be lost or misread. */
export function parseEnvFile(text: string, known: readonly string[]): Record<string, string> {
  const variables = parse(text);
  const problems = text.split("\n").flatMap((line, index) => {
    const [, name, written = ""] = ASSIGNMENT.exec(line) ?? [];
    if (name === undefined) return [];
    const problem = known.includes(name)
      ? misreading(name, written, variables[name])
      : misspelling(name, known);
    return problem === null ? [] : [`.env, line ${index + 1}: ${problem}`];
  });
  if (problems.length > 0) throw new InputError(problems.join("\n"));
  return variables;
}

/** The value is left out of the message, since it may be secret. */
function misreading(name: string, written: string, value: string | undefined): string | null {
  if (value === undefined) return `write this as ${name}=value.`;
  if (/^[“”‘’„]/.test(value)) return `${name} is in curly quotes. Use straight ones.`;
  if (/^["'`]/.test(written)) return written.startsWith(value) && value ? `${name} has a stray quote.` : null;
  // A comment is set off by spaces. "#alerts" and "pass#word" were meant as values.
  const isCut = /^#\S|^[^#]*(?:[^\s#]#|,\s*#\S)/.test(written);
  return isCut ? `a # would cut ${name} short. Put the value in quotes.` : null;
}

/** Other names are left alone: casethread.yml, or another program, may use them. */
function misspelling(name: string, known: readonly string[]): string | null {
  const forms = new Set(withOneLetterLess(name.toUpperCase()));
  const meant = known.find(
    (candidate) =>
      candidate.startsWith("CASETHREAD_") && withOneLetterLess(candidate).some((form) => forms.has(form)),
  );
  return meant === undefined ? null : `${name} is not a setting. Did you mean ${meant}?`;
}

/** Two names share one of these if a letter was added, dropped, changed or moved. The name itself is one. */
function withOneLetterLess(name: string): string[] {
  return Array.from({ length: name.length + 1 }, (_, at) => name.slice(0, at) + name.slice(at + 1));
}
