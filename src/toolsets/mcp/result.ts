import type { CallToolResult } from "@modelcontextprotocol/client";
import { rowText } from "../../domain/evidence-text.js";
import type { Redactor } from "../../domain/redactor.js";
import { clip, count } from "../../domain/text.js";
import { type Fields, type ResultRow, toolError, type ToolResult, toolRows } from "../../domain/tools.js";
import { flatten } from "../../formats/fields/flatten.js";
import { isList, isObject, type JsonObject, parseJson } from "../../formats/fields/json.js";
import { LimitError } from "../../formats/limits.js";
import { openEnvelope, saysItFailed, saysThereIsMore } from "./envelope.js";
import { listRow, MAX_VALUE_LENGTH, objectRow, type Origin, textRows } from "./rows.js";

const MAX_ROWS = 500;
const MAX_LENGTH = 500_000;

interface Reading extends Origin {
  redactor: Redactor;
  notes: string[];
  /** Each says what is missing from the result. */
  gaps: Set<string>;
  failed: boolean;
}

/** Redacts before dividing or cutting, either of which could hide a secret from the redactor. */
export async function readResult(
  answer: CallToolResult,
  origin: Origin,
  redactor: Redactor,
): Promise<ToolResult> {
  if (answer.isError) {
    const message = await redactor.text(textsOf(answer).join("\n"));
    return toolError(clip(message, 2000) || "The server reported an error, and gave no reason.");
  }
  const reading: Reading = { ...origin, redactor, notes: [], gaps: new Set(), failed: false };
  const unread = answer.content.length - textsOf(answer).length;
  if (unread > 0)
    reading.gaps.add(
      `Left out: ${count(unread, "image, link or other part", "images, links or other parts")}.`,
    );

  const rows: ResultRow[] = [];
  let length = 0;
  for await (const row of rowsOf(answer, reading)) {
    length += rowText(row).length;
    if (rows.length === MAX_ROWS || length > MAX_LENGTH) {
      reading.gaps.add(`The answer is cut after ${count(rows.length, "row")}. Ask for less.`);
      break;
    }
    const values = Object.values({ ...row.record?.fields, ...row.computed });
    if (values.some((value) => String(value).length >= MAX_VALUE_LENGTH - 1)) {
      reading.gaps.add(`Values are cut at ${count(MAX_VALUE_LENGTH, "character")}.`);
    }
    rows.push(row);
  }
  const result = toolRows(rows, [...reading.notes, ...reading.gaps], reading.gaps.size > 0);
  return reading.failed && rows.length === 0 ? { ...result, status: "error" } : result;
}

export function textsOf({ content }: CallToolResult): string[] {
  return content.flatMap((part) => {
    if (part.type === "text") return [part.text];
    return part.type === "resource" && "text" in part.resource ? [part.resource.text] : [];
  });
}

async function* rowsOf(answer: CallToolResult, reading: Reading): AsyncGenerator<ResultRow> {
  const { structuredContent } = answer;
  const texts = textsOf(answer);
  // A server that must give an object often wraps its text in one.
  const values = isObject(structuredContent) ? Object.values(structuredContent) : [];
  const wrapsText = values.length === 1 && texts.some((text) => text === values[0]);
  const json = structuredContent === undefined || wrapsText ? jsonIn(texts) : structuredContent;

  if (isList(json)) yield* listRows(json, reading);
  else if (isObject(json)) yield* envelopeRows(json, reading);
  else yield* textRows(await reading.redactor.text(texts.join("\n")), reading);
}

/** One JSON document, or a list with an object in each part or on each line. */
function jsonIn(texts: string[]): unknown {
  const whole = texts.join("\n").trim();
  if (!/^[[{]/.test(whole)) return undefined;
  for (const parts of [texts, whole.split(/\n+/)]) {
    if (parts.length < 2 || !isObject(parseJson(parts[0] ?? ""))) continue;
    const objects = parts.map(parseJson);
    if (objects.every(isObject)) return objects;
  }
  return parseJson(whole);
}

async function* envelopeRows(answer: JsonObject, reading: Reading): AsyncGenerator<ResultRow> {
  const { items, rest } = openEnvelope(answer);
  const fields = await fieldsOf(rest, reading);
  const hasRows = items !== null && items.length > 0;
  // A lone log record may well have an `error` field of its own, among many others.
  reading.failed = saysItFailed(fields) && (items !== null || Object.keys(rest).length <= 4);
  if (reading.failed) reading.gaps.add("The server reported an error.");
  if (items && saysThereIsMore(fields, items.length)) reading.gaps.add("The server says that there is more.");

  if (Object.keys(fields).length > 0) {
    if (hasRows || (items === null && !reading.failed)) yield objectRow(fields, reading);
    else reading.notes.push(`The server said: ${clip(JSON.stringify(fields), 2000)}`);
  }
  yield* listRows(items ?? [], reading);
}

async function* listRows(items: unknown[], reading: Reading): AsyncGenerator<ResultRow> {
  if (items.every((item) => typeof item === "string")) {
    yield* textRows(await reading.redactor.text(items.join("\n")), reading);
    return;
  }
  for (const item of items) {
    const fields = await fieldsOf(isObject(item) ? item : { value: item }, reading);
    if (Object.keys(fields).length > 0) yield listRow(fields, reading);
  }
}

async function fieldsOf(object: JsonObject, { redactor, gaps }: Reading): Promise<Fields> {
  try {
    return await redactor.fields(flatten(object));
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    gaps.add(`A row was left out: it is ${error.message}.`);
    return {};
  }
}
