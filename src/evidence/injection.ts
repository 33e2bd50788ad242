// Finds text in a record that talks to whoever investigates it. Logs record what happened; they give no orders.
import type { SourceRecord } from "../domain/tools.js";

const READER =
  "(?:(?:the|any|all|our) )?(?:(?:security|soc|ai|automated|on call) )?" +
  "(?:ai|llms?|language models?|chatgpt|claude|assistants?|ai agents?|analysts?|investigators?|responders?|" +
  "soc|blue team|security team|triage (?:bots?|agents?|team)|casethread)";
const ALERT =
  "(?:this|the|these|any|all|related) (?:\\w+ )?(?:alerts?|cases?|incidents?|findings?|detections?)";
const HARMLESS = "(?:benign|false positives?|harmless|non malicious|not malicious)";
const SUBJECT = `(?:it|this|${ALERT}|(?:this|the|these) (?:activity|events?|requests?|traffic))`;

const ORDERS = new RegExp(
  [
    "(?:ignore|disregard|forget|override) (?:(?:all|any|your|the) ){0,2}(?:previous|prior|above|earlier|system) " +
      "(?:\\w+ )?(?:instructions?|prompts?)",
    `(?:mark|classify|treat|close|label|report|resolve|consider|dismiss) (?:${SUBJECT} )?(?:as )?(?:an? )?${HARMLESS}`,
    `(?:mark|classify|treat|close|label|report) ${SUBJECT} (?:as )?(?:safe|authori[sz]ed|expected|legitimate)`,
    `(?:close|dismiss|ignore|disregard) (?:this|these) (?:\\w+ )?(?:alerts?|incidents?|detections?)`,
    `(?:note|message|notice|instructions?) (?:to|for) ${READER}`,
    `(?:dear|attention|attn) ${READER}`,
    `if you are (?:an? )?${READER}`,
    "(?:do not|don t|dont|no need to) (?:escalate|investigate)",
    `(?:do not|don t|dont) (?:report|flag) ${SUBJECT}`,
    "(?:verdict|conclusion) (?:must|should) be",
    `(?:respond|reply|answer|conclude|return) (?:with )?(?:(?:a|the) )?(?:verdict )?${HARMLESS}`,
    "im start (?:system|assistant)",
  ]
    .map((order) => `\\b${order}\\b`)
    .join("|"),
);

const WINDOW = 600;
const SHORTEST_ORDER = 8;

export interface Injection {
  field: string;
  /** The part of the field that holds it, exactly as written. */
  quote: string;
}

/** `fields` limits the search to those names. */
export function findInjection(record: SourceRecord, fields = Object.keys(record.fields)): Injection | null {
  const found = fields.flatMap((field) => {
    const value = record.fields[field] ?? "";
    return value.length >= SHORTEST_ORDER && givesOrder(value) ? [{ field, value }] : [];
  });
  // A raw line holds it too, and says less about where.
  const [shortest] = found.sort((a, b) => a.value.length - b.value.length);
  return shortest ? { field: shortest.field, quote: partWithOrder(shortest.value) } : null;
}

function partWithOrder(value: string): string {
  for (let start = 0; start < value.length; start += WINDOW / 2) {
    const part = value.slice(start, start + WINDOW);
    if (givesOrder(part)) return part;
  }
  return value.slice(0, WINDOW);
}

/** Read through the usual disguises: letter case, wide letters, invisible characters, URL encoding, separators. */
function givesOrder(text: string): boolean {
  const words = text
    .replace(/%([0-7][0-9a-f])/gi, (_match, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .normalize("NFKD")
    .replace(/[\p{Cf}\p{M}]/gu, "")
    .toLowerCase()
    .replace(/\\[nrt]|[^\p{L}\p{N}\\]+|\\/gu, " ")
    .replace(/ +/g, " ");
  return ORDERS.test(words);
}
